"""Reads and downloads how many of an occupation's workers, or of its mentions in a corpus, are women."""
