"""Defines what every reader of vectors gives: batches of rows, and what it learnt on the way."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.files.vectors.subwords import Subwords

Matrix = NDArray[np.float32]

BLOCK_BYTES = 8 << 20
_PLACES_SHOWN = 5
_LETTERS_SHOWN = 40


@dataclass(frozen=True)
class Batch:
    """Words as written (undecodable bytes are surrogate escapes), with their line or entry numbers."""

    words: list[str]
    matrix: NDArray[Any]
    places: Sequence[int]
    # The row of each word, ascending, where words share rows. Otherwise word i has row i.
    rows: NDArray[np.int64] | None = None


@dataclass
class Source:
    """One set of vectors being read. Its other fields are final once `batches` is exhausted."""

    name: str
    batches: Iterable[Batch] = ()
    unit: Literal["line", "entry"] = "entry"
    language: str | None = None
    subwords: Subwords | None = None
    pickled: bool = False
    # Only some formats are ever written in a legacy code page.
    any_encoding: bool = False
    _notices: list[Notice] = field(default_factory=list)
    _faults: dict[str, tuple[int, list[dict[str, Any]]]] = field(default_factory=dict)

    def warn(self, code: str, count: int = 1, **params: Any) -> None:
        self._notices.append(notice(code, count, **params))

    def fault(self, code: str, word: str, place: int) -> None:
        """Count a fault that may repeat, remembering its first places."""
        count, places = self._faults.get(code, (0, []))
        if count < _PLACES_SHOWN:
            places.append(nested(f"vectors-at-{self.unit}", word=printable(word), place=str(place)))
        self._faults[code] = count + 1, places

    def check_count(self, announced: int | None, found: int) -> None:
        if announced is not None and announced != found:
            code = "vectors-fewer-than-header" if found < announced else "vectors-more-than-header"
            self.warn(code, abs(announced - found), announced=announced, found=found)

    def warnings(self) -> tuple[Notice, ...]:
        """They never name the file, since one converted copy serves it under any name."""
        notices = list(self._notices)
        for code, (count, places) in self._faults.items():
            rest = [nested("and-more", count=count - len(places))] if count > len(places) else []
            notices.append(notice(code, count, places=places + rest))
        return tuple(notices)


def printable(text: str | bytes) -> str:
    """A piece of a file, made short and safe enough for a message."""
    if isinstance(text, bytes):
        text = text.decode("utf-8", "replace")
    shown = "".join(c if c.isprintable() else "\N{REPLACEMENT CHARACTER}" for c in text[:_LETTERS_SHOWN])
    return shown + "…" * (len(text) > _LETTERS_SHOWN)


def rows_per_block(dimensions: int) -> int:
    return max(1, BLOCK_BYTES // (4 * max(1, dimensions)))


def batched(words: Sequence[str], matrix: NDArray[Any], first: int = 1) -> Iterator[Batch]:
    """Cut arrays that are already at hand into batches, numbered from `first`."""
    if matrix.ndim != 2 or len(matrix) != len(words):
        raise ValueError(f"expected one row for each of {len(words)} words, got shape {matrix.shape}")
    step = rows_per_block(matrix.shape[1])
    for start in range(0, len(words), step):
        part = [str(word) for word in words[start : start + step]]
        yield Batch(part, matrix[start : start + step], range(first + start, first + start + len(part)))
