"""Asks the questions, and scores the answers. `probe.py` runs the steps."""
