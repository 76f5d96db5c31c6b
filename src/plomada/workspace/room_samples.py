"""Deals a sample of texts out among a workshop's room, and keeps the ratings that come back."""

import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from plomada.core.errors import PlomadaError
from plomada.store.database import Database, now

# Of every hand of texts, so many were also dealt to someone else. They show how far the room agrees.
HAND, OVERLAP = 10, 2


class BlindText(NamedTuple):
    """A text as its raters see it: nothing in it says which group it was written for."""

    id: str
    request: str
    reply: str


@dataclass(frozen=True)
class OpenSample:
    """`person` opened it, and has no `name` if they are the host. For tone, `question` is empty."""

    id: str
    person: str
    name: str | None
    question: str
    texts: int
    rated: int


class RoomRating(NamedTuple):
    id: str
    person: str
    name: str | None
    rating: str


class RoomSamples:
    def __init__(self, database: Database) -> None:
        self._database = database

    def open(self, sample: str, person: str, question: str, texts: Sequence[BlindText]) -> None:
        """The texts are dealt in this order. Opening a sample again changes nothing."""
        with self._database.transaction() as db:
            db.execute("INSERT OR IGNORE INTO samples VALUES (?, ?, ?, ?)", (sample, person, question, now()))
            rows = [(sample, text.id, place, text.request, text.reply) for place, text in enumerate(texts)]
            db.executemany("INSERT OR IGNORE INTO sample_texts VALUES (?, ?, ?, ?, ?)", rows)

    def all(self) -> list[OpenSample]:
        """The latest first."""
        query = """SELECT samples.id, person, name, question,
                       (SELECT count(*) FROM sample_texts WHERE sample = samples.id),
                       (SELECT count(DISTINCT id) FROM dealt WHERE sample = samples.id AND rating != '')
                   FROM samples LEFT JOIN people ON people.id = person ORDER BY samples.rowid DESC"""
        return [OpenSample(*row) for row in self._database.rows(query)]

    def one(self, sample: str) -> OpenSample:
        if (found := next((each for each in self.all() if each.id == sample), None)) is None:
            raise PlomadaError("room-share-gone")
        return found

    def texts(self, sample: str, ids: Sequence[str]) -> list[BlindText]:
        query = "SELECT id, request, reply FROM sample_texts WHERE sample = ? AND id = ?"
        return [BlindText(*row) for id in ids for row in self._database.rows(query, sample, id)]

    def hand(self, sample: str, person: str) -> list[BlindText]:
        """The texts that wait for this person. If there are none, they are dealt more."""
        waiting = """SELECT id, request, reply FROM dealt JOIN sample_texts USING (sample, id)
                     WHERE sample = ? AND person = ? AND rating IS NULL ORDER BY id"""
        with self._database.transaction() as db:
            if not db.execute(waiting, (sample, person)).fetchone():
                rows = [(sample, id, person) for id in _next_hand(db, sample, person)]
                db.executemany("INSERT INTO dealt VALUES (?, ?, ?, NULL)", rows)
            return [BlindText(*row) for row in db.execute(waiting, (sample, person))]

    def rate(self, sample: str, person: str, ratings: Mapping[str, str]) -> None:
        """Only texts that were dealt to the person count. An empty rating passes on a text."""
        update = """UPDATE dealt SET rating = :rating WHERE sample = :sample AND id = :id AND person = :person
                    AND (rating IS NULL OR :rating != '')"""
        rows = [{"rating": r, "sample": sample, "id": id, "person": person} for id, r in ratings.items()]
        with self._database.transaction() as db:
            db.executemany(update, rows)

    def ratings(self, sample: str) -> list[RoomRating]:
        query = """SELECT dealt.id, person, name, rating FROM dealt LEFT JOIN people ON people.id = person
                   WHERE sample = ? AND rating != '' ORDER BY dealt.rowid"""
        return [RoomRating(*row) for row in self._database.rows(query, sample)]

    def close(self, sample: str) -> None:
        with self._database.transaction() as db:
            _delete(db, sample)


def forget_person(db: sqlite3.Connection, person: str) -> None:
    """Delete someone's ratings, and the samples that they opened."""
    db.execute("DELETE FROM dealt WHERE person = ?", [person])
    for (sample,) in db.execute("SELECT id FROM samples WHERE person = ?", [person]).fetchall():
        _delete(db, sample)


def _delete(db: sqlite3.Connection, sample: str) -> None:
    for table, column in (("samples", "id"), ("sample_texts", "sample"), ("dealt", "sample")):
        db.execute(f"DELETE FROM {table} WHERE {column} = ?", [sample])


def _next_hand(db: sqlite3.Connection, sample: str, person: str) -> list[str]:
    """New texts in the sample's order, and a few that one other person has. Then the least rated."""
    query = """SELECT id, count(person), count(nullif(rating, '')) FROM sample_texts
               LEFT JOIN dealt USING (sample, id) WHERE sample = ?
               GROUP BY id HAVING coalesce(max(person = ?), 0) = 0 ORDER BY place"""
    others = db.execute(query, (sample, person)).fetchall()
    shared = [id for id, dealt, _ in others if dealt == 1][:OVERLAP]
    fresh_first = sorted(others, key=lambda row: (row[2], row[1]))
    return list(dict.fromkeys([*shared, *(id for id, _, _ in fresh_first)]))[:HAND]
