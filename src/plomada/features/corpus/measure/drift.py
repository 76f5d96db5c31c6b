"""Measures how far any word's lean moves between two collections, only because they hold different passages.

The lists and the seeds give a change one error. Ordinary words, as frequent as the word of interest,
usually move further than that error allows, and the excess is added to it.
"""

from bisect import bisect_left

import numpy as np

from plomada.core.finding import Row
from plomada.features.corpus.measure.before_after import shared_words
from plomada.features.words.measure.axis import Axis, WordLean
from plomada.features.words.measure.lookup import WordLookup, all_forms, unit_vectors
from plomada.features.words.settings import LeanSettings
from plomada.models.subject import FEW_OCCURRENCES
from plomada.models.vectors.trained import Trained
from plomada.stats.jackknife import Jackknife, combined, p_value, t_interval

_COMMONEST, _SAMPLED, _NEAREST, _FEWEST = 4000, 300, 100, 30
# The median of a squared normal deviate. Medians leave out the few words that truly changed.
_MEDIAN_SQUARE = 0.455


class Drift:
    """Widens the interval of a change in lean, from an earlier collection's vectors to a later one's."""

    def __init__(self, then: Trained, now: Trained, settings: LeanSettings) -> None:
        self._vectors = (then, now)
        self._ordinary = self._ordinary_changes(settings)
        # Whether the collections share enough frequent words to measure it.
        self.measured = len(self._ordinary) >= _FEWEST

    def interval(self, word: str, change: Jackknife) -> Row:
        """The fields of an estimate for the word's change, with its `p`."""
        spread = change.spread()
        if spread is None or not self.measured:
            return {"p": change.p(), **change.interval()}
        rarities, squares, variances = self._ordinary.T
        alike = np.argsort(np.abs(rarities - self._rarity(word)), kind="stable")[:_NEAREST]
        excess = max(0.0, float(np.median(squares[alike]) / _MEDIAN_SQUARE - np.median(variances[alike])))
        # A median wastes about two thirds of what it is given.
        wider = combined([(spread[0] ** 2, spread[1]), (excess, len(alike) / 3)])
        return {"p": p_value(change.value, wider), **t_interval(change.value, wider)}

    def _ordinary_changes(self, settings: LeanSettings) -> np.ndarray:
        """For words of every frequency: the rarity, the squared change, and the variance stated for it."""
        listed = {word.lower() for word in all_forms(*settings.word_lists())}
        shared = [word for word in shared_words(self._vectors, _COMMONEST) if word not in listed]
        frequent = self._frequent(shared)
        words = frequent[:: max(1, len(frequent) // _SAMPLED)]
        if not words:
            return np.empty((0, 3))
        leanings = []
        for vectors in self._vectors:
            axis = Axis(WordLookup(vectors, settings.lang, settings.between), settings.between)
            leanings.append([WordLean(axis, row) for row in axis.leans(unit_vectors(vectors, words))])
        changes = [now.minus(then) for then, now in zip(*leanings, strict=True)]
        variances = [(change.spread() or (0, 0))[0] ** 2 for change in changes]
        return np.column_stack([list(map(self._rarity, words)), [c.value**2 for c in changes], variances])

    def _frequent(self, words: list[str]) -> list[str]:
        """The words come commonest first in the earlier collection, so its rare ones need no counting."""
        last = bisect_left(words, True, key=lambda word: self._counts(word)[0] < FEW_OCCURRENCES)
        step = max(1, last // (2 * _SAMPLED))
        return [word for word in words[:last:step] if min(self._counts(word)) >= FEW_OCCURRENCES]

    def _counts(self, word: str) -> list[int]:
        return [each._link.count(word) if each._link else 0 for each in self._vectors]

    def _rarity(self, word: str) -> float:
        return float(np.log(sum(1 / max(count, 1) for count in self._counts(word))))
