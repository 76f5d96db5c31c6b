"""Generates texts, scores them, and judges the gaps between groups. `probe.py` runs the steps."""
