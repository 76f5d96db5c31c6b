"""One folder for each feature. Its `plugin.py` declares all that it adds."""
