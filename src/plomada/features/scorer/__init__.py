"""The scorer probe asks whether a scorer misjudges the texts about some groups."""
