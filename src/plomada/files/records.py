"""Streams the records of tables whose headings are stored as keys: JSON, JSON Lines and Parquet."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.core.limits import NESTING, RECORD_SIZE
from plomada.core.wordlist import shorten
from plomada.files.streams import CHUNK, Allowance, damage_as

# A value with the place where a person finds it: its first line, or its number in an array.
Numbered = tuple[int, Any]
# More than a bracket is asked for, since a table may well begin with `{group}` or `[MASK]`.
JSON_RECORD = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')

_BETWEEN = re.compile(r"[\s,]*")
_SLICE_BYTES = 64 << 20


def json_values(chunks: Iterator[str], file: str, unique_keys: bool = False) -> Iterator[Numbered]:
    """The items of an array, or values one after another, with only one in memory at a time."""
    text, at, line, counted, items = "", 0, 1, 0, 0
    in_array = begun = False

    def checked(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(record := dict(pairs)) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise PlomadaError("table-json-repeated-key", file=file, line=line, key=shorten(key))
        return record

    decoder = json.JSONDecoder(object_pairs_hook=checked if unique_keys else None, strict=False)
    while True:
        at = gap.end() if (gap := _BETWEEN.match(text, at)) else at
        line, counted = line + text.count("\n", counted, at), at
        if text.startswith("]" if in_array else "[", at) and (in_array or not begun):
            in_array, at = not in_array, at + 1
            continue
        try:
            value, at = decoder.raw_decode(text, at)
        except RecursionError as error:
            raise NESTING.passed(file) from error
        except ValueError as error:
            # It may only be cut short by the end of the chunk. Reading twice as much keeps the work linear.
            stop = getattr(error, "pos", at)
            cut_short = stop > len(text) - 16 or str(error).startswith("Unterminated")
            if more := "".join(islice(chunks, cut_short * (1 + (len(text) - at) // CHUNK))):
                RECORD_SIZE.check(len(text) - at, file)
                text, at, counted = text[at:] + more, 0, 0
                continue
            if at == len(text) and not in_array:
                return
            line += text.count("\n", at, stop)
            raise PlomadaError("table-json-invalid", file=file, line=line) from error
        items, begun = items + 1, not in_array
        yield items if in_array else line, value


def unwrapped(values: Iterator[Numbered], is_heading: Callable[[str], object]) -> Iterator[Numbered]:
    """The records inside what exports wrap them in: {"data": [...]}, or a ChatGPT conversation."""
    first = list(islice(values, 2))
    if first and _is_conversation(first[0][1]):
        return enumerate((each for _, value in chain(first, values) for each in _messages(value)), 1)
    if len(first) == 1 and isinstance(whole := first[0][1], dict):
        lists = {key: inner for key, inner in whole.items() if isinstance(inner, list) and inner}
        if "data" in lists and isinstance(lists["data"][0], dict | str):
            return enumerate(lists["data"], 1)
        records = [inner for inner in lists.values() if isinstance(inner[0], dict)]
        is_record = any(isinstance(inner, str) and is_heading(key) for key, inner in whole.items())
        if len(records) == 1 and not is_record:
            return enumerate(records[0], 1)
    return chain(first, values)


def _is_conversation(value: Any) -> bool:
    return isinstance(value, dict) and "current_node" in value and isinstance(value.get("mapping"), dict)


def _messages(conversation: Any) -> Iterator[dict[str, Any]]:
    """A message with no text, such as a picture, gives an empty record, so that it is counted."""
    for node in inside(conversation, "mapping", dict).values():
        if message := inside(node, "message", dict):
            parts = inside(message.get("content"), "parts", list)
            yield {
                "text": "\n\n".join(part for part in parts if isinstance(part, str)),
                "role": inside(message.get("author"), "role", str),
                "conversation": conversation.get("title"),
            }


def inside(value: Any, key: str, kind: type) -> Any:
    """What a record holds under a key, or an empty value where either has another shape."""
    return value[key] if isinstance(value, dict) and isinstance(value.get(key), kind) else kind()


@contextmanager
def scanned_parquet(source: Path | bytes, file: str) -> Iterator[tuple[Any, int]]:
    """A Polars frame of which nothing has been unpacked yet, and its number of rows."""
    import polars

    with damage_as("table-parquet-damaged", file, (Exception, polars.exceptions.PanicException)):
        frame = polars.scan_parquet(source, glob=False, hive_partitioning=False)
        yield frame, frame.select(polars.len()).collect().item()


def parquet_records(frame: Any, rows: range, allowance: Allowance) -> Iterable[Numbered]:
    """A slice at a time, each counted before Python copies it. Slices grow while their rows prove small."""
    start, step = rows.start, 16
    while start < rows.stop:
        piece = frame.slice(start, min(step, rows.stop - start)).collect()
        allowance.spend(size := piece.estimated_size())
        yield from enumerate(piece.iter_rows(named=True, buffer_size=64), start + 1)
        start += step
        step = max(1, min(16 * step, step * _SLICE_BYTES // max(1, size)))


def cell_text(value: Any) -> str:
    if isinstance(value, str) and value.isascii():
        return value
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
