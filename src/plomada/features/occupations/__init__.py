"""Finds occupations in text, and keeps figures on who does them and how they are spoken of."""
