"""From a path to the reader that suits what is in it."""

import codecs
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from plomada.core import progress
from plomada.core.errors import PlomadaError, reading
from plomada.files.vectors.archives import decompress, unzip
from plomada.files.vectors.binary import read_binary
from plomada.files.vectors.fasttext import read_fasttext
from plomada.files.vectors.formats import PACKINGS, recognise, wide_encoding
from plomada.files.vectors.gensim_models import read_pickle
from plomada.files.vectors.source import Source, printable
from plomada.files.vectors.spacy import read_spacy
from plomada.files.vectors.stream import Stream
from plomada.files.vectors.text import read_text

__all__ = ["read_vectors"]

# Browsers sometimes compress a download a second time.
_MOST_WRAPPINGS = 3


@contextmanager
def read_vectors(
    path: Path, scratch: Path, *, member: str | None = None, trust: bool = False, shown_as: str | None = None
) -> Iterator[Source]:
    """Open a file or a spaCy folder. `scratch` is a folder for what must be read twice."""
    name = shown_as or str(path)
    with ExitStack() as stack:
        with reading(path, name):
            file = None if path.is_dir() else stack.enter_context(path.open("rb"))
        if file is None:
            yield read_spacy(path, name)
            return
        stream, kind = _unwrap(file, name, member, stack)
        source = Source(stream.name)
        if kind == "text":
            source.batches = read_text(stream, source)
        elif kind == "binary":
            source.batches = read_binary(stream, source)
        elif kind == "fasttext":
            source.batches = read_fasttext(stream, source, scratch)
        elif kind == "pickle":
            if not trust:
                raise PlomadaError("vectors-untrusted", file=name)
            source = read_pickle(stream, path, scratch)
        elif kind == "gguf":
            raise PlomadaError("model-gguf", file=stream.name)
        elif kind == "empty":
            raise PlomadaError("file-empty", file=stream.name)
        else:
            start = printable(stream.head().lstrip().partition(b"\n")[0].rstrip())
            raise PlomadaError(f"vectors-is-{kind}", file=stream.name, start=start)
        yield source


def _unwrap(file: IO[bytes], name: str, member: str | None, stack: ExitStack) -> tuple[Stream, str]:
    size = os.fstat(file.fileno()).st_size

    def report() -> None:
        # How far the packed file has been read is the only measure whose total is known.
        done = file.tell() if file.seekable() else 0
        progress.advance("vectors-reading", min(done, size), size or None, file=name)

    def read(count: int) -> bytes:
        report()
        with reading(Path(name)):
            return file.read(count)

    stream = Stream(read, name)
    kind = recognise(stream.head())
    if kind == "zip":
        inner, inner_name = unzip(file, name, member, stack)

        def read_member(count: int) -> bytes:
            report()
            return inner.read(count)

        stream = Stream(read_member, inner_name, packing="zip")
        kind = recognise(stream.head())
    elif member is not None:
        raise PlomadaError("vectors-not-zip", file=name)
    for _ in range(_MOST_WRAPPINGS):
        if kind in PACKINGS and kind != "zip":
            stream = decompress(stream, kind, stack)
            kind = recognise(stream.head())
    if kind == "wide-text":
        stream = _as_utf8(stream)
        kind = recognise(stream.head())
        if kind not in ("text", "empty", "web-page", "spreadsheet", "lfs-pointer"):
            kind = "unknown"
    return stream, "other-archive" if kind in PACKINGS else kind


def _as_utf8(stream: Stream) -> Stream:
    encoding = wide_encoding(stream.head()) or "utf-16"
    pieces = codecs.iterdecode(iter(lambda: stream.read(1 << 20), b""), encoding)

    def read(_: int) -> bytes:
        try:
            return next(pieces, "").encode()
        except UnicodeError as error:
            raise PlomadaError("vectors-bad-encoding", file=stream.name, encoding=encoding.upper()) from error

    return Stream(read, stream.name)
