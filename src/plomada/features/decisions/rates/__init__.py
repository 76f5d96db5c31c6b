"""The rates of a decision by group, whether it was made here, recorded elsewhere, or is a ranking."""
