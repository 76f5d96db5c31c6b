"""Fits the second reading of tone, and measures it."""
