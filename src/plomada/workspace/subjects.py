"""Saves subjects under the names that people give them, and tells what each one's recipe rests on."""

import json
import sqlite3
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.models.catalogue import known_languages
from plomada.models.subject import Recipe
from plomada.models.vectors.debiased import fingerprint_upon
from plomada.store.database import now
from plomada.workspace.database import Repository


@dataclass(frozen=True)
class SavedSubject:
    name: str
    kind: str
    fingerprint: str
    language: str | None
    source: str
    options: dict[str, Any]
    recipe: Recipe
    added: str = ""

    def described(self) -> dict[str, Any]:
        shown = ("name", "kind", "fingerprint", "language", "source", "added")
        return {key: getattr(self, key) for key in shown}


def base_recipe(recipe: Recipe) -> Recipe:
    """The recipe itself, or that of what it was derived from."""
    return base_recipe(recipe["base"]) if "base" in recipe else recipe


def stored_table(recipe: Recipe) -> str | None:
    """The fingerprint of the converted vectors that a recipe rests on."""
    return base_recipe(recipe).get("table")


def stored_item(recipe: Recipe) -> str | None:
    """The folder in the workspace that a recipe rests on."""
    first = base_recipe(recipe)
    if "corpus" in first:
        return f"corpora/{first['corpus']}"
    return f"vectors/{first['table']}" if "table" in first else None


def hub_reference(recipe: Recipe) -> str | None:
    files = base_recipe(recipe).get("files", {})
    return f"{files['location']}@{files['revision']}" if files.get("revision") else None


def model_folder(recipe: Recipe) -> str | None:
    """The folder outside the workspace that a recipe rests on."""
    return None if hub_reference(recipe) else base_recipe(recipe).get("files", {}).get("location")


def relocate(db: sqlite3.Connection, name: str, recipe: Recipe, files: dict[str, Any]) -> None:
    base_recipe(recipe)["files"] |= files
    db.execute("UPDATE subjects SET recipe = ? WHERE name = ?", [json.dumps(recipe), name])


class SavedSubjects(Repository):
    def all(self) -> list[SavedSubject]:
        return self._select("ORDER BY rowid")

    def get(self, name: str) -> SavedSubject | None:
        return next(iter(self._select("WHERE name = ?", name)), None)

    def add(self, subject: SavedSubject) -> None:
        """A name is never taken over by something else; adding the same thing again is no fault."""
        with self._database.transaction() as db:
            taken = db.execute("SELECT fingerprint FROM subjects WHERE name = ?", [subject.name]).fetchone()
            if taken and taken[0] != subject.fingerprint:
                raise PlomadaError("subject-name-taken", name=subject.name)
            plain = (subject.name, subject.kind, subject.fingerprint, subject.language, subject.source)
            row = (*plain, json.dumps(subject.options), json.dumps(subject.recipe), now())
            db.execute("INSERT OR IGNORE INTO subjects VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
            if taken and "files" in subject.recipe:
                # The same model in another folder, as after moving to another machine.
                moved = (subject.source, json.dumps(subject.recipe), subject.name)
                db.execute("UPDATE subjects SET source = ?, recipe = ? WHERE name = ?", moved)
            if "files" in subject.recipe:
                _move_copies(db, subject, only_lost=not taken)

    def remove(self, name: str) -> None:
        self._database.write("DELETE FROM subjects WHERE name = ?", name, urgent=True)

    def _select(self, clause: str, *values: object) -> list[SavedSubject]:
        return [_from_row(row) for row in self._database.rows(f"SELECT * FROM subjects {clause}", *values)]


def _from_row(row: sqlite3.Row) -> SavedSubject:
    subject = SavedSubject(**dict(row) | {key: json.loads(row[key]) for key in ("options", "recipe")})
    # A model of the catalogue may have been saved with the language that its card wrongly states.
    known = known_languages((hub_reference(subject.recipe) or "").partition("@")[0])
    return replace(subject, language=known[0] if len(known) == 1 else None) if known else subject


def _move_copies(db: sqlite3.Connection, model: SavedSubject, only_lost: bool) -> None:
    """Point a model's debiased copies at its new folder. They are known by fingerprint, not by folder."""
    for name, fingerprint, stored in db.execute("SELECT name, fingerprint, recipe FROM subjects").fetchall():
        recipe = json.loads(stored)
        # A participant's project names the host's model, but not its place.
        is_lost = (folder := model_folder(recipe)) and not Path(folder).is_absolute()
        may_move = recipe["adapter"] == "debiased" and (is_lost or not only_lost)
        if may_move and fingerprint_upon(model.fingerprint, recipe) == fingerprint:
            relocate(db, name, recipe, model.recipe["files"])
