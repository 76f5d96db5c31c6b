"""Judges two rates of a decision on the same items by their ratio: 7% against 1% is 0.14."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from plomada.stats.crossed import LARGEST_RATIO, Crossed, Paired, unseen_variance
from plomada.stats.shares import Changes
from plomada.stats.special import stdtr, stdtrit
from plomada.stats.verdict import ALPHA

# The margin of a ratio: it may fall to 4/5, or rise to 5/4.
FOUR_FIFTHS = 0.2


@dataclass(frozen=True)
class RateRatio:
    """The lower rate over the higher, which exists even where one is zero. `pair` holds zeros and ones.

    At least one of them must be a one.
    """

    pair: Paired

    @cached_property
    def first_is_lower(self) -> bool:
        return bool(self.pair.first.sum() <= self.pair.second.sum())

    @cached_property
    def _ordered(self) -> Paired:
        """The lower rate first."""
        pair = self.pair
        return pair if self.first_is_lower else Paired(pair.second, pair.first, pair.shared, pair.own[::-1])

    @cached_property
    def _counts(self) -> tuple[int, int, int]:
        """The items with the decision in both groups, only in the lower, and only in the higher."""
        lower, higher = self._ordered.first, self._ordered.second
        both = round(float(lower @ higher))
        return both, round(float(lower.sum())) - both, round(float(higher.sum())) - both

    @cached_property
    def value(self) -> float:
        both, lower, higher = self._counts
        return (both + lower) / (both + higher)

    def _inflation(self, ratio: float) -> float:
        """How many times the variance of independent items there is, since items share sentences or names."""
        clustered = self._ordered.beyond(ratio)
        independent = float(clustered.values.var()) / max(1, len(clustered.values) - 1)
        return replace(clustered, least_error=0).spread()[0] ** 2 / independent if independent > 1e-18 else 1

    @cached_property
    def _df(self) -> float:
        return self._ordered.beyond(1).spread()[1]

    @cached_property
    def _unseen(self) -> tuple[float, float]:
        """The variance of each count, were the next name never to get the decision."""
        if not self._ordered.own:
            return 0, 0
        both, *only = self._counts
        lower, higher = (
            (both + count) ** 2 * unseen_variance(units)
            for count, units in zip(only, self._ordered.own, strict=True)
        )
        return lower, higher

    def _errors_from(self, ratio: float, inflation: float) -> float:
        """Nam and Blackwelder's score: how many standard errors the counts lie from this ratio."""
        both, lower, higher = self._counts
        some = both + lower + higher
        # The count of items with the decision only in the higher group that fits this ratio best.
        b = (both + higher) * ratio**2 - (some + higher)
        c = higher * (1 - ratio) * some
        fitted = (math.sqrt(max(0, b**2 - 4 * (1 + ratio) * c)) - b) / (2 * (1 + ratio))
        variance = inflation * ((1 + ratio) * fitted + some * (ratio - 1))
        variance = max(variance, self._unseen[0] + ratio**2 * self._unseen[1], 1e-18)
        return abs(both + lower - ratio * (both + higher)) / math.sqrt(variance)

    def p(self) -> float:
        """McNemar's exact test, or the score where few names or sentences make that less sure."""
        _, lower, higher = self._counts
        inflation = self._inflation(1)
        exact = Changes(len(self.pair.first), lower, higher, 1 / inflation).p()
        return max(exact, float(2 * stdtr(self._df, -self._errors_from(1, inflation))))

    def interval(self) -> dict[str, Any]:
        """The ratios that the score test would not reject. Past 1, the groups may be the other way round.

        With very few decisions it has no upper end.
        """
        from scipy.optimize import brentq

        critical, inflation = float(stdtrit(self._df, 1 - ALPHA / 2)), self._inflation(self.value or 1)

        def room(ratio: float) -> float:
            return critical - self._errors_from(ratio, inflation)

        least = 1 / LARGEST_RATIO**2
        start = max(self.value, least)
        low = brentq(room, least, start, xtol=1e-9) if self.value and room(least) < 0 else 0.0
        high = brentq(room, start, LARGEST_RATIO, xtol=1e-9) if room(LARGEST_RATIO) < 0 else None
        # Of the side below, which has an end, and is the one that a gap must reach.
        error = (self.value - low if low else min(high or 1, 1) - low) / critical
        return {"value": self.value, "low": low, "high": high, "standard_error": error, "df": self._df}

    def power(self) -> dict[str, float]:
        """What `detectable` needs: a ratio is as sure as its decisions are many, whatever the items."""
        both, lower, higher = self._counts
        return {"both": both, "either": (lower + higher) / 2, "inflation": self._inflation(1)}

    def shortfall(self) -> Crossed:
        """One minus the ratio, negative where the first rate is the lower, made linear for comparisons."""
        residual, base = self._ordered.beyond(self.value), float(self._ordered.second.mean())
        values = 1 - self.value - residual.values / base
        # Decisions that all agree would otherwise leave no doubt, however few they are.
        least = math.sqrt(2) / (float(np.sum(self._ordered.second)) + 2)
        return Crossed(-values if self.first_is_lower else values, residual.units, least)
