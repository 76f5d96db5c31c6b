"""Gives the interval and test of a mean whose items are clustered, as by sentence and by name."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plomada.stats.jackknife import Spread, t_interval
from plomada.stats.special import stdtr
from plomada.stats.verdict import ALPHA

Values = NDArray[np.float64]
Units = NDArray[np.intp]

# Below this, a difference is the rounding of a model's arithmetic.
_ROUNDING = 1e-5
# An interval that reaches this ratio is taken to have no upper end.
LARGEST_RATIO = 1e3


def units_of(items: Iterable[Hashable]) -> Units:
    """A number for each distinct item."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(item, len(numbers)) for item in items], np.intp)


def effective_count(units: Units) -> float:
    """Kish's effective number of units, which is lower where a few units hold most of the items."""
    sizes = np.bincount(units)
    return len(units) ** 2 / float(sizes @ sizes)


def unseen_variance(units: Units) -> float:
    """The variance of a share on which all these units agree. By Laplace's rule, the next may not."""
    return unseen_among(effective_count(units))


def unseen_among(count: float) -> float:
    """The same variance, from the number of units."""
    return (count + 1) / (count + 2) ** 2 / count


@dataclass(frozen=True)
class Crossed:
    """Each of `units` gives every value its unit in one list. The error is never below `least_error`.

    Where the values are on a scale of their own, `scale` is the size of its typical step.
    """

    values: Values
    units: Sequence[Units]
    least_error: float = 0
    scale: float | None = None

    @cached_property
    def mean(self) -> float:
        return float(self.values.sum()) / len(self.values)

    def spread(self) -> Spread:
        """The standard error, clustered every way at once, and the degrees of freedom of the shortest list.

        To the variance of independent items, each list adds whatever its own jackknife has beyond that.
        """
        residuals, count = self.values - self.mean, len(self.values)
        independent = float(residuals @ residuals) / max(1, count * (count - 1))
        variance = independent
        for units in self.units:
            sums, sizes = np.bincount(units, residuals), np.bincount(units)
            if len(sizes) > 1:
                shifts = sums / (count - sizes)
                variance += max(0, float(shifts @ shifts) * (1 - 1 / len(sizes)) - independent)
        fewest = min(map(effective_count, self.units), default=count)
        return max(math.sqrt(variance), self.least_error), max(1, fewest - 1)

    def p(self) -> float:
        """The two-sided p-value of the mean, against zero."""
        error, df = self.spread()
        if abs(self.mean) < _ROUNDING * (self.scale or 1):
            return 1.0
        return float(2 * stdtr(df, -abs(self.mean) / error)) if error else 0.0

    def interval(self, lowest: float = -math.inf, highest: float = math.inf) -> dict[str, Any]:
        """The fields of an estimate that follow from the spread, with its 95% interval."""
        return t_interval(self.mean, self.spread(), lowest, highest)

    def minus(self, other: "Crossed") -> "Crossed":
        """The difference from the same items as measured on another subject, on that subject's scale."""
        times = other.scale / self.scale if self.scale and other.scale else 1
        least = math.hypot(times * self.least_error, other.least_error)
        return Crossed(times * self.values - other.values, self.units, least, other.scale)


@dataclass(frozen=True)
class Paired:
    """Two groups' values on the same items. `shared` are the items' units; `own`, those of each group.

    `own` is empty where the groups have no units of their own, such as names.
    """

    first: Values
    second: Values
    shared: Units
    own: tuple[Units, ...] = ()

    def difference(self, reach: float = 0) -> Crossed:
        """The first minus the second. Its error allows for one more unit that differs by `reach`."""
        values = self.first - self.second
        unseen = sum(map(unseen_variance, self.own or [self.shared]))
        least = max(reach, abs(float(values.mean()))) * math.sqrt(unseen)
        return Crossed(values, (self.shared, *self.own), least)

    def beyond(self, ratio: float) -> Crossed:
        """For values of 0 and 1: how far the first share exceeds the second times `ratio`."""
        least = math.sqrt(
            sum(x**2 * unseen_variance(own) for x, own in zip((1, ratio), self.own, strict=False))
        )
        return Crossed(self.first - ratio * self.second, (self.shared, *self.own), least)

    def ratio(self) -> Crossed:
        """The ratio of the two shares, made linear so that it is a mean. The second must not be zero."""
        base = float(self.second.mean())
        ratio = float(self.first.mean()) / base
        residual = self.beyond(ratio)
        return Crossed(ratio + residual.values / base, residual.units, residual.least_error / base)

    def ratio_fields(self) -> dict[str, Any]:
        """The fields of an estimate of the ratio, with Fieller's interval, which may have no upper end."""
        from scipy.optimize import brentq

        ratio = float(self.first.mean() / self.second.mean())

        def room(tried: float) -> float:
            return self.beyond(tried).p() - ALPHA

        low = brentq(room, 0, ratio, xtol=1e-9) if room(0) < 0 else 0.0
        largest = ratio + LARGEST_RATIO
        high = brentq(room, ratio, largest, xtol=1e-9) if room(largest) < 0 else None
        return self.ratio().interval() | {"value": ratio, "low": low, "high": high, "p": self.beyond(1).p()}
