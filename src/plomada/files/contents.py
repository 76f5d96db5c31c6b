"""Opens a small file in any packing, encoding and format. Every reader of tables or lines starts here."""

import io
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from plomada.core.errors import PlomadaError
from plomada.core.limits import CELLS, ROWS, Limit, check_json_nesting
from plomada.core.notice import Notice
from plomada.files.delimited import SEPARATOR_HINT, has_headings, read_delimited
from plomada.files.detection import format_of, suffix_of
from plomada.files.grid import Grid, Row, blank
from plomada.files.headings import Known, recognised
from plomada.files.packed import only_file, zip_directory
from plomada.files.records import (
    JSON_RECORD,
    Numbered,
    cell_text,
    json_values,
    parquet_records,
    scanned_parquet,
    unwrapped,
)
from plomada.files.streams import Allowance
from plomada.files.text import decode, split_lines, unfenced
from plomada.files.workbook import is_workbook, read_workbook


@dataclass(frozen=True)
class Contents:
    """What a file holds: the `cells` of a workbook or a Parquet file, JSON's `values`, or plain `text`.

    `known` are the headings that the reader expects, with those of its texts first.
    """

    file: str
    known: Known
    warnings: tuple[Notice, ...] = ()
    cells: Grid | None = None
    values: list[Numbered] | None = None
    text: str = ""

    @property
    def is_named_as_table(self) -> bool:
        return suffix_of(self.file) in ("csv", "tsv", "tab")

    def grid(self) -> Grid:
        """Its rows, taking it for a table."""
        if self.values is not None:
            records = unwrapped(iter(self.values), lambda key: recognised([key], self.known))
            # Bare texts are the one column of a table.
            heading = self.known[0][0] if self.known else "text"
            named = ((line, {heading: each} if isinstance(each, str) else each) for line, each in records)
            grid = _records_grid(named, self.file)
        else:
            grid = self.cells or read_delimited(self.text, self.file, self.known)
        return replace(grid, warnings=(*self.warnings, *grid.warnings))

    def lines(self) -> list[Row]:
        """Each line that holds something as a single cell, whatever commas it has."""
        lines = enumerate(split_lines(self.text), 1)
        return [Row(number, (line,)) for number, line in lines if not blank(line)]

    def is_table(self, is_entry: Callable[[str], object] | None = None) -> bool:
        """Sentences hold commas, so only a row of headings shows that a text is a table.

        One heading is enough in the first line, or anywhere above the first line that `is_entry`.
        """
        if not self.text or SEPARATOR_HINT.match(self.text) or has_headings(self.text, self.known):
            return True
        lines = (line for line in split_lines(self.text[: 1 << 16]) if not blank(line))
        top = takewhile(lambda line: not is_entry(line), islice(lines, 10)) if is_entry else islice(lines, 1)
        rows = (re.split("[\t;|,]", line) for line in top)
        return any(len(cells) > 1 and recognised(cells, self.known[:1]) for cells in rows)


def open_contents(data: bytes, file: str, sheet: str | None, known: Known, most: Limit = ROWS) -> Contents:
    """Unpack and decode a file, which is recognised by its content. `most` limits its rows."""
    data, file = only_file(data, file)
    if is_workbook(data):
        return Contents(file, known, cells=read_workbook(data, file, sheet, known, most))
    if format_of(data) == "parquet":
        with scanned_parquet(data, file) as (frame, rows):
            most.check(rows, file)
            CELLS.check(rows * len(frame.collect_schema()), file)
            records = parquet_records(frame, range(rows), Allowance(file, len(data), in_memory=True))
            return Contents(file, known, cells=_records_grid(records, file))
    if format_of(data) == "zip" and (kind := zip_directory(io.BytesIO(data), file)[0]) != "zip":
        raise PlomadaError("text-is-document" if kind == "docx" else f"text-is-{kind}", file=file)
    text, warnings = decode(data, file)
    text = unfenced(text)
    # Before any row is parsed. The first line may hold the headings, and is not counted.
    if not (lines := text.strip()):
        raise PlomadaError("file-empty", file=file)
    ROWS.check(max(lines.count("\n"), lines.count("\r") - lines.count("\r\r\n")), file)
    if JSON_RECORD.match(text) or (suffix_of(file) in ("json", "jsonl", "ndjson") and lines[0] in '{["/'):
        check_json_nesting(text, file)
        values = json_values(iter([re.sub(r"\r+\n?", "\n", text)]), file, unique_keys=True)
        return Contents(file, known, tuple(warnings), values=list(values))
    return Contents(file, known, tuple(warnings), text=text)


def _records_grid(numbered: Iterable[Numbered], file: str) -> Grid:
    records = list(numbered)
    for line, record in records:
        if not isinstance(record, dict):
            raise PlomadaError("table-json-not-records", file=file, line=line)
    keys = tuple(dict.fromkeys(key for _, record in records for key in record))
    ROWS.check(len(records), file)
    CELLS.check(len(keys) * len(records), file)
    rows = (Row(line, tuple(cell_text(record.get(key)) for key in keys)) for line, record in records)
    return Grid(file=file, keys=keys, rows=tuple(row for row in rows if row.filled))
