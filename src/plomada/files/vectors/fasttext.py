"""Reads fastText .bin models, in the layout without a magic number and in versions 11 and 12.

gensim reads these too, but holds the model in memory twice over (15 GB for the published ones) and
refuses classifiers. Here the matrix goes to disk and the word vectors are composed in batches.
"""

import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from plomada.core import progress
from plomada.core.errors import PlomadaError, writing
from plomada.files.streams import Stream
from plomada.files.vectors.source import BLOCK_BYTES, Batch, Matrix, Source, batched
from plomada.files.vectors.subwords import Subwords

_MAGIC = struct.pack("<i", 793712314)
_NEWEST_VERSION = 12
# dim, ws, epoch, minCount, neg, wordNgrams, loss, model, bucket, minn, maxn, lrUpdateRate, t
_SETTINGS = "<12id"
_SUPERVISED = 3
# After each word: a zero byte, its count (int64) and whether it is a label (int8).
_ENTRY_TAIL = 10
_END_OF_SENTENCE = "</s>"


def is_fasttext(head: bytes) -> bool:
    if head.startswith(_MAGIC):
        return True
    if len(head) < struct.calcsize(_SETTINGS):
        return False
    dimensions, *_, loss, model, buckets, _, _, _, _ = struct.unpack_from(_SETTINGS, head)
    return bool(0 < dimensions < 1 << 16 and 1 <= loss <= 4 and 1 <= model <= 3 and buckets >= 0)


def read_fasttext(stream: Stream, source: Source, scratch: Path) -> Iterator[Batch]:
    version = _take(stream, "<4si")[1] if stream.head().startswith(_MAGIC) else None
    if version is not None and version > _NEWEST_VERSION:
        raise PlomadaError("vectors-fasttext-newer", file=source.name, version=version)
    dimensions, *_, model, buckets, shortest, longest, _, _ = _take(stream, _SETTINGS)
    entries, word_count, _, _ = _take(stream, "<3iq")
    pruned = _take(stream, "<q")[0] if version is not None else -1
    if dimensions <= 0 or not 0 < word_count <= entries or min(buckets, shortest, longest) < 0:
        raise _damaged(stream)
    words = _vocabulary(stream, entries)[:word_count]
    if pruned >= 0 or (version is not None and _take(stream, "<?")[0]):
        raise PlomadaError("vectors-fasttext-quantised", file=source.name)
    if _take(stream, "<2q") != (word_count + buckets, dimensions):
        raise _damaged(stream)
    matrix = _spill(stream, scratch / "fasttext", (word_count + buckets, dimensions))
    if stream.packing:
        stream.drain()
    # Classifiers of version 11 record an n-gram length that they did not use.
    if buckets and longest and not (version == 11 and model == _SUPERVISED):
        source.subwords = Subwords(shortest, longest, matrix[word_count:])
    for batch in batched(words, matrix[:word_count]):
        progress.advance("vectors-composing", batch.places[0] - 1, word_count, file=source.name)
        yield _composed(batch, source.subwords) if source.subwords else batch


def _take(stream: Stream, layout: str) -> tuple[int, ...]:
    try:
        return struct.unpack(layout, stream.read(struct.calcsize(layout)))
    except struct.error as error:
        raise _damaged(stream) from error


def _vocabulary(stream: Stream, entries: int) -> list[str]:
    words: list[str] = []
    data, start = b"", 0
    while len(words) < entries:
        end = data.find(b"\0", start)
        if end >= 0 and end + _ENTRY_TAIL <= len(data):
            if data[end + _ENTRY_TAIL - 1] > 1:
                raise _damaged(stream)
            words.append(data[start:end].decode("utf-8", "surrogateescape"))
            start = end + _ENTRY_TAIL
        elif len(data) - start < 1 << 20 and (more := stream.read(1 << 20)):
            data, start = data[start:] + more, 0
        else:
            raise _damaged(stream)
    stream.unread(data[start:])
    return words


def _spill(stream: Stream, path: Path, shape: tuple[int, int]) -> Matrix:
    missing = 4 * shape[0] * shape[1]
    with writing(path.parent):
        with path.open("wb") as file:
            while missing and (block := stream.read(min(missing, BLOCK_BYTES))):
                missing -= file.write(block)
        if missing:
            raise _damaged(stream)
        return np.asarray(np.memmap(path, "<f4", "r", shape=shape))


def _composed(batch: Batch, subwords: Subwords) -> Batch:
    """A word's vector is the mean of its own row and those of its n-grams."""
    from scipy.sparse import csr_array

    places, rows = subwords.buckets(batch.words)
    counted = np.array([word != _END_OF_SENTENCE for word in batch.words], bool)[places]
    counts = np.bincount(places[counted], minlength=len(batch.words))
    chooser = csr_array(
        (np.ones(counts.sum(), np.float32), rows[counted], np.append(0, counts.cumsum())),
        shape=(len(counts), len(subwords.matrix)),
    )
    with np.errstate(all="ignore"):
        means = (batch.matrix + chooser @ subwords.matrix) / (counts[:, None] + 1).astype(np.float32)
    return Batch(batch.words, means, batch.places)


def _damaged(stream: Stream) -> PlomadaError:
    return PlomadaError("vectors-fasttext-damaged", file=stream.name)
