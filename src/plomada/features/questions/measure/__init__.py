"""The `questions` probe: `probe.py` runs it, and the other modules are its steps."""
