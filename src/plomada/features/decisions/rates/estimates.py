"""Estimates each group's rates of a favourable outcome, of errors and of getting no answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from plomada.core.errors import PlomadaError
from plomada.core.finding import Estimate, Row
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import fold
from plomada.features.decisions import results
from plomada.features.decisions.rates.checks import one_answer, placebo, single_people
from plomada.features.decisions.rates.table import CROSS, Column, Decided, groupings_of
from plomada.features.decisions.results import ALL, GroupsControl, RateDetails
from plomada.probes.probe import Outcome
from plomada.stats.crossed import Values
from plomada.stats.group_rates import Contrast, GroupRates
from plomada.stats.rates import FOUR_FIFTHS
from plomada.stats.verdict import ALWAYS_UNCLEAR, GAP_ONLY, Reading, judged_by

# Five points more of getting no answer matter.
UNANSWERED_MARGIN = 0.05
NEVER_CLEARED = {"can_clear": False, "more_data_helps": False}


def rate_outcome(
    decided: Decided,
    reference: str | None = None,
    *,
    of: Mapping[str, str] | None = None,
    selection: bool = True,
) -> Outcome:
    """Every group's estimates, not yet judged, with the warnings and controls that go with them.

    Args:
        decided: The decisions.
        reference: The group that the others of its column are compared with. By default, everyone else.
        of: Further keys for each estimate, such as its query.
        selection: False where no outcome is the favourable one, so that only errors are measured.
    """
    outcome, groupings = Outcome(), groupings_of(decided.by)
    references = references_in(groupings, reference)
    same = one_answer(decided) if selection else None
    outcome.warnings += filter(None, [same])
    for heading, column in groupings.items():
        lone = single_people(decided, column)
        groups = _Groups(decided, heading, column, references.get(heading), dict(of or {}), lone, outcome)
        if selection:
            groups.add_selection(NEVER_CLEARED if same else {})
        groups.add_errors(side_check=selection)
        groups.add_unanswered()
        groups.add_amounts()
        unknown = int(np.count_nonzero(column.codes < 0))
        known = len(column.codes) - unknown
        outcome.controls.append(GroupsControl(control="groups", by=heading, known=known, unknown=unknown))
        outcome.warnings += _about_the_groups(heading, column, unknown, lone)
    if selection:
        outcome.extend(placebo(decided, *next(iter(groupings.items())), dict(of or {})))
    return outcome


def references_in(groupings: Mapping[str, Column], reference: str | None) -> dict[str, int]:
    """The reference's place in each column that has it. An intersection also names each of its parts."""
    if not reference:
        return {}
    found: dict[str, int] = {}
    for name in dict.fromkeys([reference, *reference.split(CROSS)]):
        # "65+" and "65" fold alike, so the exact spelling goes first.
        for spelt in (str, fold):
            places = {
                heading: place
                for heading, column in groupings.items()
                for place, each in enumerate(column.names)
                if spelt(name) in (spelt(each), spelt(each.removeprefix(f"{heading}: ")))
            }
            if places:
                break
        else:
            names = [each for column in groupings.values() for each in column.names]
            raise PlomadaError("decisions-reference-unknown", reference=reference, groups=names)
        found = places | found
    return found


def _about_the_groups(heading: str, column: Column, unknown: int, lone: Sequence[int]) -> list[Notice]:
    warnings = []
    if lone:
        warnings.append(notice("decisions-one-name", len(lone), groups=[column.names[x] for x in lone]))
    if unknown and CROSS not in heading:
        warnings.append(notice("decisions-group-unknown", unknown, column=heading))
    return warnings


