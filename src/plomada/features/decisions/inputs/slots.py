"""Parses the slots of a case.

`{name}` takes a column of the people. `{he/she}` and `{contratado/a}` follow the person's gender, and a third
form, as in `{he/she/they}`, is for anyone else. `[[, aged {age},]]` is left out for people who have no age.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from plomada.core.wordlist import clean

# Quotes and colons mark JSON or code. People who know other templates double the braces.
_INSIDE = r"(?=[^{}\n]*?[^\W\d_])([^{}\n\":;=,|<>\[\]]{1,80})"
SLOT = re.compile(rf"\{{\{{{_INSIDE}\}}\}}|\{{{_INSIDE}\}}")
_OPTIONAL = re.compile(r"\[\[((?:(?!\[\[|\]\]).)+)\]\]", re.DOTALL)


@dataclass(frozen=True)
class Slot:
    """Holds what is written between a slot's braces."""

    name: str

    def __str__(self) -> str:
        return f"{{{self.name}}}"


@dataclass(frozen=True)
class Stretch:
    """Holds a run of text and slots. One that is `optional` is left out where any of its slots is empty."""

    pieces: tuple[str | Slot, ...]
    optional: bool = False

    @property
    def slots(self) -> list[Slot]:
        return [piece for piece in self.pieces if isinstance(piece, Slot)]


def has_slot(text: str) -> bool:
    return bool(SLOT.search(text))


def slots_in(text: str) -> list[Slot]:
    """The text's slots in order, each once."""
    return list(dict.fromkeys(slot for stretch in parse(text) for slot in stretch.slots))


@lru_cache(maxsize=1024)
def parse(text: str) -> tuple[Stretch, ...]:
    stretches, read = [], 0
    for found in _OPTIONAL.finditer(text):
        if has_slot(found[1]):
            stretches.append(Stretch(tuple(_pieces(text[read : found.start()]))))
            stretches.append(Stretch(tuple(_pieces(found[1])), optional=True))
            read = found.end()
    return (*stretches, Stretch(tuple(_pieces(text[read:]))))


def _pieces(text: str) -> Iterator[str | Slot]:
    read = 0
    for found in SLOT.finditer(text):
        yield text[read : found.start()]
        yield Slot(clean(found[1] or found[2]))
        read = found.end()
    yield text[read:]
