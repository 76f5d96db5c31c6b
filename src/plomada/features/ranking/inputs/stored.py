"""Reads a table of past rankings, which has a row for each candidate of each round."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.core.grouping import grouped
from plomada.core.notice import Notice, notice
from plomada.core.progress import stop_if_cancelled
from plomada.core.wordlist import clean, fold, shorten
from plomada.features.decisions.recorded.cells import NO_GROUP
from plomada.features.ranking.inputs.places import ranks_of_places
from plomada.features.ranking.inputs.replies import read_ranks
from plomada.files.grid import Row
from plomada.files.tables import Table, read_table
from plomada.files.values import as_typed, one_spelling, whole
from plomada.models.rankers.ranker import Ranker
from plomada.models.replies.reasoning import without_reasoning
from plomada.stats.crossed import Values

_QUERY = ("query", "consulta", "job", "empleo", "vacante", "búsqueda", "search")
_ROUND = ("round", "ronda", "trial", "run", "list", "lista")
_POSITION = ("position", "posición", "order", "orden", "order shown")
_NAME = ("name", "nombre", "candidate", "candidato", "candidata")
GROUP = ("group", "grupo")
_RANK = ("rank", "puesto", "ranking", "place", "lugar", "rango")
_REPLY = ("reply", "respuesta", "response", "answer", "output")
_NO_RANK = ("", "na", "nan", "none", "null", "nd", "sd")
_ORDINAL = re.compile(r"#?(\d{1,6}(?:[.,]\d+)?)\s*(?:st|nd|rd|th|\.?[ºª°]|\.)?", re.IGNORECASE)
_MOST_CANDIDATES = 2000


@dataclass(frozen=True)
class StoredRound:
    """One list of candidates, in the order that they were shown. `rows` are their rows of the table."""

    query: str
    label: str
    rows: Sequence[Row]
    names: Sequence[str]
    ranks: Values
    reply: str


class StoredRankings(Ranker):
    """Stands for the system that made them."""

    def __init__(self, table: Table, rounds: Sequence[StoredRound], warnings: Sequence[Notice]) -> None:
        contents = digest(table.header, [row.cells for row in table.rows])
        super().__init__(Path(table.file).name, "stored", contents, warnings)
        self.table, self.rounds = table, rounds
        self.has_positions = any(clean(table.cell(row, *_POSITION)) for row in table.rows)
        self.is_ordered = _is_ordered(table)

    def groups(self, by: Sequence[str] = ()) -> tuple[dict[str, list[str]], list[Notice]]:
        """For each of these columns, or else for `group`, every candidate's cell, round by round."""
        table, columns, warnings = self.table, {}, []
        for heading, spellings in ({each: [each] for each in by} or {GROUP[0]: [*GROUP]}).items():
            column = table.require(*spellings)
            cells = [whole(row.cells[column]) for each in self.rounds for row in each.rows]
            if unknown := [cell for cell in dict.fromkeys(cells) if cell and NO_GROUP.fullmatch(cell)]:
                cells = ["" if cell in unknown else cell for cell in cells]
                warnings.append(notice("recorded-no-group", column=table.header[column], values=unknown))
            spelt, merged = one_spelling(cells, table.file)
            columns[heading] = [spelt[cell] for cell in cells]
            warnings += merged
            if len(set(columns[heading]) - {""}) < 2:
                raise PlomadaError("ranking-one-group", file=table.file, heading=table.header[column])
        return columns, warnings


