"""The corpus probes show how texts speak of each group, and what a model would learn from them."""
