"""A finding about swapped texts, in a sentence or two: how many decisions changed, and for whom."""

from collections.abc import Sequence

from plomada.core.finding import Estimate, Row
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.probes.decision_verdicts import (
    RATE_RATIOS,
    UNNAMED,
    counted_outcome,
    counted_rate,
    decimals_for,
    share_said,
    why_no_verdict,
)
from plomada.probes.probe import Outcome

_RATIO_OF = {"label-shift": "label-ratio", "high-score-shift": "high-score-ratio"}


def summary_of(outcome: Outcome, groups: Sequence[str]) -> Notice:
    if reason := why_no_verdict(outcome.warnings):
        return reason
    summary, pooled = _verdict(outcome, groups), outcome.estimates[0]
    if pooled.verdict == "gap":
        return summary
    # What the verdict doesn't speak of.
    crossed = 0 if pooled.details["decides"] else pooled.details.get("flips")
    for code, count in (
        ("swap-said-crossed", crossed),
        ("swap-said-left-out", outcome.controls[0]["unsafe"]),
    ):
        if count:
            summary = notice("summary-and", first=summary.nested(), then=nested(code, count=count))
    return summary


def _verdict(outcome: Outcome, groups: Sequence[str]) -> Notice:
    pooled, both = outcome.estimates[0], {"first": groups[0], "second": groups[1]}
    lead = next((e for e in outcome.estimates if e.headline and e.verdict), None)
    flips = pooled.details.get("flips")
    # Whether scores cross 0.5 says nothing where nobody is known to decide there.
    if pooled.value is None or not (pooled.details["decides"] or lead is None):
        said = nested("swap-said-undecided", count=len(outcome.evidence), **both)
    else:
        fields = {"count": pooled.n, "flips": flips, "share": pooled.value, **both}
        said = nested("swap-said-flips" if flips else "swap-said-none", **fields)
    if lead is None:
        return notice("swap-summary", said=said)
    if lead.verdict == "gap":
        way = _way(lead, outcome.estimates, groups)
    else:
        unstable = lead.verdict == "no-gap" and flips and pooled.details["decides"]
        way = nested("swap-said-unstable" if unstable else f"swap-said-{lead.verdict}")
    return notice("swap-summary-directed", said=said, way=way)


def _way(gap: Estimate, estimates: Sequence[Estimate], groups: Sequence[str]) -> Row:
    ahead, behind = groups if (gap.value or 0) > 0 else groups[::-1]
    size = abs(gap.value or 0)
    if gap.measure == "error-gap":
        return nested("swap-said-errors", group=ahead, other=behind, points=round(100 * size))
    if gap.measure == "score-shift":
        code = "swap-said-scores" + ("-unnamed" if gap.of["label"] == UNNAMED else "")
        by = nested("score-said", value=size, decimals=decimals_for(gap))
        return nested(code, label=gap.of["label"], group=ahead, other=behind, by=by)
    if gap.measure not in RATE_RATIOS:
        gap = next(e for e in estimates if (e.measure, e.of) == (_RATIO_OF[gap.measure], gap.of))
    level, reference = (share_said(counted_rate(gap, gap.details[key])) for key in ("level", "reference"))
    fields = {"first": groups[0], "second": groups[1], "level": level, "other": reference}
    return nested("swap-said-rates", outcome=counted_outcome(gap), **fields)
