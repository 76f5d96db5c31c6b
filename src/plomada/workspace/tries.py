"""Counts the variants of a question that people have tried. Writing a list is one try, not one a word."""

import json
import threading
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass, field

from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.store.database import Database
from plomada.workspace.variants import Variant, Writing


@dataclass
class _Editing:
    """Where the edits to one question stand. It holds people's words, so it is never stored."""

    latest: Writing
    # Whether `latest` is on record only as a step of these edits, so that the next may take its place.
    is_passing: bool
    is_deleting: bool = False
    # Tries that still had a list of the page's example.
    with_examples: list[Writing] = field(default_factory=list)


class Tries:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._editing: dict[str, _Editing] = {}
        self._lock = threading.Lock()

    def note(self, finding: Finding, example: Set[str] | None = None) -> None:
        """Note a run. Only new settings are written, and a full disk doesn't cost anyone the result.

        A page that follows each edit gives what it filled in by itself as `example`.
        """
        if finding.settings.get("preview"):
            return
        with self._lock, suppress(PlomadaError):
            if example is None:
                self._add(Variant(finding))
            else:
                self._note_edit(Variant(finding), example)

    def settle(self) -> None:
        """What is on the pages now was kept or downloaded, so it is a try whatever is done to it next."""
        with self._lock:
            self._editing.clear()

    def count(self, finding: Finding) -> int | None:
        """How many variants of its question have been tried. None for what wasn't tried here, as a scan's."""
        if finding.topic:
            return None
        variant = Variant(finding)
        tried = self._database.rows("SELECT variant, words FROM tried WHERE question = ?", finding.probe)
        others = [words for key, words in tried if key != variant.key]
        if len(others) == len(tried):
            return None
        return 1 + sum(variant.resembles(set(json.loads(words))) for words in others)

    def _note_edit(self, variant: Variant, example: Set[str]) -> None:
        question, now = variant.finding.probe, variant.writing(example)
        if (edits := self._editing.get(question)) is None:
            self._editing[question] = _Editing(now, self._add(variant))
            return
        before = edits.latest
        if now.key == before.key:
            return
        adds, deletes = now.extends(before), before.extends(now)
        # A typo that was left out changed nothing, and neither does deleting it.
        same_result = deletes and now.result == before.result
        goes_on = adds or same_result or (edits.is_deleting and (deletes or now.rewrites(before)))
        if edits.is_passing and goes_on:
            self._forget(question, before)
        elif edits.is_passing and before.examples:
            edits.with_examples.append(before)
        for each in [each for each in edits.with_examples if now.replaces_example_of(each)]:
            edits.with_examples.remove(each)
            self._forget(question, each)
        edits.latest, edits.is_passing = now, self._add(variant)
        edits.is_deleting = edits.is_deleting if same_result else deletes and not adds

    def _add(self, variant: Variant) -> bool:
        """Record a variant, and tell whether it is new."""
        row = (variant.finding.probe, variant.key)
        if self._database.rows("SELECT 1 FROM tried WHERE question = ? AND variant = ?", *row):
            return False
        words = json.dumps(list(variant.words))
        self._database.write("INSERT OR IGNORE INTO tried VALUES (?, ?, ?)", *row, words)
        return True

    def _forget(self, question: str, step: Writing) -> None:
        self._database.write("DELETE FROM tried WHERE question = ? AND variant = ?", question, step.key)
