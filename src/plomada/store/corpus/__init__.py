"""Corpora as independent, memory-mapped shards: the passages, their words, and where each word is."""
