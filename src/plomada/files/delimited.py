"""CSV and its relatives: which separator a text uses, and its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from plomada.core.errors import PlomadaError
from plomada.core.limits import CELLS
from plomada.core.notice import notice
from plomada.files.grid import Grid, Row, blank
from plomada.files.headings import TOP_ROWS, Known, heading_row, recognised

__all__ = ["SEPARATOR_HINT", "find_separator", "has_headings", "line_rows", "read_delimited", "unquoted_cell"]

SEPARATOR_HINT = re.compile(r'\s*sep=([^\w"\r\n])[,;\t ]*(?=[\r\n]|$)', re.IGNORECASE)

# In order of preference: the later ones are likelier to be part of a cell's text.
_SEPARATORS = "\t;|,"
# `decode` lets no NUL through, so splitting at it gives one column.
_NONE = "\0"
_SAMPLE_ROWS = 200
_LONGEST_HEADINGS = 20_000
_SAMPLE_CHARACTERS = 1 << 21


def read_delimited(text: str, file: str, known: Known = ()) -> Grid:
    if not text.strip(_SEPARATORS + " \r\n"):
        raise PlomadaError("file-empty", file=file)
    separator = find_separator(text, known)
    CELLS.check(text.count(separator or _NONE), file)
    lines = _lines(text)
    grid = Grid(file=file, rows=())
    rows: list[Row] = []
    gap = False
    for line, cells in _records(lines, separator or _NONE):
        if cells is None:
            raise PlomadaError("table-open-quote", **grid.at(line))
        row = Row(line, tuple(cells), after_gap=gap and bool(rows))
        gap = not row.filled
        if not gap:
            rows.append(row)
    warnings = []
    if separator is None and _by_headings(lines, known) is None:
        whole = [row for row in rows if re.search("[,;]", row.cells[0]) and '"' not in lines[row.line - 1]]
        if whole:
            warnings.append(notice("table-one-column", len(whole), **grid.at(whole[0].line)))
    elif separator == "\t":
        # Tab-separated files are often written with no quoting, where two stray quotes swallow rows.
        joined = [row for row in rows if any("\t" in cell and "\n" in cell for cell in row.cells)]
        if joined:
            warnings.append(notice("table-rows-joined", len(joined), **grid.at(joined[0].line)))
    return Grid(file=file, rows=tuple(rows), warnings=tuple(warnings))


def line_rows(text: str) -> list[Row]:
    """Each line as a single cell, whatever commas it holds."""
    lines = enumerate(map(unquoted_cell, re.split(r"\r*\n|\r", text)), 1)
    return [Row(line, (cell,)) for line, cell in lines if not (blank(cell) or SEPARATOR_HINT.match(cell))]


def unquoted_cell(cell: str) -> str:
    """A spreadsheet quotes the cells that hold a comma."""
    quoted = re.fullmatch(r'\s*"((?:[^"]|"")*)"\s*', cell)
    return quoted[1].replace('""', '"') if quoted else cell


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
    widths = []
    for line, cells in islice(_records(lines, separator), _SAMPLE_ROWS):
        if cells is None:
            cells = lines[line - 1].split(separator)
        widths.append(len(cells) if "".join(cells).strip() else 0)
    start = next((index for index, width in enumerate(widths) if width > 1), None)
    if start is None:
        return 0
    body = [width for width in widths[start:] if width]
    score = Counter(width for width in body if width > 1).most_common(1)[0][1]
    # Lines without the separator come first: either a title, or one column with a comma here and there.
    if any(widths[:start]) and separator != "\t":
        needed = 0.3 if widths[start - 1] == 0 else 0.6
        if sum(width > 1 for width in body[:2]) < 2 or score < needed * len(body):
            return 0
    return score


def _lines(text: str) -> list[str]:
    # The hint's own line stays, empty, so that line numbers are those of the file.
    if hint := SEPARATOR_HINT.match(text):
        text = re.sub(r"[^\r\n]", "", hint[0]) + text[hint.end() :]
    return io.StringIO(text.replace("\r\r\n", "\r\n"), newline="").readlines()


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each record with its first line; None where a quote is never closed."""
    csv.field_size_limit(2**31 - 1)
    start = 0
    while start < len(lines):
        offset = start
        rest = map(lines.__getitem__, range(offset, len(lines)))
        reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=separator in ",;|")
        try:
            for cells in reader:
                yield start + 1, cells
                start = offset + reader.line_num
        except csv.Error:
            yield start + 1, _typed_by_hand(lines[start].rstrip("\r\n"), separator)
            start += 1


def _typed_by_hand(line: str, separator: str) -> list[str] | None:
    """A line whose quotes break the rules of CSV, as in `"Stop" she said`: they are part of the text."""
    if line.count('"') % 2 and separator != "\t":
        return None
    mark = re.escape(separator)
    cells = re.finditer(rf'(?:^|{mark})(?: *"((?:[^"]|"")*)" *(?={mark}|$)|([^{mark}]*))', " " + line)
    return [cell[2].lstrip(" ") if cell[1] is None else cell[1].replace('""', '"') for cell in cells]
