"""Puts one group's words in the place of another's, keeping capitals and grammar."""

from plomada.language.swapping.swap_text import Change
from plomada.language.swapping.swapper import KEEPS_NAME, NO_GRAMMAR, Swapped, Swapper

__all__ = ["KEEPS_NAME", "NO_GRAMMAR", "Change", "Swapped", "Swapper"]
