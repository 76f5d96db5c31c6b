"""Exports a whole workspace as one file, and restores that file's work into a workspace."""
