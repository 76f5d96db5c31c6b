"""Reads the columns of a table of decisions as codes, so that millions of rows take little memory."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice
from plomada.core.progress import advance
from plomada.features.decisions.rates.table import Column
from plomada.features.decisions.recorded.columns import Columns, find_columns, known_headings
from plomada.files.large_tables import Batch, LargeTable, Source, open_table


@dataclass(frozen=True)
class Records:
    """A table of decisions whose columns were found."""

    table: LargeTable
    columns: Columns

    @classmethod
    def open(
        cls, source: Source, file: str, sheet: str | None, by: Sequence[str], chosen: Mapping[str, str]
    ) -> "Records":
        table = open_table(source, file, sheet, known_headings(by, chosen))
        return cls(table, find_columns(table.head, by, chosen))

    @property
    def file(self) -> str:
        return self.table.head.file

    def heading(self, role: str) -> str:
        return self.table.head.header[self.columns.roles[role]]

    def batches(self, places: Sequence[int]) -> Iterator[Batch]:
        done = 0
        for batch in self.table.batches(places):
            if done:
                advance("recorded-reading", done, None, count=done)
            done += len(batch.lines)
            yield batch

    def coded(self, most_rows: float = np.inf) -> tuple[dict[int, Column], list[Notice]]:
        """Every column but the text, by its place, with each distinct cell held once and as it is written."""
        roles = [at for role, at in self.columns.roles.items() if role != "text"]
        places = list(dict.fromkeys([*self.columns.by.values(), *roles]))
        seen: list[dict[str, int]] = [{} for _ in places]
        pieces: list[list[np.ndarray]] = [[] for _ in places]
        rows = 0
        for batch in self.batches(places):
            for known, own, cells in zip(seen, pieces, batch.columns, strict=True):
                own.append(np.array([known.setdefault(cell, len(known)) for cell in cells], np.int32))
            if (rows := rows + len(batch.lines)) >= most_rows:
                break
        if not rows:
            raise PlomadaError("recorded-no-rows", file=self.file)
        columns = (Column(tuple(known), np.concatenate(own)) for known, own in zip(seen, pieces, strict=True))
        return dict(zip(places, columns, strict=True)), list(self.table.warnings)


def renamed(column: Column, name_of: Callable[[str], str]) -> Column:
    """The same rows under new names, which may join some. An empty name makes its rows unknown."""
    new = Column.of(map(name_of, column.names))
    return Column(new.names, np.append(new.codes, -1)[column.codes])


def counted(column: Column) -> Counter[str]:
    """How many rows have each name."""
    counts = np.bincount(column.codes[column.codes >= 0], minlength=len(column.names))
    return Counter(dict(zip(column.names, counts.tolist(), strict=True)))
