"""Proposes slots for a real case, by finding the name, the age and the gendered words of its person."""
