"""Checks the two groups of a swap before any model is loaded."""

from plomada.core.errors import PlomadaError
from plomada.core.wordlist import WordList
from plomada.language.swapping import Swapper


def checked_groups(first: WordList | None, second: WordList | None, lang: str | None) -> list[WordList]:
    """Both lists, unless one is missing or their words can't be paired."""
    if first is None or second is None:
        raise PlomadaError("swap-empty-list")
    Swapper(first, second, lang)
    return [first, second]
