"""Looks up words and phrases in a table of vectors, trying other cases and spellings."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from plomada.language.word_frequency import guess_language
from plomada.models.subject import Entry, Recipe, WordVectors
from plomada.models.typography import plain_marks
from plomada.stats.geometry import unit
from plomada.store.vectors.folders import save
from plomada.store.vectors.table import VectorTable

_ROWS_THAT_TELL_THE_LANGUAGE = 3000


class StaticVectors(WordVectors):
    def __init__(self, name: str, table: VectorTable, store: Path) -> None:
        super().__init__(name, "vectors", table.fingerprint, table.warnings)
        self._table = table
        self._store = store

    @cached_property
    def language(self) -> str | None:
        rows = min(len(self._table.matrix), _ROWS_THAT_TELL_THE_LANGUAGE)
        sample = (self._table.row_word(row) for row in range(0, rows, 1 + rows // 500))
        return self._table.language or guess_language(sample)

    def _lookup(self, words: Sequence[str]) -> list[Entry | None]:
        return [self._entry(unicodedata.normalize("NFC", word)) for word in words]

    def _entry(self, word: str) -> Entry | None:
        if entry := self._in_any_case(word):
            return entry
        if (plain := plain_marks(word)) != word and (entry := self._entry(plain)):
            return entry
        parts = word.replace("_", " ").replace("-", " ").split()
        if len(parts) > 1:
            for joiner in "_ -":
                if entry := self._in_any_case(joiner.join(parts)):
                    return Entry(entry.vector, entry.used, "joined")
            found = [entry for part in parts if (entry := self._in_any_case(part))]
            # The mean of only some of its words would stand for another phrase.
            if len(found) < len(parts):
                return None
            mean = np.array([entry.vector for entry in found], dtype=np.float64).mean(axis=0)
            return (
                Entry(mean, " + ".join(entry.used for entry in found), "mean") if unit(mean).any() else None
            )
        guess = self._table.guess(word)
        return Entry(guess, word, "subwords") if guess is not None and guess.any() else None

    def _in_any_case(self, word: str) -> Entry | None:
        for spelling in dict.fromkeys([word, word.lower(), word.capitalize(), word.title(), word.upper()]):
            if (vector := self._table.vector(spelling)) is not None:
                return Entry(vector, spelling, "exact" if spelling == word else "case")
        return None

    def _vocabulary(self, language: str | None) -> VectorTable:
        return self._table

    def _spellings(self) -> Sequence[str]:
        return self._table.words()

    def _recipe(self, store: Path) -> Recipe:
        save(self._table, store)
        return {"adapter": "table", "table": self.fingerprint}
