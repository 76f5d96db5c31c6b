"""Stores what has been written at each step of the guided audit that is under way."""

from collections.abc import Iterable, Mapping

from plomada.workspace.database import Repository


class GuideProgress(Repository):
    def read(self) -> dict[str, str]:
        return {row["key"]: row["value"] for row in self._database.rows("SELECT key, value FROM guide")}

    def write(self, values: Mapping[str, str], forget: Iterable[str] = ()) -> None:
        with self._database.transaction() as db:
            db.executemany("DELETE FROM guide WHERE key = ?", [[key] for key in forget])
            db.executemany("INSERT OR REPLACE INTO guide VALUES (?, ?)", values.items())

    def clear(self) -> None:
        self._database.write("DELETE FROM guide")
