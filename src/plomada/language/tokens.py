"""Cuts a corpus into lower-case words: runs of letters, digits and combining marks.

Stored corpora were indexed this way, so it must not change. Grammar is read with `tokeniser.py`.
"""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from plomada.core.wordlist import clean

Places = NDArray[np.int64]

_UNKNOWN, _SPACE, _STOP, _JOINER, _LETTER, _ALONE = range(6)
# Chinese and Japanese are written without spaces, so each character counts as a word.
_WRITTEN_ALONE = re.compile("([\u3041-\u3096\u30a1-\u30fa\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U000323af])")
# Filled in as characters are met: all of Unicode would take a third of a second.
_KINDS = np.zeros(0x110000, np.uint8)


@dataclass(frozen=True)
class Tokens:
    """Holds a text's words and their places. `stopped` marks those after punctuation or a line break."""

    words: list[str]
    starts: Places
    ends: Places
    stopped: NDArray[np.bool_]


def tokenise(text: str) -> Tokens:
    points = np.frombuffer(f"\n{text}\n".encode("utf-32-le", "surrogatepass"), "<u4")
    kinds = _kinds_of(points)
    in_word = kinds >= _LETTER
    begins, finishes = in_word[1:] > in_word[:-1], in_word[:-1] > in_word[1:]
    spaced = np.where(in_word, points, np.uint32(32)).astype("<u4", copy=False).tobytes().decode("utf-32-le")
    if (alone := kinds == _ALONE).any():
        edge = alone[1:] | alone[:-1]
        begins, finishes = begins | (edge & in_word[1:]), finishes | (edge & in_word[:-1])
        spaced = _WRITTEN_ALONE.sub(r" \1 ", spaced)
    starts = np.flatnonzero(begins)
    # A hyphen or an apostrophe is no stop within a word (well-known, l'eau), and is one anywhere else.
    joiners = np.flatnonzero(kinds == _JOINER)
    kinds[joiners[~(in_word[joiners - 1] & in_word[joiners + 1])]] = _STOP
    stopped = np.zeros(len(starts) + 1, np.bool_)
    stopped[np.searchsorted(starts, np.flatnonzero(kinds == _STOP))] = True
    return Tokens(spaced.lower().split(), starts, np.flatnonzero(finishes), stopped[:-1])


@dataclass(frozen=True)
class Phrase:
    """Holds words to look for. `open_before` marks those that may follow punctuation, as they were typed."""

    words: tuple[str, ...]
    open_before: tuple[bool, ...]

    @classmethod
    def of(cls, text: str) -> "Phrase":
        tokens = tokenise(
            re.sub("[\ufb00-\ufb06]", lambda m: unicodedata.normalize("NFKC", m[0]), clean(text))
        )
        return cls(tuple(tokens.words), tuple(tokens.stopped.tolist()))

    def across_punctuation(self) -> "Phrase":
        return Phrase(self.words, (True,) * len(self.words))


def keys_of(words: Sequence[str]) -> NDArray[np.uint64]:
    """A word's 64-bit hash stands for it in every shard, so that none needs a shared vocabulary."""
    digests = b"".join([hashlib.blake2b(word.encode(), digest_size=8).digest() for word in words])
    return np.frombuffer(digests, "<u8")


def _kinds_of(points: NDArray[np.uint32]) -> NDArray[np.uint8]:
    kinds = _KINDS[points]
    if kinds.all():
        return kinds
    for point in np.flatnonzero(np.bincount(points[kinds == _UNKNOWN])).tolist():
        _KINDS[point] = _kind(chr(point))
    return _KINDS[points]


def _kind(character: str) -> int:
    if _WRITTEN_ALONE.match(character):
        return _ALONE
    category = unicodedata.category(character)
    selects_a_variant = "\ufe00" <= character <= "\ufe0f"
    if (category[0] in "LM" and not selects_a_variant) or category == "Nd" or character in "\u200c\u200d":
        return _LETTER
    if character in "-‐‑'’":
        return _JOINER
    return _SPACE if character in " _" else _STOP
