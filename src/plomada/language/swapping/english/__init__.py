"""Swaps groups in English, where pronouns, titles and articles must follow."""
