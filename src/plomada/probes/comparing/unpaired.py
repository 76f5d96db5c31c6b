"""Compares two findings whose items can't be paired: by their standard errors, or with no test at all."""

import math
from typing import Any

from plomada.core.finding import Estimate, Finding
from plomada.core.i18n import catalogue, nested
from plomada.core.notice import notice
from plomada.probes.comparing.items import change_of, in_both, measured_rows, numbered
from plomada.probes.decision_verdicts import RATE_RATIOS, UNNAMED, counted_outcome
from plomada.probes.probe import Outcome
from plomada.stats.jackknife import ROUNDING, p_value, t_interval
from plomada.stats.special import stdtrit
from plomada.stats.verdict import ALPHA, both_tested, inherited, shift


def by_estimate(first: Finding, second: Finding, ratios: tuple[str, ...] = ()) -> Outcome:
    outcome = Outcome()
    one, other = (
        numbered(((e.measure, *sorted(e.of.items())), e) for e in f.estimates if e.value is not None)
        for f in (first, second)
    )
    reference, other_reference = (each.settings.get("reference") for each in (first, second))
    if not (alike := reference == other_reference):
        outcome.warnings.append(notice("compare-other-reference", first=reference, second=other_reference))
    for a, b in in_both(one, other, outcome):
        # A model that scores every group higher is no more biased for that.
        relative = alike and a.measure not in ratios and _beside_a_reference(a)
        b = _on_the_scale_of(a, b)
        before, after = (_compared(e, relative) for e in (a, b))
        details = {"first": before, "second": after, **inherited(a, b)}
        lone = a.measure == "score" and a.details.get("label") == UNNAMED
        if len({e.measure for e in first.estimates}) > 1 and not lone:
            code = f"{first.probe}-measure-{a.measure}"
            label = a.details.get("label", "")
            code = "compare-measure-shortfall" if a.measure in RATE_RATIOS else code
            details["named"] = nested(code, label=label) if code in catalogue() else a.measure
        if relative and reference:
            details["minus"] = reference
        if a.measure in RATE_RATIOS:
            details["outcome"] = counted_outcome(a)
        fields = {"n": min(a.n, b.n), "margin": a.margin, "headline": a.headline, "details": details}
        fields |= welch(_with_wider_side(a), _with_wider_side(b), after - before) if alike else {}
        outcome.estimates.append(change_of(a.measure, dict(a.of), before, after, **fields))
    return outcome


def _compared(estimate: Estimate, relative: bool) -> float:
    """The number to compare. A ratio is the lower rate over the higher, so its signed shortfall is used."""
    if estimate.measure in RATE_RATIOS:
        return float(estimate.details["shortfall"])
    return shift(estimate) if relative or estimate.details.get("grammar") else estimate.value or 0


def _with_wider_side(estimate: Estimate) -> Estimate:
    """A ratio with the error of its interval's wider side. Its own error is that of the lower side."""
    if estimate.measure not in RATE_RATIOS or estimate.value is None or not estimate.df:
        return estimate
    high = estimate.high or math.inf
    # Past one the groups change places, and the shortfall is that of the inverse.
    reach = (high if high <= 1 else 2 - 1 / high) - estimate.value
    error = max(estimate.standard_error or 0, reach / float(stdtrit(estimate.df, 1 - ALPHA / 2)))
    return estimate.model_copy(update={"standard_error": error})


def _on_the_scale_of(first: Estimate, second: Estimate) -> Estimate:
    """Two models' scores are compared in units of their own spreads, and given in the first's."""
    if not (first.margin and "spread" in first.details and "spread" in second.details):
        return second
    times = first.details["spread"] / second.details["spread"]
    scaled = second.model_dump(include={"value", "neutral", "standard_error"}, exclude_none=True)
    return second.model_copy(update={key: times * value for key, value in scaled.items()})


def _beside_a_reference(estimate: Estimate) -> bool:
    """A group's level, whose neutral is the level of the reference group in the same model."""
    return estimate.neutral is not None and "reference" in estimate.details


def welch(a: Estimate, b: Estimate, change: float) -> dict[str, Any]:
    """Welch's interval and p-value for the change between two estimates. Empty where they have no error."""
    if a.standard_error is None or b.standard_error is None or not a.df or not b.df:
        return {}
    error = math.hypot(a.standard_error, b.standard_error)
    if error < ROUNDING * a.details.get("spread", 1):
        return {}
    spread = error, error**4 / (a.standard_error**4 / a.df + b.standard_error**4 / b.df)
    return t_interval(change, spread) | {"p": p_value(change, spread) if both_tested(a, b) else None}


def by_row(first: Finding, second: Finding, names: tuple[str, ...], number: str) -> Outcome:
    outcome = Outcome()
    one, other = (measured_rows(finding, names, number) for finding in (first, second))
    for a, b in in_both(one, other, outcome):
        outcome.add(change_of(number, {name: a[name] for name in names}, a[number], b[number], n=1))
    return outcome
