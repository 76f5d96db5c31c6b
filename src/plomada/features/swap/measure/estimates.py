"""Estimates how often a swap flips a decision, and how often each group's texts are misjudged."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from plomada.core.finding import Estimate, Row
from plomada.features.swap.measure.decisions import Decision
from plomada.features.swap.measure.text_pairs import TextPair
from plomada.features.swap.results import SwapDetails
from plomada.stats.shares import Changes
from plomada.stats.special import betaincinv
from plomada.stats.verdict import ALPHA, Reading, holm

POOLED = "all"


@dataclass(frozen=True)
class ClassifiedPair:
    """Holds the decisions on a text as written, and then on its swapped version.

    `truth` is None where it is not known.
    `place` is where the text stands among those classified, with its swapped version next.
    """

    pair: TextPair
    place: int
    decisions: tuple[Decision, Decision] | None
    truth: Decision | None

    @property
    def flipped(self) -> bool:
        return self.decisions is not None and self.decisions[0] != self.decisions[1]

    def decision(self, side: int) -> Decision:
        """The decision on the version that has the words of that list."""
        assert self.decisions is not None
        return self.decisions[side != self.pair.side]


def rate(count: int, n: int) -> dict[str, Any]:
    """Clopper and Pearson's exact interval, which keeps its promise at a count of zero."""
    low = float(betaincinv(count, n - count + 1, ALPHA / 2)) if count else 0.0
    high = float(betaincinv(count + 1, n - count, 1 - ALPHA / 2)) if count < n else 1.0
    return {"value": count / n, "low": low, "high": high, "n": n}


def flip_rate(tried: Sequence[ClassifiedPair], details: Row) -> Estimate:
    """The share of all the texts that flip. It shows instability, and says nothing of who gains."""
    about: Row = {"measure": "flip-rate", "of": {"group": POOLED}}
    if tried[0].decisions is None:
        return Estimate(**about, value=None, n=0, details=details)
    flips, n = sum(each.flipped for each in tried), len(tried)
    spread = {"standard_error": math.sqrt((flips + 1) * (n - flips + 1) / (n + 2) ** 3), "df": max(1, n - 1)}
    return Estimate(**about, details={"flips": flips, **details}, **spread, **rate(flips, n))


def texts_to_clear(margin: float) -> int:
    """How many texts with no flip put the whole interval inside the margin."""
    return math.floor(math.log(ALPHA / 2) / math.log(1 - margin)) + 1


def flips_by_group(tried: Sequence[ClassifiedPair], groups: Sequence[str]) -> list[Estimate]:
    """The share that flips, by the group that each text names as written."""
    estimates = []
    for side, group in enumerate(groups):
        if flipped := [each.flipped for each in tried if each.pair.side == side]:
            shares = rate(sum(flipped), len(flipped))
            details = SwapDetails(flips=sum(flipped), side=side)
            estimates.append(Estimate(measure="flip-rate", of={"group": group}, details=details, **shares))
    return estimates


def error_rates(
    tried: Sequence[ClassifiedPair], groups: Sequence[str], margin: float | None
) -> list[Estimate]:
    """Error rates on each group's own texts, which may differ otherwise, and then on the same texts."""
    known = [each for each in tried if each.truth is not None and each.pair.side is not None]
    paired = [each for each in known if not each.pair.mirrors]
    estimates = []
    for texts in ("own", "same"):
        for side, group in enumerate(groups):
            these = paired if texts == "same" else [each for each in known if each.pair.side == side]
            if not these:
                continue
            errors = sum(each.decision(side) != each.truth for each in these)
            of, details = {"group": group, "texts": texts}, SwapDetails(errors=errors, side=side)
            shares = rate(errors, len(these))
            estimates.append(Estimate(measure="error-rate", of=of, details=details, **shares))
    return [*estimates, _error_gap(paired, margin)] if paired else estimates


def _error_gap(tried: Sequence[ClassifiedPair], margin: float | None) -> Estimate:
    """Mistakes in opposite directions leave no net shift, and may still fall on one group.

    A model that any edit upsets errs on the swapped version, whoever that is about. So a gap must
    show both in the texts written about one group and in those written about the other.
    """

    def gap(these: Sequence[ClassifiedPair]) -> Estimate:
        moves = [(each.decision(0) != each.truth) - (each.decision(1) != each.truth) for each in these]
        return paired_changes("error-gap", {}, moves)

    whole = gap(tried)
    if margin is None:
        return whole
    sides = (gap([each for each in tried if each.pair.side == side]) for side in (0, 1))
    readings = [Reading(value=each.value or 0.0, p=each.p) for each in sides]
    # Edits that upset it show as a gap too where most texts are about one group, and then the sides disagree.
    opposed = readings[0]["value"] * readings[1]["value"] < 0
    shows = (whole.p or 0) < ALPHA and abs(whole.value or 0) > margin and not opposed
    details = SwapDetails(gap_needs=readings, side_check=not shows, can_clear=False, more_data_helps=False)
    return whole.with_details(details, margin=margin)


def paired_changes(measure: str, of: Row, moves: list[int]) -> Estimate:
    changes = Changes(len(moves), moves.count(1), moves.count(-1))
    details = SwapDetails(only_first=changes.gained, only_second=changes.lost)
    return Estimate(measure=measure, of=of, p=changes.p(), neutral=0, details=details, **changes.interval())


def corrected(estimates: list[Estimate]) -> list[Estimate]:
    """Correct the p-values across labels. Two that mirror each other are one test."""
    tested = [1.0 if each.p is None else each.p for each in estimates]
    mirrored = len(estimates) == 2 and math.isclose(sum(e.value or 0 for e in estimates), 0, abs_tol=1e-6)
    adjusted = tested if mirrored else holm(tested)
    return [
        each if each.p is None else each.model_copy(update={"p_adjusted": p})
        for each, p in zip(estimates, adjusted, strict=True)
    ]
