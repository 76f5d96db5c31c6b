"""A corpus's findings as charts and tables."""
