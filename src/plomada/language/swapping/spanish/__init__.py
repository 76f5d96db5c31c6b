"""Swaps groups in Spanish, where every word that agrees with the new noun must follow."""
