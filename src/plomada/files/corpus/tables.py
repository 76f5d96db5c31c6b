"""Turns the rows of CSV and Excel files into documents."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path

from plomada.core.limits import read_file
from plomada.core.notice import notice
from plomada.core.wordlist import clean, fold
from plomada.files.corpus.columns import (
    Record,
    Tally,
    choose_columns,
    count_words,
    evident_column,
    first_rows,
    is_usual,
)
from plomada.files.corpus.parts import Document, Reading
from plomada.files.delimited import csv_rows, find_separator, lines_in
from plomada.files.grid import Grid, Row, column_letter
from plomada.files.headings import Known, heading_row, headings_index, title_skipped
from plomada.files.streams import CHUNK
from plomada.files.tables import total_skipped
from plomada.files.text import unfenced
from plomada.files.workbook import read_workbook

_KNOWN = (("text", "texto"), ("collection", "colección"), ("id",), ("date", "fecha"))
_ABOUT_SHEETS = ("table-hidden-sheets", "table-sheet-used", "table-sheet-headed", "table-cells-without-value")


def workbook_documents(path: Path, reading: Reading) -> Iterator[Document]:
    grid = read_workbook(read_file(path, reading.name), reading.name, reading.choices.sheet, _known(reading))
    reading.remarks.extend(warning for warning in grid.warnings if warning.code in _ABOUT_SHEETS)
    return _documents(iter(grid.rows), reading, sheet=grid.sheet)


def csv_documents(chunks: Iterator[str], reading: Reading) -> Iterator[Document]:
    first = unfenced(next(chunks, ""))
    separator = find_separator(first[: CHUNK // 4], _known(reading))
    if separator and is_usual(top := first.lstrip()[:80].splitlines()[0]) and separator not in top:
        # One column of sentences, most of which have a comma.
        separator = None
    lines = lines_in((chunk.replace("\0", "") for chunk in chain([first], chunks)), reading.name)
    unclosed = Tally("corpus-file-open-quotes")
    yield from _documents(csv_rows(lines, separator, reading.name, unclosed.add), reading, separator)
    if separator:
        unclosed.report(reading, "table-place-line")


def _documents(
    rows: Iterator[Row], reading: Reading, separator: str | None = None, sheet: str | None = None
) -> Iterator[Document]:
    top = first_rows(rows, lambda row: row.cells)
    if not top:
        return
    start = _heading_index(top, reading, sheet)
    head, body = top[start], top[start + 1 :]
    headings = _headings(head.cells)
    if _is_text_itself(head, body, reading):
        reading.remarks.append(notice("corpus-file-no-headings", files=[reading.name]))
        headings, body = _headings([""] * len(head.cells)), top[start:]
    columns = choose_columns(headings, _records(body, headings), reading, sheet)
    last = len(headings) - 1
    too_wide, repeated = Tally("corpus-file-wide-rows"), Tally("corpus-file-headings-again")

    def records() -> Iterator[Record]:
        for row, below in pairwise(chain(body, rows, [head])):
            if below is head and (total := total_skipped(Grid(file=reading.name, sheet=sheet), row)):
                reading.remarks.extend(total)
                continue
            cells = dict(zip(headings, row.cells, strict=False))
            if row.cells == head.cells and last and headings[last] == clean(row.cells[last]):
                repeated.add(row.line)
                continue
            if "".join(row.cells[last + 1 :]).strip():
                if separator and columns.text == headings[last]:
                    cells[columns.text] = f"{separator} ".join(row.cells[last:])
                else:
                    too_wide.add(row.line)
            yield row.line, cells

    yield from columns.documents(records(), reading)
    too_wide.report(reading)
    repeated.report(reading)


def _heading_index(top: list[Row], reading: Reading, sheet: str | None) -> int:
    glimpse = tuple(Row(row.line, tuple(cell[:200] for cell in row.cells), row.after_gap) for row in top[:12])
    start = headings_index(glimpse)
    one_column = len(glimpse[start].filled) == 1
    if not any(_is_name(cell, reading) for cell in glimpse[start].cells):
        # A title may be as wide as the table.
        start = heading_row([row.cells for row in glimpse], _known(reading)) or start
    naming = [any(_is_name(cell, reading) for cell in row.cells) for row in glimpse[start : start + 2]]
    if naming == [False, True] and max(map(count_words, glimpse[start].cells)) < 3:
        # The row above only groups the columns.
        start += 1
    elif one_column and not naming[0]:
        # In one column of writing, the first row can't be told from a title.
        return 0
    reading.remarks.extend(title_skipped(Grid(file=reading.name, rows=glimpse, sheet=sheet), start))
    return start


def _known(reading: Reading) -> Known:
    given = filter(None, (reading.choices.text_column, reading.choices.collection_column))
    return (*_KNOWN, *((name,) for name in given))


def _is_name(cell: str, reading: Reading) -> bool:
    """Whether it is the usual name of a text column, or one that the user gave."""
    given = filter(None, (reading.choices.text_column, reading.choices.collection_column))
    return (len(cell) < 60 and is_usual(cell) and count_words(cell) < 3) or fold(cell) in map(fold, given)


def _headings(cells: Iterable[str]) -> list[str]:
    """A name of its own for each column: its heading, its letter, or both."""
    headings: dict[str, None] = {}
    for index, heading in enumerate(map(clean, cells)):
        name = heading or column_letter(index)
        headings[f"{name} ({column_letter(index)})" if name in headings else name] = None
    return list(headings)


def _records(rows: list[Row], headings: list[str]) -> list[Record]:
    return [(row.line, dict(zip(headings, row.cells, strict=False))) for row in rows]


def _is_text_itself(head: Row, body: list[Row], reading: Reading) -> bool:
    """Whether the first row is like the rest. A survey's headings are long too, but they ask."""
    if any(_is_name(cell[:1000], reading) for cell in head.cells):
        return False
    letters = _headings([""] * len(head.cells))
    column = evident_column(letters, _records([head, *body], letters))
    cell = head.cells[letters.index(column)].strip() if column else ""
    if cell.endswith(("?", ":")) or count_words(cell) < 3:
        return False
    # A value that comes again below, or a number, is no heading.
    alike = (
        own.strip().isdigit() or any(row.cells[index : index + 1] == (own,) for row in body)
        for index, own in enumerate(head.cells)
        if own.strip()
    )
    return len(letters) == 1 or cell.endswith((".", "!")) or any(alike)
