"""Shows findings about generated text as charts and tables."""
