"""The corpus probes, and the searches that they share."""
