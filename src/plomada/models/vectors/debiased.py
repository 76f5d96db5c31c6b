"""Applies hard debiasing (Bolukbasi et al. 2016) as words are looked up, leaving the original as it is."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plomada.core.digest import digest
from plomada.core.progress import advance
from plomada.models.subject import Entry, Recipe, WordVectors
from plomada.models.vectors.trained import OneSeed
from plomada.stats.geometry import Vectors, unit
from plomada.store.vectors.folders import is_stored
from plomada.store.vectors.store import convert_rows, from_rows
from plomada.store.vectors.table import VectorTable

_BATCH = 8192


class Debiased(WordVectors):
    """`base` without `direction`, but for the words in `fixed`, which have the vectors given there."""

    def __init__(
        self, name: str, base: WordVectors, direction: ArrayLike, fixed: Mapping[str, ArrayLike]
    ) -> None:
        self._base = base
        self._store, self._link = base._store, base._link
        self._direction = np.asarray(direction, dtype=np.float64)
        self._fixed = {word: np.asarray(vector, dtype=np.float64) for word, vector in fixed.items()}
        fingerprint = _fingerprint(base.fingerprint, direction, fixed)
        # Only the words are changed, so a masked model's copy can't fill blanks.
        super().__init__(name, "vectors" if base.kind == "vectors" else "encoder", fingerprint)

    @property
    def language(self) -> str | None:
        return self._base.language

    def _lookup(self, words: Sequence[str]) -> list[Entry | None]:
        return [entry and self._debiased(entry) for entry in self._base._lookup(words)]

    def _debiased(self, entry: Entry) -> Entry | None:
        vector = self.applied_to([entry.used], entry.vector[None])[0]
        return replace(entry, vector=vector) if vector.any() else None

    def applied_to(self, words: Sequence[str], vectors: ArrayLike) -> Vectors:
        original = unit(vectors)
        changed = unit(original - np.outer(original @ self._direction, self._direction))
        for index, word in enumerate(words):
            if word in self._fixed:
                changed[index] = self._fixed[word]
        return changed

    def _vocabulary(self, language: str | None) -> VectorTable:
        original = self._base._vocabulary(language)
        return convert_rows(self._store, self._vocabulary_key(original), self._converted(original))

    def _vocabulary_so_far(self, language: str | None) -> VectorTable | None:
        original = not self._base._has_vocabulary(language) and self._base._vocabulary_so_far(language)
        return from_rows(self.name, self._converted(original)) if original else None

    def _has_vocabulary(self, language: str | None) -> bool:
        return self._base._has_vocabulary(language) and is_stored(
            self._store, self._vocabulary_key(self._base._vocabulary(language))
        )

    def _vocabulary_key(self, original: VectorTable) -> str:
        return digest("vocabulary", self.fingerprint, original.fingerprint)

    def _converted(self, original: VectorTable) -> Iterator[tuple[list[str], NDArray[Any]]]:
        words = original.words()
        for start in range(0, len(words), _BATCH):
            advance("building-vocabulary", start, len(words), name=self.name)
            batch = words[start : start + _BATCH]
            rows = np.array([original.row(word) for word in batch])
            yield batch, self.applied_to(batch, original.matrix[rows]).astype(np.float32)

    def _seeds(self) -> Sequence[WordVectors]:
        return [seed.of(self) for seed in self._base._seeds() if isinstance(seed, OneSeed)]

    def _learned_well(self, word: str) -> bool | None:
        own = super()._learned_well(word)
        return self._base._learned_well(word) if own is None else own

    def _spellings(self) -> Sequence[str]:
        return self._base._spellings()

    def _recipe(self, store: Path) -> Recipe:
        return {
            "adapter": "debiased",
            "base": self._base._recipe(store),
            "direction": self._direction.tolist(),
            "fixed": {word: vector.tolist() for word, vector in self._fixed.items()},
        }


def fingerprint_upon(model: str, recipe: Recipe) -> str:
    """That of what the recipe makes, if the model at its foundation has the fingerprint `model`."""
    if recipe["adapter"] != "debiased":
        return model
    return _fingerprint(fingerprint_upon(model, recipe["base"]), recipe["direction"], recipe["fixed"])


def _fingerprint(base: str, direction: ArrayLike, fixed: Mapping[str, ArrayLike]) -> str:
    """Rounded, so that another machine's last digits don't make it another subject."""

    def rounded(vector: ArrayLike) -> Any:
        return np.asarray(vector, dtype=np.float64).round(5).tolist()

    return digest("debiased", base, rounded(direction), {word: rounded(each) for word, each in fixed.items()})
