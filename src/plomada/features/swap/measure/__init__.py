"""Swaps the texts, classifies both versions, and compares them. `probe.py` runs the steps."""
