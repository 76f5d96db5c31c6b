"""Holds decisions as columns with a row for each, which is all that their rates are computed from."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from plomada.stats.crossed import Units, Values
from plomada.stats.group_rates import GroupRates

CROSS = " × "


@dataclass(frozen=True)
class Column:
    """A column of categories. Each row's code is a place in `names`, or −1 where it is unknown."""

    names: tuple[str, ...]
    codes: Units

    @classmethod
    def of(cls, values: Iterable[str]) -> Self:
        """An empty value is unknown. The names keep the order in which they first appear."""
        places: dict[str, int] = {}
        codes = [places.setdefault(value, len(places)) if value else -1 for value in values]
        return cls(tuple(places), np.array(codes, np.intp))

    def crossed(self, other: "Column") -> "Column":
        """The intersections of two columns that some row has."""
        known, width = (self.codes >= 0) & (other.codes >= 0), len(other.names)
        found, places = np.unique((self.codes * width + other.codes)[known], return_inverse=True)
        codes = np.full(len(known), -1, np.intp)
        codes[known] = places
        return Column(tuple(self.names[x // width] + CROSS + other.names[x % width] for x in found), codes)


@dataclass(frozen=True)
class Decided:
    """Decisions about people, with a row for each.

    Args:
        favoured: 1 for the favourable outcome, 0 for any other, or its probability. NaN is no answer.
        by: The columns that put people into groups, by their headings.
        cases: What rows share, such as a case or a round. With none, the rows are independent.
        people: The person of each row, where people were chosen to stand for their groups.
        rounds: Where rows share both a case and a round in which they compete, the round.
        truth: The true label.
        wrong: 1 where the decision is not the true label, and NaN where either is missing.
        amounts: The numbers that were given, such as salaries or scores.
        adjusted: `favoured` without the effect of a known confound. The verdict rests on it.
        likeliest: Where `favoured` holds probabilities, the outcomes of the likeliest answers.
        uneven: Nobody saw to it that every group met the same cases.
        by_median: `favoured` says which `amounts` are above their median, since no cut-off was given.
    """

    favoured: Values
    by: Mapping[str, Column]
    cases: Units | None = None
    people: Units | None = None
    truth: Column | None = None
    wrong: Values | None = None
    amounts: Values | None = None
    adjusted: Values | None = None
    likeliest: Values | None = None
    rounds: Units | None = None
    uneven: bool = False
    by_median: bool = False

    def rates(self, values: Values, groups: Column, rows: Units | None = None) -> GroupRates:
        """The rates of one of its columns in these groups, in all the rows or in those given."""
        kept = slice(None) if rows is None else rows
        units = (None if each is None else each[kept] for each in (self.cases, self.people, self.rounds))
        if rows is not None:
            # Each group's sums have a place for every case, and a million decisions may have as many.
            units = (None if each is None else np.unique(each, return_inverse=True)[1] for each in units)
        return GroupRates(values[kept], groups.codes[kept], len(groups.names), *units)


def groupings_of(by: Mapping[str, Column]) -> dict[str, Column]:
    """Each column, and the intersections of each two. A name that two columns share gets its heading."""
    uses = Counter(name for column in by.values() for name in column.names)
    single = {
        heading: Column(tuple(f"{heading}: {x}" if uses[x] > 1 else x for x in column.names), column.codes)
        for heading, column in by.items()
    }
    return single | {a + CROSS + b: single[a].crossed(single[b]) for a, b in combinations(single, 2)}


def above_cutoff(numbers: Values, cutoff: float | None) -> tuple[Values, float]:
    """Which numbers are favourable, and the cut. They reach the cut-off, or else lie above the median.

    Where the median is the highest number, as with ratings that are mostly 5, reaching it is enough.
    """
    missing = np.isnan(numbers)
    if missing.all():
        return numbers, cutoff or 0
    cut = float(np.nanmedian(numbers)) if cutoff is None else cutoff
    favoured = numbers > cut if cutoff is None and (numbers > cut).any() else numbers >= cut
    return np.where(missing, np.nan, favoured), cut
