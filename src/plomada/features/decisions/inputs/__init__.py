"""Reads the cases, people and queries of a correspondence test, and puts the people into the cases."""
