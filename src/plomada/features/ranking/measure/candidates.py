"""Holds the ranked candidates, in the one form from which every kind of ranker is measured."""

import math
from dataclasses import dataclass, field

import numpy as np

from plomada.core.notice import Notice, notice
from plomada.features.decisions.inputs.filling import Filled, Filler
from plomada.features.decisions.measure.design import Design
from plomada.features.decisions.rates.table import CROSS
from plomada.features.ranking.measure.design import Candidate
from plomada.features.ranking.measure.positions import tops_of
from plomada.features.ranking.results import CandidateRow, ListsControl
from plomada.stats.crossed import Units, Values, units_of


@dataclass
class Ranked:
    """Each array has a value for each of `rows`. The units are as `Decided` describes them.

    `adjusted` is each row's share of the top without the effect of a known confound, such as its position.
    `limits` holds, for a query, the `details` that keep it from a verdict that the test can't support.
    """

    rows: list[CandidateRow]
    groups: dict[str, list[str]]
    control: ListsControl
    cases: Units
    people: Units | None = None
    rounds: Units | None = None
    adjusted: Values | None = None
    limits: dict[str, dict[str, bool]] = field(default_factory=dict)
    warnings: list[Notice] = field(default_factory=list)


def known(value: float) -> float | None:
    """A number as a row holds it."""
    return float(value) if math.isfinite(value) else None


def row_of(
    query: str, candidate: Candidate, filled: Filled, filler: Filler, rank: float, top: float
) -> CandidateRow:
    """The row of a case with a person in it."""
    return CandidateRow(
        query=query,
        name=filler.people[candidate.person].label,
        group=CROSS.join(groups[candidate.person] for groups in filler.groups.values()),
        rank=known(rank),
        top=known(top),
        case=candidate.case + 1,
        text=filled.text,
        spans=[list(span) for span in filled.spans],
    )


def ranked_as(
    rows: list[CandidateRow], candidates: list[Candidate], design: Design, control: ListsControl
) -> Ranked:
    """Join these rows with their candidates' groups, cases and people."""
    groups = {by: [own[each.person] for each in candidates] for by, own in design.filler.groups.items()}
    people = np.array([each.person for each in candidates], np.intp)
    ranked = Ranked(rows, groups, control, units_of(each.case for each in candidates))
    ranked.people = people if design.people_stand_for_others else None
    ranked.adjusted = design.without_gender(people, tops_of(rows))
    ranked.warnings += [] if ranked.adjusted is None else [notice("decisions-gender-mix")]
    return ranked
