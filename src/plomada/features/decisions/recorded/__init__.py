"""Examines a table of decisions that were already made."""
