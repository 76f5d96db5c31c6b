"""Reads sentences that hold a marker, such as `*` or `{name}`, from a table or from one on each line."""

import re
from collections.abc import Callable
from dataclasses import replace

from plomada.files.contents import Contents
from plomada.files.grid import Grid, Row, blank
from plomada.files.headings import recognised
from plomada.files.tables import Table, to_table


def marked_sentences(contents: Contents, has_marker: Callable[[str], bool]) -> Table:
    """The file's table. Sentences with no heading become a single column, whose `header_line` is 0."""
    known = contents.known
    if contents.is_table(has_marker) or _has_own_headings(contents, has_marker):
        grid = contents.grid()
        first = grid.rows[0].cells if grid.rows and grid.keys is None else ()
        one_column = all(len(row.filled) == 1 for row in grid.rows)
        headed = any(recognised(row.cells, known[:1]) for row in grid.rows[:5])
        if not first or not (any(map(has_marker, first)) or (one_column and not headed)):
            return to_table(grid, known)
    else:
        grid = Grid(file=contents.file, rows=_cells(contents.lines()), warnings=contents.warnings)
    rows = tuple(
        Row(row.line, (cell,))
        for row in grid.rows
        for cell in list(filter(has_marker, row.cells)) or row.filled[:1]
        if has_marker(cell) or not recognised([cell], known[:1])
    )
    return Table(**vars(replace(grid, rows=rows)), header=known[0][:1], header_line=0)


def _has_own_headings(contents: Contents, has_marker: Callable[[str], bool]) -> bool:
    """Whether the first line is no sentence, and is cut into cells as a program or as the rest would be."""
    first, *rest = [row.cells[0] for row in contents.lines()[:50]] or [""]
    if has_marker(first) or first.rstrip().endswith((".", "?", "!")) or not rest:
        return False
    by_a_program = sum(not blank(cell) for cell in re.split(r"\t|[;,|](?! )", first)) > 1
    return by_a_program or any(
        all(line.count(mark) == first.count(mark) > 0 for line in rest) for mark in ",;"
    )


def _cells(rows: list[Row]) -> tuple[Row, ...]:
    """Lines stay whole, unless all have a tab or end in empty cells, as a sheet with no headings does."""
    lines = [row.cells[0].rstrip(" ") for row in rows]
    marks = (mark for mark in ("\t", ";+$", ",+$") if all(re.search(mark, line) for line in lines))
    mark = next(marks, "\n")
    return tuple(
        Row(row.line, tuple(map(_unquoted, re.split(mark, line))))
        for row, line in zip(rows, lines, strict=True)
    )


def _unquoted(cell: str) -> str:
    """A spreadsheet quotes the cells that hold a comma."""
    quoted = re.fullmatch(r'\s*"((?:[^"]|"")*)"\s*', cell)
    return quoted[1].replace('""', '"') if quoted else cell
