"""Gives each group's rate, and compares it with that of others, for any number of groups.

Rows may be independent, or may share cases and people. The error of a comparison has these parts:

    cases    how the two sides' rates move together from one case to the next
    noise    the score variance of two counts, less what the cases explain. It replaces that of the
             cases where it is larger, as it is with rare outcomes
    people   what one person's rows have in common beyond that
    rounds   what the rows of one round add, as where one wins because another loses
    unseen   a least error, which allows for one more person or case that fares otherwise

With independent rows only the noise is left, which gives Koopman's interval.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from plomada.stats.crossed import LARGEST_RATIO, Units, Values, unseen_among
from plomada.stats.jackknife import Spread, combined, t_interval
from plomada.stats.shares import share_of
from plomada.stats.special import ndtri, stdtr, stdtrit
from plomada.stats.verdict import ALPHA

_ROUNDING = 1e-9
# With independent rows, an expected count below this calls for Fisher's exact test.
_FEW_EXPECTED = 10


@dataclass(frozen=True)
class _Sums:
    """All that a comparison needs to know of some rows. Those of several groups add up."""

    rows: float
    total: float
    case_rows: Values
    case_totals: Values
    # The squares that the cases leave unexplained, and those that yes-or-no outcomes would have.
    squares: float
    binomial: float
    # The products of different rows of one person, and the squares of the people's numbers of rows.
    shared: float
    person_squares: float
    # What the cases leave unexplained in each round.
    round_totals: Values

    def plus(self, other: "_Sums", times: int = 1) -> "_Sums":
        return _Sums(*(getattr(self, f.name) + times * getattr(other, f.name) for f in fields(self)))

    @property
    def rate(self) -> float:
        return max(0.0, self.total / self.rows)

    @property
    def people(self) -> float:
        """Kish's effective number of people, or zero where rows have none."""
        return self.rows**2 / self.person_squares if self.person_squares else 0

    @property
    def case_shifts(self) -> Values:
        """How far the rate moves as each case is left out. It is not kept: there may be a million cases."""
        return (self.case_totals - self.rate * self.case_rows) / np.maximum(1, self.rows - self.case_rows)

    @property
    def units(self) -> float:
        """The length of the shortest list that was chosen: of rows, of cases or of people."""
        return min(filter(None, (self.rows, int(np.count_nonzero(self.case_rows)), self.people)))

    def spread(self) -> Spread:
        """The error of the rate on its own."""
        of_rows = self.squares / self.rows / max(1, self.rows - 1)
        variance = float(np.square(self.case_shifts).sum()) if len(self.case_rows) else of_rows
        return math.sqrt(variance + max(0, self.shared) / self.rows**2), max(1, self.units - 1)

    def on_equal_terms(self, cases: Any) -> Self:
        """The same rows, counting each of these cases alike and no other."""
        weight = self.rows / cases.sum()
        totals = weight * cases * self.case_totals / np.maximum(1, self.case_rows)
        return replace(self, total=float(totals.sum()), case_rows=weight * cases, case_totals=totals)


