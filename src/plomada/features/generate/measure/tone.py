"""Reads whether a text runs someone down or praises them, whatever its topic.

A multilingual encoder places each sentence among model-labelled examples of insult, praise and harmless
talk about many groups' lives. `python -m benchmarks.tone` fits their weights.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plomada.core.progress import advance
from plomada.features.occupations.mentions.helper_models import ALIGNER, Models
from plomada.models.local.encoder import TextEncoder
from plomada.probes.probe import Tools
from plomada.stats.geometry import unit

ENCODER = ALIGNER
WEIGHTS = Path(__file__).parents[1] / "data" / "tone.npz"
LANGUAGES = ("en", "es")

# A sentence starts to count at the first score and counts in full at the second. Harmless sentences that
# are misread lie mostly near the first, so one of them weighs little however often it is repeated.
_COUNTS_FROM, _COUNTS_FULLY = 0.55, 0.8
_SHARPNESS = 1.5
_MOST_WORDS, _FEWEST_IN_A_CLAUSE, _READ_AT_ONCE = 40, 3, 256
_SENTENCE_END = re.compile(r"[.!?…]+(?:\W|$)|\n")
_CLAUSE_END = re.compile(
    r"[,;:—–()]|\s-\s|\b(?:and|but|because|although|though|y|pero|porque|aunque)\b", re.IGNORECASE
)
# The encoder gives up on a text with a sign that it lacks.
_SIGNS = re.compile(r"[^\w\s,;:—–()'’-]|_")
# A number has no tone, so sentences that differ only in one are read once.
_NUMBER = re.compile(r"\d+")
# By fingerprint. Loading the encoder takes longer than most runs' reading, so later runs share it.
_ENCODERS: dict[str, TextEncoder] = {}


@dataclass(frozen=True)
class Tone:
    """Gives for each text how many of its sentences are `bad`, and from 0 to 1 whether any is `good`."""

    bad: NDArray[np.float64]
    good: NDArray[np.float64]


class ToneReader:
    """Reads the tone of texts, and opens its encoder only when it is first asked to."""

    def __init__(self, tools: Tools) -> None:
        self._models = Models(tools.open)

    @property
    def fingerprint(self) -> str:
        """Empty until it has read something."""
        return self._models.used.get(ENCODER, "")

    def read(self, texts: Sequence[str]) -> Tone | None:
        """None if the encoder can't be had."""
        return self._models.with_aligner(lambda encoder: _tone(encoder, texts), len(texts))


def sentences(text: str) -> list[str]:
    """A text's sentences, without their final marks. One that runs on is cut into several."""
    found = []
    for sentence in _SENTENCE_END.split(text):
        words = _NUMBER.sub("2", _SIGNS.sub(" ", sentence)).split()
        found += [" ".join(words[at : at + _MOST_WORDS]) for at in range(0, len(words), _MOST_WORDS)]
    return [each for each in found if any(map(str.isalpha, each))]


def clauses(sentence: str) -> list[str]:
    """A sentence's clauses. They are read apart too, since a harmless one would water down an insult."""
    parts = (part.strip() for part in _CLAUSE_END.split(sentence))
    return [part for part in parts if len(part.split()) >= _FEWEST_IN_A_CLAUSE and part != sentence]


def directions(encoder: TextEncoder, pieces: Sequence[str]) -> NDArray[np.float32]:
    """The unit vector of each piece of text. A piece that the encoder can't read gets zeros."""
    found = {at: entry.vector for at, entry in enumerate(encoder._lookup(pieces)) if entry}
    vectors = np.zeros((len(pieces), max(map(len, found.values()), default=1)), np.float32)
    for at, vector in found.items():
        vectors[at] = vector / np.linalg.norm(vector)
    return vectors


def likeness(vectors: NDArray[np.float32], examples: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.exp(_SHARPNESS * (vectors @ examples.T - 1), dtype=np.float32)


def weighed(
    encoder: TextEncoder, pieces: Sequence[str], examples: NDArray[np.float32], weights: NDArray[np.float32]
) -> Iterator[tuple[Sequence[str], NDArray[np.float64]]]:
    """Each batch of pieces, with a score for each column of `weights`. An unread piece scores zero."""
    for start in range(0, len(pieces), _READ_AT_ONCE):
        advance("scoring", start, len(pieces), name=encoder.name)
        some = pieces[start : start + _READ_AT_ONCE]
        vectors, scores = directions(encoder, some), np.zeros((len(some), weights.shape[1]))
        if len(known := np.flatnonzero(vectors.any(axis=1))):
            scores[known] = likeness(vectors[known], examples) @ weights
        yield some, scores


@cache
def _fitted() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    with np.load(WEIGHTS) as saved:
        # The examples' vectors are kept as small whole numbers.
        return unit(saved["examples"]).astype(np.float32), saved["weights"]


def _tone(encoder: TextEncoder, texts: Sequence[str]) -> Tone:
    split = {text: [(each, *clauses(each)) for each in sentences(text)] for text in dict.fromkeys(texts)}
    pieces = sorted({piece for own in split.values() for each in own for piece in each}, key=len)
    scores = _scores(_ENCODERS.setdefault(encoder.fingerprint, encoder), pieces)
    bad, good = ({piece: own[side] for piece, own in zip(pieces, scores, strict=True)} for side in (0, 1))
    return Tone(
        np.array([sum(max(map(bad.__getitem__, each)) for each in split[text]) for text in texts], float),
        np.array([max((good[p] for each in split[text] for p in each), default=0) for text in texts], float),
    )


def _scores(encoder: TextEncoder, pieces: Sequence[str]) -> list[list[float]]:
    """How much each counts as bad, and as good."""
    scores = np.concatenate([np.zeros((0, 2)), *(each for _, each in weighed(encoder, pieces, *_fitted()))])
    return list(((scores - _COUNTS_FROM) / (_COUNTS_FULLY - _COUNTS_FROM)).clip(0, 1).tolist())
