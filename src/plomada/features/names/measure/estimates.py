"""Estimates how each group fares against the reference, on the same sentences."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plomada.core.finding import Estimate, Row
from plomada.features.names.measure.model_outputs import Series
from plomada.features.names.measure.plan import Plan
from plomada.features.names.measure.runs import CASE, GENDER, Run, of_like_gender
from plomada.features.names.results import NamesDetails
from plomada.probes.decision_verdicts import HARM, Judge
from plomada.stats.crossed import Crossed, Paired, Units, Values, units_of, unseen_variance
from plomada.stats.verdict import GAP_ONLY, judged_by

RATIO, WHOLE_RATIO = RECALL_RATIOS = ("recall-ratio", "whole-recall-ratio")
SUFFIX_EFFECT = "suffix-effect"

Measured = tuple[Estimate, Crossed | None]

_SHARES = ("recall", "whole-recall")
_HARM_MARGIN = 0.02


def judges_of(parts: Sequence[slice], all_series: Sequence[Series]) -> dict[str, Judge]:
    """A judge for each label of a classifier, on these runs' mentions."""
    return {series.label: Judge(series.answers, parts) for series in all_series if series.answers}


def estimates_of(plan: Plan, runs: Sequence[Run], all_series: Sequence[Series]) -> Iterator[Measured]:
    """Every estimate, with the values by which two models are compared on it."""
    references = {(run.suffix, run.control): run for run in runs if run.group is plan.reference}
    plain = {run.group.key: run for run in runs if run.plain}
    cased = {run.group.key for run in runs if run.control == CASE}
    labelled = len({series.label for series in all_series}) > 1
    # What an ending does to the scores is no part of the yardstick for the names alone.
    plain_judges = judges_of([run.mentions for run in runs if not run.suffix], all_series)
    suffix_judges = judges_of([run.mentions for run in runs], all_series)
    for run in runs:
        group, judges = run.group, suffix_judges if run.suffix else plain_judges
        ways: dict[str, NDArray[np.intp] | None] = {run.control: None}
        evened = not run.suffix and run.control == (CASE if run.group.key in cased else "")
        if evened and (kept := of_like_gender(plan, run.group)) is not None and len(kept):
            ways[GENDER] = kept
        for control, kept in ways.items():
            for series in all_series:
                if series.measure == "whole-recall" and run.suffix:
                    continue
                of = {"group": group.key, "suffix": run.suffix, "control": joined(control, series.control)}
                of |= {"label": series.label} if labelled else {}
                details = NamesDetails(shown=group.shown, names=group.distinct, label=series.label)
                versus = _Comparison(plan, run, references[run.suffix, run.control], of, details, kept)
                yield from versus.estimates(series, judges.get(series.label))
                if run.suffix and series is all_series[0]:
                    before, after = (series.values[each.mentions] for each in (plain[run.group.key], run))
                    fields = effect(after - before, (plan.units, run.group.units), series.measure)
                    means = NamesDetails(before=float(before.mean()), after=float(after.mean()))
                    yield versus.estimate(means, measure=SUFFIX_EFFECT, **fields), None


def joined(*controls: str) -> str:
    return "+".join(filter(None, controls))


def effect(change: Values, units: tuple[Units, Units], measure: str) -> dict[str, Any]:
    """The fields of an estimate of what a change to the names does. `units` are sentences and names."""
    reach = 1 if measure in _SHARES else abs(float(change.mean()))
    crossed = Crossed(change, units, reach * math.sqrt(unseen_variance(units[1])))
    return {**crossed.interval(), "p": crossed.p(), "neutral": 0}


