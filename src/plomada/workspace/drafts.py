"""Stores what people have typed on a page and not yet sent, field by field.

An edit says which values it was made on, and is refused where the field holds another: that is how an
older tab never overwrites newer work. A browser may hand in an edit long after it was made, so the time
at which a draft was sent or deleted is remembered, and edits from before it are dropped.
"""

import json
import sqlite3
import time
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, Self
from urllib.parse import parse_qsl

from pydantic import Field

from plomada.core.digest import digest
from plomada.core.notice import Frozen
from plomada.workspace.database import Repository

# A field's values, one for each control of its name. A checkbox is the field `NAME<tab>VALUE`.
Fields = dict[str, list[str]]
Address = Annotated[str, Field(pattern=r"^/([^/\\\x00-\x1f][^\x00-\x1f]*)?$")]
Milliseconds = Annotated[int, Field(ge=0, lt=10**14)]

_EVERYTHING = "*"
_CLOSINGS_REMEMBERED = 90 * 24 * 3600 * 1000
# Of the drafts that only lead back to an address, each page keeps the latest few.
_PLACES_A_PAGE = 10
_CLOSED_SINCE = "SELECT 1 FROM closed_drafts WHERE closed >= ? AND digest IN (SELECT value FROM json_each(?))"


class Edit(Frozen):
    """One without a `field` only notes the address where the work is, or `closes` the draft."""

    id: str
    name: str
    address: Address
    at: Milliseconds
    label: str = Field("", max_length=200)
    field: str | None = None
    value: list[str] = []
    was: list[list[str]] = []
    closes: bool = False

    def fits(self, fields: Mapping[str, Sequence[str]]) -> bool:
        """Whether its author had seen what the field holds now. Spaces at either end don't count."""
        if self.field is None or self.field not in fields:
            return True
        return _bare(fields[self.field]) in map(_bare, (*self.was, self.value))


class Draft(Frozen):
    """`label` is the start of what was last typed, to know it by."""

    name: str
    address: Address
    label: str
    fields: Fields
    changed: Milliseconds

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> Self:
        name, address, label, fields, changed = row
        return cls(name=name, address=address, label=label, fields=json.loads(fields), changed=changed)

    @property
    def path(self) -> str:
        return self.address.partition("?")[0]

    @property
    def named(self) -> set[str]:
        """Each value in its address, alone and as `key=value`."""
        return _named(self.address)

    @property
    def is_blank(self) -> bool:
        """Whether all that was typed has been rubbed out again."""
        return bool(self.fields) and not any("".join(values).strip() for values in self.fields.values())

    @property
    def date(self) -> str:
        return datetime.fromtimestamp(self.changed / 1000, UTC).isoformat()


class Drafts(Repository):
    """Saves the edits that browsers send, and deletes the drafts that were sent or discarded."""

    def under(self, path: str = "/") -> list[Draft]:
        """Those of this page and of the pages below it, the latest first."""
        query = """SELECT * FROM drafts WHERE address = ? OR instr(address, ?) = 1 OR instr(address, ?) = 1
                   ORDER BY changed DESC"""
        return [*map(Draft.from_row, self._database.rows(query, path, f"{path}?", f"{path.rstrip('/')}/"))]

    def fields(self, name: str) -> Fields:
        rows = self._database.rows("SELECT * FROM drafts WHERE name = ?", name)
        return Draft.from_row(rows[0]).fields if rows else {}

    def size(self) -> int:
        query = "SELECT total(length(name) + length(address) + length(fields)) FROM drafts"
        return int(self._database.rows(query)[0][0])

    def is_outdated(self, edit: Edit) -> bool:
        """Whether it was made before its draft, or what its page shows, was sent or deleted."""
        return bool(self._database.rows(_CLOSED_SINCE, *_closings_of(edit)))

    def save(self, edits: Iterable[Edit]) -> list[Edit]:
        """Returns those that were refused, because they would overwrite what their author never saw."""
        refused = []
        with self._database.transaction() as db:
            for edit in edits:
                if db.execute(_CLOSED_SINCE, _closings_of(edit)).fetchone():
                    continue
                row = db.execute("SELECT * FROM drafts WHERE name = ?", [edit.name]).fetchone()
                held = Draft.from_row(row) if row else None
                fields, changed = (held.fields, held.changed) if held else ({}, 0)
                if edit.closes:
                    if changed <= edit.at:
                        _close(db, [edit.name], digest(edit.name), edit.at)
                elif not edit.fits(fields):
                    refused.append(edit)
                else:
                    fields = fields if edit.field is None else fields | {edit.field: edit.value}
                    label = edit.label or (held.label if held else "")
                    row = (edit.name, edit.address, label, json.dumps(fields), max(changed, edit.at))
                    db.execute("INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?)", row)
                    _forget_older_places(db, edit.address.partition("?")[0])
        return refused

    def note_place(self, address: str, label: str = "") -> None:
        """Lead back to an address that holds unfinished work, even if its draft was closed this instant."""
        self.save([Edit(id="", name=address, address=address, at=milliseconds() + 1, label=label)])

    def close(self, *names: str) -> None:
        """Delete these drafts, with the edits of them that browsers still hold."""
        with self._database.transaction(urgent=True) as db:
            for name in names:
                _close(db, [name], digest(name), milliseconds())

    def close_about(self, value: str) -> None:
        """Delete the drafts of every page whose address names this upload or list.

        A name that could be any word, such as a corpus's, is given with its key: `corpus=news`.
        """
        names = [each.name for each in self.under() if value in each.named]
        with self._database.transaction(urgent=True) as db:
            _close(db, names, digest("about", value), milliseconds())

    def close_all(self) -> None:
        names = [each.name for each in self.under()]
        with self._database.transaction(urgent=True) as db:
            _close(db, names, _EVERYTHING, milliseconds())


def milliseconds() -> int:
    return time.time_ns() // 10**6


def _bare(values: Sequence[str]) -> list[str]:
    return [value.replace("\r\n", "\n").strip() for value in values]


def _named(address: str) -> set[str]:
    return {each for key, value in parse_qsl(address.partition("?")[2]) for each in (value, f"{key}={value}")}


def _closings_of(edit: Edit) -> tuple[int, str]:
    about = (digest("about", each) for each in _named(edit.address))
    return edit.at, json.dumps([_EVERYTHING, digest(edit.name), *about])


def _close(db: sqlite3.Connection, names: Sequence[str], remembered: str, at: int) -> None:
    """Only a digest is remembered, since a name may hold what was typed."""
    db.executemany("DELETE FROM drafts WHERE name = ?", [[name] for name in names])
    db.execute("DELETE FROM closed_drafts WHERE closed < ?", [milliseconds() - _CLOSINGS_REMEMBERED])
    db.execute(
        """INSERT INTO closed_drafts VALUES (?, ?)
           ON CONFLICT (digest) DO UPDATE SET closed = max(closed, excluded.closed)""",
        (remembered, at),
    )


def _forget_older_places(db: sqlite3.Connection, path: str) -> None:
    db.execute(
        """DELETE FROM drafts WHERE name IN (SELECT name FROM drafts
           WHERE fields = '{}' AND instr(address, ?) = 1 ORDER BY changed DESC LIMIT -1 OFFSET ?)""",
        (f"{path}?", _PLACES_A_PAGE),
    )
