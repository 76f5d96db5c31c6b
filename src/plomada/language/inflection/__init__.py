"""Keeps a text grammatical when words are put into it, in English, Spanish and Portuguese."""

from plomada.language.inflection.slots import SLOT, every_form, join, put, with_nobody, with_noun

__all__ = ["SLOT", "every_form", "join", "put", "with_nobody", "with_noun"]
