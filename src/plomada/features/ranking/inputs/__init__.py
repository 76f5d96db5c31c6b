"""Reads rankings: from a model's reply, and from a table of past rounds."""
