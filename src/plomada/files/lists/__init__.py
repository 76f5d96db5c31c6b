"""Reads and exports word lists."""
