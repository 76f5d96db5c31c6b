"""Tries the same cases with only the person changed, and compares the decisions."""