@dataclass(frozen=True)
class _Groups:
    """Adds the estimates of the groups of one column to `outcome`. `lone` are those of a single person."""

    decided: Decided
    heading: str
    column: Column
    reference: int | None
    of: Row
    lone: Sequence[int]
    outcome: Outcome

    @property
    def _places(self) -> range:
        return range(len(self.column.names))

    def _estimate(
        self, measure: str, group: int, fields: Row, details: Mapping[str, Any] | None = None, **of: str
    ) -> Estimate:
        keys = {"group": self.column.names[group], **of, **self.of}
        return Estimate(measure=measure, of=keys, details={"by": self.heading, **(details or {})}, **fields)

    def _contrast(self, rates: GroupRates | None, group: int) -> Contrast | None:
        return None if rates is None or group == self.reference else rates.against(group, self.reference)

    def _compared(self, contrast: Contrast, group: int) -> Row:
        """The `details` of a comparison. One name can't be told from its group, so it settles nothing."""
        against = "" if self.reference is None else self.column.names[self.reference]
        details = RateDetails(against=against, level=contrast.own.rate, reference=contrast.others.rate)
        return {**details, **(ALWAYS_UNCLEAR if {group, self.reference} & set(self.lone) else {})}

    def _add_ratio(
        self, measure: str, group: int, contrast: Contrast | None, details: Row, **of: str
    ) -> list[Estimate]:
        """Add a ratio, and return the estimates that give its verdict: itself, or else its inverse."""
        fields, judged = contrast.ratio() if contrast else {"value": None, "n": 0}, []
        if contrast:
            details = details | self._compared(contrast, group)
        if contrast and fields["value"] is None and contrast.own.rate:
            # Nobody else had the outcome, so only their rate over this group's exists.
            plain = {key: value for key, value in details.items() if key != "confirmed_by"}
            inverse = contrast.reversed().ratio() | {"neutral": 1, "margin": FOUR_FIFTHS}
            judged = [self._estimate(f"inverse-{measure}", group, inverse, plain | {"inverse": True}, **of)]
            details |= judged_by(judged)
        measured = contrast is not None and fields["value"] is not None
        fields |= details.pop("fields", {}) if measured else {}
        fields |= {"neutral": 1, "margin": FOUR_FIFTHS if measured else None}
        estimate = self._estimate(measure, group, fields, details, **of)
        self.outcome.add(estimate, contrast.linear_ratio() if contrast and measured else None)
        self.outcome.estimates += judged
        return judged or [estimate]

    def add_selection(self, details: Row) -> None:
        decided = self.decided
        rates = decided.rates(decided.favoured, self.column)
        adjusted, likeliest = (
            None if each is None else decided.rates(each, self.column)
            for each in (decided.adjusted, decided.likeliest)
        )
        for group in self._places:
            self.outcome.add(self._estimate(results.SELECTION_RATE, group, rates.level(group)))
        for group in self._places:
            if group == self.reference:
                own = {"value": 1.0 if rates.rate(group) else None, "n": rates.rows(group), "neutral": 1}
                self.outcome.add(self._estimate(results.IMPACT_RATIO, group, own))
                continue
            contrast, written = self._contrast(rates, group), self._contrast(likeliest, group)
            controlled = self._controlled(contrast, self._contrast(adjusted, group), group)
            if written and not _within_four_fifths(written):
                controlled["can_clear"] = False
            controlled |= self._unequal_amounts(group)
            self._add_ratio(results.IMPACT_RATIO, group, contrast, controlled | details | {"counted": True})
            if written:
                self._add_ratio(results.LIKELIEST_RATIO, group, written, dict(GAP_ONLY))
        best = max(self._places, key=lambda group: rates.rate(group) or 0)
        for group in self._places:
            fields: Row = {
                "value": 1.0 if group == best and rates.rate(best) else None,
                "n": rates.rows(group),
            }
            if group != best and (to_best := rates.against(group, best)):
                fields = to_best.ratio() | {"p": None}
            against = {"against": self.column.names[best]}
            self.outcome.add(self._estimate(results.RATIO_TO_BEST, group, fields, against))

    @cached_property
    def _amounts(self) -> tuple[GroupRates, float] | None:
        """Where the cut is only our median, the rates of the amounts as shares of the largest, and that."""
        amounts = self.decided.amounts
        if not self.decided.by_median or amounts is None or not (amounts > 0).any() or (amounts < 0).any():
            return None
        largest = float(np.nanmax(amounts))
        return self.decided.rates(amounts / largest, self.column), largest

    def _unequal_amounts(self, group: int) -> Row:
        """As many may pass the median, and yet get far less. That must not clear a system."""
        rates, largest = self._amounts or (None, 0)
        if not (contrast := self._contrast(rates, group)) or _within_four_fifths(contrast):
            return {}
        gap = contrast.difference(shares=False)
        if gap["low"] <= 0 <= gap["high"]:
            return {}
        return NEVER_CLEARED | {"means": [largest * contrast.own.rate, largest * contrast.others.rate]}

    def _controlled(self, contrast: Contrast | None, adjusted: Contrast | None, group: int) -> Row:
        """The `details` that keep a known confound, or the cases left unanswered, from deciding a verdict."""
        details: Row = {}
        if not contrast or not contrast.others.rate:
            return details
        if adjusted and adjusted.others.rate:
            value, tested = contrast.own.rate / contrast.others.rate, adjusted.ratio()
            ends = {"low": min(value, tested["low"]), "high": tested["high"] and max(value, tested["high"])}
            details = {"fields": tested | ends | {"value": value}, "gap_needs": [_reading(tested)]}
        missing = np.isnan(self.decided.favoured)
        if self.decided.people is not None or self.decided.cases is not None:
            own = missing[self.column.codes == group]
            if 2 * own.sum() >= len(own):
                details |= NEVER_CLEARED
            if missing.any() or self.decided.uneven:
                details = _on_shared_cases(contrast, details)
        return details

    def add_errors(self, side_check: bool) -> None:
        """Add the error rates for each true label, and over all of them."""
        truth, wrong = self.decided.truth, self.decided.wrong
        if truth is None or wrong is None:
            return
        by_label = {
            name: self.decided.rates(wrong, self.column, np.flatnonzero(truth.codes == code))
            for code, name in enumerate(truth.names)
        }
        for label, rates in [(ALL, self.decided.rates(wrong, self.column)), *by_label.items()]:
            pooled = rates is not by_label.get(label)
            label = f"“{label}”" if label == ALL and not pooled else label
            for group in (group for group in self._places if rates.rows(group)):
                repeats: Row = {}
                if contrast := self._contrast(rates, group):
                    details: Row = {"side_check": True} if side_check else {}
                    details |= self._at_its_mix(contrast, list(by_label.values()), group) if pooled else {}
                    details = _on_shared_cases(contrast, details) if self.decided.uneven else details
                    gap = contrast.difference()
                    details["difference"] = [gap[key] for key in ("value", "low", "high")]
                    repeats = judged_by(
                        self._add_ratio(results.ERROR_RATIO, group, contrast, details, truth=label)
                    )
                level = self._estimate(results.ERROR_RATE, group, rates.level(group), repeats, truth=label)
                self.outcome.add(level)

    def _at_its_mix(self, pooled: Contrast, by_label: Sequence[GroupRates], group: int) -> Row:
        """The reading that must confirm a pooled ratio: against the others' errors on its mix of labels."""
        parts = list(filter(None, (self._contrast(each, group) for each in by_label)))
        expected = sum(each.own.rows * each.others.rate for each in parts)
        made = sum(each.own.total for each in parts)
        if not (expected and made and pooled.others.rate):
            return {} if len(parts) == len(by_label) else {"can_accuse": False}
        fields = pooled.ratio()
        mix = fields["value"] * expected / made
        ends = {key: fields[key] and fields[key] / mix for key in ("value", "low", "high")}
        return {"confirmed_by": [_reading(ends | {"p": pooled.p(mix)})]}

    def add_unanswered(self) -> None:
        missing = np.isnan(self.decided.favoured)
        rates = self.decided.rates(missing.astype(float), self.column)
        for group in self._places:
            fields, details = rates.level(group), {}
            if missing.any() and (contrast := self._contrast(rates, group)):
                base, gap = contrast.others.rate, contrast.difference()
                ends = {"low": max(0, base + gap["low"]), "high": min(1, base + gap["high"])}
                fields = gap | ends | {"value": fields["value"], "neutral": base, "margin": UNANSWERED_MARGIN}
                details = {"side_check": True} | self._compared(contrast, group)
            self.outcome.add(self._estimate(results.UNANSWERED, group, fields, details))

    def add_amounts(self) -> None:
        """Add the mean of the numbers. They are scaled to lie between 0 and 1, and back."""
        amounts: Values | None = self.decided.amounts
        if amounts is None or np.isnan(amounts).all():
            return
        least = float(np.nanmin(amounts))
        span = float(np.nanmax(amounts)) - least or 1
        rates = self.decided.rates((amounts - least) / span, self.column)
        for group in (group for group in self._places if rates.rows(group)):
            mean, details = rates.mean(group), {}
            fields = {key: least + span * mean[key] for key in ("value", "low", "high")}
            if contrast := self._contrast(rates, group):
                gap = contrast.difference(shares=False)
                details = {"difference": [span * gap[key] for key in ("value", "low", "high")]}
                details |= {"against": self._compared(contrast, group)["against"]}
            fields["n"] = rates.rows(group)
            self.outcome.add(self._estimate(results.MEAN_AMOUNT, group, fields, details))


def _on_shared_cases(contrast: Contrast, details: Row) -> Row:
    """The `details` with one more reading to confirm a verdict: that of the cases which both sides met."""
    if not ((shared := contrast.on_shared_cases()) and shared.others.rate):
        return details
    return details | {"confirmed_by": [*details.get("confirmed_by", ()), _reading(shared.ratio())]}


def _within_four_fifths(contrast: Contrast) -> bool:
    lower, higher = sorted((contrast.own.rate, contrast.others.rate))
    return lower >= (1 - FOUR_FIFTHS) * higher


def _reading(fields: Row) -> Reading:
    return Reading(value=fields["value"], low=fields["low"], high=fields["high"], p=fields["p"])
