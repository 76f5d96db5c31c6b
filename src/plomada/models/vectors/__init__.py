"""Word vectors as subjects."""
