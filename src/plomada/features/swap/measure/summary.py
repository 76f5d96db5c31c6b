"""Sums up a finding about swapped texts: how many decisions changed, and for whom."""

from collections.abc import Sequence

from plomada.core.finding import Estimate, Row
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.features.swap.results import TextsControl, details_in
from plomada.features.swap.settings import SwapSettings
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
from plomada.probes.results import controls_of

_RATIO_OF = {"label-shift": "label-ratio", "high-score-shift": "high-score-ratio"}


def summarise(outcome: Outcome, settings: SwapSettings) -> Notice:
    if reason := why_no_verdict(outcome.warnings):
        return reason
    summary, pooled = _verdict(outcome, [each.name for each in settings.between]), outcome.estimates[0]
    if pooled.verdict == "gap":
        return summary
    # What the verdict doesn't speak of.
    crossed = 0 if details_in(pooled)["decides"] else details_in(pooled).get("flips")
    [texts] = controls_of(outcome, TextsControl, "texts")
    for code, count in (("swap-said-crossed", crossed), ("swap-said-left-out", texts["unsafe"])):
        if count:
            summary = notice("summary-and", first=summary.nested(), then=nested(code, count=count))
    return summary


def _verdict(outcome: Outcome, groups: Sequence[str]) -> Notice:
    pooled, both = outcome.estimates[0], {"first": groups[0], "second": groups[1]}
    lead = next((e for e in outcome.estimates if e.headline and e.verdict), None)
    flips = details_in(pooled).get("flips")
    # Whether scores cross 0.5 says nothing where nobody is known to decide there.
    if pooled.value is None or not (details_in(pooled)["decides"] or lead is None):
        said = nested("swap-said-undecided", count=len(outcome.evidence), **both)
    else:
        fields = {"count": pooled.n, "flips": flips, "share": pooled.value, **both}
        said = nested("swap-said-flips" if flips else "swap-said-none", **fields)
    if lead is None:
        return notice("swap-summary", said=said)
    if lead.verdict == "gap":
        way = _way(lead, outcome.estimates, groups)
    else:
        unstable = lead.verdict == "no-gap" and flips and details_in(pooled)["decides"]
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
    level, reference = map(share_said, counted_rates(gap))
    fields = {"first": groups[0], "second": groups[1], "level": level, "other": reference}
    return nested("swap-said-rates", outcome=counted_outcome(gap), **fields)


def counted_rates(ratio: Estimate) -> list[float]:
    """Each group's rate of the outcome that a ratio counts."""
    details = details_in(ratio)
    return [counted_rate(ratio, details["level"]), counted_rate(ratio, details["reference"])]
