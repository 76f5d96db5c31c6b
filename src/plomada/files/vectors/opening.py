"""Opens a file of word vectors, in any packing, with the reader that suits what is in it."""

import codecs
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO

from plomada.core import progress
from plomada.core.errors import PlomadaError, reading
from plomada.files.detection import format_of, wide_encoding
from plomada.files.packed import decompressed, zip_directory, zip_member
from plomada.files.streams import Allowance, Stream
from plomada.files.vectors.binary import read_binary
from plomada.files.vectors.fasttext import read_fasttext
from plomada.files.vectors.formats import FORMATS, HEAD_BYTES, recognise
from plomada.files.vectors.gensim_models import read_pickle
from plomada.files.vectors.source import Source, printable
from plomada.files.vectors.spacy import read_spacy
from plomada.files.vectors.text import read_text

_NOTES = re.compile(r"(^|/)(readme|licen[cs]e|copying|notice|l[eé]eme)[^/]*$", re.IGNORECASE)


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
        stream, kind = _unwrap(file, name, member)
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


def _unwrap(file: IO[bytes], name: str, member: str | None) -> tuple[Stream, str]:
    size = os.fstat(file.fileno()).st_size

    def read(count: int) -> bytes:
        with reading(Path(name)):
            return file.read(count)

    def read_and_report(count: int) -> bytes:
        # How far the packed file has been read is the only measure whose total is known.
        done = file.tell() if file.seekable() else 0
        progress.advance("vectors-reading", min(done, size), size or None, file=name)
        return inner.read(count)

    # A pipe has no size by which to judge what it unpacks to.
    inner = Stream(read, name, Allowance(name, size or sys.maxsize))
    if format_of(inner.head()) == "zip":
        inner = _chosen_member(inner, file, member)
    elif member is not None:
        raise PlomadaError("vectors-not-zip", file=name)
    inner = decompressed(inner)
    stream = replace(inner, fetch=read_and_report)
    if (kind := recognise(stream.head(HEAD_BYTES))) == "wide-text":
        stream = _as_utf8(stream)
        kind = recognise(stream.head(HEAD_BYTES))
        if kind not in ("text", "empty", "web-page", "spreadsheet", "lfs-pointer"):
            kind = "unknown"
    return stream, kind


def _chosen_member(outer: Stream, file: IO[bytes], member: str | None) -> Stream:
    """The file of a zip that holds the vectors."""
    name = outer.name
    kind, listed = zip_directory(file, name)
    infos = {info.filename: info for info in listed}
    if member in infos:
        return zip_member(outer, file, infos[member])
    if any(entry.endswith("vocab/key2row") for entry in infos):
        raise PlomadaError("vectors-is-other-archive", file=name)
    if kind != "zip":
        raise PlomadaError("vectors-is-spreadsheet", file=name)
    choices = [entry for entry in infos if not _NOTES.search(entry)]
    if len(choices) > 1:
        heads = (
            (each, decompressed(zip_member(outer, file, infos[each])).head(HEAD_BYTES)) for each in choices
        )
        choices = [entry for entry, head in heads if recognise(head) in FORMATS]
    if not choices:
        raise PlomadaError("vectors-zip-empty", file=name)
    named = [entry for entry in choices if member in (None, PurePosixPath(entry).name)]
    if len(named) == 1:
        return zip_member(outer, file, infos[named[0]])
    if member is None:
        raise PlomadaError("vectors-zip-choose", file=name, choices=choices)
    raise PlomadaError("vectors-zip-no-member", file=name, member=member, choices=choices)


def _as_utf8(stream: Stream) -> Stream:
    encoding = wide_encoding(stream.head()) or "utf-16"
    pieces = codecs.iterdecode(stream.chunks(), encoding)

    def read(_: int) -> bytes:
        try:
            return next(pieces, "").encode()
        except UnicodeError as error:
            raise PlomadaError("vectors-bad-encoding", file=stream.name, encoding=encoding.upper()) from error

    return replace(stream, fetch=read)
