"""A part into documents: through its compression and archives, to the reader for its format."""

import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from plomada.core import errors
from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.limits import ARCHIVE_DEPTH
from plomada.core.notice import Notice, notice
from plomada.files.corpus import archives, kinds
from plomada.files.corpus.archives import Allowance, Refused, metered
from plomada.files.corpus.decoding import decoded
from plomada.files.corpus.formatted import docx_passages, pdf_text
from plomada.files.corpus.json_rows import json_documents, json_stretch
from plomada.files.corpus.markup import html_passages, markdown_passages
from plomada.files.corpus.parquet import parquet_documents
from plomada.files.corpus.parts import PIECE, Choices, Document, Part, Reading, Stretch
from plomada.files.corpus.passages import passages_in
from plomada.files.corpus.sheets import csv_documents, workbook_documents
from plomada.files.corpus.walk import collection_in

_PROSE = {"text": passages_in, "html": html_passages, "markdown": markdown_passages}
_REFUSALS = {
    "office": "corpus-file-other-document",
    "other-archive": "corpus-file-other-archive",
    "image": "corpus-file-image",
    "pointer": "text-is-lfs-pointer",
    "damaged": "corpus-file-damaged",
    "binary": "corpus-file-not-text",
}


def read_part(
    part: Part, choices: Choices, remarks: list[Notice], scratch: Path | None = None
) -> Iterator[Document]:
    """The part's documents, as they are read. A fault may come to light after some have been yielded."""
    reading = Reading(part.name, part.collection, choices, remarks, scratch)
    with errors.reading(part.path, part.name):
        if part.path.exists() and not part.path.is_file():
            raise PlomadaError("corpus-file-not-text", file=part.name)
        file = part.path.open("rb")
    with file, _explained(part.name):
        if part.stretch:
            yield from _stretch(file, part.path, part.stretch, reading)
            return
        archives.try_unpacking(*_opened(file, part))
        stream, allowance = _opened(file, part)
        if part.member:
            yield from _Source(reading, allowance, depth=1).found(stream)
        else:
            source = _Source(reading, allowance, 0, part.path, part.names_collections, part.wrapper)
            yield from source.documents(stream)


