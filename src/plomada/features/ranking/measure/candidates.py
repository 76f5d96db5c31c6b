"""Holds the ranked candidates, in the one form from which every kind of ranker is measured."""

import math
from dataclasses import dataclass, field

from plomada.core.notice import Notice
from plomada.features.decisions.inputs.filling import Filled, Filler
from plomada.features.decisions.measure.design import Design
from plomada.features.decisions.rates.table import CROSS
from plomada.features.ranking.measure.design import Candidate
from plomada.features.ranking.results import CandidateRow, ListsControl
from plomada.stats.crossed import Units, Values, units_of


@dataclass
class Ranked:
    """Each array has a value for each of `rows`. The units are as `Decided` describes them.

    `position_effects` is how much each row's position, and not its person, adds to its share of the top.
    `limits` holds, for a query, the `details` that keep it from a verdict that the test can't support.
    """

    rows: list[CandidateRow]
    groups: dict[str, list[str]]
    control: ListsControl
    cases: Units
    people: Units | None
    rounds: Units | None = None
    position_effects: Values | None = None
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


def groups_for(candidates: list[Candidate], filler: Filler) -> dict[str, list[str]]:
    """Each candidate's group in each column."""
    return {by: [groups[each.person] for each in candidates] for by, groups in filler.groups.items()}


def units_for(candidates: list[Candidate], design: Design) -> tuple[Units, Units | None]:
    """Each candidate's case, and their person where people were chosen to stand for their groups."""
    cases, people = (units_of(column) for column in zip(*candidates, strict=True))
    return cases, people if design.people_stand_for_others else None
