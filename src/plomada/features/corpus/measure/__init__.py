"""Probes of a corpus."""
