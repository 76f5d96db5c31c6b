"""Stores people's ratings of generated texts, and which texts they marked as refusals.

Both belong to the text, so they serve every run that has it.
"""

import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from plomada.store.database import Database, now

MIGRATIONS = {
    1: (
        """CREATE TABLE ratings (
            id TEXT NOT NULL, rater TEXT NOT NULL, rating TEXT NOT NULL, text TEXT NOT NULL,
            rated TEXT NOT NULL)""",
        "CREATE INDEX ratings_by_text ON ratings (id)",
    ),
    2: ("CREATE TABLE refusals (text TEXT NOT NULL, refusal INTEGER NOT NULL, marked TEXT NOT NULL)",),
    # A rating of tone has no question.
    3: ("ALTER TABLE ratings ADD COLUMN question TEXT NOT NULL DEFAULT ''",),
}


class SavedRatings:
    def __init__(self, workspace: Path) -> None:
        self._path = workspace / "ratings.sqlite"

    @cached_property
    def _database(self) -> Database:
        return Database(self._path, MIGRATIONS)

    def add(self, ratings: Iterable[Mapping[str, str]]) -> None:
        """Each has `id`, `rater`, `rating` and `text`, and may have `question`. Nothing is overwritten."""
        with self._database.transaction() as db:
            db.executemany(
                "INSERT INTO ratings VALUES (:id, :rater, :rating, :text, :rated, :question)",
                [{"question": "", **rating, "rated": now()} for rating in ratings],
            )

    def of(self, ids: Iterable[str]) -> list[dict[str, str]]:
        """Each person's latest rating of each of these texts, for each question."""
        query = """SELECT id, rater, rating, question FROM ratings
                   WHERE id IN (SELECT value FROM json_each(?)) ORDER BY rated, rowid"""
        rows = self._database.rows(query, json.dumps(list(ids)))
        return list({(row["id"], row["rater"], row["question"]): dict(row) for row in rows}.values())

    def mark(self, text: str, refusal: bool) -> None:
        self._database.write("INSERT INTO refusals VALUES (?, ?, ?)", text, refusal, now())

    def refusals(self) -> dict[str, bool]:
        """The latest mark of each text. Looking leaves no file behind."""
        query = "SELECT text, refusal FROM refusals ORDER BY marked, rowid"
        rows = self._database.rows(query) if self._path.exists() else ()
        return {row["text"]: bool(row["refusal"]) for row in rows}
