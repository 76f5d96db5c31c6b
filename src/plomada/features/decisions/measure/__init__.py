"""Puts the same cases to a subject with only the person changed."""
