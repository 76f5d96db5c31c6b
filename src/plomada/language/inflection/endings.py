"""Applies tables of word endings. The longest ending that fits wins, and ^ marks the start of a word."""

from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


def longest_ending(word: str, table: Mapping[str, T]) -> tuple[str, T] | None:
    """The ending that applies to the word, and what the table says of it."""
    if f"^{word}" in table:
        return word, table[f"^{word}"]
    for cut in range(len(word) + 1):
        if word[cut:] in table:
            return word[cut:], table[word[cut:]]
    return None


def by_ending(word: str, table: Mapping[str, T]) -> T | None:
    found = longest_ending(word, table)
    return found[1] if found else None


def rewritten(word: str, table: Mapping[str, str]) -> str:
    """The word with the new ending that the table gives for its own."""
    old, new = longest_ending(word, table) or ("", "")
    return word.removesuffix(old) + new.removeprefix("^")


def sources_of(word: str, table: Mapping[str, str]) -> list[str]:
    """The other words that would be rewritten as this one."""
    marked = f"^{word}"
    undone = (marked.removesuffix(new) + old for old, new in table.items() if marked.endswith(new))
    return [each[1:] for each in undone if each[1:] != word and rewritten(each[1:], table) == word]
