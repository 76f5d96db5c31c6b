"""Reads files of names, and of texts to put them in."""
