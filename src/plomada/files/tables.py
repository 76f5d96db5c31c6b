"""Reads any small table that people bring as headings and rows of text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from itertools import pairwise

from plomada.core.errors import PlomadaError
from plomada.core.limits import CELLS
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import clean, fold, shorten
from plomada.files.contents import open_contents
from plomada.files.grid import Grid, Row, blank, column_letter
from plomada.files.headings import Known, headings_index, title_skipped, without_note

_TOTAL = ("total", "totals", "totales", "grandtotal", "totalgeneral", "sum", "suma")
_NUMBER = re.compile(r"[-+]?[0-9][0-9.,\s]*%?")
_watching: ContextVar[list["Table"] | None] = ContextVar("tables", default=None)


@dataclass(frozen=True, kw_only=True)
class Table(Grid):
    """Every row has one cell per heading. Headings are cleaned; cells are as they were written."""

    header: tuple[str, ...]
    header_line: int
    # The columns that a reader has taken, to show people.
    used: set[int] = field(default_factory=set, init=False, compare=False)
    _columns: dict[tuple[str, ...], int | None] = field(default_factory=dict, init=False, compare=False)

    def find(self, *names: str) -> int | None:
        """The column under the first of these headings that the table has, however it is spelt."""
        for written in (self.header, map(without_note, self.header)):
            headings = list(map(fold, written))
            for name in map(fold, names):
                if headings.count(name) > 1:
                    heading = self.header[headings.index(name)]
                    raise PlomadaError("table-repeated-heading", heading=heading, **self.at(self.header_line))
                if name in headings:
                    return headings.index(name)
        return None

    def column(self, *names: str) -> int | None:
        """Like `find`, for a column that will be read."""
        if names not in self._columns:
            self._columns[names] = self.find(*names)
            self.use(self._columns[names])
        return self._columns[names]

    def chosen(self, wanted: str) -> int:
        """The column that a person asked for by its heading."""
        if wanted in self.header:
            return self.header.index(wanted)
        if (column := self.find(wanted)) is None:
            choices = list(map(shorten, self.header))
            raise PlomadaError("table-no-such-column", file=self.file, column=wanted, choices=choices)
        return column

    def cell(self, row: Row, *names: str) -> str:
        """A row's cell under the first of these headings; empty if the table has none of them."""
        column = self.column(*names)
        return "" if column is None else row.cells[column]

    def use(self, *columns: int | None) -> None:
        if not self.used and (watching := _watching.get()) is not None:
            watching.append(self)
        self.used.update(column for column in columns if column is not None)

    def require(self, *names: str) -> int:
        """Like `column`, but a missing column is an error that asks for the first name."""
        index = self.column(*names)
        if index is None:
            found = [shorten(heading) for heading in self.header]
            raise PlomadaError("table-missing-column", file=self.file, heading=names[0], found=found)
        return index

    def require_all(self, *columns: Sequence[str]) -> list[int]:
        """`require` for several columns, each given by the headings that it may have."""
        return [self.require(*names) for names in columns]

    def bad_cell(self, code: str, row: Row, column: int, **params: object) -> PlomadaError:
        """An error that quotes a cell's `value`, with its `heading` and its place."""
        cell = {"value": shorten(row.cells[column]), "heading": self.header[column]}
        return PlomadaError(code, **cell, **params, **self.at(row.line))


@contextmanager
def tables_used() -> Iterator[list[Table]]:
    """Gathers the tables from which readers take columns meanwhile."""
    token = _watching.set(tables := list[Table]())
    try:
        yield tables
    finally:
        _watching.reset(token)


def read_table(
    data: bytes, file: str, *, sheet: str | None = None, known: Sequence[Sequence[str]] = ()
) -> Table:
    """Read CSV, TSV, xlsx, JSON or Parquet, which may be compressed, as headings and rows of text.

    Args:
        data: The file's bytes.
        file: Its name, for messages.
        sheet: Which sheet of a workbook to read.
        known: For each column that is expected, the headings that it may have.
    """
    expected = tuple(map(tuple, known))
    return to_table(open_contents(data, file, sheet, expected).grid(), expected)


