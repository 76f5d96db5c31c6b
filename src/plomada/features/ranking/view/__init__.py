"""Shows findings about rankings as charts and tables."""
