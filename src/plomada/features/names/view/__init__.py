"""Shows findings about names as charts and tables."""
