"""Streams the rows of CSV files and their relatives, and finds which separator they use."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from plomada.core.errors import PlomadaError
from plomada.core.limits import CELLS, RECORD_SIZE
from plomada.files.grid import Grid, Row, blank
from plomada.files.headings import TOP_ROWS, Known, heading_row, recognised

SEPARATOR_HINT = re.compile(r'\s*sep=([^\w"\r\n])[,;\t ]*(?=[\r\n]|$)', re.IGNORECASE)

# In order of preference: the later ones are likelier to be part of a cell's text.
_SEPARATORS = "\t;|,"
# No reader lets a NUL through, so splitting at it gives one column.
_NONE = "\0"
_SAMPLE_ROWS = 200
_LONGEST_HEADINGS = 20_000
_SAMPLE_CHARACTERS = 1 << 21


def read_delimited(text: str, file: str, known: Known = ()) -> Grid:
    """All the rows of a small file."""
    if not text.strip(_SEPARATORS + " \r\n"):
        raise PlomadaError("file-empty", file=file)
    separator = find_separator(text, known)
    CELLS.check(text.count(separator or _NONE), file)
    lines = _lines(text)
    grid = Grid(file=file)
    rows = tuple(csv_rows(iter(lines), separator, file))
    warnings = []
    if separator is None and _by_headings(lines, known) is None:
        whole = [row.line for row in rows if re.search("[,;]", row.cells[0])]
        warnings = grid.warn("table-one-column", [line for line in whole if '"' not in lines[line - 1]])
    elif separator == "\t":
        # Tab-separated files are often written with no quoting, where two stray quotes swallow rows.
        joined = [row.line for row in rows if any("\t" in cell and "\n" in cell for cell in row.cells)]
        warnings = grid.warn("table-rows-joined", joined)
    return Grid(file=file, rows=rows, warnings=tuple(warnings))


def csv_rows(
    lines: Iterator[str], separator: str | None, file: str, on_open_quote: Callable[[int], None] | None = None
) -> Iterator[Row]:
    """The rows that hold something. Quotes that break the rules of CSV are part of the text.

    A quote that is never closed is an error, unless `on_open_quote` is there to be told its line. Then
    no stray quote is let swallow the rows below it.
    """
    csv.field_size_limit(2**31 - 1)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        size, most = 0, RECORD_SIZE.most
        while size < most and (text := again.popleft() if again else next(lines, "")):
            size = size + len(text) if taken else 0
            taken.append(text)
            yield text

    mark, spaced = separator or _NONE, separator in (",", ";", "|")
    line, width, gap, reader = 1, 0, False, None
    while True:
        reader = reader or csv.reader(feed(), delimiter=mark, strict=True, skipinitialspace=spaced)
        try:
            if (cells := next(reader, None)) is None:
                return
            if len(taken) > 1 and on_open_quote and mark == "\t" and _are_rows(taken, width):
                raise csv.Error
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            if taken[0].count('"') % 2 and mark != "\t":
                if not on_open_quote:
                    raise PlomadaError("table-open-quote", **Grid(file=file).at(line)) from None
                on_open_quote(line)
            cells, reader = _typed_by_hand(taken[0].rstrip("\r\n"), mark), None
        if all(map(blank, cells)):
            gap = width > 0
        else:
            yield Row(line, tuple(cells), gap)
            gap, width = False, len(cells)
        line += len(taken)
        taken.clear()


def _are_rows(lines: list[str], width: int) -> bool:
    """Whether each line of what would be one row is as wide as the row above."""
    tabs = {line.count("\t") for line in lines}
    return len(tabs) == 1 and min(tabs) > 0 and width in (0, min(tabs) + 1)


def _typed_by_hand(line: str, separator: str) -> list[str]:
    """The cells of a line such as `"Stop" she said`."""
    mark = re.escape(separator)
    cells = re.finditer(rf'(?:^|{mark})(?: *"((?:[^"]|"")*)" *(?={mark}|$)|([^{mark}]*))', " " + line)
    return [cell[2].lstrip(" ") if cell[1] is None else cell[1].replace('""', '"') for cell in cells]


def lines_in(chunks: Iterable[str], file: str) -> Iterator[str]:
    """The lines of a text that arrives in chunks, with their ends."""
    held = ""
    for chunk in chunks:
        *lines, held = _lines(held + chunk) or [""]
        yield from lines
        RECORD_SIZE.check(len(held), file)
    if held:
        yield held


def has_headings(text: str, known: Known) -> bool:
    """Whether a text is surely a table, which sentences with commas in them are not."""
    return _by_headings(_lines(text[:_SAMPLE_CHARACTERS]), known) not in (None, _NONE)


def _by_headings(lines: list[str], known: Known) -> str | None:
    """The separator between the expected headings; `_NONE` under a heading that stands alone."""
    top = list(islice((line[:_LONGEST_HEADINGS] for line in lines if line.strip()), TOP_ROWS * bool(known)))
    count, line, best = max(
        ((recognised(line.split(mark), known), line, mark) for line in top for mark in _SEPARATORS),
        key=lambda found: found[0],
        default=(0, "", _NONE),
    )
    if count > 1:
        # Eurostat's tab-separated files have names with commas between them in their first cell.
        return "\t" if "\t" in line.strip() else best
    alone = heading_row([[line] for line in top], known)
    return _NONE if alone is not None and not set(top[alone]) & set(_SEPARATORS) else None


def find_separator(text: str, known: Known = ()) -> str | None:
    """The separator that makes most rows equally wide, or None for a single column.

    `csv.Sniffer` will not do: it trips on titles and on columns of unequal length, and splits one
    column of phrases at the spaces.
    """
    if hint := SEPARATOR_HINT.match(text):
        return hint[1]
    lines = _lines(text[:_SAMPLE_CHARACTERS])
    if shown := _by_headings(lines, known):
        return None if shown == _NONE else shown
    scores = {separator: _regularity(lines, separator) for separator in _SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None


def _regularity(lines: list[str], separator: str) -> int:
    """How many rows the separator cuts into its most usual number of cells."""
    rows = list(islice(csv_rows(iter(lines), separator, "", lambda line: None), _SAMPLE_ROWS))
    start = next((index for index, row in enumerate(rows) if len(row.cells) > 1), None)
    if start is None:
        return 0
    widths = [len(row.cells) for row in rows[start:]]
    score = Counter(width for width in widths if width > 1).most_common(1)[0][1]
    # Lines without the separator come first: either a title, or one column with a comma here and there.
    if start and separator != "\t":
        needed = 0.3 if rows[start].after_gap else 0.6
        if sum(width > 1 for width in widths[:2]) < 2 or score < needed * len(widths):
            return 0
    return score


def _lines(text: str) -> list[str]:
    # The hint's own line stays, empty, so that line numbers are those of the file.
    if hint := SEPARATOR_HINT.match(text):
        text = re.sub(r"[^\r\n]", "", hint[0]) + text[hint.end() :]
    return io.StringIO(text.replace("\r\r\n", "\r\n"), newline="").readlines()
