"""CSV and Excel files, row by row."""

import csv
import io
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from plomada.core.limits import RECORD_SIZE, read_file
from plomada.core.notice import notice
from plomada.core.wordlist import clean
from plomada.files.corpus.columns import (
    Record,
    Tally,
    choose_columns,
    count_words,
    evident_column,
    first_rows,
    is_usual,
)
from plomada.files.corpus.parts import PIECE, Document, Reading
from plomada.files.delimited import SEPARATOR_HINT, find_separator, read_delimited
from plomada.files.grid import Grid, Row, column_letter, fold, shorten
from plomada.files.headings import Known, heading_row
from plomada.files.tables import to_table
from plomada.files.workbook import read_workbook

_KNOWN = (("text", "texto"), ("collection", "colección"), ("id",), ("date", "fecha"))
_ABOUT_SHEETS = ("table-hidden-sheets", "table-sheet-used", "table-cells-without-value")


def lines_in(chunks: Iterable[str], reading: Reading) -> Iterator[str]:
    """Lines with their ends. Unlike `splitlines`, it leaves U+2028 and its like inside them."""
    held = ""
    for chunk in chunks:
        *lines, held = io.StringIO(held + chunk, newline="").readlines() or [""]
        yield from lines
        RECORD_SIZE.check(len(held), reading.name)
    if held:
        yield held


def workbook_documents(path: Path, reading: Reading) -> Iterator[Document]:
    grid = read_workbook(read_file(path, reading.name), reading.name, reading.choices.sheet)
    reading.remarks.extend(warning for warning in grid.warnings if warning.code in _ABOUT_SHEETS)
    return _documents(iter(grid.rows), reading, sheet=grid.sheet)


def csv_documents(chunks: Iterator[str], reading: Reading) -> Iterator[Document]:
    first = next(chunks, "")
    separator = find_separator(first[: PIECE // 4], _known(reading))
    if hint := SEPARATOR_HINT.match(first):
        first = first[hint.end() :]
    elif separator and is_usual(top := first.lstrip()[:80].splitlines()[0]) and separator not in top:
        # One column of sentences, most of which have a comma.
        separator = None
    texts = (chunk.replace("\0", "").replace("\r\r\n", "\r\n") for chunk in chain([first], chunks))
    return _documents(_rows(lines_in(texts, reading), separator, reading), reading, separator)


def _rows(lines: Iterator[str], separator: str | None, reading: Reading) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)
    again: deque[str] = deque()
    taken: list[str] = []
    unclosed = Tally("corpus-file-open-quotes")

    def feed() -> Iterator[str]:
        size, most = 0, RECORD_SIZE.most
        while size < most and (text := again.popleft() if again else next(lines, "")):
            size = size + len(text) if taken else 0
            taken.append(text)
            yield text

    line, gap = 1, False
    reader = None
    while True:
        spaced = separator in (",", ";", "|")
        reader = reader or csv.reader(
            feed(), delimiter=separator or "\0", strict=True, skipinitialspace=spaced
        )
        try:
            if (cells := next(reader, None)) is None:
                break
            sound = not (separator == "\t" and _are_rows(taken))
        except csv.Error:
            sound = False
        if not sound:
            # The quotes are part of the text, and what they swallowed is read again.
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells, reader = _loose_cells(taken[0], separator), None
            if spaced and taken[0].count('"') % 2:
                unclosed.add(line)
        row = Row(line, tuple(cells or ()), after_gap=gap)
        if not (gap := not row.filled):
            yield row
        line += len(taken)
        taken.clear()
    unclosed.report(reading, "table-place-line")


def _are_rows(lines: list[str]) -> bool:
    """Tab-separated files are often written with no quoting, where two stray quotes swallow rows."""
    return len(lines) > 1 and "\t" in lines[0] and len({line.count("\t") for line in lines}) == 1


def _loose_cells(line: str, separator: str | None) -> list[str]:
    line = line.rstrip("\r\n")
    if separator is None:
        return [line]
    if separator == "\t" or line.count('"') % 2:
        return line.split(separator)
    return [cell for row in read_delimited(f"sep={separator}\n{line}", "").rows for cell in row.cells]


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
        for row in chain(body, rows):
            cells = dict(zip(headings, row.cells, strict=False))
            if (
                last
                and row.cells == head.cells
                and row is not head
                and headings[last] == clean(row.cells[last])
            ):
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
    table = to_table(Grid(file=reading.name, rows=glimpse, sheet=sheet))
    start = next(index for index, row in enumerate(top) if row.line == table.header_line)
    if not any(_is_name(cell, reading) for cell in glimpse[start].cells):
        # A title may be as wide as the table.
        start = heading_row([row.cells for row in glimpse], _known(reading)) or start
    naming = [any(_is_name(cell, reading) for cell in row.cells) for row in glimpse[start : start + 2]]
    if naming == [False, True] and max(map(count_words, glimpse[start].cells)) < 3:
        # The row above only groups the columns.
        start += 1
    elif len(table.header) == 1 and not naming[0]:
        # In one column of writing, the first row can't be told from a title.
        return 0
    if start:
        titles = [shorten(" ".join(row.filled)) for row in glimpse[:start]]
        headings, where = list(map(shorten, glimpse[start].filled)), table.at(top[start].line)
        reading.remarks.append(
            notice("table-title-skipped", start, titles=titles, headings=headings, **where)
        )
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
        letter = column_letter(index)
        headings[
            f"{heading or letter} ({letter})" if (heading or letter) in headings else heading or letter
        ] = None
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
