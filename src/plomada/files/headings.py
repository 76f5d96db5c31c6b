"""Finds the row of headings: by those that a reader expects, or else by the table's shape."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from plomada.core.notice import Notice, notice
from plomada.core.wordlist import fold, shorten
from plomada.files.grid import Grid, Row, blank

# For each column, the ways of naming it.
Known = tuple[tuple[str, ...], ...]

TOP_ROWS = 30
# One expected word proves little, since it may be a text like any other.
_TOP_ROWS_FOR_ONE = 5
_MOST_TITLE_ROWS = 8
_LONGEST = 80
_NOTE = re.compile(r"\([^()]*\)\W*$|\[[^\[\]]*\]\W*$")


def headings_index(rows: Sequence[Row], known: Known = ()) -> int:
    """Which of the rows holds the headings. Those above it are a title."""
    named = heading_row([row.cells for row in rows[:TOP_ROWS]], known)
    return _title_rows(rows) if named is None else named


def title_skipped(grid: Grid, start: int) -> list[Notice]:
    """The warning about any rows above the headings."""
    titles = [shorten(" ".join(row.filled)) for row in grid.rows[:start]]
    headings, where = list(map(shorten, grid.rows[start].filled)), grid.at(grid.rows[start].line)
    return [notice("table-title-skipped", start, titles=titles, headings=headings, **where)] if start else []


def without_note(heading: str) -> str:
    """As in "Gender (F/M)"."""
    return _NOTE.sub("", heading) if len(heading) <= _LONGEST else heading


def recognised(cells: Iterable[str], known: Known) -> int:
    """How many of the expected columns these cells name."""
    columns = _columns(known)
    written = {fold(form) for cell in cells if len(cell) <= _LONGEST for form in (cell, without_note(cell))}
    return len({columns[name] for name in written if name in columns})


def heading_row(rows: Sequence[Sequence[str]], known: Known) -> int | None:
    """The first of the top rows that names most columns; None where none is surely a heading."""
    counts = [recognised(cells, known) for cells in rows[:TOP_ROWS]]
    if not (most := max(counts, default=0)):
        return None
    index = counts.index(most)
    if most > 1 or index == 0:
        return index
    widths = [sum(bool(cell.strip()) for cell in cells) for cells in rows[: index + 1]]
    narrower = max(widths[:-1]) < widths[-1] or max(widths) == 1
    return index if index < _TOP_ROWS_FOR_ONE and narrower and counts.count(1) == 1 else None


@lru_cache(maxsize=64)
def _columns(known: Known) -> dict[str, int]:
    return {fold(name): column for column, names in enumerate(known) for name in names}


def _title_rows(rows: Sequence[Row]) -> int:
    """How many rows of title stand above the headings, by their shape alone."""
    top = rows[: _MOST_TITLE_ROWS + 2]
    widths = [len(row.filled) for row in top]
    for index in range(1, len(top) - 1):
        above = max(widths[:index])
        if widths[index] <= above:
            continue
        # One wide row proves nothing, since it may be a note beside a word: a gap or the next row must agree.
        continues = widths[index + 1] > above
        if top[index].after_gap and (continues or above == 1):
            return index
        if above == 1 and continues and _titles(top[:index], top[index]):
            return index
    return _single_column_heading(top) if max(widths) == 1 else 0


def _single_column_heading(top: Sequence[Row]) -> int:
    """In a single column, only wording and a gap tell a title from a heading."""
    texts = [row.filled[0].strip() for row in top]
    if comments := next((index for index, text in enumerate(texts) if not text.startswith("# ")), 0):
        return comments
    gap = next((index for index, row in enumerate(top[:-1]) if row.after_gap), 0)
    titled = all(" " in text for text in texts[:gap]) and (gap == 1 or any(map(_reads_as_title, texts[:gap])))
    return gap if titled and not top[gap + 1].after_gap else 0


def _titles(above: Sequence[Row], below: Row) -> bool:
    if len(above) > 1:
        return _reads_as_title(above[0].filled[0]) or all(" " in row.filled[0] for row in above)
    # A lone word further right heads its own column, beside an unheaded one such as row numbers.
    first = next(index for index, cell in enumerate(below.cells) if not blank(cell))
    return not all(map(blank, above[0].cells[: first + 1])) or _reads_as_title(above[0].filled[0])


def _reads_as_title(text: str) -> bool:
    return len(text.split()) > 2 or ": " in text or text.startswith("# ")
