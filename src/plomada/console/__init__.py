"""Holds what commands are written with, both in the command line itself and in features."""
