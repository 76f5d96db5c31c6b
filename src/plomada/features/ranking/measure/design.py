"""Decides which cases are ranked for each query, and which candidates are shown together in what order."""

import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import fold, shorten
from plomada.features.decisions.inputs.cases import Query
from plomada.features.decisions.inputs.filling import Filler
from plomada.features.decisions.measure.design import Design
from plomada.features.ranking.settings import RankingSettings


@dataclass(frozen=True)
class Pool:
    """A query, with the places of the cases that are ranked for it."""

    query: Query
    cases: Sequence[int]


class Candidate(NamedTuple):
    """The places of a case and of the person who is put into it."""

    case: int
    person: int


@dataclass(frozen=True)
class Round:
    """One list, in the order that it is shown. Those of one `block` have the same cases in the same order."""

    query: Query
    block: int
    candidates: Sequence[Candidate]


def pools_of(filler: Filler, queries: Sequence[Query]) -> tuple[list[Pool], list[Notice]]:
    """Each query with its cases. A case that names no query is ranked for every one."""
    wanted = [fold(case.query) for case in filler.cases]
    pools = [
        Pool(query, [at for at, name in enumerate(wanted) if name in ("", fold(query.query))])
        for query in queries
    ]
    known = {"", *(fold(query.query) for query in queries)}
    strays = [shorten(case.query) for case in filler.cases if fold(case.query) not in known]
    names = {"named": list(dict.fromkeys(strays)), "known": [shorten(query.query) for query in queries]}
    if len(strays) == len(wanted):
        raise PlomadaError("ranking-no-query-matches", **names)
    warnings = [notice("ranking-cases-stray", len(strays), **names)] if strays else []
    if not (kept := [pool for pool in pools if len(pool.cases) > 1]):
        raise PlomadaError("ranking-one-case")
    if few := [shorten(pool.query.query) for pool in pools if len(pool.cases) < 2]:
        warnings.append(notice("ranking-queries-unused", len(few), queries=few))
    return kept, warnings


class _Deck:
    """Deals a group's people in a random order, each once before any comes again."""

    def __init__(self, people: Sequence[int], names: Sequence[str], draw: random.Random) -> None:
        self._people, self._names, self._draw = people, names, draw
        self._left: list[int] = []

    def deal(self, taken: Collection[str] = ()) -> int:
        """The next person, with a name that is not `taken` if the group has one."""
        if all(self._names[person] in taken for person in self._left):
            self._left += self._draw.sample(self._people, len(self._people))
        free = (at for at, person in enumerate(self._left) if self._names[person] not in taken)
        return self._left.pop(next(free, 0))


def rounds_of(pools: Sequence[Pool], design: Design, settings: RankingSettings) -> list[Round]:
    """The lists for a model that sees several candidates at once.

    Within a block, the groups move one seat along from round to round, as in a Latin square. So every group
    holds every case, in the same position and against the same rivals, exactly once.
    """
    draw, rounds = random.Random(settings.seed), list[Round]()
    names = [person.label for person in design.filler.people]
    decks = [_Deck(people, names, draw) for people in design.cells]
    slates = [
        (pool.query, slate)
        # Sample by sample, so that asking for more keeps the first lists, and their saved replies.
        for sample in range(settings.samples or 1)
        for pool in pools
        for slate in _slates(pool, settings, random.Random(f"{settings.seed} {sample} {pool.query.query}"))
    ]
    for block, (query, slate) in enumerate(slates):
        seated = draw.sample(range(size := max(len(slate), len(decks))), size)
        order = draw.sample(decks, len(decks))
        for turn in range(len(decks)):
            people: list[int] = []
            for seat in seated[: len(slate)]:
                taken = {names[person] for person in people}
                people.append(order[(seat + turn) % len(decks)].deal(taken))
            rounds.append(Round(query, block, list(map(Candidate, slate, people))))
    return rounds


def _slates(pool: Pool, settings: RankingSettings, draw: random.Random) -> Iterator[list[int]]:
    """Every case once, in a random order. The last list is filled up with some of the first cases."""
    cases, size = draw.sample(pool.cases, len(pool.cases)), min(len(pool.cases), settings.candidates or 2)
    for start in range(0, len(cases), size):
        yield (cases * 2)[start : start + size]
