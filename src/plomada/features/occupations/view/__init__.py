"""Shows occupations and their figures."""
