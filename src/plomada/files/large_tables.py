"""Reads chosen columns of a table of any size, a batch of rows at a time, in any form of `tables.py`."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import IO, NamedTuple

from plomada.core.errors import PlomadaError, reading
from plomada.core.limits import FILE_SIZE, LIST_LENGTH
from plomada.core.notice import Notice
from plomada.core.progress import stop_if_cancelled
from plomada.core.wordlist import clean
from plomada.files.delimited import csv_rows, find_separator, lines_in
from plomada.files.detection import format_of
from plomada.files.grid import Grid, Row, column_letter
from plomada.files.headings import TOP_ROWS, Known, headings_index, recognised, title_skipped
from plomada.files.packed import decompressed, tar_members, zip_directory, zip_member
from plomada.files.records import (
    JSON_RECORD,
    Numbered,
    cell_text,
    json_values,
    parquet_records,
    scanned_parquet,
    unwrapped,
)
from plomada.files.streams import Allowance, Stream
from plomada.files.tables import Table, read_table, refuse_cut_rows, total_skipped
from plomada.files.text import decode, decode_chunks
from plomada.files.workbook import workbook_rows

Source = Path | bytes

# Up to this many bytes, once unpacked, a table is read whole.
SMALL = 1 << 20
_BATCH = 2000
_SAMPLE = 1 << 18


class Batch(NamedTuple):
    """Some rows: where a person finds each, and the cells of each column that was asked for."""

    lines: Sequence[int]
    columns: Sequence[Sequence[str]]


@dataclass(frozen=True)
class LargeTable:
    """`head` has the headings, and may lack the rows. `warnings` are whole once all the batches are read."""

    head: Table
    _read: Callable[[Sequence[int], list[Notice]], Iterator[Batch]]
    warnings: list[Notice] = field(default_factory=list)

    def batches(self, columns: Sequence[int]) -> Iterator[Batch]:
        """Each call reads the file anew."""
        self.warnings[:] = self.head.warnings
        return self._read(columns, self.warnings)


def open_table(source: Source, file: str, sheet: str | None = None, known: Known = ()) -> LargeTable:
    """Find the headings of a file, which is recognised by its content. `known` is as in `read_table`."""
    with _unpacked(source, file) as stream:
        start = stream.head(SMALL + 1)
        kind, name = format_of(start), stream.name
        if len(start) <= SMALL and kind != "parquet":
            return _small(read_table(start, name, sheet=sheet, known=known))
        if kind in ("parquet", "zip"):
            # These two are read by seeking, and are compact as they are.
            inner = _whole(stream) if stream.depth or kind == "zip" else source
    if kind == "parquet":
        return _parquet(inner, name)
    if kind == "zip":
        assert isinstance(inner, bytes)
        return _with_headings(lambda warnings: workbook_rows(inner, name, sheet, known, warnings), known)
    # `decode` explains what is no table: a document, an image or a web page.
    opening, _ = decode(next(_text(source, file, []))[:_SAMPLE].encode() if kind == "text" else start, name)
    if JSON_RECORD.match(opening):
        return _json(source, file, name, known)
    separator = find_separator(opening, known)

    def rows(warnings: list[Notice]) -> tuple[Grid, Iterator[Row]]:
        return Grid(file=name), csv_rows(lines_in(_text(source, file, warnings), name), separator, name)

    return _with_headings(rows, known)


@contextmanager
def _unpacked(source: Source, file: str) -> Iterator[Stream]:
    """The file, or the one file inside it. A workbook stays as it is."""
    with reading(Path(file)), io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as raw:
        allowance = Allowance(file, raw.seek(0, io.SEEK_END))
        raw.seek(0)
        stream = decompressed(Stream(raw.read, file, allowance))
        if (kind := format_of(stream.head())) == "tar":
            members = tar_members(stream)
            if not (first := next(members, None)):
                raise PlomadaError("file-empty", file=file)
            yield decompressed(first[1])
            if others := [name for name, _ in members]:
                raise PlomadaError("packed-several", file=file, files=[first[0], *others])
        else:
            yield _in_zip(stream, raw) if kind == "zip" and not stream.depth else stream


def _in_zip(stream: Stream, raw: IO[bytes]) -> Stream:
    if zipfile.is_zipfile(raw) and (found := zip_directory(raw, stream.name))[0] == "zip":
        if len(members := found[1]) != 1:
            names = [each.filename for each in members]
            raise PlomadaError("packed-several" if names else "file-empty", file=stream.name, files=names)
        return decompressed(zip_member(stream, raw, members[0]))
    raw.seek(0)
    return Stream(raw.read, stream.name, stream.allowance)


def _whole(stream: Stream) -> bytes:
    FILE_SIZE.check(len(data := stream.read(FILE_SIZE.most + 1)), stream.name)
    return data


def _text(source: Source, file: str, warnings: list[Notice]) -> Iterator[str]:
    with _unpacked(source, file) as stream:
        for text in decode_chunks(stream.chunks(), stream.name, warnings):
            # Old programs end a file with Ctrl-Z or padding.
            yield text.replace("\0", "").replace("\x1a", "")


def _batched(rows: Iterable[Row], columns: Sequence[int]) -> Iterator[Batch]:
    rest = iter(rows)
    while some := list(islice(rest, _BATCH)):
        yield Batch([row.line for row in some], [[row.cells[at] for row in some] for at in columns])


def _small(table: Table) -> LargeTable:
    return LargeTable(table, lambda columns, warnings: _batched(table.rows, columns))


def _with_headings(rows_of: Callable[[list[Notice]], tuple[Grid, Iterator[Row]]], known: Known) -> LargeTable:
    """A table whose headings are one of its rows."""
    grid, rows = rows_of([])
    if not (top := tuple(islice(rows, TOP_ROWS))):
        raise PlomadaError("file-empty", file=grid.file)
    start = headings_index(top, known)
    head = Table(
        file=grid.file,
        sheet=grid.sheet,
        header=tuple(clean(cell) or column_letter(at) for at, cell in enumerate(top[start].cells)),
        header_line=top[start].line,
        warnings=tuple(title_skipped(replace(grid, rows=top), start)),
    )

    def read(columns: Sequence[int], warnings: list[Notice]) -> Iterator[Batch]:
        below = islice(rows_of(warnings)[1], start + 1, None)
        return _batched(_fitted(grid, top[start], below, warnings), columns)

    return LargeTable(head, read)


def _fitted(grid: Grid, head: Row, rows: Iterator[Row], warnings: list[Notice]) -> Iterator[Row]:
    """The rows that hold data, each at least as wide as the headings."""
    width, last, headings, again = len(head.cells), head.cells[-1], list(map(clean, head.filled)), []
    for row, below in pairwise(chain(rows, [head])):
        if len(row.cells) != width:
            refuse_cut_rows(grid, head, [row])
            row = Row(row.line, row.cells + ("",) * (width - len(row.cells)))
        if row.cells[-1] == last and list(map(clean, row.filled)) == headings:
            again.append(row.line)
        elif below is head and (total := total_skipped(grid, row)):
            warnings += total
        else:
            yield row
    warnings += grid.warn("table-heading-again", again)


def _with_keys(file: str, keys: Iterable[str], records: Callable[..., Iterable[Numbered]]) -> LargeTable:
    """A table whose headings are the keys of its records. `records` takes those wanted, and the warnings."""
    names = tuple(keys)

    def read(columns: Sequence[int], warnings: list[Notice]) -> Iterator[Batch]:
        rest = iter(records(wanted := [names[at] for at in columns], warnings))
        while some := list(islice(rest, _BATCH)):
            cells = [[cell_text(record.get(key)) for _, record in some] for key in wanted]
            yield Batch([line for line, _ in some], cells)

    return LargeTable(Table(file=file, keys=names, header=tuple(map(clean, names)), header_line=1), read)


def _json(source: Source, file: str, name: str, known: Known) -> LargeTable:
    def records(wanted: Sequence[str], warnings: list[Notice]) -> Iterator[Numbered]:
        values = json_values(_text(source, file, warnings), name)
        for line, record in unwrapped(values, lambda key: recognised([key], known)):
            if not isinstance(record, dict):
                raise PlomadaError("table-json-not-records", file=name, line=line)
            yield line, record

    # A key may first turn up in the last record.
    keys: dict[str, None] = {}
    for _, record in records((), []):
        stop_if_cancelled()
        if not record.keys() <= keys.keys():
            keys |= dict.fromkeys(record)
            LIST_LENGTH.check(len(keys), name)
    return _with_keys(name, keys, records)


def _parquet(source: Source, file: str) -> LargeTable:
    size = len(source) if isinstance(source, bytes) else source.stat().st_size

    def records(wanted: Sequence[str], warnings: list[Notice]) -> Iterator[Numbered]:
        with scanned_parquet(source, file) as (frame, length):
            chosen = frame.select(*dict.fromkeys(wanted))
            yield from parquet_records(chosen, range(length), Allowance(file, size))

    with scanned_parquet(source, file) as (frame, _):
        return _with_keys(file, frame.collect_schema().names(), records)