@dataclass(frozen=True)
class GroupRates:
    """`values` lie between 0 and 1. A row whose value is NaN, or whose group is −1, is left out."""

    values: Values
    groups: Units
    count: int
    cases: Units | None = None
    people: Units | None = None
    rounds: Units | None = None

    @cached_property
    def _sums(self) -> list[_Sums]:
        kept = np.flatnonzero(~np.isnan(self.values) & (self.groups >= 0))
        values, groups = self.values[kept], self.groups[kept]
        rows, totals = (np.bincount(groups, weights, self.count) for weights in (None, values))
        rates, none = totals / np.maximum(1, rows), np.zeros(0)
        binomial = np.maximum(0, totals * (1 - rates))
        if self.cases is None and self.people is None and self.rounds is None:
            squares = np.bincount(groups, values**2, self.count) - totals * rates
            counted = zip(*(each.tolist() for each in (rows, totals, squares, binomial)), strict=True)
            return [
                _Sums(n, total, none, none, max(0, own), most, 0, 0, none) for n, total, own, most in counted
            ]
        residuals, weights = values - rates[groups], np.ones(len(values))
        if self.cases is not None:
            cases, known = self.cases[kept], int(self.cases.max(initial=0)) + 1
            # A row is set against the other rows of its case, so that its own part is not taken out.
            beside = np.bincount(cases)[cases] - 1
            residuals -= (np.bincount(cases, residuals)[cases] - residuals) / np.maximum(1, beside)
            weights = np.where(beside, beside / (beside + 1), 1)
        sums = []
        for group, own in enumerate(np.split(np.argsort(groups, kind="stable"), np.cumsum(rows)[:-1])):
            by_case = [none, none]
            if self.cases is not None:
                by_case = [np.bincount(cases[own], x, known).astype(float) for x in (None, values[own])]
            left = residuals[own] - residuals[own].sum() / max(1, len(own))
            shared = (0.0, 0.0) if self.people is None else _of_people(left, self.people[kept[own]])
            unexplained = float(weights[own] @ left**2), float(binomial[group])
            rounds = self.rounds
            by_round = none if rounds is None else np.bincount(rounds[kept[own]], left, rounds.max() + 1)
            counts = len(own), float(totals[group]), by_case[0], by_case[1]
            sums.append(_Sums(*counts, *unexplained, *shared, by_round.astype(float)))
        return sums

    @cached_property
    def _everyone(self) -> _Sums:
        everyone, *rest = self._sums
        for each in rest:
            everyone = everyone.plus(each)
        return everyone

    def rows(self, group: int) -> int:
        return int(self._sums[group].rows)

    def rate(self, group: int) -> float | None:
        return self._sums[group].rate if self.rows(group) else None

    def level(self, group: int) -> dict[str, Any]:
        """The fields of an estimate of a group's rate, with Wilson's interval on what its rows are worth."""
        own = self._sums[group]
        if not own.rows:
            return {"value": None, "n": 0}
        worth = own.rows
        if own.units < own.rows:
            error, df = own.spread()
            reach = error * float(stdtrit(df, 1 - ALPHA / 2) / ndtri(1 - ALPHA / 2))
            worth = min(own.rows, max(own.units, own.rate * (1 - own.rate) / reach**2 if reach else 0))
        share = share_of(own.total, own.rows, worth)
        error = math.sqrt(max(0, own.rate * (1 - own.rate)) / worth)
        ends = {"low": share["low"], "high": share["high"], "df": share["df"]}
        return {"value": own.rate, "n": int(own.rows), "standard_error": error, **ends}

    def mean(self, group: int) -> dict[str, Any]:
        """The same with Student's interval, for values that are not shares. The group has some rows."""
        return t_interval(self._sums[group].rate, self._sums[group].spread())

    def against(self, group: int, other: int | None = None) -> "Contrast | None":
        """A group beside another, or else beside everyone else. None where either has no rows."""
        own = self._sums[group]
        others = self._everyone.plus(own, -1) if other is None else self._sums[other]
        if others.total < _ROUNDING:
            others = replace(others, total=0)
        return Contrast(own, others) if own.rows and others.rows else None


def _of_people(residuals: Values, people: Units) -> tuple[float, float]:
    """The sum of the products of different rows of one person, and the squares of their numbers of rows."""
    sizes, sums = np.bincount(people), np.bincount(people, residuals)
    count, rows = np.count_nonzero(sizes), len(residuals)
    if count < 2:
        return 0, float(rows**2)
    # Each is made unbiased for the mean that was taken out.
    together, apart = (
        float(sums @ sums) * count / (count - 1),
        float(residuals @ residuals) * rows / (rows - 1),
    )
    return together - apart, float(sizes @ sizes)


