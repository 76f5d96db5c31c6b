"""How the word probes are shown."""
