"""Holds the names of occupations in each language, with their forms."""
