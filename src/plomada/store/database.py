"""Opens a SQLite file, brings it up to date through its migrations, and writes to it in transactions."""

import shutil
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from plomada.core.atomic_write import make_folder
from plomada.core.errors import PlomadaError, reason_of, writing

# The statements that lead to each format from the one before. Released ones are never edited.
Migrations = Mapping[int, Sequence[str]]

SECONDS_TO_WAIT_FOR_A_WRITER = 30


class Database:
    """A SQLite file that any thread or process may use at once. Each call has a connection of its own."""

    _error_code = "workspace-unusable"
    # What people delete must leave the file too.
    _pragmas: Sequence[str] = ("secure_delete = ON", "synchronous = EXTRA", "fullfsync = ON")
    _spare_bytes = 256 * 1024

    def __init__(self, path: Path, migrations: Migrations) -> None:
        self.path = path
        with writing(path.parent):
            make_folder(path.parent)
        with self._connection() as connection:
            found = checked_format(connection, path, migrations)
        if found < max(migrations):
            with self.transaction(urgent=True) as connection:
                # Read again under the lock: another process may have got here first.
                migrate(connection, migrations, checked_format(connection, path, migrations), max(migrations))

    def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._connection() as connection:
            return connection.execute(query, values).fetchall()

    def write(self, statement: str, *values: object, urgent: bool = False) -> int:
        """Run one statement as a transaction, and return how many rows it changed."""
        with self.transaction(urgent) as connection:
            return connection.execute(statement, values).rowcount

    @contextmanager
    def transaction(self, urgent: bool = False) -> Iterator[sqlite3.Connection]:
        """All of it or none, and on disk when it ends. What is read inside stays true.

        An `urgent` one may use the room set aside: it makes more room, or says that there is none.
        """
        spare_room = _room_set_aside(self.path.with_name(".spare"), self._spare_bytes, urgent)
        with spare_room, self._connection() as connection:
            for pragma in self._pragmas:
                connection.execute(f"PRAGMA {pragma}")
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
            raise PlomadaError(self._error_code, file=str(self.path), reason=reason_of(error)) from error


def checked_format(connection: sqlite3.Connection, path: Path, migrations: Migrations) -> int:
    """Return the file's format, which is 0 while it is empty. One that has no migration is refused."""
    found: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if found > max(migrations):
        raise PlomadaError("format-newer", file=str(path), found=found, known=max(migrations))
    if 0 < found < min(migrations):
        raise PlomadaError("format-older", file=str(path), found=found, known=min(migrations))
    return found


def migrate(connection: sqlite3.Connection, migrations: Migrations, start: int, end: int) -> None:
    """Bring a database from the format `start` to the format `end`."""
    for number, statements in migrations.items():
        if start < number <= end:
            for statement in (*statements, f"PRAGMA user_version = {number}"):
                connection.execute(statement)


@contextmanager
def _room_set_aside(spare: Path, size: int, urgent: bool) -> Iterator[None]:
    """SQLite needs room even to delete. On a full disk, urgent work borrows the room of the file `spare`."""
    lent = False
    with suppress(OSError):
        if urgent and shutil.disk_usage(spare.parent).free < size:
            spare.unlink()
            lent = True
    try:
        yield
    finally:
        # Taken back at once, before whatever filled the disk takes it.
        with suppress(OSError):
            lacking = size - (spare.stat().st_size if spare.exists() else 0)
            if lacking > 0 and (lent or shutil.disk_usage(spare.parent).free > 2 * size):
                with spare.open("ab") as file:
                    file.write(bytes(lacking))


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
