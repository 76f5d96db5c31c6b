"""Makes word vectors that were trained here, from several seeds, into a subject."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from plomada.language.tokens import Phrase
from plomada.models.corpus import Corpus, Linked
from plomada.models.subject import FEW_OCCURRENCES, Entry, Recipe, WordVectors
from plomada.models.vectors.static import StaticVectors
from plomada.store.corpus.training import Training, train
from plomada.store.vectors.table import VectorTable


class Trained(StaticVectors):
    """A row holds each seed's unit vector, end to end: a cosine between rows is the mean of the seeds'.

    The commonest words come first. `well_learned` counts the rows before the first rare one, so that those
    are still known when the corpus is gone.
    """

    def __init__(
        self,
        name: str,
        table: VectorTable,
        store: Path,
        training: Training,
        language: str | None,
        well_learned: int | None = None,
    ) -> None:
        super().__init__(name, table, store)
        self._training = training
        self._well_learned = well_learned
        self.language = language

    def _entry(self, word: str) -> Entry | None:
        if entry := super()._entry(word):
            return entry
        # Spelled as the corpus cuts it: women's is women_s.
        words = Phrase.of(word).words
        return super()._entry(" ".join(words)) if words and " ".join(words) != word else None

    def _learned_well(self, word: str) -> bool:
        if (counted := super()._learned_well(word)) is not None:
            return counted
        entry = self._entry(word)
        rows = [self._table.row(part) for part in entry.used.split(" + ")] if entry else [None]
        return all(row is not None and row < (self._well_learned or 0) for row in rows)

    def _seeds(self) -> Sequence[WordVectors]:
        size = self._table.dimensions // self._training.seeds
        return [OneSeed(self, slice(start, start + size)) for start in range(0, self._table.dimensions, size)]

    def _recipe(self, store: Path) -> Recipe:
        training = {"training": self._training.model_dump(mode="json"), "language": self.language}
        return super()._recipe(store) | {"adapter": "trained", "well_learned": self._well_learned, **training}


class OneSeed(WordVectors):
    def __init__(self, whole: WordVectors, columns: slice) -> None:
        self._standing_for(whole)
        self._whole, self._columns, self._store = whole, columns, whole._store

    @property
    def language(self) -> str | None:
        return self._whole.language

    def _lookup(self, words: Sequence[str]) -> list[Entry | None]:
        entries = self._whole._lookup(words)
        return [entry and replace(entry, vector=np.asarray(entry.vector)[self._columns]) for entry in entries]

    def _learned_well(self, word: str) -> bool | None:
        return self._whole._learned_well(word)

    def of(self, whole: WordVectors) -> "OneSeed":
        """The same seed's part of vectors derived from these."""
        return OneSeed(whole, self._columns)

    def _vocabulary(self, language: str | None) -> VectorTable:
        raise NotImplementedError("neighbours are sought among all the seeds together")


def trained_on(corpus: Corpus, training: Training, store: Path, name: str) -> Trained:
    """`training` is fitted to a corpus."""
    index = corpus._index
    table = train(index, training, store, name)
    ids = index.ids_of(table.words())
    rare = (ids >= 0) & (index.counts_in(training.collections)[ids] < FEW_OCCURRENCES)
    well_learned = int(rare.argmax()) if rare.any() else len(rare)
    vectors = Trained(name, table, store, training, corpus.language, well_learned)
    vectors._link = Linked(corpus, True, training.collections)
    return vectors
