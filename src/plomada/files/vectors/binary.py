"""Reads word2vec's binary format: a header line, then each word, a space and its numbers as float32."""

import codecs
import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from plomada.core.errors import PlomadaError
from plomada.files.streams import Stream
from plomada.files.vectors.formats import HEAD_BYTES, header_of
from plomada.files.vectors.source import BLOCK_BYTES, Batch, Matrix, Source

_LONGEST_WORD = 1 << 16
_MOST_DIMENSIONS = 1 << 20
_GARBLED = re.compile("[\x00-\x1f\udc80-\udcff]")
# Letters read as a float32 mostly come out above this; no trained value does.
_WILD_VALUE = 1e12


def read_binary(stream: Stream, source: Source) -> Iterator[Batch]:
    source.any_encoding = True
    head = stream.read(HEAD_BYTES).removeprefix(codecs.BOM_UTF8)
    announced, dimensions, start = header_of(head) or (0, 0, 0)
    if not 0 < dimensions <= _MOST_DIMENSIONS:
        raise _misaligned(source, 1, dimensions)
    stream.unread(head[start:])
    found, rest = 0, b""
    while block := stream.read(BLOCK_BYTES):
        batch, rest = _entries(rest + block, dimensions, found + 1)
        _check_alignment(batch, source)
        found += len(batch.words)
        if len(rest) > _LONGEST_WORD + 4 * dimensions:
            raise _misaligned(source, found + 1, dimensions)
        yield batch
    if rest.strip():
        if found >= announced:
            raise _misaligned(source, found + 1, dimensions)
        raise PlomadaError("vectors-binary-cut", file=source.name, entry=str(found + 1), announced=announced)
    source.check_count(announced, found)


def _entries(data: bytes, dimensions: int, first: int) -> tuple[Batch, bytes]:
    """The whole entries in `data`, and the bytes left over."""
    words, rows = [], []
    view, width, start = memoryview(data), 4 * dimensions, 0
    while (space := data.find(b" ", start, start + _LONGEST_WORD)) >= 0 and space + width < len(data):
        # The original tool ends each entry with a line break; gensim does not.
        words.append(data[start:space].lstrip(b"\n").decode("utf-8", "surrogateescape"))
        start = space + 1 + width
        rows.append(view[space + 1 : start])
    matrix = np.frombuffer(b"".join(rows), "<f4").reshape(len(words), dimensions)
    return Batch(words, matrix, range(first, first + len(words))), data[start:]


def _check_alignment(batch: Batch, source: Source) -> None:
    """Nothing marks where an entry ends, so a slip shows only as numbers in words and words in numbers."""
    dimensions = batch.matrix.shape[1]
    # With too many dimensions in the header, each vector ends in the first letters of the next word.
    swallowed = _wild(batch.matrix[:, -1]) & ~_wild(batch.matrix[:, 0])
    if 2 * swallowed.sum() > len(swallowed):
        raise _misaligned(source, batch.places[int(swallowed.argmax())], dimensions)
    for index, word in enumerate(batch.words):
        if _GARBLED.search(word) and (
            "\x00" in word or "\n" in word or _wild(batch.matrix[max(0, index - 1) : index + 1]).any()
        ):
            raise _misaligned(source, batch.places[index], dimensions)


def _wild(values: Matrix) -> NDArray[np.bool_]:
    with np.errstate(invalid="ignore"):
        return (np.abs(values) > _WILD_VALUE) & np.isfinite(values)


def _misaligned(source: Source, entry: int, dimensions: int) -> PlomadaError:
    return PlomadaError("vectors-binary-misaligned", file=source.name, entry=str(entry), expected=dimensions)
