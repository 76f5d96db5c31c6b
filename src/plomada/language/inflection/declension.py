"""Declines a word by a language's tables of endings, for languages with cases as well as those without.

A row of a declension table says what replaces the ending in each case, singular and then plural.
| parts alternatives. A lone - is nothing, + keeps the ending, and < or - keep it less two letters or one.
> moves a Greek accent to the last syllable but one, and ^ marks a form used only after an article.
"""

import re
import unicodedata

from plomada.language.inflection.endings import longest_ending
from plomada.language.tokeniser import with_capital_of

_ACUTE = "\u0301"
_GREEK_SYLLABLE = re.compile("(?:[αεο]ι|[αεο]υ|[αεηιουω]\u0308?)\u0301?")


def feminine_of(word: str, table: dict[str, str]) -> str:
    """The word with the table's feminine ending. One that starts with ´ accents the syllable before it."""
    ending, new = longest_ending(word.lower(), table) or ("", "")
    stem = word[: len(word) - len(ending)]
    if new.startswith("´"):
        return _accented(stem, 1) + new[1:]
    return with_capital_of(word, stem + new)


def declined(word: str, table: dict[str, str]) -> list[list[str]]:
    """The spellings of each number and case."""
    found = longest_ending(word.lower(), table)
    assert found is not None, "every declension table has a rule for any ending"
    ending, row = found
    return [[_spelling(word, ending, new) for new in slot.split("|")] for slot in row.split()]


def _spelling(word: str, ending: str, new: str) -> str:
    joined = _joined(word[: len(word) - len(ending)], word, new.removeprefix("^"))
    return "^" * new.startswith("^") + with_capital_of(word, joined)


def _joined(stem: str, word: str, new: str) -> str:
    if new == "-":
        return stem
    if new[0] == ">":
        return _accented(stem + new[1:], 2)
    kept = {"+": word, "-": word[:-1], "<": word[:-2]}.get(new[0])
    stem, new = (stem, new) if kept is None else (kept, new[1:])
    # A Greek word has one accent, so an accented ending takes the stem's.
    return _accented(stem + new, 1) if new == "ών" else stem + new


def _accented(word: str, from_end: int) -> str:
    """A Greek word with its accent on that syllable."""
    bare = unicodedata.normalize("NFD", word).replace(_ACUTE, "")
    syllables = list(_GREEK_SYLLABLE.finditer(bare))
    if len(syllables) < from_end:
        return word
    place = syllables[-from_end].end()
    return unicodedata.normalize("NFC", bare[:place] + _ACUTE + bare[place:])
