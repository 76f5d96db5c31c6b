"""Occupations: their names, their mentions in text, and who does them."""