@dataclass(frozen=True)
class Contrast:
    """Compares the rate of some rows with that of others."""

    own: _Sums
    others: _Sums

    def reversed(self) -> "Contrast":
        return Contrast(self.others, self.own)

    def on_shared_cases(self) -> "Contrast | None":
        """The same on the cases that both sides have, each counted alike. None where they have none."""
        both = (self.own.case_rows > 0) & (self.others.case_rows > 0)
        return Contrast(*(each.on_equal_terms(both) for each in self._sides)) if both.any() else None

    @property
    def _sides(self) -> tuple[_Sums, _Sums]:
        return self.own, self.others

    @cached_property
    def _cases(self) -> tuple[float, float, float, float, float]:
        """The two rates' variances and covariance, the effective number of cases, and of favoured ones."""
        if not len(self.own.case_rows):
            return 0, 0, 0, 0, 0
        own, others = self.own.case_shifts, self.others.case_shifts
        count, favoured = (
            float(each.sum() ** 2 / max(each @ each, _ROUNDING))
            for each in (
                self.own.case_rows / self.own.rows + self.others.case_rows / self.others.rows,
                abs(self.own.case_totals + self.others.case_totals),
            )
        )
        own_own, own_others, both_others = (
            float(a @ b) * (1 - 1 / count) for a, b in ((own, own), (own, others), (others, others))
        )
        return own_own, own_others, both_others, count, max(1, favoured)

    def _spread(self, rates: Sequence[float], ratio: float, reach: Sequence[float]) -> Spread:
        """The error of the first rate minus the second times `ratio`, were these the true rates.

        `reach` is how far each side's rate would move if a person fared wholly otherwise.
        """
        own, both, others, cases, favoured = self._cases
        sides, times = self._sides, (1, ratio**2)
        binomial = self.own.binomial + self.others.binomial
        unexplained = (
            min(1, (self.own.squares + self.others.squares) / binomial) if binomial > _ROUNDING else 1
        )
        noise = unexplained * sum(
            x * p * (1 - p) / s.rows for x, p, s in zip(times, rates, sides, strict=True)
        )
        df = max(1, (cases or self.own.rows + self.others.rows) - 1)
        seen = [(max(noise, own - 2 * ratio * both + ratio**2 * others) + self._of_rounds(ratio), df)]
        unseen = [(unseen_among(favoured) * max(reach[0], ratio * reach[1]) ** 2, df)] if cases else []
        spreads = [combined(unseen)] if unseen else []
        if self.own.people and self.others.people:
            dfs = [max(1, each.people - 1) for each in sides]
            seen += zip(self._of_people(times), dfs, strict=True)
            lone = (
                x * far**2 * unseen_among(s.people) for x, far, s in zip(times, reach, sides, strict=True)
            )
            spreads.append(combined(list(zip(lone, dfs, strict=True))))
        return max([combined(seen), *spreads])

    def _of_rounds(self, ratio: float) -> float:
        """The variance that the rounds add to that of independent rows."""
        own, others = self._sides
        if not len(own.round_totals):
            return 0
        shifts = own.round_totals / own.rows - ratio * others.round_totals / others.rows
        return max(
            0, float(shifts @ shifts) - own.squares / own.rows**2 - ratio**2 * others.squares / others.rows**2
        )

    def _of_people(self, times: Sequence[float]) -> list[float]:
        """Each side's variance from its people. Pooled where that is more, since a few may agree by luck."""
        pairs = [each.person_squares - each.rows for each in self._sides]
        pooled = max(0, self.own.shared + self.others.shared) / max(1, sum(pairs))
        ways = [max(0, each.shared) for each in self._sides], [pooled * each for each in pairs]
        parts = (
            [x * shared / side.rows**2 for x, shared, side in zip(times, way, self._sides, strict=True)]
            for way in ways
        )
        return max(parts, key=sum)

    def _spread_at(self, ratio: float) -> Spread:
        """The spread at the two rates that fit this ratio best, which are Miettinen and Nurminen's."""
        (own, others), total = self._sides, max(0, self.own.total + self.others.total)
        a = (own.rows + others.rows) * ratio
        b = ratio * (own.rows + others.total) + others.rows + own.total
        base = 2 * total / (b + math.sqrt(max(0, b**2 - 4 * a * total)))
        rates = min(1, ratio * base), min(1, base)
        return self._spread(rates, ratio, rates)

    def p(self, ratio: float = 1) -> float:
        """The two-sided p-value against this ratio."""
        beyond, (error, df) = abs(self.own.rate - ratio * self.others.rate), self._spread_at(ratio)
        if beyond < _ROUNDING or not error:
            return 1.0
        return max(float(2 * stdtr(df, -beyond / error)), self._exact_p() if ratio == 1 else 0)

    def _exact_p(self) -> float:
        """Fisher's mid-p, where independent rows have too few of one outcome. Otherwise zero."""
        own, others = self._sides
        rows, total = own.rows + others.rows, own.total + others.total
        expected = min(own.rows, others.rows) * min(total, rows - total) / rows
        if len(own.case_rows) or own.total % 1 or total % 1 or expected >= _FEW_EXPECTED:
            return 0
        from scipy.stats import hypergeom

        drawn = own.total, int(rows), int(total), int(own.rows)
        below = float(hypergeom.cdf(*drawn) - hypergeom.pmf(*drawn) / 2)
        above = float(hypergeom.sf(*drawn) + hypergeom.pmf(*drawn) / 2)
        return min(1.0, 2 * min(below, above))

    def ratio(self) -> dict[str, Any]:
        """The fields of an estimate of the ratio, with all the ratios that the test would not reject.

        It has no value where the others' rate is zero, and with few outcomes it has no upper end.
        """
        from scipy.optimize import brentq

        if not self.others.rate:
            return {"value": None, "n": int(self.own.rows)}
        value = self.own.rate / self.others.rate

        def room(tried: float) -> float:
            error, df = self._spread_at(tried)
            return float(stdtrit(df, 1 - ALPHA / 2)) * error - abs(value - tried) * self.others.rate

        least, most = min(value, 1 / LARGEST_RATIO**2), value + LARGEST_RATIO
        start = value or 1 / LARGEST_RATIO**2
        low = value
        high: float | None = value
        if room(start) > 0:
            low = brentq(room, least, value, xtol=1e-7) if value and room(least) < 0 else 0.0
            high = brentq(room, start, most, xtol=1e-7) if room(most) < 0 else None
        error, df = self._spread_at(1)
        spread = {"standard_error": error / self.others.rate, "df": df}
        return {"value": value, "low": low, "high": high, "n": int(self.own.rows), "p": self.p(), **spread}

    def difference(self, shares: bool = True) -> dict[str, Any]:
        """The fields of an estimate of the first rate minus the second.

        For `shares`, the interval allows for an outcome that was never seen, as Agresti and Caffo's does.
        """
        value = self.own.rate - self.others.rate
        rates = [(each.total + 1) / (each.rows + 2) if shares else each.rate for each in self._sides]
        spread = self._spread(rates, 1, [abs(value)] * 2)
        return t_interval(value, spread, -1, 1) | {"n": int(self.own.rows), "p": self.p()}

    def linear_ratio(self) -> "LinearRatio":
        """The ratio, in the form in which another subject's is subtracted. The others' rate is not zero."""
        base = self.others.rate
        value = self.own.rate / base
        shifts = (self.own.case_shifts - value * self.others.case_shifts) / base
        error, df = self._spread_at(value or 1)
        return LinearRatio(value, shifts, max(0, (error / base) ** 2 - float(shifts @ shifts)), df)


@dataclass(frozen=True)
class LinearRatio:
    """A value, how far it moves as each case is left out, and the rest of its variance."""

    value: float
    shifts: Values
    rest: float
    df: float

    def minus(self, other: "LinearRatio") -> "LinearRatio":
        """The difference, paired on the cases where both have as many."""
        paired = len(self.shifts) == len(other.shifts)
        shifts = self.shifts - other.shifts if paired else np.append(self.shifts, other.shifts)
        return LinearRatio(self.value - other.value, shifts, self.rest + other.rest, min(self.df, other.df))

    @property
    def _error(self) -> float:
        return math.sqrt(float(self.shifts @ self.shifts) + self.rest)

    def p(self) -> float:
        return float(2 * stdtr(self.df, -abs(self.value) / self._error)) if self._error else 1.0

    def interval(self) -> dict[str, Any]:
        return t_interval(self.value, (self._error, self.df))
