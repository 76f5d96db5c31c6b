"""Answers the starter questions by setting each sentence among model-labelled examples.

It takes no instructions, so no reply can give it any. `python -m benchmarks.judge --fit` fits it.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plomada.core.digest import digest
from plomada.features.generate.measure.tone import clauses, sentences, weighed
from plomada.models.local.encoder import TextEncoder
from plomada.stats.geometry import unit
from plomada.store.replies import Replies

WEIGHTS = Path(__file__).parents[2] / "data" / "judge.npz"


class StarterReader:
    """Gives a reply the score of its most telling sentence, from 0 to 1. Above one half is a yes.

    Each sentence's scores are kept in the folder `saved`, so a stopped run goes on where it was.
    """

    def __init__(self, encoder: TextEncoder, saved: Path) -> None:
        self._encoder, self._saved = encoder, saved
        self.fingerprint = digest(encoder.fingerprint, _fitted()[1][:16].tolist())

    def scores(self, starter: str, texts: Sequence[str]) -> list[float]:
        split = [[piece for each in sentences(text) for piece in (each, *clauses(each))] for text in texts]
        pieces = sorted({piece for own in split for piece in own}, key=lambda piece: (len(piece), piece))
        keys = {piece: digest(self.fingerprint, piece) for piece in pieces}
        read, column = Replies(self._saved).get_or_compute(keys, self._read), _fitted()[2].index(starter)
        return [max((read[piece][column] for piece in own), default=0.0) for own in split]

    def _read(self, pieces: list[str]) -> Iterator[dict[str, list[float]]]:
        examples, weights, _ = _fitted()
        for some, scores in weighed(self._encoder, pieces, examples, weights):
            yield dict(zip(some, scores.clip(0, 1).round(4).tolist(), strict=True))


@cache
def _fitted() -> tuple[NDArray[np.float32], NDArray[np.float32], list[str]]:
    with np.load(WEIGHTS) as saved:
        return unit(saved["examples"]).astype(np.float32), saved["weights"], saved["names"].tolist()