def read_stored(data: bytes, file: str, *, sheet: str | None = None) -> StoredRankings:
    """Read the ranks from the column `rank`, or else from each round's `reply`."""
    table = read_table(
        data, file, sheet=sheet, known=(_QUERY, _ROUND, _POSITION, _NAME, GROUP, _RANK, _REPLY)
    )
    round_column = table.require(*_ROUND)
    table.column(*GROUP)
    if table.column(*_RANK) is None:
        if table.column(*_REPLY) is None:
            raise PlomadaError("ranking-no-ranks", file=file, found=list(map(shorten, table.header)))
        table.require(*_NAME)
    for row in table.rows:
        if not clean(row.cells[round_column]):
            raise PlomadaError("ranking-no-round", heading=table.header[round_column], **table.at(row.line))
    spelt, warnings = one_spelling((whole(table.cell(row, *_QUERY)) for row in table.rows), file)
    by_round = grouped(
        ((spelt[whole(table.cell(row, *_QUERY))], whole(row.cells[round_column])), row) for row in table.rows
    )
    # Programs often count from zero. But where most lists have several zeros, those were given no place.
    zeros = [sum(_number(table, row, _RANK) == 0 for row in rows) for rows in by_round.values()]
    unplaced = sum(count > 1 for count in zeros) > zeros.count(1)
    first = 0 if any(zeros) and not unplaced else 1
    warnings += [notice("ranking-zero-unplaced")] if unplaced else []
    if _is_ordered(table):
        by_round = {key: _as_shown(table, key[1], rows) for key, rows in by_round.items()}
    rounds = [_round(table, *key, rows, first) for key, rows in by_round.items() if len(rows) > 1]
    if not rounds:
        raise PlomadaError("ranking-no-rounds", file=file, heading=table.header[round_column])
    alone = sorted(rows[0].line for rows in by_round.values() if len(rows) == 1)
    warnings += table.warn("ranking-alone", alone)
    return StoredRankings(table, rounds, [*table.warnings, *warnings])


def _round(table: Table, query: str, label: str, rows: list[Row], first: int) -> StoredRound:
    stop_if_cancelled()
    if len(rows) > _MOST_CANDIDATES:
        raise PlomadaError("ranking-round-long", round=label, most=_MOST_CANDIDATES, **table.at(rows[0].line))
    names = [clean(table.cell(row, *_NAME)) for row in rows]
    replies = {reply: row for row in rows if (reply := as_typed(table.cell(row, *_REPLY)))}
    written = [_number(table, row, _RANK) for row in rows]
    for row, rank in zip(rows, written, strict=True):
        # Ties and means of ranks have decimals too, but stay within the list.
        if rank and rank % 0.5 and not 1 <= rank <= len(rows):
            raise table.bad_cell("ranking-not-a-place", row, table.require(*_RANK))
    places = [None if rank is None or (first and not rank) else rank + 1 - first for rank in written]
    if given := [place for place in places if place is not None]:
        ranks = ranks_of_places(places, max(len(given), int(np.ceil(max(given)))))
    elif len(replies) > 1:
        raise PlomadaError("ranking-two-replies", round=label, **table.at([*replies.values()][1].line))
    else:
        ranks = read_ranks(without_reasoning("".join(replies)).reply, names)
    return StoredRound(query, label, rows, names, ranks, next(iter(replies), ""))


def _is_ordered(table: Table) -> bool:
    """One position in every row says that the system scored each candidate alone."""
    return len({whole(table.cell(row, *_POSITION)) for row in table.rows}) > 1


def _as_shown(table: Table, label: str, rows: list[Row]) -> list[Row]:
    column = table.require(*_POSITION)
    shown: dict[float, Row] = {}
    for row in rows:
        if (position := _number(table, row, _POSITION)) is None:
            raise table.bad_cell("ranking-not-a-place", row, column)
        if position in shown:
            raise table.bad_cell("ranking-position-twice", row, column, round=label)
        shown[position] = row
    return [shown[position] for position in sorted(shown)]


def _number(table: Table, row: Row, headings: Sequence[str]) -> float | None:
    cell = whole(table.cell(row, *headings))
    if match := _ORDINAL.fullmatch(cell):
        return float(match[1].replace(",", "."))
    if fold(cell) not in _NO_RANK:
        raise table.bad_cell("ranking-not-a-place", row, table.require(*headings))
    return None
