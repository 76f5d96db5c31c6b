"""These views show the findings of the sentence probes as charts and tables."""
