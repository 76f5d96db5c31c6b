"""Compares two stored findings, without opening any model."""
