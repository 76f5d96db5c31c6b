"""Holds what every layer shares: the finding, errors, messages, limits and progress."""
