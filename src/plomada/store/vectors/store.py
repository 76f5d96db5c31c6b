"""Opens word vectors from any source. They are converted once, and memory-mapped from then on."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plomada.core.errors import PlomadaError
from plomada.files.vectors.gensim_models import read_gensim
from plomada.files.vectors.opening import read_vectors
from plomada.files.vectors.source import Batch, Source, batched
from plomada.store.staging import StagingFolder, discard
from plomada.store.vectors import folders
from plomada.store.vectors.conversion import convert
from plomada.store.vectors.origins import Origin, forget
from plomada.store.vectors.table import VectorTable


def open_vectors(
    path: Path, store: Path, *, member: str | None = None, trust: bool = False, shown_as: str | None = None
) -> VectorTable:
    """Open a file or a spaCy folder.

    `member` chooses within a zip, `trust` allows a pickle, and `shown_as` names the file in messages.
    """
    origin = Origin(store, path, member)
    if (known := origin.recall(trust)) and (table := folders.load(store, known)):
        return table
    with StagingFolder(store) as folder:
        with (
            StagingFolder(store) as scratch,
            read_vectors(path, scratch, member=member, trust=trust, shown_as=shown_as) as source,
        ):
            fingerprint = _fill_draft(source, folder)
        folders.publish(folder, fingerprint)
    origin.remember(fingerprint, source.pickled)
    return open_stored(store, fingerprint)


def open_stored(store: Path, fingerprint: str) -> VectorTable:
    table = folders.load(store, fingerprint)
    if table is None:
        raise PlomadaError("vectors-store-gone", folder=str(store), fingerprint=fingerprint)
    return table


def remove_stored(store: Path, fingerprint: str) -> None:
    """Delete a converted copy, if it is there. The file that it came from is left alone."""
    if folders.is_name(fingerprint):
        discard(store / fingerprint)
    forget(store, fingerprint)


def from_gensim(obj: Any) -> VectorTable:
    """A table in memory from `KeyedVectors`, or from a Word2Vec or FastText model."""
    return convert(read_gensim(obj, type(obj).__name__))


def from_rows(name: str, batches: Iterable[tuple[list[str], NDArray[Any]]]) -> VectorTable:
    """A table in memory."""
    return convert(Source(name, _numbered(batches)))


def convert_rows(
    store: Path, fingerprint: str, batches: Iterable[tuple[list[str], NDArray[Any]]]
) -> VectorTable:
    """Store computed rows under the caller's fingerprint. If it is there already, `batches` is not read."""
    if not folders.is_name(fingerprint):
        raise ValueError(f"{fingerprint!r} cannot name a folder: use letters, digits, '-', '_' and '.'")
    if not folders.is_stored(store, fingerprint):
        with StagingFolder(store) as folder:
            _fill_draft(Source(fingerprint, _numbered(batches)), folder)
            folders.publish(folder, fingerprint)
    return open_stored(store, fingerprint)


def _fill_draft(source: Source, folder: Path) -> str:
    """Return the fingerprint. Nothing stays mapped afterwards, since Windows would not move or delete it."""
    table = convert(source, folder / folders.MATRIX)
    folders.write(table, folder)
    source.subwords = None
    return table.fingerprint


def _numbered(batches: Iterable[tuple[list[str], NDArray[Any]]]) -> Iterator[Batch]:
    first = 1
    for words, matrix in batches:
        if len(words):
            yield from batched(words, np.asarray(matrix), first)
        first += len(words)
