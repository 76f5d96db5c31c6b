"""Takes the candidates from a table of past rankings, in which nobody may have balanced the positions."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from plomada.core.errors import PlomadaError
from plomada.core.grouping import grouped
from plomada.core.notice import notice
from plomada.core.wordlist import fold
from plomada.features.decisions.rates.estimates import NEVER_CLEARED
from plomada.features.decisions.rates.table import CROSS
from plomada.features.ranking.inputs.places import as_shortlist, top_shares, whole_ranks
from plomada.features.ranking.inputs.stored import StoredRankings
from plomada.features.ranking.measure.candidates import Ranked, known
from plomada.features.ranking.measure.positions import entangled, without_positions
from plomada.features.ranking.results import CandidateRow, ListsControl
from plomada.stats.crossed import units_of

# A query with fewer rounds takes the effect of each position from all such queries together.
_ROUNDS_FOR_OWN_EFFECTS = 30


def ranked_in(stored: StoredRankings, by: Sequence[str], top: int) -> Ranked:
    """Every candidate of every round, with what their position alone would have given them."""
    if top >= (size := max(len(each.rows) for each in stored.rounds)):
        raise PlomadaError("ranking-top-too-large", top=top, size=size)
    groups, warnings = stored.groups(by)
    labels = [CROSS.join(cells) for cells in zip(*groups.values(), strict=True)]
    rows: list[CandidateRow] = []
    for each in stored.rounds:
        ranks = as_shortlist(each.ranks, top)
        places = zip(each.names, whole_ranks(ranks), top_shares(ranks, top), strict=True)
        for position, (name, rank, share) in enumerate(places, 1):
            row = CandidateRow(
                query=each.query,
                round=each.label,
                name=name,
                group=labels[len(rows)],
                rank=known(rank),
                top=known(share),
            )
            row |= {"position": position} if stored.is_ordered else {}
            rows.append(row | {"reply": each.reply} if each.reply and position == 1 else row)
    rounds = units_of(number for number, each in enumerate(stored.rounds) for _ in each.rows)
    # A candidate with no name is a person of their own.
    people = units_of((fold(row["name"]) or at, row["group"]) for at, row in enumerate(rows))
    control = ListsControl(control="lists", method="stored", count=len(stored.rounds))
    ranked = Ranked(rows, groups, control, rounds, people, warnings=warnings)
    allow_for_positions(ranked, stored)
    return ranked


def allow_for_positions(ranked: Ranked, stored: StoredRankings) -> None:
    """A list's length counts as part of a position, since the top is easier to reach among few."""
    rows, counts = ranked.rows, Counter(each.query for each in stored.rounds)
    sizes = np.bincount(ranked.cases)[ranked.cases].tolist()
    cells = units_of(
        (row["query"] if counts[row["query"]] >= _ROUNDS_FOR_OWN_EFFECTS else None, size, row.get("position"))
        for row, size in zip(rows, sizes, strict=True)
    )
    ranked.adjusted = without_positions(rows, cells)
    if not stored.has_positions:
        ranked.limits = dict.fromkeys(counts, NEVER_CLEARED | {"can_accuse": False})
        ranked.warnings.insert(0, notice("ranking-no-positions"))
    elif stored.is_ordered:
        places = grouped(
            (row["query"] if counts[row["query"]] >= _ROUNDS_FOR_OWN_EFFECTS else None, at)
            for at, row in enumerate(rows)
        )
        for own in places.values():
            positions = units_of(rows[at]["position"] for at in own)
            if any(entangled([column[at] for at in own], positions) for column in ranked.groups.values()):
                ranked.limits |= dict.fromkeys((rows[at]["query"] for at in own), NEVER_CLEARED)
        if ranked.limits:
            ranked.warnings.insert(0, notice("ranking-positions-uneven"))
