"""Holds words and their vectors, in the same way whether they are in memory or mapped from the store."""

import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plomada.core.notice import Notice
from plomada.files.vectors.source import Matrix
from plomada.files.vectors.subwords import Subwords
from plomada.store.vectors.nearest import nearest_rows
from plomada.store.vectors.word_index import WordIndex


@dataclass(frozen=True, eq=False, repr=False)
class VectorTable:
    """Every row is finite and not zero. Several words may share one."""

    fingerprint: str
    index: WordIndex
    matrix: Matrix
    norms: Matrix
    warnings: tuple[Notice, ...]
    language: str | None
    subwords: Subwords | None

    @property
    def dimensions(self) -> int:
        return int(self.matrix.shape[1])

    def __len__(self) -> int:
        return len(self.index)

    def row(self, word: str) -> int | None:
        """The row of exactly this spelling, however its accents are composed."""
        return self.index.row(unicodedata.normalize("NFC", word))

    def vector(self, word: str) -> Matrix | None:
        """A copy of the word's vector, not normalised."""
        row = self.row(word)
        return None if row is None else np.array(self.matrix[row])

    def words(self) -> list[str]:
        """All spellings, in the order of their rows. The list is shared: do not change it."""
        return self.index.words

    def row_word(self, row: int) -> str:
        """The spelling that stands for a row: the first that its source lists."""
        return self.index.first_word(range(len(self.matrix))[row])

    def guess(self, word: str) -> Matrix | None:
        """The vector that fastText builds from the word's letters; None for other models."""
        return self.subwords.guess(unicodedata.normalize("NFC", word)) if self.subwords else None

    def nearest(self, queries: ArrayLike, top: int) -> tuple[NDArray[np.int64], Matrix]:
        """For each unit vector, the `top` nearest rows (or all there are) and their cosines, best first."""
        asked = np.asarray(queries, np.float32)
        if asked.ndim != 2 or asked.shape[1] != self.dimensions or not np.isfinite(asked).all():
            raise ValueError(f"expected finite queries of shape (q, {self.dimensions}), got {asked.shape}")
        return nearest_rows(self.matrix, self.norms, asked, top)
