"""The sentence pages."""
