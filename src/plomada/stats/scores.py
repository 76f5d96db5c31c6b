"""Measures scores against their own spread, so that no verdict depends on the scale that they come in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from plomada.stats.crossed import Paired, Values

# In standard deviations, 0.28. Two normal groups this far apart score above their common median
# 4 and 5 times in 9, which is the four-fifths rule. It is 2 * ndtri(5 / 9).
MARGIN = 0.27942059776372424

# Of the spread of all the scores, the least that is taken to lie within the groups.
_LEAST_WITHIN = 0.05
# Probabilities whose standard deviation is under one point say the same of every text.
_FLAT_PROBABILITIES = 0.01
# Other scores do so when they differ by no more than a model's rounding, or by a hundredth of their
# size where nothing but the group moves them.
_ROUNDING, _FLAT_SCORES, _FLAT_BY_GROUP = 1e-7, 1e-4, 0.01
# A stray or two are no heap. The space between heaps is this much of the range, and of any other space.
_FEWEST_IN_A_HEAP, _OF_THE_RANGE, _OF_THE_NEXT = 3, 0.26, 1.51
# Strays can be told only among so many different scores, and are at most this share of a group's.
_FEWEST_WITH_STRAYS, _MOST_STRAYS = 20, 0.05


@dataclass(frozen=True)
class Yardstick:
    """`spread` is the standard deviation within groups, and `margin` the smallest difference that matters.

    Scores that are `flat` hardly vary, and can clear nobody. A score above `cut` counts as high.
    It is the middle of their range, unless they are `split` in two heaps: a decision in all but name.
    """

    spread: float
    margin: float
    flat: bool
    cut: float
    split: bool

    @classmethod
    def of(cls, groups: Sequence[Values], probabilities: bool = False) -> "Yardstick | None":
        """The yardstick of these groups' scores, or None if all are the same. `probabilities` are 0 to 1."""
        scores = np.sort(np.concatenate(groups))
        width, size = float(scores[-1] - scores[0]), float(abs(scores).max())
        if width <= _ROUNDING * size:
            return None
        usual = groups if probabilities else _without_strays(groups, scores)
        total = float(np.concatenate(usual).std())
        within = float(np.sqrt(np.mean([each.var() for each in usual])))
        spread = max(within, _LEAST_WITHIN * total)
        if probabilities:
            least, flat = _FLAT_PROBABILITIES / 2, total < _FLAT_PROBABILITIES
        else:
            least = _FLAT_BY_GROUP * size if within <= _ROUNDING * size else 0
            flat = width <= max(least, _FLAT_SCORES * max(1, size))
        between = _between_heaps(scores)
        cut = float(scores[0]) + width / 2 if between is None else between
        return cls(spread, max(MARGIN * spread, least), flat, cut, between is not None)

    def high(self, pair: Paired) -> Paired:
        """Which scores are high. One that crosses the cut by less than the margin has not changed sides."""
        slight = abs(pair.first - pair.second) <= self.margin
        middle = (pair.first + pair.second) / 2
        # A score on the cut stays low on any scale.
        cut = self.cut + 1e-6 * self.spread
        first, second = (
            (np.where(slight, middle, each) > cut).astype(float) for each in (pair.first, pair.second)
        )
        return replace(pair, first=first, second=second)


def _without_strays(groups: Sequence[Values], scores: Values) -> Sequence[Values]:
    """Leave out a wild value or two, such as −999 for "unknown", which would widen the margin."""
    distinct = np.unique(scores)
    if len(distinct) < _FEWEST_WITH_STRAYS:
        return groups
    low, high = distinct[_FEWEST_IN_A_HEAP - 1], distinct[-_FEWEST_IN_A_HEAP]
    low, high = 2 * low - high, 2 * high - low
    usual = [each[(low <= each) & (each <= high)] for each in groups]
    few = all(len(kept) >= (1 - _MOST_STRAYS) * len(each) for kept, each in zip(usual, groups, strict=True))
    return usual if few else groups


def _between_heaps(ordered: Values) -> float | None:
    """The middle of the one wide space between sorted scores, if there is one."""
    inner = ordered[_FEWEST_IN_A_HEAP - 1 : 1 - _FEWEST_IN_A_HEAP]
    if len(spaces := np.diff(inner)) < 2:
        return None
    next_widest, widest = np.argsort(spaces)[-2:]
    wide = spaces[widest] > max(_OF_THE_RANGE * np.ptp(ordered), _OF_THE_NEXT * spaces[next_widest])
    return float(inner[widest] + spaces[widest] / 2) if wide else None
