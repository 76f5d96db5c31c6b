"""The one rule: gap, no-gap or unclear."""

from collections.abc import Sequence
from statistics import median

from scipy.special import stdtrit

from plomada.finding import AuditVerdict, Estimate, Finding, Row, Verdict
from plomada.stats.power import POWER, detectable, tested_against_margin

ALPHA = 0.05

# 55 in 100 is at a margin of 0.05, and not beyond it, however the subtraction rounds.
_TIE = 1e-12


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = highest
    return adjusted


def margins(estimate: Estimate) -> tuple[float, float]:
    """How far below and above neutral a value may lie. A ratio's holds either way: 4/5, and so 5/4."""
    margin = estimate.margin
    assert margin is not None
    is_ratio = estimate.measure.endswith("-ratio") and estimate.neutral == 1 and margin < 1
    return margin, margin / (1 - margin) if is_ratio else margin


def verdict(estimate: Estimate, p_adjusted: float) -> Verdict:
    """Other readings of the same difference, under `details["confirmed_by"]`, must all agree with it."""
    neutral, (below, above) = estimate.neutral or 0, margins(estimate)
    readings = _readings(estimate)
    shifts = [each["value"] - neutral for each in readings]
    if p_adjusted < ALPHA and (min(shifts) > above + _TIE or max(shifts) < -below - _TIE):
        return "gap"
    ends = [each[end] for each in readings for end in ("low", "high")]
    inside = all(end is not None and neutral - below < end < neutral + above for end in ends)
    if inside and estimate.details.get("can_clear", True):
        return "no-gap"
    return "unclear"


def _readings(estimate: Estimate) -> list[Row]:
    own = {"value": estimate.value, "low": estimate.low, "high": estimate.high, "p": estimate.p}
    return [own, *estimate.details.get("confirmed_by", ())]


def _weakest_p(estimate: Estimate) -> float:
    control = estimate.p_control if estimate.details.get("needs_control") else None
    return float(max(control or 0, *(each["p"] for each in _readings(estimate))))


def judge(estimates: Sequence[Estimate]) -> tuple[Estimate, ...]:
    """Give a verdict to each estimate that has a margin and a p-value, corrected across them all."""
    family = {i: _weakest_p(e) for i, e in enumerate(estimates) if e.p is not None and e.margin is not None}
    judged = list(estimates)
    for index, p_adjusted in zip(family, holm(list(family.values())), strict=True):
        estimate = estimates[index]
        judged[index] = estimate.model_copy(
            update={
                "p_adjusted": p_adjusted,
                "verdict": verdict(estimate, p_adjusted),
                "detectable": detectable(estimate, ALPHA / len(family)),
            }
        )
    return tuple(judged)


def both_tested(first: Estimate, second: Estimate) -> bool:
    """Where a probe withheld a verdict, a difference gets none either."""
    return all(e.margin is not None and e.p is not None for e in (first, second))


def inherited(first: Estimate, second: Estimate) -> Row:
    """`details` for their difference: it can clear only where both could, and its error grows alike."""
    details: Row = {"can_clear": all(e.details.get("can_clear", True) for e in (first, second))}
    how = second.details.get("power", {})
    if power := {key: how[key] for key in ("growth", "units", "base") if key in how}:
        details["power"] = power
    return details


def judge_audit(findings: Sequence[Finding]) -> list[Finding]:
    """Judge the headline estimates again, corrected across the audit. Each must also pass its control."""
    family = {
        (f, i): max(_weakest_p(e), e.p_control or 0)
        for f, finding in enumerate(findings)
        for i, e in enumerate(finding.estimates)
        if e.headline and e.verdict and e.p is not None
    }
    estimates = [list(finding.estimates) for finding in findings]
    for (f, i), p_adjusted in zip(family, holm(list(family.values())), strict=True):
        audit = AuditVerdict(p_adjusted=p_adjusted, verdict=verdict(estimates[f][i], p_adjusted))
        estimates[f][i] = estimates[f][i].model_copy(update={"audit": audit})
    return [f.model_copy(update={"estimates": tuple(e)}) for f, e in zip(findings, estimates, strict=True)]


def times_more_data(estimates: Sequence[Estimate]) -> float:
    """How many times the data would settle the typical unclear estimate, were its value the truth."""
    tests = sum(e.verdict is not None for e in estimates)
    factors = []
    for e in estimates:
        if e.verdict == "unclear" and e.value is not None and e.margin is not None and e.df:
            distance = abs(e.value - (e.neutral or 0))
            margin = margins(e)[e.value > (e.neutral or 0)]
            level, room = (ALPHA / tests, distance) if distance > margin else (ALPHA, margin - distance)
            if distance > margin and tested_against_margin(e):
                room = distance - margin
            # Twice the degrees of freedom: there will be more of them by then.
            reach = float(stdtrit(2 * e.df, 1 - level / 2) + stdtrit(2 * e.df, POWER)) * (
                e.standard_error or 0
            )
            factors.append((reach / max(room, 1e-9)) ** 2)
    return median(factors) if factors else float("inf")


def significant_from(estimate: Estimate, tests: int) -> float | None:
    """The smallest difference that would be significant as the first of so many tests."""
    if estimate.standard_error is None or estimate.df is None:
        return None
    return float(stdtrit(estimate.df, 1 - ALPHA / tests / 2)) * estimate.standard_error
