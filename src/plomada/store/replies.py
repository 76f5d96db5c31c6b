"""What models and services have answered, kept so that nothing is asked twice."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from plomada.core.errors import PlomadaError, reason_of, writing

T = TypeVar("T")

FORMAT = 1
FILE_NAME = "replies.sqlite"

_TABLE = "CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply TEXT NOT NULL, saved TEXT NOT NULL)"
MIGRATIONS = ((_TABLE,),)
_SECONDS_TO_WAIT_FOR_A_WRITER = 30


@dataclass(frozen=True)
class Saved:
    reply: Any
    when: datetime


class Replies:
    """JSON values by key. Any thread or process may read and write at once."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
        with self._connection() as connection:
            found = connection.execute("PRAGMA user_version").fetchone()[0]
            if found > FORMAT:
                raise PlomadaError("format-newer", file=str(self.path), found=found, known=FORMAT)
            if found < FORMAT:
                connection.execute("BEGIN IMMEDIATE")
                connection.execute(_TABLE)
                connection.execute(f"PRAGMA user_version = {FORMAT}")
                connection.execute("COMMIT")

    def get(self, keys: Iterable[str]) -> dict[str, Saved]:
        """Those of the keys that have a reply."""
        query = "SELECT key, reply, saved FROM replies WHERE key IN (SELECT value FROM json_each(?))"
        with self._connection() as connection:
            rows = connection.execute(query, [json.dumps(list(keys))]).fetchall()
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
        now = datetime.now(UTC).isoformat(timespec="seconds")
        rows = [(key, json.dumps(reply), now) for key, reply in replies.items()]
        with self._connection() as connection:
            connection.execute("BEGIN IMMEDIATE")
            connection.executemany("INSERT OR REPLACE INTO replies VALUES (?, ?, ?)", rows)
            connection.execute("COMMIT")

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            opened = sqlite3.connect(self.path, timeout=_SECONDS_TO_WAIT_FOR_A_WRITER, isolation_level=None)
            with closing(opened) as connection:
                yield connection
        except sqlite3.DatabaseError as error:
            raise PlomadaError("replies-unusable", file=str(self.path), reason=reason_of(error)) from error
