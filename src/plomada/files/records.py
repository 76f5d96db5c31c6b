"""Tables whose headings are stored as keys: JSON, JSON Lines and Parquet."""

import io
import json
import re
from collections import Counter
from pathlib import PurePath
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.core.limits import CELLS, ROWS, UNPACKED_SIZE, Limit, check_json_nesting
from plomada.files.grid import Grid, Row, shorten
from plomada.files.packed import check_unpacked
from plomada.files.parquet_footer import declared

__all__ = ["cell_text", "is_json", "is_parquet", "json_values", "read_parquet", "records_grid", "text_size"]

# More than a bracket is asked for, since a table may well begin with `{group}` or `[MASK]`.
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_SPACE = re.compile(r"\s*")


def is_json(text: str, file: str) -> bool:
    named = PurePath(file).suffix.lower() in (".json", ".jsonl", ".ndjson")
    return bool(_JSON_START.match(text)) or (named and text.lstrip().startswith(("{", "[", "/")))


def is_parquet(data: bytes) -> bool:
    return data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\0" in data)


def json_values(text: str, file: str) -> list[tuple[int, Any]]:
    """Each top-level value with the line where it starts: one for JSON, many for JSON Lines."""
    check_json_nesting(text, file)
    line = 1

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(record := dict(pairs)) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise PlomadaError("table-json-repeated-key", file=file, line=line, key=shorten(key))
        return record

    decoder = json.JSONDecoder(object_pairs_hook=unique, strict=False)
    text = re.sub(r"\r+\n?", "\n", text)
    values = []
    start = end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        line += text.count("\n", start, space.end())
        start = space.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", line)
            raise PlomadaError("table-json-invalid", file=file, line=line) from error
        values.append((line, value))
    return values


def records_grid(values: list[tuple[int, Any]], file: str) -> Grid:
    if len(values) == 1 and isinstance(values[0][1], list):
        values = list(enumerate(values[0][1], 1))
    for line, record in values:
        if not isinstance(record, dict):
            raise PlomadaError("table-json-not-records", file=file, line=line)
    keys = tuple(dict.fromkeys(key for _, record in values for key in record))
    ROWS.check(len(values), file)
    CELLS.check(len(keys) * len(values), file)
    rows = (Row(line, tuple(cell_text(record.get(key)) for key in keys)) for line, record in values)
    return Grid(file=file, keys=keys, rows=tuple(row for row in rows if row.filled))


def read_parquet(data: bytes, file: str, most: Limit = ROWS) -> Grid:
    import polars

    said = declared(io.BytesIO(data), file)
    most.check(said.rows, file)
    CELLS.check(said.values, file)
    check_unpacked(said.unpacked, len(data), file)
    rows, size, room = [], 0, UNPACKED_SIZE.most
    try:
        frame = polars.read_parquet(io.BytesIO(data))
        UNPACKED_SIZE.check(text_size(frame), file)
        for line, values in enumerate(frame.iter_rows(buffer_size=16), 1):
            rows.append(Row(line, tuple(map(cell_text, values))))
            if (size := size + sum(map(len, rows[-1].cells))) > room:
                raise UNPACKED_SIZE.passed(file)
    except PlomadaError:
        raise
    except (Exception, polars.exceptions.PanicException) as error:
        raise PlomadaError("table-parquet-damaged", file=file) from error
    return Grid(file=file, keys=tuple(frame.columns), rows=tuple(row for row in rows if row.filled))


def text_size(frame: Any) -> int:
    """Of a Polars frame. Parquet and Polars hold a repeated text once, and Python holds each copy."""
    import polars

    texts = (column for column in frame.get_columns() if column.dtype == polars.String)
    return sum(int(column.str.len_bytes().cast(polars.Int64).sum()) for column in texts)


def cell_text(value: Any) -> str:
    # pandas stores a missing value as NaN, the one value unequal to itself.
    if value is None or value != value:
        return ""
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, bool | list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    # JSON can spell half a character, which nothing downstream could store or print.
    return re.sub("[\ud800-\udfff]", "\ufffd", str(value))
