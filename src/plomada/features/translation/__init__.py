"""Translation: which gender does a translator give each occupation, and why?"""
