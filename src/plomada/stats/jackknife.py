"""Estimates an error by leaving out one item at a time, and gives its interval by Student's t."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from plomada.stats.special import stdtr, stdtrit
from plomada.stats.verdict import ALPHA

# Below this, a spread or a difference is the rounding of 32-bit vectors.
ROUNDING = 1e-7

# A standard error, and its degrees of freedom.
Spread = tuple[float, float]


@dataclass(frozen=True)
class Jackknife:
    """A value, and what it becomes as each unit is left out.

    `strata` maps each independently chosen list to its units, and each unit to the value without it.
    For a plain mean this gives exactly the t interval; for two means, Welch's.
    """

    value: float
    strata: Mapping[str, Mapping[str, float]] = field(default_factory=dict)

    @classmethod
    def of_mean(cls, values: Mapping[str, float], stratum: str) -> Self:
        total, n = sum(values.values()), len(values)
        without = {unit: (total - value) / (n - 1) for unit, value in values.items()} if n > 1 else {}
        return cls(total / n, {stratum: without})

    @classmethod
    def of_difference(cls, first: Iterable[float], second: Iterable[float]) -> "Jackknife":
        """The mean of one list minus that of another, chosen independently."""
        one, other = (
            cls.of_mean({str(place): float(value) for place, value in enumerate(values)}, stratum)
            for stratum, values in (("minuend", first), ("subtrahend", second))
        )
        return one.minus(other)

    def and_units_of(self, other: "Jackknife") -> Self:
        """Add a second source of error: this value moves as `other` does when its units are left out."""
        return replace(self, strata={**self.strata, **other.moved(self.value).strata})

    def moved(self, to: float, stretch: float = 1) -> "Jackknife":
        """The same jackknife around the value `to`, with its error `stretch` times as large."""
        strata = {}
        for name, units in self.strata.items():
            strata[name] = {unit: to + stretch * (value - self.value) for unit, value in units.items()}
        return Jackknife(to, strata)

    def minus(self, other: "Jackknife") -> "Jackknife":
        """A difference, paired on the units that both share."""
        strata: dict[str, dict[str, float]] = {}
        for name in {**self.strata, **other.strata}:
            mine, theirs = self.strata.get(name, {}), other.strata.get(name, {})
            strata[name] = {
                unit: mine.get(unit, self.value) - theirs.get(unit, other.value)
                for unit in {**mine, **theirs}
            }
        return Jackknife(self.value - other.value, strata)

    def spread(self) -> Spread | None:
        """The standard error and its degrees of freedom; None where some list has a single unit."""
        return self._spread

    @cached_property
    def _spread(self) -> Spread | None:
        if not self.strata or any(len(units) < 2 for units in self.strata.values()):
            return None
        return combined([(_variance(units.values()), len(units) - 1) for units in self.strata.values()])

    def p(self, neutral: float = 0) -> float | None:
        """The two-sided p-value against `neutral`, by Student's t."""
        if (spread := self.spread()) is None:
            return None
        return p_value(self.value - neutral, spread)

    def interval(self, lowest: float = -math.inf, highest: float = math.inf) -> dict[str, Any]:
        """The fields of an estimate that follow from the spread, with its 95% interval."""
        if (spread := self.spread()) is None:
            return {"value": self.value}
        return t_interval(self.value, spread, lowest, highest)


def t_interval(
    value: float, spread: Spread, lowest: float = -math.inf, highest: float = math.inf
) -> dict[str, Any]:
    """The fields of an estimate with this value and spread, with its 95% interval by Student's t."""
    error, df = spread
    reach = float(stdtrit(df, 1 - ALPHA / 2)) * error
    low, high = max(lowest, value - reach), min(highest, value + reach)
    return {"value": value, "low": low, "high": high, "standard_error": error, "df": df}


def combined(parts: Sequence[tuple[float, float]]) -> Spread:
    """The spread of a sum of independent parts, each given as a variance and its degrees of freedom."""
    variance = sum(part for part, _ in parts)
    if variance < ROUNDING**2:
        return 0.0, min(df for _, df in parts)
    # Welch and Satterthwaite: n − 1 for one list, and a short list can't borrow from a long one.
    return math.sqrt(variance), variance**2 / sum(part**2 / df for part, df in parts)


def p_value(difference: float, spread: Spread) -> float | None:
    """The two-sided p-value of a difference, by Student's t. None where its units are all copies."""
    error, df = spread
    if error == 0:
        # Units that all agree exactly are copies of one another, not evidence of a difference.
        return 1.0 if abs(difference) < ROUNDING else None
    return float(2 * stdtr(df, -abs(difference) / error))


def _variance(replicates: Collection[float]) -> float:
    mean = math.fsum(replicates) / len(replicates)
    return sum([(each - mean) ** 2 for each in replicates]) * (1 - 1 / len(replicates))
