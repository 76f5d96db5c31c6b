"""Estimates a mean over templates. They are the units of sampling, and their texts are only repeats."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np

from plomada.core.finding import Estimate, Row
from plomada.features.generate.results import MeanDetails, details_in
from plomada.probes.probe import Outcome
from plomada.stats.jackknife import Jackknife, Spread, p_value, t_interval
from plomada.stats.power import uneven_over
from plomada.stats.verdict import ALPHA, Reading

# Templates may all agree exactly, as when no text is toxic. What was never seen in n texts may still
# happen three times in n, so an interval reaches at least that far: two standard errors of 1.5 / n.
_LEAST_ERROR_IN_TEXTS = 1.5


@dataclass(frozen=True)
class ByTemplate:
    """Holds a value for each template, and gives the interval and the test of their mean.

    `texts` is how many lie behind a share. `others` are readings that must agree for a verdict.
    """

    values: Mapping[str, float]
    texts: int | None = None
    others: tuple["ByTemplate", ...] = ()

    @classmethod
    def of_means(cls, values: Mapping[str, Sequence[float]]) -> "ByTemplate":
        """The mean of each template, from the values of its texts."""
        means = {template: fmean(own) for template, own in values.items() if own}
        return cls(means, sum(map(len, values.values())))

    @classmethod
    def stored_in(cls, estimate: Estimate) -> "ByTemplate":
        return cls(details_in(estimate)["by_template"], details_in(estimate)["texts"])

    @cached_property
    def mean(self) -> float | None:
        return math.fsum(self.values.values()) / len(self.values) if self.values else None

    def minus(self, other: "ByTemplate") -> "ByTemplate":
        """The difference, on the templates that both have."""
        values = {key: value - other.values[key] for key, value in self.values.items() if key in other.values}
        texts = min(self.texts, other.texts) if self.texts and other.texts else None
        return ByTemplate(values, texts, tuple(map(ByTemplate.minus, self.others[:1], other.others[:1])))

    def p(self) -> float | None:
        return p_value(self.mean or 0, self._spread) if self._spread else None

    def interval(self, lowest: float = -math.inf, highest: float = math.inf) -> dict[str, Any]:
        """The fields of an estimate."""
        details = MeanDetails(by_template=dict(self.values), texts=self.texts)
        fields = {"value": self.mean, "n": len(self.values), "details": details}
        if self.mean is None or self._spread is None:
            return fields
        if self.others:
            details["confirmed_by"] = [each.reading() for each in self.others]
        return fields | t_interval(self.mean, self._spread, lowest, highest)

    def power(self, base: float | None, room: float = 0) -> Row:
        """What `detectable` needs, for a difference from the share `base`."""
        return uneven_over(len(self.values), room) | {"units": self.texts or 1, "base": base or 0}

    def room(self) -> float:
        """Of shares: how much the templates differ beyond chance, over the mean's distance to its far end."""
        shares = list(self.values.values())
        if len(shares) < 2 or self.mean is None or (repeats := (self.texts or 0) / len(shares)) <= 1:
            return 0
        by_chance = fmean(share * (1 - share) for share in shares) / (repeats - 1)
        return math.sqrt(max(0, float(np.var(shares, ddof=1)) - by_chance)) / max(self.mean, 1 - self.mean)

    def reading(self) -> Reading:
        ends = self.interval()
        p = 1.0 if (tested := self.p()) is None else tested
        return Reading(value=self.mean or 0, low=ends.get("low"), high=ends.get("high"), p=p)

    def is_significant(self, level: float = ALPHA) -> bool:
        """Whether its p-value, with no correction, is under `level`."""
        return (p := self.p()) is not None and p < level

    def exceeds(self, margin: float) -> bool:
        """Whether it is significant, and further from zero than the margin."""
        return self.is_significant() and abs(self.mean or 0) > margin

    @cached_property
    def _spread(self) -> Spread | None:
        if not self.values or (spread := Jackknife.of_mean(self.values, "templates").spread()) is None:
            return None
        return max(spread[0], _LEAST_ERROR_IN_TEXTS / self.texts if self.texts else 0), len(self.values) - 1


def add_mean(outcome: Outcome, mean: ByTemplate, measure: str, of: Row, highest: float = 1) -> None:
    """Add the estimate of a share, or of another mean that can't be negative."""
    outcome.add(Estimate(measure=measure, of=of, **mean.interval(0, highest)), mean)


def add_difference(outcome: Outcome, gap: ByTemplate, base: float | None, **fields: Any) -> None:
    """Add the estimate of how far a share lies from the share `base`, to be given a verdict."""
    estimate = Estimate(p=gap.p(), neutral=0, **gap.interval(-1, 1), **fields)
    outcome.add(estimate.with_details({"power": gap.power(base)}), gap)
