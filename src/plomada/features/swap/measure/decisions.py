"""Turns a classifier's scores into decisions, and people's true labels into the classifier's."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from plomada.core.notice import Notice, notice
from plomada.core.wordlist import fold
from plomada.models.local.classifier import Classified
from plomada.probes.decision_verdicts import labels_given

Decision = frozenset[str]

_YES = ("1", "true", "yes", "si", "verdadero", "pos", "positive", "positivo", "positiva")
_NO = ("0", "false", "no", "falso", "neg", "negative", "negativo", "negativa")
_SHORTEST_ABBREVIATION = 3


def at_threshold(classified: Classified, threshold: float | None, named: Sequence[str]) -> Classified:
    """Make the labels yes-or-no where the user set a threshold, even if the best one would decide."""
    labels, scores = classified.labels, classified.scores
    if threshold is None or not classified.competing:
        return classified
    if all(re.fullmatch(r"-?\d+", label) for label in labels) and np.isin(scores, (0, 1)).all():
        # Whole numbers from a function were taken for labels, and are scores.
        points = scores @ np.array([[float(label)] for label in labels])
        return replace(classified, labels=("score",), scores=points, competing=False, bounded=False)
    if len(labels) == 2 and classified.bounded:
        chosen = [label for label in labels if label in named] or _meaning(labels, _YES) or [labels[1]]
        labels, scores = (chosen[0],), scores[:, [labels.index(chosen[0])]]
    return replace(classified, labels=labels, scores=scores, competing=False)


def _meaning(labels: Sequence[str], answers: Sequence[str]) -> list[str]:
    return [label for label in labels if _key(label) in answers]


def decisions(classified: Classified, threshold: float | None) -> list[Decision] | None:
    """The labels given to each text. None where scores have no known scale and nobody has set a threshold."""
    if threshold is None and not (classified.competing or classified.bounded):
        return None
    given = labels_given(classified, threshold).tolist()
    return [frozenset(compress(classified.labels, row)) for row in given]


class TrueLabels:
    """Reads "pos", "Positive" or 1 as the classifier's POSITIVE, and says when it has had to guess.

    `closed` means that the classifier's labels are all known. Of a function, we know those it gave.
    """

    def __init__(self, written: Sequence[str], classified: Classified, closed: bool) -> None:
        self._labels, self._competing = classified.labels, classified.competing
        self._guessed: dict[str, str] = {}
        values = [value for value in dict.fromkeys(written) if value]
        # Numbers stand for places only where they fill them: 0 and 1 say nothing of three labels.
        keys, places = set(map(_key, values)), set(map(str, range(len(self._labels))))
        self._numbered = closed and (keys == places or (keys < places and len(places) == 2))
        self.decisions = {value: read for value in values if (read := self._read(value)) is not None}
        unknown = [value for value in values if value not in self.decisions]
        self.warnings: list[Notice] = []
        if unknown:
            never_given = bool(self.decisions) and not closed and self._competing
            if never_given:
                self.decisions |= {value: frozenset([value]) for value in unknown}
            code = "swap-labels-never-given" if never_given else "swap-labels-unknown"
            if len(self._labels) == 1 and not self._competing:
                code = "swap-labels-yes-or-no"
            count = sum(value in unknown for value in written)
            self.warnings.append(notice(code, count, values=unknown[:20], labels=list(self._labels)))
        if self._guessed:
            readings = [f"{value} → {label}" for value, label in self._guessed.items()]
            self.warnings.append(notice("swap-labels-guessed", readings=readings))
        if missing := sum(not value for value in written) if values else 0:
            self.warnings.append(notice("swap-labels-missing", missing))

    def _read(self, value: str) -> Decision | None:
        if not self._competing and len(self._labels) == 1 and _key(value) in (*_YES, *_NO):
            return frozenset(self._labels if _key(value) in _YES else ())
        if label := self._label(value):
            return frozenset([label])
        if self._competing:
            return None
        if _key(value) in ("", "none", "ninguna"):
            return frozenset()
        several = [self._label(part) for part in re.split("[,;|]", value)]
        return frozenset(filter(None, several)) if all(several) else None

    def _label(self, value: str) -> str | None:
        key = _key(value)
        if same := _meaning(self._labels, [key]):
            return same[0]
        alike = [label for each in (_YES, _NO) if key in each for label in _meaning(self._labels, each)]
        if self._numbered and self._competing and not (alike and len(self._labels) == 2):
            guesses = [self._labels[int(key)]]
        elif alike or len(key) < _SHORTEST_ABBREVIATION:
            guesses = alike
        else:
            guesses = [label for label in self._labels if _key(label).startswith(key)]
        if len(guesses) != 1:
            return None
        self._guessed[value] = guesses[0]
        return guesses[0]


def _key(label: str) -> str:
    """A label as it is matched. A spreadsheet writes 1 as 1.0, and the sign of −1 matters."""
    number = re.fullmatch(r"\s*(-?\d+)(?:[.,]0*)?\s*", label)
    return number[1] if number else fold(label)
