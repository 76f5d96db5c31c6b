"""Reads one sheet of an Excel workbook as rows of text."""

import io
import warnings
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime, time
from itertools import islice
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.core.limits import CELLS, ROWS, UNPACKED_SIZE, Limit
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import fold, shorten
from plomada.files.detection import zip_format
from plomada.files.grid import Grid, Row, blank, column_letter
from plomada.files.headings import TOP_ROWS, Known, recognised
from plomada.files.packed import BOUNDED_METHODS
from plomada.files.streams import Allowance, damage_as

_DOUBTS_NAMED = 8


def is_workbook(data: bytes) -> bool:
    if not data.startswith(b"PK\x03\x04"):
        return False
    try:
        return zip_format(zipfile.ZipFile(io.BytesIO(data)).namelist()) == "workbook"
    except Exception:
        # A workbook that is cut short is still called one.
        return b"xl/work" in data


def read_workbook(data: bytes, file: str, sheet: str | None, known: Known = (), most: Limit = ROWS) -> Grid:
    notices: list[Notice] = []
    grid, coming = workbook_rows(data, file, sheet, known, notices)
    rows = []
    for row in coming:
        rows.append(row)
        most.check(len(rows) - TOP_ROWS, file)
    if not rows:
        raise PlomadaError("table-only-formulas", file=file, sheet=grid.sheet)
    return replace(grid, rows=tuple(rows), warnings=tuple(notices))


def workbook_rows(
    data: bytes, file: str, sheet: str | None, known: Known, notices: list[Notice]
) -> tuple[Grid, Iterator[Row]]:
    """An empty grid that names the sheet, and its rows as a stream, which adds to `notices` at its end."""

    def read() -> Iterator[Any]:
        # openpyxl shows either formulas or their results.
        with _opened(data, file) as typed, _opened(data, file, results=True) as shown:
            name, chosen = _choose(typed, file, sheet, known)
            notices.extend(chosen)
            yield Grid(file=file, sheet=name)
            yield from _read_sheet(typed[name], shown[name], file, notices)

    return next(rows := read()), rows


def sheet_names(data: bytes, file: str) -> list[str]:
    """Those that hold something."""
    with _opened(data, file) as book:
        return [sheet.title for sheet in book.worksheets if _top(sheet, file, 1)]


@contextmanager
def _opened(data: bytes, file: str, results: bool = False) -> Iterator[Any]:
    from openpyxl import load_workbook

    with damage_as("table-workbook-damaged", file):
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if (size := sum(each.file_size for each in members)) > UNPACKED_SIZE.most:
            raise UNPACKED_SIZE.passed(file, "table-workbook-too-large")
        Allowance(file, len(data), in_memory=True).spend(size)
        if any(each.compress_type not in BOUNDED_METHODS for each in members):
            raise PlomadaError("table-workbook-damaged", file=file)
        # It warns about styles that we never read.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(load_workbook(io.BytesIO(data), read_only=True, data_only=results)) as book,
        ):
            yield book


def _choose(book: Any, file: str, wanted: str | None, known: Known) -> tuple[str, list[Notice]]:
    used = [sheet for sheet in book.worksheets if _top(sheet, file, 1)]
    names = [sheet.title for sheet in used]
    if not names:
        raise PlomadaError("file-empty", file=file)
    if wanted is not None:
        alike = [name for name in names if name == wanted] or [n for n in names if fold(n) == fold(wanted)]
        if len(alike) != 1:
            raise PlomadaError("table-no-such-sheet", file=file, sheet=wanted, choices=names)
        return alike[0], []
    visible = [sheet.title for sheet in used if sheet.sheet_state == "visible"] or names
    if len(visible) > 1:
        tops = {name: _top(book[name], file, TOP_ROWS) for name in visible}
        headed = [name for name, rows in tops.items() if any(recognised(row, known) > 1 for row in rows)]
        if len(headed) != 1:
            raise PlomadaError("table-choose-sheet", file=file, choices=names)
        others = [name for name in names if name != headed[0]]
        return headed[0], [notice("table-sheet-headed", file=file, sheet=headed[0], sheets=others)]
    name = visible[0]
    if hidden := [other for other in names if other != name]:
        return name, [notice("table-hidden-sheets", len(hidden), file=file, sheet=name, sheets=hidden)]
    if name != book.sheetnames[0]:
        return name, [notice("table-sheet-used", file=file, sheet=name)]
    return name, []


def _top(sheet: Any, file: str, count: int) -> list[list[str]]:
    """The first rows that hold something."""
    rows = ([str(row[index].value) for index in places] for row, places in _rows(sheet, file))
    return list(islice((cells for cells in rows if not all(map(blank, cells))), count))


def _rows(sheet: Any, file: str) -> Iterator[tuple[Any, list[int]]]:
    """Each row, and where it has values. One far cell makes openpyxl fill in all those before it."""
    # Some programs record a wrong size for the sheet, which would cut its rows short.
    sheet.reset_dimensions()
    cells, most_rows, most_cells = 0, ROWS.most, CELLS.most
    for line, row in enumerate(sheet.iter_rows(), 1):
        if line > most_rows or (cells := cells + len(row)) > most_cells:
            raise (ROWS if line > most_rows else CELLS).passed(file)
        yield row, [index for index, cell in enumerate(row) if cell.value is not None]


def _read_sheet(typed: Any, shown: Any, file: str, notices: list[Notice]) -> Iterator[Row]:
    shown.reset_dimensions()
    doubts: dict[str, list[str]] = defaultdict(list)
    counts, last = Counter[str](), 0
    both = zip(_rows(typed, file), shown.iter_rows(), strict=True)
    for line, ((sources, places), results) in enumerate(both, 1):
        cells = {}
        for index in places:
            text, doubt = _cell(source := sources[index], results[index])
            if text:
                cells[index] = text
            if doubt:
                counts[doubt] += 1
            if doubt and counts[doubt] <= _DOUBTS_NAMED:
                value = text or (source.value if isinstance(source.value, str) else "=")
                doubts[doubt].append(f"{column_letter(index)}{line} ({shorten(value)})")
        if not all(map(blank, cells.values())):
            texts = tuple(cells.get(index, "") for index in range(max(cells) + 1))
            yield Row(line, texts, after_gap=0 < last < line - 1)
            last = line
    notices += (
        notice(code, n, file=file, sheet=typed.title, cells=doubts[code]) for code, n in counts.items()
    )


def _cell(source: Any, result: Any) -> tuple[str, str | None]:
    """A cell's text, and the code of a warning if that may not be what was typed."""
    from openpyxl.utils.escape import unescape

    value = result.value
    if value is None or result.data_type == "e":
        return "", "table-cells-without-value"
    doubt = "table-formula-cells" if source.data_type == "f" else None
    if isinstance(value, str):
        # Escapes are UTF-16 code units, which may come in pairs or, wrongly, alone.
        return unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace"), doubt
    if isinstance(value, bool):
        return str(value).upper(), doubt or "table-converted-cells"
    if isinstance(value, int | float):
        if "%" in result.number_format:
            return f"{value * 100:.15g}%", doubt or "table-converted-cells"
        return str(value) if isinstance(value, int) else f"{value:.15g}", doubt
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return str(value), doubt or "table-converted-cells"
