"""Saves word lists. Each saving adds a version, and the earlier ones stay."""

import re
from collections.abc import Sequence

from plomada.core.errors import PlomadaError
from plomada.core.wordlist import WordList
from plomada.store.database import now
from plomada.workspace.database import Repository
from plomada.workspace.drafts import Drafts

_VERSIONS = "SELECT content, saved FROM lists WHERE name = ? ORDER BY version DESC"


class SavedLists(Repository):
    def latest(self) -> list[WordList]:
        query = "SELECT content, max(version) FROM lists GROUP BY name ORDER BY name COLLATE NOCASE"
        return [WordList.model_validate_json(row[0]) for row in self._database.rows(query)]

    def versions(self, name: str) -> list[tuple[WordList, str]]:
        """Newest first, each with the time it was saved."""
        rows = self._database.rows(_VERSIONS, name)
        return [(WordList.model_validate_json(content), saved) for content, saved in rows]

    def get(self, reference: str) -> WordList:
        """`NAME` for the latest version, or `NAME@2`."""
        name, _, number = reference.rpartition("@")
        if not (number.isdecimal() and (versions := self.versions(name))):
            name, number, versions = reference, "", self.versions(reference)
        if not versions:
            raise self._unknown(reference)
        for saved, _ in versions:
            if not number or saved.version == int(number):
                return saved
        raise PlomadaError("list-version-unknown", name=name, version=number, latest=versions[0][0].version)

    def save(self, lists: Sequence[WordList]) -> list[WordList]:
        """Save all of them or none. A list that equals its latest version stays at that version."""
        for each in lists:
            if re.search(r"@\d+$", each.name):
                raise PlomadaError("list-name-version", name=each.name)
        saved = []
        with self._database.transaction() as db:
            for each in lists:
                row = db.execute(_VERSIONS, [each.name]).fetchone()
                last = WordList.model_validate_json(row[0]) if row else None
                if last is None or last != each.model_copy(update={"version": last.version}):
                    number = (last.version or 0) + 1 if last else 1
                    last = each.model_copy(update={"version": number})
                    values = (last.name, number, last.model_dump_json(), now())
                    db.execute("INSERT INTO lists VALUES (?, ?, ?, ?)", values)
                saved.append(last)
        return saved

    def remove(self, name: str) -> None:
        """Delete every version of a list, and the drafts that began as one."""
        for each, _ in self.versions(name):
            Drafts(self._database).close_about(f"saved:{name}@{each.version}")
        if not self._database.write("DELETE FROM lists WHERE name = ?", name, urgent=True):
            raise self._unknown(name)

    def _unknown(self, name: str) -> PlomadaError:
        names = [each.name for each in self.latest()]
        return PlomadaError("list-not-saved" if names else "list-none-saved", name=name, names=names)
