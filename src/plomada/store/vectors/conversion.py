"""Converts what a reader hands over into a clean table, without holding its rows in memory."""

import hashlib
import io
import json
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from plomada.core import progress
from plomada.core.errors import PlomadaError, writing
from plomada.core.notice import Notice
from plomada.files.vectors.source import Matrix, Source, rows_per_block
from plomada.files.vectors.spelling import respell
from plomada.store.os_hints import reuse_freed_memory, start_writing
from plomada.store.vectors.table import VectorTable
from plomada.store.vectors.word_index import WordIndex


def convert(source: Source, path: Path | None = None) -> VectorTable:
    """Read all of `source`, keeping the matrix in the file `path`, or in memory."""
    reuse_freed_memory()
    if path is None:
        return _convert(source, _Rows(io.BytesIO(), Path()))
    with writing(path.parent):
        file = path.open("w+b")
    try:
        return _convert(source, _Rows(file, path.parent))
    finally:
        with writing(path.parent):
            file.close()


class _Rows:
    """A float32 matrix that grows at its end, hashed on the way."""

    def __init__(self, file: IO[bytes], folder: Path) -> None:
        self.count = 0
        self.dimensions = 0
        self.digest = hashlib.sha256()
        self._file, self._folder = file, folder

    def append(self, block: Matrix) -> None:
        if self.count and block.shape[1] != self.dimensions:
            raise ValueError(f"rows of {block.shape[1]} numbers after rows of {self.dimensions}")
        self.dimensions = block.shape[1]
        with writing(self._folder):
            self._file.seek(4 * self.count * self.dimensions)
            self._file.write(block.data)
        start_writing(self._file, 4 * self.count * self.dimensions)
        self.digest.update(block.data)
        self.count += len(block)

    def keep(self, wanted: NDArray[np.bool_], name: str) -> None:
        """Close the gaps in place: writing never overtakes reading."""
        width, step = 4 * self.dimensions, rows_per_block(self.dimensions)
        self.count, self.digest = 0, hashlib.sha256()
        with writing(self._folder):
            for start in range(0, len(wanted), step):
                progress.advance("vectors-saving", start, len(wanted), file=name)
                self._file.seek(start * width)
                block = np.frombuffer(self._file.read(step * width), "<f4").reshape(-1, self.dimensions)
                self.append(block[wanted[start : start + step]])
            self._file.truncate(self.count * width)

    def matrix(self) -> Matrix:
        shape = self.count, self.dimensions
        if isinstance(self._file, io.BytesIO):
            return np.frombuffer(self._file.getvalue(), "<f4").reshape(shape)
        with writing(self._folder):
            self._file.flush()
            return np.asarray(np.memmap(self._file, "<f4", "r", shape=shape))


def _convert(source: Source, rows: _Rows) -> VectorTable:
    # Which words are usable is known only at the end (the encoding, and so the duplicates, depend on
    # the whole file), so every row is written and the rare bad ones are taken out afterwards.
    words: list[str] = []
    places, word_rows, norm_parts = [], [], []
    for batch in source.batches:
        if not batch.words or not batch.matrix.size:
            continue
        with np.errstate(all="ignore"):
            block = np.ascontiguousarray(batch.matrix, "<f4")
            norm_parts.append(np.sqrt(np.einsum("ij,ij->i", block, block)))
        words += batch.words
        places.append(np.array(batch.places, np.int64))
        word_rows.append(rows.count + (np.arange(len(block)) if batch.rows is None else batch.rows))
        rows.append(block)
    if not words:
        raise PlomadaError("vectors-no-words", file=source.name)
    norms, owners = np.concatenate(norm_parts), np.concatenate(word_rows)
    usable = _usable(words, owners, norms, np.concatenate(places), source)
    if not usable:
        raise PlomadaError("vectors-none-usable", file=source.name)
    used, owners = np.unique(owners[np.fromiter(usable.values(), np.int64)], return_inverse=True)
    if len(used) < rows.count:
        rows.keep(np.isin(np.arange(rows.count), used), source.name)
    index, warnings = WordIndex.of(list(usable), owners), source.warnings()
    fingerprint = _fingerprint(rows, index, warnings, source)
    return VectorTable(
        fingerprint, index, rows.matrix(), norms[used], warnings, source.language, source.subwords
    )


def _usable(
    words: list[str], rows: NDArray[np.int64], norms: Matrix, places: NDArray[np.int64], source: Source
) -> dict[str, int]:
    """The spellings to keep, each with its position among `words`. The others are reported."""
    spellings = respell(words, source)
    usable = dict(zip(filter(None, spellings), range(len(words)), strict=False))
    if len(usable) == len(words) and ((norms > 0) & (norms < np.inf)).all():
        return usable
    usable.clear()
    for number, (word, norm) in enumerate(zip(spellings, norms[rows].tolist(), strict=True)):
        if word is None:
            fault = "vectors-undecodable"
        elif not word:
            fault = "vectors-blank-word"
        elif norm == 0:
            fault = "vectors-zero"
        elif not norm < np.inf:
            fault = "vectors-not-finite"
        elif (first := usable.setdefault(word, number)) != number and rows[first] != rows[number]:
            fault = "vectors-duplicate"
        else:
            continue
        source.fault(fault, word or words[number], int(places[number]))
    return usable


def _fingerprint(rows: _Rows, index: WordIndex, warnings: tuple[Notice, ...], source: Source) -> str:
    """Warnings count too: they are kept with the copy, and a clean file must not inherit another's."""
    digest, subwords = rows.digest, source.subwords
    for array in (index.letters, index.offsets, index.rows):
        digest.update(array.data)
    if subwords:
        digest.update(np.ascontiguousarray(subwords.matrix).data)
    facts = [
        [rows.count, rows.dimensions, len(index), source.language],
        subwords and [subwords.shortest, subwords.longest],
        [[warning.code, warning.count, warning.params] for warning in warnings],
    ]
    digest.update(json.dumps(facts, sort_keys=True).encode())
    return digest.hexdigest()[:32]
