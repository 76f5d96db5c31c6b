"""The `translation` probe: `probe.py` runs it, and the other modules are its steps."""
