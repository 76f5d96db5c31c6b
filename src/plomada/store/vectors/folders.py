"""Writes a converted table to its folder in the store, all at once, and maps it from there."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plomada.core.errors import PlomadaError, reason_of, writing
from plomada.core.notice import Frozen, Notice
from plomada.files.vectors.subwords import Subwords
from plomada.store.staging import StagingFolder, publish_folder
from plomada.store.vectors.table import VectorTable
from plomada.store.vectors.word_index import WordIndex

FORMAT = 1
MATRIX = "matrix.f32"
_META = "meta.json"


class _Meta(Frozen):
    format: int
    words: int
    letters: int
    rows: int
    dimensions: int
    language: str | None
    # The shortest and longest n-gram, and the number of buckets.
    subwords: tuple[int, int, int] | None
    warnings: tuple[Notice, ...]


def is_name(fingerprint: str) -> bool:
    """Whether it can name a folder of the store, and nothing outside it."""
    return bool(re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,199}", fingerprint))


def is_stored(store: Path, fingerprint: str) -> bool:
    """Whether a whole copy is there. One in a newer format is refused, so that it is never overwritten."""
    return load(store, fingerprint) is not None


def load(store: Path, fingerprint: str) -> VectorTable | None:
    """The table, memory-mapped; None if it is missing or damaged."""
    if not is_name(fingerprint):
        return None
    folder = store / fingerprint

    def mapped(name: str, dtype: str, *shape: int) -> NDArray[Any]:
        return np.asarray(np.memmap(folder / name, dtype, "r", shape=shape))

    try:
        fields = json.loads((folder / _META).read_bytes())
        if fields["format"] > FORMAT:
            raise PlomadaError(
                "vectors-store-newer", folder=str(folder), found=fields["format"], known=FORMAT
            )
        meta = _Meta.model_validate(fields)
        index = WordIndex(
            mapped("letters.u8", "u1", meta.letters),
            mapped("offsets.i64", "<i8", meta.words + 1),
            mapped("rows.i64", "<i8", meta.words),
            mapped("lookup.u64", "<u8", meta.words),
        )
        subwords = None
        if meta.subwords:
            shortest, longest, buckets = meta.subwords
            subwords = Subwords(shortest, longest, mapped("subwords.f32", "<f4", buckets, meta.dimensions))
        matrix = mapped(MATRIX, "<f4", meta.rows, meta.dimensions)
        norms = mapped("norms.f32", "<f4", meta.rows)
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError, OverflowError):
        return None
    except OSError as error:
        # Perhaps passing (too many open files), so the copy is not taken for damaged and replaced.
        raise PlomadaError("file-unreadable", file=str(folder), reason=reason_of(error)) from error
    return VectorTable(fingerprint, index, matrix, norms, meta.warnings, meta.language, subwords)


def publish(draft: Path, fingerprint: str) -> None:
    publish_folder(draft, fingerprint, lambda: is_stored(draft.parent, fingerprint))


def save(table: VectorTable, store: Path) -> None:
    """Keep the table in the store under its fingerprint, unless it is there already."""
    if not is_stored(store, table.fingerprint):
        with StagingFolder(store) as folder:
            write(table, folder)
            publish(folder, table.fingerprint)


def write(table: VectorTable, folder: Path) -> None:
    """Fill a draft."""
    index, subwords = table.index, table.subwords
    arrays: dict[str, NDArray[Any]] = {
        MATRIX: table.matrix,
        "norms.f32": table.norms,
        "letters.u8": index.letters,
        "offsets.i64": index.offsets,
        "rows.i64": index.rows,
        "lookup.u64": index.lookup,
    }
    if subwords:
        arrays["subwords.f32"] = subwords.matrix
    meta = _Meta(
        format=FORMAT,
        words=len(index),
        letters=len(index.letters),
        rows=table.matrix.shape[0],
        dimensions=table.dimensions,
        language=table.language,
        subwords=(subwords.shortest, subwords.longest, len(subwords.matrix)) if subwords else None,
        warnings=table.warnings,
    )
    with writing(folder):
        for name, array in arrays.items():
            # A matrix that was streamed is there already.
            if not (folder / name).exists():
                (folder / name).write_bytes(np.ascontiguousarray(array, array.dtype.newbyteorder("<")).data)
        (folder / _META).write_text(json.dumps(meta.model_dump(), indent=1), encoding="utf-8")
