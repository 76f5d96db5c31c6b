"""The charts and tables of findings about decisions."""
