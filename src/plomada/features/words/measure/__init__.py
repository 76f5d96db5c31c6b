"""Probes of word vectors."""
