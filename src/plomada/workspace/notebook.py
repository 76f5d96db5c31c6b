"""Stores the findings that people keep, in their order, with their notes and the variants tried."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding, parse_findings
from plomada.reports.notebook_context import Inquiry
from plomada.store.database import Database, now
from plomada.workspace.tries import Tries


@dataclass(frozen=True)
class Kept:
    """A finding with what the notebook holds about it. `link` is the page that it came from, if any.

    `variants` is how many had been tried when it was kept, itself among them; None where none were counted.
    """

    id: int
    finding: Finding
    note: str = ""
    link: str = ""
    variants: int | None = None
    inquiry: Inquiry | None = None


class Notebook:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.tries = Tries(database)

    def __len__(self) -> int:
        return int(self._database.rows("SELECT count(*) FROM notebook")[0][0])

    def entries(self) -> list[Kept]:
        return self._read("ORDER BY position")

    def entry(self, id: int | str) -> Kept | None:
        # As text, since an address may hold a number too large for SQLite.
        return next(iter(self._read("WHERE id = ?", str(id))), None)

    def _read(self, clause: str, *values: object) -> list[Kept]:
        query = f"SELECT id, finding, note, link, variants, inquiry FROM notebook {clause}"
        entries = []
        for id, stored, note, link, variants, inquiry in self._database.rows(query, *values):
            finding = parse_findings(stored, str(self._database.path))[0]
            inquiry = Inquiry.model_validate_json(inquiry) if inquiry else None
            entries.append(Kept(id, finding, note, link, variants, inquiry))
        return entries

    def holds(self, finding: Finding) -> bool:
        query = """SELECT 1 FROM notebook WHERE json_extract(finding, '$.provenance.signature') = ?
                   AND json_extract(finding, '$.topic') IS ?"""
        return bool(self._database.rows(query, finding.provenance.signature, finding.topic))

    def keep(self, findings: Sequence[Finding], note: str = "", link: str = "") -> list[Kept]:
        return self.adopt(*(Kept(0, each, note, link, self.tries.count(each)) for each in findings))

    def adopt(self, *entries: Kept) -> list[Kept]:
        """Add these as they are, but for their ids."""
        self.tries.settle()
        query = """INSERT INTO notebook (position, finding, note, link, variants, inquiry, kept)
                   SELECT coalesce(max(position), 0) + 1, ?, ?, ?, ?, ?, ? FROM notebook"""
        with self._database.transaction() as db:
            ids = [db.execute(query, (*_stored(each), now())).lastrowid for each in entries]
        return [replace(each, id=id or 0) for each, id in zip(entries, ids, strict=True)]

    def rewrite(self, entry: Kept) -> None:
        query = "UPDATE notebook SET finding = ?, note = ?, link = ?, variants = ?, inquiry = ? WHERE id = ?"
        if not self._database.write(query, *_stored(entry), entry.id):
            raise PlomadaError("notebook-entry-unknown", id=entry.id)

    def write_note(self, id: int, note: str) -> None:
        if not self._database.write("UPDATE notebook SET note = ? WHERE id = ?", note, id):
            raise PlomadaError("notebook-entry-unknown", id=id)

    def notes(self) -> dict[int, str]:
        return {row["id"]: row["note"] for row in self._database.rows("SELECT id, note FROM notebook")}

    def cover(self) -> dict[str, str]:
        """The report's `title` and `author`."""
        rows = self._database.rows("SELECT key, value FROM notebook_cover")
        return {"title": "", "author": ""} | {row["key"]: row["value"] for row in rows}

    def write_on_cover(self, key: str, value: str) -> None:
        self._database.write("INSERT OR REPLACE INTO notebook_cover VALUES (?, ?)", key, value)

    def move(self, id: int, steps: int) -> None:
        """Move an entry later by so many places, or earlier if negative, as far as the ends."""
        with self._database.transaction() as db:
            order = [row[0] for row in db.execute("SELECT id FROM notebook ORDER BY position")]
            if id not in order:
                raise PlomadaError("notebook-entry-unknown", id=id)
            place = order.index(id)
            order.insert(max(0, place + steps), order.pop(place))
            db.executemany("UPDATE notebook SET position = ? WHERE id = ?", list(enumerate(order, 1)))

    def remove(self, id: int) -> None:
        self._database.write("DELETE FROM notebook WHERE id = ?", id, urgent=True)


def _stored(entry: Kept) -> tuple[object, ...]:
    inquiry = entry.inquiry.model_dump_json() if entry.inquiry else None
    return entry.finding.model_dump_json(), entry.note, entry.link, entry.variants, inquiry
