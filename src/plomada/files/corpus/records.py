"""Turns the records of JSON, JSON Lines and Parquet files into documents."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from plomada.core.errors import PlomadaError
from plomada.files.corpus.columns import (
    SAMPLE_ROWS,
    Columns,
    Record,
    Tally,
    choose_columns,
    first_rows,
    flattened,
    is_usual,
)
from plomada.files.corpus.parts import Document, Reading
from plomada.files.delimited import lines_in
from plomada.files.records import Numbered, json_values, parquet_records, scanned_parquet, unwrapped
from plomada.files.streams import Allowance
from plomada.files.text import unfenced

_DECODER = json.JSONDecoder(strict=False)


def is_json_lines(start: str) -> bool:
    """Whether there is a whole record on each line. The first may be the broken one."""
    if start.lstrip().startswith("["):
        return False
    lines = [line.rstrip() for line in start.strip().split("\n", 5)[:5]]
    whole = [line for line in lines if line[:1] + line[-1:] in ("{}", '""')]
    return len(lines) > 1 and lines[0] != "{" and bool(whole)


def json_documents(chunks: Iterator[str], reading: Reading) -> Iterator[Document]:
    first = unfenced(next(chunks, ""))
    chunks = chain([first], chunks)
    if is_json_lines(first):
        records = _lines(chunks, 1, reading)
    else:
        records = _flat(unwrapped(json_values(chunks, reading.name), lambda key: _holds_text(key, reading)))
    sample = _sample(records)
    return _columns(sample, reading).documents(chain(sample, records), reading)


def json_stretch(
    whole: Iterator[bytes], stretch: Iterator[bytes], line: int, reading: Reading
) -> Iterator[Document]:
    """Every stretch chooses its columns from the start of the whole file, so that all agree."""
    quiet = replace(reading, remarks=[])
    columns = _columns(_sample(_lines(quiet.decoded(whole), 1, quiet)), reading)
    return columns.documents(_lines(reading.decoded(stretch), line, reading), reading)


def parquet_documents(path: Path, reading: Reading, rows: range | None = None) -> Iterator[Document]:
    allowance = Allowance(reading.name, path.stat().st_size)
    with scanned_parquet(path, reading.name) as (frame, length):
        # Bytes are pictures or sound, except under the name of a text: old programs store that so too.
        kinds = frame.collect_schema().items()
        names = [name for name, kind in kinds if _holds_text(name, reading) or "Binary" not in str(kind)]
        top = parquet_records(frame.select(names), range(min(length, SAMPLE_ROWS)), replace(allowance))
        columns = _columns(list(_flat(top)), reading)
        needed = [f"{name}." for name in (columns.text, columns.collection) if name]
        frame = frame.select(name for name in names if any(each.startswith(f"{name}.") for each in needed))
        yield from columns.documents(_flat(parquet_records(frame, rows or range(length), allowance)), reading)


def _holds_text(key: str, reading: Reading) -> bool:
    return is_usual(key) or key == reading.choices.text_column


def _flat(values: Iterable[Numbered]) -> Iterator[Record]:
    return ((number, flattened(value)) for number, value in values)


def _sample(records: Iterator[Record]) -> list[Record]:
    return first_rows(records, lambda record: record[1].values())


def _columns(sample: list[Record], reading: Reading) -> Columns:
    return choose_columns(list(dict.fromkeys(key for _, cells in sample for key in cells)), sample, reading)


def _lines(chunks: Iterable[str], first: int, reading: Reading) -> Iterator[Record]:
    """Among millions of lines, a broken one is counted and skipped."""
    broken, sound = Tally("corpus-file-broken-lines"), False
    for number, line in enumerate(lines_in(chunks, reading.name), first):
        if line := line.strip("\ufeff\x1a\0 \t\r\n,"):
            try:
                cells = flattened(_DECODER.decode(line))
            except (ValueError, RecursionError):
                broken.add(number)
            else:
                sound = True
                yield number, cells
    if broken.count and not sound and first == 1:
        raise PlomadaError("table-json-invalid", file=reading.name, line=broken.lines[0])
    broken.report(reading, "table-place-line")
