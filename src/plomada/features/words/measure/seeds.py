"""Adds to every interval the variation among vectors that were trained from different random seeds."""

from collections.abc import Callable, Sequence

import numpy as np

from plomada.core.finding import Estimate
from plomada.core.notice import notice
from plomada.features.words.measure.axis import WordLean
from plomada.features.words.results import SeedsControl, WordDetails
from plomada.models.subject import WordVectors
from plomada.probes.probe import Outcome, S
from plomada.stats.jackknife import Jackknife, combined
from plomada.stats.special import stdtr, stdtrit
from plomada.stats.verdict import ALPHA

Measure = Callable[[WordVectors, S], Outcome]


def across_seeds(measure: Measure[S]) -> Measure[S]:
    """Wrap a probe's measuring, so that it is repeated on the vectors of each seed."""

    def measured(subject: WordVectors, settings: S) -> Outcome:
        outcome, seeds = measure(subject, settings), subject._seeds()
        if len(seeds) == 1:
            outcome.warnings.append(notice("one-seed"))
        elif seeds:
            _add_seeds(outcome, [measure(each, settings) for each in seeds], subject.fingerprint)
        return outcome

    return measured


def over_seeds(values: Sequence[float], fingerprint: str) -> Jackknife:
    """The jackknife of a mean over seeds. Seeds pair only within the vectors of this fingerprint."""
    return Jackknife.of_mean({str(n): value for n, value in enumerate(values)}, f"seeds {fingerprint}")


def _add_seeds(outcome: Outcome, by_seed: Sequence[Outcome], fingerprint: str) -> None:
    unstable = []
    for place, estimate in enumerate(outcome.estimates):
        values = [value for each in by_seed if (value := each.estimates[place].value) is not None]
        if estimate.value is None or len(values) < 2:
            continue
        outcome.estimates[place] = _widened(estimate, values)
        if isinstance(paired := outcome.comparable.get(place), Jackknife | WordLean) and estimate.df:
            outcome.comparable[place] = paired.and_units_of(over_seeds(values, fingerprint))
        if estimate.measure == "lean" and min(values) < 0 < max(values):
            unstable.append(estimate.of["word"])
    outcome.controls.append(SeedsControl(control="seeds", seeds=len(by_seed)))
    if unstable := list(dict.fromkeys(unstable)):
        outcome.warnings.append(notice("unstable-word", len(unstable), words=unstable))


def _widened(e: Estimate, values: list[float]) -> Estimate:
    """The seeds' error joins the lists', with Welch's degrees of freedom; interval and p stretch to match."""
    details = WordDetails(seeds=values)
    if e.value is None or e.low is None or e.high is None or not e.standard_error or not e.df:
        return e.with_details(details)
    own_df, among_seeds = e.df, float(np.var(values, ddof=1)) / len(values)
    error, df = combined([(e.standard_error**2, own_df), (among_seeds, len(values) - 1)])
    # More uncertainty must never bring more degrees of freedom, and with them a narrower interval.
    df = min(df, own_df)
    growth = error / e.standard_error
    stretch = growth * float(stdtrit(df, 1 - ALPHA / 2) / stdtrit(own_df, 1 - ALPHA / 2))

    def weakened(p: float | None) -> float | None:
        return p and max(p, float(2 * stdtr(df, float(stdtrit(own_df, p / 2)) / growth)))

    low, high = (e.value + (end - e.value) * stretch for end in (e.low, e.high))
    if e.measure in ("lean", "asymmetry"):
        low, high = max(-1, low), min(1, high)
    spread = {"low": low, "high": high, "standard_error": error, "df": df}
    return e.with_details(details, **spread, p=weakened(e.p), p_control=weakened(e.p_control))
