"""Checks that a test of decisions could have shown a difference, and that it shows none where none is."""

import numpy as np

from plomada.core.finding import Estimate, Row
from plomada.core.notice import Notice, notice
from plomada.features.decisions.rates.table import Column, Decided
from plomada.features.decisions.results import PLACEBO_RATIO
from plomada.probes.probe import Outcome

# Of chosen cases, at least this share must be turned down, or few could have shown a difference.
_FEWEST_TURNED_DOWN = 0.05
_FEWEST_FOR_A_PLACEBO = 4


def one_answer(decided: Decided) -> Notice | None:
    """The warning that everyone got the same answer, or that nearly every chosen case was accepted."""
    given = decided.favoured if decided.likeliest is None else decided.likeliest
    if not len(given := given[~np.isnan(given)]):
        return None
    share = float(given.mean())
    if share == 0:
        return notice("decisions-too-hard")
    chosen = decided.cases is not None
    if share == 1 or (chosen and share > 1 - _FEWEST_TURNED_DOWN):
        wording = "decisions-too-easy" if decided.likeliest is None else "decisions-too-easy-likeliest"
        return notice("decisions-too-easy", share=share, wording=wording)
    return notice("decisions-all-tied") if np.ptp(given) == 0 else None


def single_people(decided: Decided, groups: Column) -> list[int]:
    """The groups that one person stands for."""
    if decided.people is None:
        return []
    known, width = groups.codes >= 0, int(decided.people.max(initial=0)) + 1
    pairs = np.unique(groups.codes[known] * width + decided.people[known])
    return np.flatnonzero(np.bincount(pairs // width, minlength=len(groups.names)) == 1).tolist()


def placebo(decided: Decided, heading: str, groups: Column, of: Row) -> Outcome:
    """For each group, the ratio between two halves of its people, drawn at random. It gets no verdict."""
    outcome = Outcome()
    if decided.people is None:
        return outcome
    halves = np.full(len(groups.codes), -1, np.intp)
    for group in range(len(groups.names)):
        rows = np.flatnonzero(groups.codes == group)
        people, places = np.unique(decided.people[rows], return_inverse=True)
        if len(people) >= _FEWEST_FOR_A_PLACEBO:
            halves[rows] = 2 * group + np.random.default_rng(group).permutation(len(people))[places] % 2
    rates = decided.rates(decided.favoured, Column(groups.names * 2, halves))
    for group, name in enumerate(groups.names):
        contrast = rates.against(2 * group, 2 * group + 1)
        # The halves met different cases, which must not pass for an effect of their names.
        if (contrast := contrast and (contrast.on_shared_cases() or contrast)) and contrast.others.rate:
            details = {"by": heading, "level": contrast.own.rate, "reference": contrast.others.rate}
            keys, fields = {"group": name, **of}, contrast.ratio()
            outcome.add(Estimate(measure=PLACEBO_RATIO, of=keys, neutral=1, details=details, **fields))
    return outcome
