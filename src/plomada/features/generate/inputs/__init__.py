"""Reads files of prompts, generated texts and ratings."""
