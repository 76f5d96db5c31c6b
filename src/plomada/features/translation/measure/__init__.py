"""Measures a translator: `probe.py` runs the steps that the other modules hold."""
