"""These views show the findings of the word probes as charts and tables."""
