"""Reads files, as people save them, into plain values."""
