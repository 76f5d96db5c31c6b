"""Compares two findings about decisions: whether a gap narrowed, and what that did to accuracy."""

import math
from collections.abc import Sequence
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.core.finding import Estimate, Finding, Row
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.decisions.results import ALL, ERROR_RATE, ERROR_RATIO, IMPACT_RATIO, details_in
from plomada.features.decisions.settings import COLUMN_OPTIONS
from plomada.probes.comparing.items import change_of, in_both
from plomada.probes.decision_verdicts import share_said
from plomada.probes.probe import Comparison, Outcome
from plomada.probes.remedy_cost import Accuracy
from plomada.stats.special import ndtr, ndtri
from plomada.stats.verdict import ALPHA, own_verdict

ERROR_GAP = "error-gap"
# A change matters from a tenth: of a ratio of one, or of the highest of the error rates compared.
MARGIN = 0.1


def _accuracy_of(estimate: Estimate) -> Row | None:
    if estimate.measure != ERROR_RATE:
        return None
    code = "remedy-of-group" if estimate.of["truth"] == ALL else "remedy-of-truth"
    return nested(code, **estimate.of)


def remedy(first: Finding, second: Finding) -> Outcome:
    """The change in each group's impact ratio, and in how many more errors it meets than the others do.

    Errors are compared in points, since a good remedy leaves too few of them for a ratio.
    """
    references = [each.settings.get("reference") for each in (first, second)]
    if references[0] != references[1]:
        raise PlomadaError("remedy-other-reference")
    outcome = Outcome()
    for before, after in in_both(_gaps(first), _gaps(second), outcome):
        outcome.add(_change(before, after))
    if _counted(first) != _counted(second):
        outcome.estimates = [e for e in outcome.estimates if e.measure == ERROR_GAP]
        if not outcome.estimates:
            raise PlomadaError("remedy-other-outcome")
        outcome.warnings.append(notice("remedy-other-outcome"))
    left = list(dict.fromkeys(e.of["group"] for e in second.estimates if own_verdict(e) == "gap"))
    outcome.controls.append({"control": "gaps-left", "groups": left})
    return outcome


def _counted(finding: Finding) -> list[str | None]:
    """The favourable label, as people would tell it from another."""
    controls = (each for each in finding.controls if each["control"] in ("answers", "recorded"))
    return [each["label"] and each["label"].casefold() for each in controls]


def _gaps(finding: Finding) -> dict[tuple[Any, ...], Estimate]:
    return {
        (e.measure, *e.of.items()): e
        for e in finding.estimates
        if (e.measure == IMPACT_RATIO and e.low is not None)
        or (e.measure == ERROR_RATIO and "difference" in e.details)
    }


def _with_interval(estimate: Estimate) -> Sequence[float]:
    if estimate.measure == ERROR_RATIO:
        return details_in(estimate)["difference"]
    return [math.inf if each is None else each for each in (estimate.value, estimate.low, estimate.high)]


def _change(before: Estimate, after: Estimate) -> Estimate:
    """The interval of the change comes from the two that are known, lopsided as they are (Zou's method)."""
    (was, was_low, was_high), (now, now_low, now_high) = _with_interval(before), _with_interval(after)
    change = now - was
    below, above = math.hypot(now - now_low, was_high - was), math.hypot(now_high - now, was - was_low)
    error = (below if change > 0 else above) / float(ndtri(1 - ALPHA / 2))
    rates = [details_in(e)[key] for e in (before, after) for key in ("level", "reference")]
    errors = before.measure == ERROR_RATIO
    details = {
        "by": details_in(before)["by"],
        "first": was,
        "second": now,
        "rates": rates,
        "was": before.verdict,
        **{
            key: all(e.details.get(key, True) for e in (before, after)) for key in ("can_clear", "can_accuse")
        },
    }
    return change_of(
        ERROR_GAP if errors else IMPACT_RATIO,
        dict(before.of),
        was,
        now,
        low=change - below if math.isfinite(below) else None,
        high=change + above if math.isfinite(above) else None,
        n=min(before.n, after.n),
        p=float(2 * ndtr(-abs(change) / error)) if error else 1.0,
        margin=(MARGIN * max(rates) or None) if errors else MARGIN,
        details=details | {"more_data_helps": False},
    )


def _harm(change: Estimate, when: str) -> float:
    """How much worse than the others the group fares in the `first` finding or the `second`."""
    value: float = change.details[when]
    return value if change.measure == ERROR_GAP else (1 - value) / max(1, value)


def _grew(change: Estimate) -> bool:
    return abs(_harm(change, "second")) > abs(_harm(change, "first"))


def weightiest_change(changes: Sequence[Estimate]) -> Estimate:
    """A gap that clearly grew; or else one that there was to mend. Of two groups, the worse off."""

    def weight(e: Estimate) -> tuple[bool, bool, bool, bool, float]:
        clear, harm = e.verdict == "gap", _harm(e, "second" if e.verdict == "gap" and _grew(e) else "first")
        return clear and _grew(e), e.details["was"] == "gap" or clear, harm > 0, clear, abs(harm)

    return max(changes, key=weight)


def summary(changes: Sequence[Estimate], outcome: Outcome) -> Notice:
    lead, left = weightiest_change(changes), outcome.controls[0]["groups"]
    result = str(lead.verdict or "no-gap")
    if result == "gap":
        turned = _harm(lead, "first") * _harm(lead, "second") < 0 and lead.of["group"] in left
        result = "worse" if _grew(lead) else "reversed" if turned else "better"
    code = "remedy-rates" if lead.measure == IMPACT_RATIO else "remedy-errors"
    truth = "" if lead.of.get("truth", ALL) == ALL else nested("remedy-where", truth=lead.of["truth"])
    names = ("before", "others_before", "after", "others_after")
    shares = dict(zip(names, map(share_said, lead.details["rates"]), strict=True))
    change = nested(code, group=lead.of["group"], truth=truth, **shares)
    remains = nested("remedy-gap-left") if left and result != "worse" else ""
    return notice(f"remedy-{result}", change=change, remains=remains)


ACCURACY = Accuracy(_accuracy_of, optional=True, parts_share_texts=True, weighted=True)
COMPARISON = Comparison(
    "rates", remedy, summary, may_differ=("instruction", "field", "cutoff", *COLUMN_OPTIONS)
)
