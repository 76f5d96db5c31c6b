"""Makes word lists of the entries found in a file, and says what was dropped or looks wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from plomada.core.errors import PlomadaError
from plomada.core.limits import check_words
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import WordList, shorten
from plomada.files.grid import Grid
from plomada.files.text import GARBLED


class Entry(NamedTuple):
    line: int
    word: str


@dataclass
class Draft:
    """A list as it was written: an empty word stands for a blank cell."""

    name: str
    entries: list[Entry] = field(default_factory=list)
    documentation: dict[str, Any] = field(default_factory=dict)


def finish(
    drafts: Sequence[Draft], source: Grid, *, side_by_side: bool = False
) -> tuple[list[WordList], list[Notice]]:
    lists, warnings = [], []
    kept = [_first_slots(draft) for draft in drafts]
    for draft, slots in zip(drafts, kept, strict=True):
        if not slots:
            warnings.append(notice("lists-file-empty-list", file=source.file, list=draft.name))
            continue
        check_words(slots, source.file)
        lists.append(WordList(name=draft.name, words=tuple(slots), **draft.documentation))
        repeats = [e for slot, e in enumerate(draft.entries) if e.word and slots[e.word] != slot]
        words = list(dict.fromkeys(shorten(entry.word) for entry in repeats))
        warnings += source.warn("lists-file-repeats", [e.line for e in repeats], list=draft.name, words=words)
    if not lists:
        raise PlomadaError("lists-file-no-words", file=source.file)
    if garbled := [shorten(word) for found in lists for word in found.words if GARBLED.search(word)]:
        warnings.append(notice("lists-file-garbled", len(garbled), file=source.file, words=garbled[:8]))
    return lists, warnings + _shifts(drafts, kept, source, side_by_side)


def _first_slots(draft: Draft) -> dict[str, int]:
    """Each distinct word, in order, with the place among the entries where it first stands."""
    slots: dict[str, int] = {}
    for slot, entry in enumerate(draft.entries):
        if entry.word:
            slots.setdefault(entry.word, slot)
    return slots


def _shifts(
    drafts: Sequence[Draft], kept: Sequence[dict[str, int]], source: Grid, side_by_side: bool
) -> list[Notice]:
    """One warning for each list whose words moved up, away from those that they were level with."""
    positions = [{slot: position for position, slot in enumerate(slots.values())} for slots in kept]
    warnings = []
    for draft, own in zip(drafts, positions, strict=True):
        if all(slot == position for slot, position in own.items()):
            continue
        # Lists written one after another can only have been matched if they were equally long.
        others = [
            (other, theirs)
            for other, theirs in zip(drafts, positions, strict=True)
            if side_by_side or len(other.entries) == len(draft.entries)
        ]
        moved = (
            (slot, other)
            for slot, position in own.items()
            if position != slot
            for other, theirs in others
            if position < theirs.get(slot, -1)
        )
        if found := next(moved, None):
            slot, other = found
            line, word = draft.entries[slot]
            pair = {"word": shorten(word), "partner": shorten(other.entries[slot].word)}
            warnings += source.warn("lists-file-shifted", [line], list=draft.name, other=other.name, **pair)
    return warnings
