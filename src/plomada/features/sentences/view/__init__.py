"""How the sentence probes are shown."""
