"""Stores a table that is slow to compute part by part, so that it can be searched early and continued."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from plomada.core.digest import digest
from plomada.store.staging import discard
from plomada.store.vectors import folders
from plomada.store.vectors.store import convert_rows, from_rows
from plomada.store.vectors.table import VectorTable

Rows = tuple[list[str], NDArray[Any]]

_starting: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def part_names(key: str, count: int) -> list[str]:
    return [digest(key, "part", number) for number in range(count)]


def convert_in_parts(store: Path, key: str, count: int, compute: Callable[[int], Rows]) -> VectorTable:
    """The whole table. Only parts that no earlier run left are computed, and all go once they are joined."""
    if table := folders.load(store, key):
        return table
    names, parts = part_names(key, count), []
    for number, name in enumerate(names):
        # Another process may have finished it meanwhile, and removed the parts.
        if folders.is_stored(store, key):
            break
        parts.append(_part(store, name, number, compute))
    table = convert_rows(store, key, parts)
    for name in names:
        discard(store / name)
    return table


def parts_so_far(store: Path, key: str, count: int, compute: Callable[[int], Rows]) -> VectorTable | None:
    """The parts that are stored, joined in memory. If there is none, the first is computed."""
    names = part_names(key, count)
    # A page asks for several things at once.
    with _starting[key]:
        parts = _stored(store, names) or [_part(store, names[0], 0, compute)]
    return from_rows(key, parts) if parts[0][0] else None


def _part(store: Path, name: str, number: int, compute: Callable[[int], Rows]) -> Rows:
    [rows] = _stored(store, [name]) or [compute(number)]
    if rows[0]:
        convert_rows(store, name, [rows])
    return rows


def _stored(store: Path, names: Iterable[str]) -> list[Rows]:
    """Copies, since Windows would not delete what is mapped."""
    tables = (folders.load(store, name) for name in names)
    return [(table.words(), table.matrix.copy()) for table in tables if table]
