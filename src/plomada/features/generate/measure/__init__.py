"""Generating texts, scoring them, and judging the gaps between groups."""
