"""Fills sentences with names, has a model read them, and compares the groups. `probe.py` runs the steps."""
