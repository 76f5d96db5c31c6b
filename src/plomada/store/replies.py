"""Saves what models and services have answered, so that nothing is asked twice."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from plomada.store.database import Database, now

T = TypeVar("T")

MIGRATIONS = {1: ("CREATE TABLE replies (key TEXT PRIMARY KEY, reply TEXT NOT NULL, saved TEXT NOT NULL)",)}


@dataclass(frozen=True)
class Saved:
    reply: Any
    when: datetime


class Replies(Database):
    """Stores JSON values by key, in one file of a folder."""

    # A reply is saved for every request, and can be asked for again, so SQLite's usual care is enough.
    _error_code, _pragmas, _spare_bytes = "replies-unusable", (), 0

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "replies.sqlite", MIGRATIONS)

    def get(self, keys: Iterable[str]) -> dict[str, Saved]:
        """Those of the keys that have a reply."""
        query = "SELECT key, reply, saved FROM replies WHERE key IN (SELECT value FROM json_each(?))"
        rows = self.rows(query, json.dumps(list(keys)))
        return {key: Saved(json.loads(reply), datetime.fromisoformat(when)) for key, reply, when in rows}

    def values(self, keys: Iterable[str]) -> dict[str, Any]:
        """The same, without the time at which each was saved."""
        return {key: each.reply for key, each in self.get(keys).items()}

    def get_or_compute(
        self,
        keys: Mapping[T, str],
        compute: Callable[[list[T]], Iterable[Mapping[T, Any]]],
        is_reusable: Callable[[Any], bool] = lambda reply: True,
    ) -> dict[T, Any]:
        """Return a reply for each request in `keys`. `compute` yields the missing ones, batch by batch."""
        known = self.values(keys.values())
        found = {asked: known[key] for asked, key in keys.items() if key in known and is_reusable(known[key])}
        if missing := [asked for asked in keys if asked not in found]:
            for batch in compute(missing):
                self.put({keys[asked]: reply for asked, reply in batch.items()})
                found |= batch
        return found

    def put(self, replies: Mapping[str, Any]) -> None:
        """On disk when this returns. A reply asked for again takes the earlier one's place."""
        saved = now()
        rows = [(key, json.dumps(reply), saved) for key, reply in replies.items()]
        with self.transaction() as db:
            db.executemany("INSERT OR REPLACE INTO replies VALUES (?, ?, ?)", rows)
