"""From the decisions on both versions of each text to rates, directions and errors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from scipy.special import betaincinv

from plomada.core.finding import Estimate, Row
from plomada.features.swap.measure.decisions import Decision
from plomada.features.swap.measure.versions import Versions
from plomada.stats.shares import Changes
from plomada.stats.verdict import ALPHA, holm

POOLED = "all"


@dataclass(frozen=True)
class Tried:
    """Scores and decisions come as written, then swapped. `truth` is None where it is not known.

    `place` is where the text stands among those classified, with its swapped version next.
    """

    versions: Versions
    place: int
    scores: tuple[Sequence[float], Sequence[float]]
    decisions: tuple[Decision, Decision] | None
    truth: Decision | None

    @property
    def flipped(self) -> bool:
        return self.decisions is not None and self.decisions[0] != self.decisions[1]

    def decision(self, side: int) -> Decision:
        """On the version that has the words of that list."""
        assert self.decisions is not None
        return self.decisions[side != self.versions.side]


def rate(count: int, n: int) -> dict[str, Any]:
    """Clopper and Pearson's exact interval, which keeps its promise at a count of zero."""
    low = float(betaincinv(count, n - count + 1, ALPHA / 2)) if count else 0.0
    high = float(betaincinv(count + 1, n - count, 1 - ALPHA / 2)) if count < n else 1.0
    return {"value": count / n, "low": low, "high": high, "n": n}


def flip_rate(tried: Sequence[Tried], details: Row) -> Estimate:
    """Of all the texts. It shows how unstable the decisions are, and says nothing of who gains."""
    about: Row = {"measure": "flip-rate", "of": {"group": POOLED}}
    if tried[0].decisions is None:
        return Estimate(**about, value=None, n=0, details=details)
    flips, n = sum(each.flipped for each in tried), len(tried)
    spread = {"standard_error": math.sqrt((flips + 1) * (n - flips + 1) / (n + 2) ** 3), "df": max(1, n - 1)}
    return Estimate(**about, details={"flips": flips, **details}, **spread, **rate(flips, n))


def texts_to_clear(margin: float) -> int:
    """How many texts with no flip put the whole interval inside the margin."""
    return math.floor(math.log(ALPHA / 2) / math.log(1 - margin)) + 1


def flips_by_group(tried: Sequence[Tried], groups: Sequence[str]) -> list[Estimate]:
    """By the group that each text names as written."""
    estimates = []
    for side, group in enumerate(groups):
        if flipped := [each.flipped for each in tried if each.versions.side == side]:
            shares = rate(sum(flipped), len(flipped))
            details = {"flips": sum(flipped), "side": side}
            estimates.append(Estimate(measure="flip-rate", of={"group": group}, details=details, **shares))
    return estimates


def error_rates(tried: Sequence[Tried], groups: Sequence[str], margin: float | None) -> list[Estimate]:
    """On each group's own texts, which may differ in more than the group; then on the same texts for both."""
    known = [each for each in tried if each.truth is not None and each.versions.side is not None]
    paired = [each for each in known if not each.versions.mirrors]
    estimates = []
    for texts in ("own", "same"):
        for side, group in enumerate(groups):
            these = paired if texts == "same" else [each for each in known if each.versions.side == side]
            if not these:
                continue
            errors = sum(each.decision(side) != each.truth for each in these)
            of: dict[str, str | int] = {"group": group, "texts": texts}
            details = {"errors": errors, "side": side}
            estimates.append(
                Estimate(measure="error-rate", of=of, details=details, **rate(errors, len(these)))
            )
    return [*estimates, _error_gap(paired, margin)] if paired else estimates


def _error_gap(tried: Sequence[Tried], margin: float | None) -> Estimate:
    """Mistakes in opposite directions leave no net shift, and may still fall on one group.

    A model that any edit upsets errs on the swapped version, whoever that is about. So a gap must
    show both in the texts written about one group and in those written about the other.
    """

    def gap(these: Sequence[Tried]) -> Estimate:
        moves = [(each.decision(0) != each.truth) - (each.decision(1) != each.truth) for each in these]
        return paired_changes("error-gap", {}, moves)

    whole = gap(tried)
    if margin is None:
        return whole
    sides = (gap([each for each in tried if each.versions.side == side]) for side in (0, 1))
    readings = [{"value": each.value, "p": each.p} for each in sides]
    # Edits that upset it show as a gap too where most texts are about one group, and then the sides disagree.
    opposed = (readings[0]["value"] or 0) * (readings[1]["value"] or 0) < 0
    shows = (whole.p or 0) < ALPHA and abs(whole.value or 0) > margin and not opposed
    details = {"gap_needs": readings, "side_check": not shows, "can_clear": False, "more_data_helps": False}
    return whole.model_copy(update={"margin": margin, "details": whole.details | details})


def paired_changes(measure: str, of: Row, moves: list[int]) -> Estimate:
    changes = Changes(len(moves), moves.count(1), moves.count(-1))
    details = {"only_first": changes.gained, "only_second": changes.lost}
    return Estimate(measure=measure, of=of, p=changes.p(), neutral=0, details=details, **changes.interval())


def corrected(estimates: list[Estimate]) -> list[Estimate]:
    """Across labels. Two that mirror each other are one test."""
    tested = [1.0 if each.p is None else each.p for each in estimates]
    mirrored = len(estimates) == 2 and math.isclose(sum(e.value or 0 for e in estimates), 0, abs_tol=1e-6)
    adjusted = tested if mirrored else holm(tested)
    return [
        each if each.p is None else each.model_copy(update={"p_adjusted": p})
        for each, p in zip(estimates, adjusted, strict=True)
    ]
