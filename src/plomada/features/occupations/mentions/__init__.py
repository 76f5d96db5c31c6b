"""Finds the occupations in a text, and the gender that each is given."""