def _opened(file: IO[bytes], part: Part) -> tuple[IO[bytes], Allowance]:
    if member := part.member:
        allowance = Allowance(part.name, part.size + archives.GRACE // member.siblings)
        allowance.earn(member.packed)
        return archives.open_member(file, member, part.size, part.name, allowance), allowance
    file.seek(0)
    allowance = Allowance(part.name, archives.GRACE)
    return metered(file, allowance.earn), allowance


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except PlomadaError:
        raise
    except Exception as error:
        # Damaged bytes fail with whatever the zip, XML or PDF code beneath happens to raise.
        raise PlomadaError("corpus-file-damaged", file=name) from error


def _pieces(stream: IO[bytes], name: str) -> Iterator[bytes]:
    """Damage to a compressed stream is an OSError too, and must not pass for a fault of the disk."""
    with _explained(name):
        while piece := stream.read(PIECE):
            yield piece


def _stretch(file: IO[bytes], path: Path, stretch: Stretch, reading: Reading) -> Iterator[Document]:
    kind = kinds.kind_of(file.read(kinds.HEAD), reading.name)
    if kind == "parquet":
        return parquet_documents(path, reading, stretch)
    if kind == "json":
        return json_stretch(file, stretch, reading)
    file.seek(stretch.start)
    text = decoded(metered(file, most=stretch.end - stretch.start), reading, inside=stretch.start > 0)
    return reading.in_pieces(passages_in(text), continues=stretch.start > 0)


@dataclass(frozen=True)
class _Source:
    """A file at some depth of packing. `path` is set where it lies on the disk as it is."""

    reading: Reading
    allowance: Allowance
    depth: int
    path: Path | None = None
    names_collections: bool = False
    wrapper: str = ""

    def found(self, stream: IO[bytes]) -> Iterator[Document]:
        """Like `documents`, for a file in an archive, which may be none of our business."""
        name, head = self.reading.name, stream.read(kinds.HEAD)
        wanted = kinds.wanted_by_name(name)
        if wanted or (wanted is None and kinds.wanted_by_content(head, name)):
            yield from self.documents(metered(stream, head=head))
        else:
            self.reading.remarks.append(notice("corpus-file-skipped", files=[name]))

    def documents(self, stream: IO[bytes]) -> Iterator[Document]:
        if self.depth > ARCHIVE_DEPTH.most:
            raise Refused.past(ARCHIVE_DEPTH, self.allowance.file)
        head = stream.read(kinds.HEAD)
        kind = kinds.kind_of(head, self.reading.name, self.reading.choices.text_column)
        documents = self._read(kind, metered(stream, head=head))
        if (first := next(documents, None)) is None:
            raise PlomadaError("corpus-file-no-text", file=self.reading.name)
        yield first
        yield from documents

    def _read(self, kind: str, stream: IO[bytes]) -> Iterator[Document]:
        reading = self.reading
        if kind in _REFUSALS:
            raise PlomadaError(_REFUSALS[kind], file=reading.name)
        if kind in _PROSE:
            yield from reading.in_pieces(_PROSE[kind](decoded(stream, reading)))
        elif kind == "csv":
            yield from csv_documents(decoded(stream, reading), reading)
        elif kind == "json":
            yield from json_documents(decoded(stream, reading), reading)
        elif kind in kinds.COMPRESSIONS:
            inner = replace(self, depth=self.depth + 1, path=None)
            yield from inner.documents(archives.decompressed(stream, kind, self.allowance))
        elif kind == "tar":
            yield from self._tar(stream)
        else:
            with self._on_disk(stream) as path:
                if kind == "pdf":
                    yield from reading.in_pieces(passages_in(pdf_text(path, reading)))
                else:
                    yield from parquet_documents(path, reading) if kind == "parquet" else self._zip(path)

    @contextmanager
    def _on_disk(self, stream: IO[bytes]) -> Iterator[Path]:
        """Some formats are read from their end."""
        if self.path:
            yield self.path
            return
        scratch = self.reading.scratch or Path(tempfile.gettempdir())
        with ExitStack() as held:
            with errors.writing(scratch):
                folder = tempfile.TemporaryDirectory(
                    prefix="plomada-", dir=scratch, ignore_cleanup_errors=True
                )
                path = Path(held.enter_context(folder), "unpacked")
                with path.open("wb") as file:
                    file.writelines(_pieces(stream, self.reading.name))
            yield path

    def _zip(self, path: Path) -> Iterator[Document]:
        reading = self.reading
        with path.open("rb") as file, zipfile.ZipFile(file) as archive:
            if self.path:
                self.allowance.earn(path.stat().st_size)
            # A zip says beforehand what it unpacks to, and is never read beyond that.
            self.allowance.spend(sum(info.file_size for info in archive.infolist()))
            kind = archives.office_kind(archive)
            if kind == "docx":
                yield from reading.in_pieces(docx_passages(archive))
            elif kind == "xlsx":
                yield from workbook_documents(path, reading)
            elif kind:
                raise PlomadaError(_REFUSALS[kind], file=reading.name)
            else:
                members = archives.zip_members(archive)
                wrapper = archives.common_folder(name for name, _, _ in members)
                for name, size, member in members:
                    paid = Allowance(self.allowance.file, size)
                    opener = partial(archives.open_member, file, member, size, f"{reading.name}/{name}", paid)
                    yield from self._member(name, wrapper, opener)

    def _tar(self, stream: IO[bytes]) -> Iterator[Document]:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            for info in archive:
                name = archives.inner_name(info.name)
                if info.isfile() and not kinds.is_clutter(name) and (file := archive.extractfile(info)):
                    if info.issparse():
                        self.allowance.spend(info.size)
                    yield from self._member(name, self.wrapper, partial(metered, file))
        # A compressed file's checksum is only checked at its very end.
        while stream.read(1 << 16):
            pass

    def _member(self, name: str, wrapper: str, opener: Callable[[], IO[bytes]]) -> Iterator[Document]:
        outer = self.reading
        own = collection_in(name, outer.collection, wrapper)
        collection = own if self.names_collections else outer.collection
        reading = replace(outer, name=f"{outer.name}/{name}", collection=collection)
        begun = False
        try:
            with _explained(reading.name):
                for document in _Source(reading, self.allowance, self.depth + 1).found(opener()):
                    begun = True
                    yield document
        except PlomadaError as error:
            if isinstance(error, Refused) or error.code == "file-unwritable":
                raise
            code = "corpus-file-members-partly" if begun else "corpus-file-members-unread"
            outer.remarks.append(notice(code, files=[reading.name], cause=nested(error.code, **error.params)))
