"""The workspace's SQLite file, and its ordered migrations."""

import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from plomada.core.atomic_write import make_folder
from plomada.core.errors import PlomadaError, reason_of, writing

# A workspace's format is the number of these that it has had. Released ones are never edited.
MIGRATIONS: tuple[Sequence[str], ...] = (
    (
        """CREATE TABLE subjects (
            name TEXT PRIMARY KEY, kind TEXT NOT NULL, fingerprint TEXT NOT NULL, language TEXT,
            source TEXT NOT NULL, options TEXT NOT NULL, recipe TEXT NOT NULL, added TEXT NOT NULL)""",
        """CREATE TABLE lists (
            name TEXT NOT NULL, version INTEGER NOT NULL, content TEXT NOT NULL, saved TEXT NOT NULL,
            PRIMARY KEY (name, version))""",
        """CREATE TABLE notebook (
            id INTEGER PRIMARY KEY AUTOINCREMENT, position INTEGER NOT NULL, finding TEXT NOT NULL,
            note TEXT NOT NULL DEFAULT '', link TEXT NOT NULL DEFAULT '', kept TEXT NOT NULL)""",
        """CREATE TABLE jobs (
            id TEXT PRIMARY KEY, title TEXT NOT NULL, state TEXT NOT NULL, owner TEXT NOT NULL,
            back TEXT NOT NULL, result TEXT, error TEXT, started TEXT NOT NULL)""",
    ),
    (
        """CREATE TABLE links (
            vectors TEXT PRIMARY KEY, corpus TEXT NOT NULL, learned INTEGER NOT NULL,
            collections TEXT NOT NULL)""",
    ),
    (
        "ALTER TABLE notebook ADD COLUMN variants INTEGER",
        "ALTER TABLE notebook ADD COLUMN inquiry TEXT",
        """CREATE TABLE tried (
            question TEXT NOT NULL, variant TEXT NOT NULL, words TEXT NOT NULL,
            PRIMARY KEY (question, variant))""",
        "CREATE TABLE guide (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ),
    (
        """CREATE TABLE drafts (
            name TEXT PRIMARY KEY, address TEXT NOT NULL, label TEXT NOT NULL, fields TEXT NOT NULL,
            changed INTEGER NOT NULL)""",
        "CREATE TABLE closed_drafts (digest TEXT PRIMARY KEY, closed INTEGER NOT NULL)",
        "CREATE TABLE notebook_cover (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ),
)

SECONDS_TO_WAIT_FOR_A_WRITER = 30
# SQLite needs room even to delete, so some is set aside for when the disk is full.
_SPARE, _SPARE_BYTES = ".spare", 256 * 1024


class Database:
    def __init__(self, path: Path, migrations: Sequence[Sequence[str]] = MIGRATIONS) -> None:
        self.path = path
        with writing(path.parent):
            make_folder(path.parent)
        if self._format(migrations) < len(migrations):
            self._migrate(migrations)

    def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._connection() as connection:
            return connection.execute(query, values).fetchall()

    @contextmanager
    def transaction(self, urgent: bool = False) -> Iterator[sqlite3.Connection]:
        """All of it or none, and on disk when it ends. What is read inside stays true.

        An `urgent` one may use the room set aside: it makes more room, or says that there is none.
        """
        with _room_set_aside(self.path.with_name(_SPARE), urgent), self._connection() as connection:
            # What people delete must leave the file too.
            for setting in ("secure_delete = ON", "synchronous = EXTRA", "fullfsync = ON"):
                connection.execute(f"PRAGMA {setting}")
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.execute("COMMIT")

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            opened = sqlite3.connect(self.path, timeout=SECONDS_TO_WAIT_FOR_A_WRITER, isolation_level=None)
            with closing(opened) as connection:
                connection.row_factory = sqlite3.Row
                yield connection
        except sqlite3.DatabaseError as error:
            raise PlomadaError("workspace-unusable", file=str(self.path), reason=reason_of(error)) from error

    def _format(self, migrations: Sequence[Sequence[str]]) -> int:
        found: int = self.rows("PRAGMA user_version")[0][0]
        if found > len(migrations):
            raise PlomadaError("format-newer", file=str(self.path), found=found, known=len(migrations))
        return found

    def _migrate(self, migrations: Sequence[Sequence[str]]) -> None:
        with self.transaction(urgent=True) as connection:
            # Read again under the lock: another process may have got here first.
            done = connection.execute("PRAGMA user_version").fetchone()[0]
            for number, statements in enumerate(migrations[done:], done + 1):
                for statement in statements:
                    connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {number}")


@contextmanager
def _room_set_aside(spare: Path, urgent: bool) -> Iterator[None]:
    """What is lent is taken back at once, before whatever filled the disk takes it."""
    lent = False
    with suppress(OSError):
        if urgent and shutil.disk_usage(spare.parent).free < _SPARE_BYTES:
            spare.unlink()
            lent = True
    try:
        yield
    finally:
        with suppress(OSError):
            lacking = _SPARE_BYTES - (spare.stat().st_size if spare.exists() else 0)
            if lacking > 0 and (lent or shutil.disk_usage(spare.parent).free > 2 * _SPARE_BYTES):
                with spare.open("ab") as file:
                    file.write(bytes(lacking))


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
