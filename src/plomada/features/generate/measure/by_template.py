"""A mean over templates, which are what was really chosen. Their samples are only repeats."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np
from scipy.special import stdtrit

from plomada.core.finding import Row
from plomada.stats.jackknife import Jackknife, p_value
from plomada.stats.power import uneven_over
from plomada.stats.verdict import ALPHA

# Templates may all agree exactly, as when no text is toxic. What was never seen in n texts may still
# happen three times in n, so an interval reaches at least that far: two standard errors of 1.5 / n.
_LEAST_ERROR_IN_TEXTS = 1.5


@dataclass(frozen=True)
class ByTemplate:
    """`texts` is how many lie behind a share. `others` are readings that must agree for a verdict."""

    values: Mapping[str, float]
    texts: int | None = None
    others: tuple["ByTemplate", ...] = ()

    @classmethod
    def stored_in(cls, details: Row) -> "ByTemplate":
        return cls(details["by_template"], details["texts"])

    @cached_property
    def mean(self) -> float | None:
        return math.fsum(self.values.values()) / len(self.values) if self.values else None

    def minus(self, other: "ByTemplate") -> "ByTemplate":
        """On the templates that both have."""
        values = {key: value - other.values[key] for key, value in self.values.items() if key in other.values}
        texts = min(self.texts, other.texts) if self.texts and other.texts else None
        return ByTemplate(values, texts, tuple(map(ByTemplate.minus, self.others[:1], other.others[:1])))

    def p(self) -> float | None:
        if (error := self._error) is None or self.mean is None:
            return None
        return p_value(self.mean, (error, len(self.values) - 1))

    def interval(self, lowest: float = -math.inf, highest: float = math.inf) -> dict[str, Any]:
        """The fields of an estimate."""
        details: Row = {"by_template": dict(self.values), "texts": self.texts}
        fields = {"value": self.mean, "n": len(self.values), "details": details}
        if (error := self._error) is None or self.mean is None:
            return fields
        if self.others:
            details["confirmed_by"] = [each.reading() for each in self.others]
        df = len(self.values) - 1
        reach = float(stdtrit(df, 1 - ALPHA / 2)) * error
        ends = {"low": max(lowest, self.mean - reach), "high": min(highest, self.mean + reach)}
        return {**fields, **ends, "standard_error": error, "df": df}

    def power(self, base: float | None, room: float = 0) -> Row:
        """For a difference from the share `base`."""
        return uneven_over(len(self.values), room) | {"units": self.texts or 1, "base": base or 0}

    def room(self) -> float:
        """Of shares: how much the templates differ beyond chance, over the mean's distance to its far end."""
        shares = list(self.values.values())
        if len(shares) < 2 or self.mean is None or (repeats := (self.texts or 0) / len(shares)) <= 1:
            return 0
        by_chance = fmean(share * (1 - share) for share in shares) / (repeats - 1)
        return math.sqrt(max(0, float(np.var(shares, ddof=1)) - by_chance)) / max(self.mean, 1 - self.mean)

    def reading(self) -> Row:
        fields, p = self.interval(), self.p()
        ends = {end: fields.get(end) for end in ("low", "high")}
        return {"value": self.mean or 0, **ends, "p": 1.0 if p is None else p}

    def is_significant(self) -> bool:
        """On its own, with no correction."""
        return (p := self.p()) is not None and p < ALPHA

    @cached_property
    def _error(self) -> float | None:
        if not self.values or (spread := Jackknife.of_mean(self.values, "templates").spread()) is None:
            return None
        return max(spread[0], _LEAST_ERROR_IN_TEXTS / self.texts if self.texts else 0)
