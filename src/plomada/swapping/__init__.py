"""Puts one group's words in the place of another's, keeping capitals and grammar."""

from plomada.swapping.passage import Change
from plomada.swapping.swapper import KEEPS_NAME, NO_GRAMMAR, Swapped, Swapper

__all__ = ["KEEPS_NAME", "NO_GRAMMAR", "Change", "Swapped", "Swapper"]
