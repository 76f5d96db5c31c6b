"""These views show the findings of the corpus probes as charts and tables."""
