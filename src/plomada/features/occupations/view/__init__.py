"""How occupations and their figures are shown."""
