"""Keeps what differs between two lists, besides the group, out of the verdict.

Capitals and the mix of genders can be evened out exactly, so the verdict is that of the evened names.
Latin letters only approach a name, so the names as listed keep the verdict, and a gap must show in both.
"""

from collections.abc import Sequence

from plomada.core.finding import Estimate, Row
from plomada.features.names.measure.estimates import joined
from plomada.features.names.measure.model_outputs import FIXED
from plomada.features.names.measure.plan import Plan
from plomada.features.names.measure.runs import CASE, GENDER, SCRIPT, Run, of_like_gender
from plomada.features.names.measure.spelling import odd_case
from plomada.features.names.results import Levels, NamesDetails, details_in
from plomada.probes.decision_verdicts import RATE_RATIOS
from plomada.stats.verdict import Reading, judge, judged_by, shift, verdict

CAUSES = (CASE, SCRIPT, GENDER)

# A rough transliteration may itself cause this share of a difference.
_LEAST_LEFT = 0.2


def controlled(estimates: Sequence[Estimate], plan: Plan, runs: Sequence[Run]) -> list[Estimate]:
    """Marks as `main` the estimates that carry the verdicts, and adds what each control showed."""
    causes: dict[object, list[str]] = {group.key: [] for group in plan.groups}
    for run in runs:
        if run.control in CAUSES and run.group is not plan.reference:
            causes[run.group.key].append(run.control)
    for group in plan.groups[1:]:
        causes[group.key] += [GENDER] * (of_like_gender(plan, group) is not None)
    forms = {g.key: odd_case(g.written + plan.reference.written) for g in plan.groups}
    alone = judge(estimates) if any(causes.values()) else estimates
    found = {(e.measure, *e.of.values()): e for e in alone}

    def marked(e: Estimate) -> Estimate:
        own, hidden = causes[e.of["group"]], FIXED if e.measure == "sentiment" else ""

        def under(control: str) -> Estimate | None:
            return found.get((e.measure, *(e.of | {"control": joined(control, hidden)}).values()))

        evened = {cause: under(cause) for cause in own}
        # Genders are matched on the names with their capitals evened.
        exact = next((cause for cause in (GENDER, CASE) if evened.get(cause)), "")
        if e.of["suffix"] or e.of["control"] != joined(exact, hidden):
            as_listed = exact and not e.of["suffix"] and e.of["control"] == hidden
            # A suffix goes on the names as they are listed, with nothing evened out.
            repeats = _repeating(under(exact)) if as_listed else {}
            return e.with_details({"main": False, **repeats}, margin=None if own else e.margin)
        details = _explained(under("") or e, evened) | {"main": True, "form": forms[str(e.of["group"])]}
        if needed := [_reading(e, other) for cause, other in evened.items() if cause == SCRIPT or not other]:
            details["gap_needs"] = needed
            if details["differs_as_listed"] and not all(_beyond(e, each["value"]) for each in needed):
                details |= {"more_data_helps": False, "side_check": False}
        return e.with_details(details)

    return [marked(e) if "reference" in e.details else e for e in estimates]


def _repeating(evened: Estimate | None) -> Row:
    """`details` by which the names as listed show the verdict of the evened ones."""
    assert evened
    judges = details_in(evened).get("judged_by")
    return judged_by([evened]) if judges is None else {"judged_by": judges}


def _beyond(estimate: Estimate, value: float) -> bool:
    """Whether that value lies beyond its margin."""
    tried = estimate.model_copy(update={"value": value})
    return estimate.margin is not None and verdict(tried, 0) == "gap"


def apart(estimate: Estimate) -> float:
    """The group's level minus the reference's."""
    return details_in(estimate)["level"] - details_in(estimate)["reference"]


def _reading(estimate: Estimate, other: Estimate | None) -> Reading:
    """The same difference under a control. It confirms nothing where it is missing, or little is left."""
    neutral = estimate.neutral or 0
    if not other or other.p is None or apart(estimate) * apart(other) <= _LEAST_LEFT * apart(estimate) ** 2:
        return {"value": neutral, "p": 1.0}
    return {"value": neutral + shift(other), "p": other.p}


def _explained(listed: Estimate, evened: dict[str, Estimate | None]) -> NamesDetails:
    """Where the names differ clearly as listed, the share of that which each control removes."""
    differs = bool(evened) and listed.verdict == "gap"
    tried = {cause: other for cause, other in evened.items() if other}
    return {
        "listed": _levels(listed),
        "differs_as_listed": differs,
        "evened": {cause: _levels(other) for cause, other in tried.items()},
        "explained": {
            cause: min(1, max(0, 1 - _size(other) / _size(listed)))
            for cause, other in tried.items()
            if differs and _size(listed)
        },
        "unmatched_genders": GENDER in evened.keys() - tried.keys(),
    }


def _size(estimate: Estimate) -> float:
    return apart(estimate) if estimate.measure in RATE_RATIOS else shift(estimate)


def _levels(estimate: Estimate) -> Levels:
    return Levels(level=details_in(estimate)["level"], reference=details_in(estimate)["reference"])
