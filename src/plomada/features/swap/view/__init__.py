"""Shows findings about swapped texts as charts and tables."""
