"""Writes a table in word2vec's formats, which every other tool reads."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from plomada.core import progress
from plomada.core.atomic_write import replacing
from plomada.core.notice import Notice, notice
from plomada.files.vectors.source import Matrix, printable, rows_per_block
from plomada.store.vectors.table import VectorTable

_SEPARATORS = re.compile(r"[\x00-\x20]")


def write_word2vec(table: VectorTable, path: Path, binary: bool) -> tuple[Notice, ...]:
    """Write every word with its raw vector. Returns warnings about words that the format cannot spell."""
    words, warnings = _spellings(table)
    with replacing(path) as file:
        file.write(f"{len(words)} {table.dimensions}\n".encode())
        written, step = list(words), rows_per_block(table.dimensions)
        for start in range(0, len(written), step):
            progress.advance("vectors-writing", start, len(written), file=str(path))
            some = written[start : start + step]
            block = table.matrix[[table.row(words[word]) or 0 for word in some]]
            rows = (row.tobytes() for row in block) if binary else _as_text(block)
            file.writelines(b"%b %b\n" % (word.encode(), row) for word, row in zip(some, rows, strict=True))
    return warnings


def _spellings(table: VectorTable) -> tuple[dict[str, str], tuple[Notice, ...]]:
    """The table's words by how they will be written: a space would end a word, so it becomes `_`."""
    words: dict[str, str] = {}
    joined, dropped = [], []
    for word in table.words():
        spelling = _SEPARATORS.sub("_", word)
        if spelling == word:
            words[word] = word
        elif spelling in words or table.row(spelling) is not None:
            dropped.append(word)
        else:
            words[spelling] = word
            joined.append(word)
    changes = {"vectors-export-joined": joined, "vectors-export-dropped": dropped}
    return words, tuple(
        notice(code, len(some), example=printable(some[0])) for code, some in changes.items() if some
    )


def _as_text(block: Matrix) -> Iterator[bytes]:
    import polars as pl

    # Polars writes the shortest digits that read back as the same float32.
    frame = pl.from_numpy(np.asfortranarray(block), orient="row")
    return iter(frame.write_csv(include_header=False, separator=" ").encode().splitlines())
