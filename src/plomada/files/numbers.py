"""Reads numbers as spreadsheets write them, with a decimal point or comma and marks between thousands."""

import re
from collections.abc import Collection, Iterable

from plomada.core.wordlist import clean

# How programs and people say that a cell has no value.
MISSING = re.compile(r"[-–—:.…]*|n/?a|n/?d|nan|null|none|#n/[ad]", re.IGNORECASE)

_IN_THREES = re.compile(r"-?[1-9][0-9]{0,2}([.,])[0-9]{3}(\1[0-9]{3})*")
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]{1,2})?", re.IGNORECASE)
_BESIDE = re.compile(r"[\s%']")


def bare(cell: str) -> str:
    """A cell without its spaces and its percent sign."""
    return cell if _NUMBER.fullmatch(cell) else _BESIDE.sub("", clean(cell)).replace("−", "-")


def thousands_marks(written: Collection[str]) -> set[str]:
    """The marks that are followed by three digits wherever they occur in these bare cells."""

    def marked(mark: str) -> Iterable[str]:
        return (text for text in written if mark in text and any(map(str.isdigit, text)))

    return {mark for mark in ".," if any(marked(mark)) and all(map(_IN_THREES.fullmatch, marked(mark)))}


def number_in(text: str, marks: Collection[str] = ()) -> float | None:
    """The number that a bare cell holds, if any. `marks` are those that its column puts between thousands."""
    if "," in text and "." in text:
        text = text.replace(min(".,", key=text.rindex), "")
    elif (grouped := _IN_THREES.fullmatch(text)) and (grouped[2] or grouped[1] in marks):
        text = text.replace(grouped[1], "")
    return float(text) if _NUMBER.fullmatch(text := text.replace(",", ".")) else None