def to_table(grid: Grid, known: Known = ()) -> Table:
    """Find the heading row, and report whatever does not fit under it.

    Where headings are `known`, a row is one record, so one that is cut in two is refused.
    """
    if not grid.rows:
        raise PlomadaError("file-empty", file=grid.file)
    warnings = list(grid.warnings)
    if grid.keys is None:
        start = headings_index(grid.rows, known)
        head, rows = grid.rows[start], grid.rows[start + 1 :]
        warnings += title_skipped(grid, start)
        rows = _without_repeated_heading(grid, head, rows, warnings)
        if known:
            refuse_cut_rows(grid, head, rows)
            warnings += (total := total_skipped(grid, rows[-1]) if len(rows) > 1 else [])
            rows = _without_row_numbers(head, rows[:-1] if total else rows)
    else:
        head, rows = Row(1, grid.keys), grid.rows
    headed = [index for index, cell in enumerate(head.cells) if not blank(cell)]
    if not headed:
        raise PlomadaError("file-empty", file=grid.file)
    CELLS.check(len(headed) * len(rows), grid.file)
    warnings += _cells_without_heading(grid, rows, set(headed))
    fitted = (
        Row(row.line, tuple(row.cells[i] if i < len(row.cells) else "" for i in headed), row.after_gap)
        for row in rows
    )
    return Table(
        file=grid.file,
        sheet=grid.sheet,
        keys=grid.keys,
        header=tuple(clean(head.cells[index]) for index in headed),
        header_line=head.line,
        rows=tuple(row for row in fitted if row.filled),
        warnings=tuple(warnings),
    )


def _without_repeated_heading(
    grid: Grid, head: Row, rows: tuple[Row, ...], warnings: list[Notice]
) -> tuple[Row, ...]:
    """Files joined end to end repeat their headings. In a single column, it may be a word like any other."""
    headings = [clean(cell) for cell in head.filled]
    if len(headings) < 2:
        return rows
    again = {row.line for row in rows if [clean(cell) for cell in row.filled] == headings}
    warnings += grid.warn("table-heading-again", sorted(again))
    return tuple(row for row in rows if row.line not in again)


def refuse_cut_rows(grid: Grid, head: Row, rows: Sequence[Row]) -> None:
    """An unquoted comma shifts the cells after it, so that half a sentence or a number would be read."""
    width = len(head.cells)
    for row in rows if grid.sheet is None else ():
        if not all(map(blank, row.cells[width:])):
            halves = any(a[-1:].isdigit() and b[:1].isdigit() for a, b in pairwise(row.cells))
            code = "table-row-cut" if halves else "sentence-file-cut"
            raise PlomadaError(code, cells=len(row.cells), headings=len(head.filled), **grid.at(row.line))


def total_skipped(grid: Grid, last: Row) -> list[Notice]:
    """The warning about a table's last row, if that only adds up the others."""
    label, *sums = last.filled
    if fold(label) not in _TOTAL or not sums or not all(_NUMBER.fullmatch(cell.strip()) for cell in sums):
        return []
    return [notice("table-total-skipped", label=shorten(label), **grid.at(last.line))]


def _without_row_numbers(head: Row, rows: tuple[Row, ...]) -> tuple[Row, ...]:
    """Row numbers with no heading, as pandas writes them, are no loss."""
    if blank(head.cells[0]) and all(row.cells[0].strip().isdigit() or blank(row.cells[0]) for row in rows):
        return tuple(replace(row, cells=("", *row.cells[1:])) for row in rows)
    return rows


def _cells_without_heading(grid: Grid, rows: Sequence[Row], headed: set[int]) -> list[Notice]:
    strays = [
        (row.line, index, cell)
        for row in rows
        for index, cell in enumerate(row.cells)
        if index not in headed and not blank(cell)
    ]
    if not strays:
        return []
    line, index, _ = strays[0]
    cells = [shorten(cell) for _, _, cell in strays[:8]]
    where = grid.at(line)
    return [notice("table-cells-no-heading", len(strays), column=column_letter(index), cells=cells, **where)]
