"""Fits the judge of the starter questions, and measures judges on held-out examples."""
