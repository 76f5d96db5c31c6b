"""Words and their vectors, the same whether held in memory or mapped from the store."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plomada.core.notice import Notice
from plomada.files.vectors import Matrix, Source, batched
from plomada.store.staging import StagingFolder
from plomada.store.vectors import folders as vector_folders
from plomada.store.vectors.contents import Contents, gather
from plomada.store.vectors.nearest import nearest_rows


class VectorTable:
    """Every row is finite and not zero. Several words may share one."""

    def __init__(self, contents: Contents) -> None:
        self.fingerprint: str = contents.fingerprint
        self.matrix: Matrix = contents.matrix
        self.norms: Matrix = contents.norms
        self.dimensions: int = contents.matrix.shape[1]
        self.warnings: tuple[Notice, ...] = contents.warnings
        self.language: str | None = contents.language
        self._contents = contents

    @classmethod
    def from_arrays(cls, words: Sequence[str], matrix: ArrayLike, language: str | None = None) -> Self:
        """A table in memory, cleaned as a file would be."""
        return cls(gather(Source("matrix", batched(words, np.asarray(matrix)), language=language)))

    def __len__(self) -> int:
        return len(self._contents.index)

    def row(self, word: str) -> int | None:
        """The row of exactly this spelling, however its accents are composed."""
        return self._contents.index.row(unicodedata.normalize("NFC", word))

    def vector(self, word: str) -> Matrix | None:
        """A copy of the word's vector, not normalised."""
        row = self.row(word)
        return None if row is None else np.array(self.matrix[row])

    def words(self) -> list[str]:
        """All spellings, in the order of their rows. The list is shared: do not change it."""
        return self._contents.index.words

    def row_word(self, row: int) -> str:
        """The spelling that stands for a row: the first that its source lists."""
        return self._contents.index.first_word(range(len(self.matrix))[row])

    def guess(self, word: str) -> Matrix | None:
        """The vector that fastText builds from the word's letters; None for other models."""
        subwords = self._contents.subwords
        return subwords.guess(unicodedata.normalize("NFC", word)) if subwords else None

    def nearest(self, queries: ArrayLike, top: int) -> tuple[NDArray[np.int64], Matrix]:
        """For each unit vector, the `top` nearest rows (or all there are) and their cosines, best first."""
        asked = np.asarray(queries, np.float32)
        if asked.ndim != 2 or asked.shape[1] != self.dimensions or not np.isfinite(asked).all():
            raise ValueError(f"expected finite queries of shape (q, {self.dimensions}), got {asked.shape}")
        return nearest_rows(self.matrix, self.norms, asked, top)

    def save(self, store: Path) -> None:
        """Keep the table in the store under its fingerprint, unless it is there already."""
        if not vector_folders.is_stored(store, self.fingerprint):
            with StagingFolder(store) as folder:
                vector_folders.write(self._contents, folder)
                vector_folders.publish(folder, self.fingerprint)
