"""JSON Lines and JSON arrays, record by record."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any

from plomada.core.errors import PlomadaError
from plomada.core.limits import NESTING, RECORD_SIZE
from plomada.files.corpus.archives import metered
from plomada.files.corpus.columns import (
    Columns,
    Record,
    Tally,
    choose_columns,
    first_rows,
    flattened,
    is_usual,
)
from plomada.files.corpus.decoding import decoded
from plomada.files.corpus.parts import PIECE, Document, Reading, Stretch
from plomada.files.corpus.sheets import lines_in

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"[\s,]*")


def is_json_lines(start: str) -> bool:
    """Whether there is a whole record on each line. The first may be the broken one."""
    if start.lstrip().startswith("["):
        return False
    lines = [line.rstrip() for line in start.strip().split("\n", 5)[:5]]
    whole = [line for line in lines if line[:1] + line[-1:] in ("{}", '""')]
    return len(lines) > 1 and lines[0] != "{" and bool(whole)


def json_documents(chunks: Iterator[str], reading: Reading) -> Iterator[Document]:
    first = next(chunks, "")
    chunks = chain([first], chunks)
    records = _lines(chunks, 1, reading) if is_json_lines(first) else _values(chunks, reading)
    sample = _sample(records)
    return _columns(sample, reading).documents(chain(sample, records), reading)


def json_stretch(file: IO[bytes], stretch: Stretch, reading: Reading) -> Iterator[Document]:
    """Every stretch chooses its columns from the start of the file, so that all agree."""
    quiet = replace(reading, remarks=[])
    file.seek(0)
    columns = _columns(_sample(_lines(decoded(file, quiet), 1, quiet)), reading)
    file.seek(stretch.start)
    chunks = decoded(metered(file, most=stretch.end - stretch.start), reading, inside=True)
    return columns.documents(_lines(chunks, stretch.line, reading), reading)


def _sample(records: Iterator[Record]) -> list[Record]:
    return first_rows(records, lambda record: record[1].values())


def _columns(sample: list[Record], reading: Reading) -> Columns:
    return choose_columns(list(dict.fromkeys(key for _, cells in sample for key in cells)), sample, reading)


def _lines(chunks: Iterable[str], first: int, reading: Reading) -> Iterator[Record]:
    broken, sound = Tally("corpus-file-broken-lines"), False
    for number, line in enumerate(lines_in((c.replace("\r\r\n", "\n") for c in chunks), reading), first):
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


def _values(chunks: Iterator[str], reading: Reading) -> Iterator[Record]:
    """The items of an array, or values one after another, with only one in memory at a time."""
    text, at, lines_before, number = "", 0, 0, 0
    in_array = False
    while True:
        at = gap.end() if (gap := _BETWEEN.match(text, at)) else at
        if text[at : at + 1] == ("]" if in_array else "["):
            in_array, at = not in_array, at + 1
            continue
        try:
            value, at = _DECODER.raw_decode(text, at)
        except RecursionError as error:
            raise NESTING.passed(reading.name) from error
        except json.JSONDecodeError as error:
            # It may only be cut short by the end of the chunk. Reading twice as much keeps the work linear.
            cut_short = error.pos > len(text) - 16 or error.msg.startswith("Unterminated")
            more = "".join(islice(chunks, 1 + (len(text) - at) // PIECE)) if cut_short else ""
            if not more and at == len(text) and not in_array:
                return
            if not more:
                line = lines_before + error.lineno
                raise PlomadaError("table-json-invalid", file=reading.name, line=line) from error
            RECORD_SIZE.check(len(text) - at, reading.name)
            text, at, lines_before = text[at:] + more, 0, lines_before + text.count("\n", 0, at)
            continue
        for item in [value] if in_array else _unwrapped(value, reading):
            number += 1
            yield number, flattened(item)


def _unwrapped(value: Any, reading: Reading) -> list[Any]:
    """Exports often wrap their records, as in {"data": [...]}."""
    wanted = reading.choices.text_column
    if not isinstance(value, dict):
        return [value]
    if any(isinstance(inner, str) and (is_usual(key) or key == wanted) for key, inner in value.items()):
        return [value]
    lists = [
        inner for inner in value.values() if isinstance(inner, list) and inner and isinstance(inner[0], dict)
    ]
    return lists[0] if len(lists) == 1 else [value]