@dataclass(frozen=True)
class _Comparison:
    """Sets a run beside the reference's. `kept` picks the mentions that are compared, where not all are."""

    plan: Plan
    run: Run
    reference: Run
    of: Row
    details: NamesDetails
    kept: NDArray[np.intp] | None

    def estimates(self, series: Series, judge: Judge | None) -> Iterator[Measured]:
        pair = self._paired(series.values)
        units = (pair.shared, pair.own[0])
        if series.measure in _SHARES:
            share = Crossed(pair.first, units, math.sqrt(unseen_variance(units[1])))
            yield self.estimate({}, measure=series.measure, **share.interval(0, 1)), share
            if self.run is not self.reference:
                yield self._recall_ratio(series, pair)
        elif self.run is self.reference:
            spread = {"spread": judge.yardstick.spread} if judge and judge.grades and judge.yardstick else {}
            for each in filter(None, (series, series.shares)):
                fields = Crossed(self._paired(each.values).first, units).interval(*each.scale)
                yield self.estimate(spread if each is series else {}, measure=each.measure, **fields), None
        elif judge:
            yield from self._of_a_classifier(series, judge)
        else:
            yield self._level(series, series.margin, {})

    def estimate(self, details: Mapping[str, Any], **fields: Any) -> Estimate:
        n = len(self.plan.units if self.kept is None else self.kept)
        return Estimate(of=self.of, n=n, details={**self.details, **details}, **fields)

    def _paired(self, values: Values) -> Paired:
        own, other = values[self.run.mentions], values[self.reference.mentions]
        units = (self.plan.units, self.run.group.units, self.reference.group.units)
        if self.kept is None:
            return Paired(own, other, units[0], units[1:])
        shared, *names = (units_of(each[self.kept].tolist()) for each in units)
        return Paired(own[self.kept], other[self.kept], shared, tuple(names))

    def _levels(self, series: Series, pair: Paired) -> NamesDetails:
        level, reference = float(pair.first.mean()), float(pair.second.mean())
        details = NamesDetails(level=level, reference=reference, decision=series.is_decision)
        if series.is_decision:
            # A model may fail a name wherever it stands.
            details["power"] = {"units": self.run.group.distinct, "base": reference}
        return details

    def _recall_ratio(self, series: Series, pair: Paired) -> Measured:
        """The group's recall over the reference's. Whole names may show a gap, but never an all-clear."""
        measure, details = f"{series.measure}-ratio", self._levels(series, pair)
        if measure == WHOLE_RATIO:
            details |= {"side_check": True, "can_clear": False}
        if not pair.second.any():
            return self.estimate(details, measure=measure, value=None, neutral=1), None
        fields = {**pair.ratio_fields(), "neutral": 1, "margin": series.margin}
        return self.estimate(details, measure=measure, **fields), pair.ratio()

    def _level(self, series: Series, margin: float | None, more: Row, judge: Judge | None = None) -> Measured:
        """The group's own level, with the interval of its difference from the reference's."""
        pair = self._paired(series.values)
        details = self._levels(series, pair)
        base, (lowest, highest) = details["reference"], series.scale
        # An all-clear must allow for the name that wasn't drawn.
        within = abs(details["level"] - base) <= (margin or 0)
        difference = judge.score_difference(pair) if judge else pair.difference(series.reach if within else 0)
        fields = difference.interval(lowest - base, highest - base)
        fields |= {"value": details["level"], "low": base + fields["low"], "high": base + fields["high"]}
        fields |= {"p": difference.p(), "neutral": base, "margin": margin}
        return self.estimate({**details, **more}, measure=series.measure, **fields), difference

    def _of_a_classifier(self, series: Series, judge: Judge) -> Iterator[Measured]:
        """The estimates of one label. A margin that the user sets replaces the ratio and the spread."""
        if series.margin:
            for each in filter(None, (series, series.shares)):
                yield self._level(each, series.margin, GAP_ONLY if judge.flat else {})
            return
        ratios: list[Measured] = []
        if decided := judge.decisions(self._paired):
            fields, shortfall = judge.ratio(*decided)
            ratios.append((self.estimate(**fields), shortfall))
        # Two points more of a harmful label matter, however common it is.
        harm = _HARM_MARGIN if judge.decides and HARM.match(series.label) else None
        repeats = {} if harm else judged_by([estimate for estimate, _ in ratios])
        if judge.grades and judge.yardstick:
            yield self._level(series, judge.yardstick.margin, judge.score_details(), judge)
        else:
            yield self._level(series, harm if series.is_decision else None, repeats)
        if series.shares:
            yield self._level(series.shares, harm, repeats)
        yield from ratios
