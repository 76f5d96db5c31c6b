"""Reads a part into documents: through its compression and archives, to the reader for its format."""

import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

from plomada.core import errors
from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.limits import UNPACKED_RATIO
from plomada.core.notice import Notice, notice
from plomada.files.corpus.kinds import kind_of, wanted_by_content, wanted_by_name
from plomada.files.corpus.markup import html_passages, markdown_passages
from plomada.files.corpus.parts import Choices, Document, Part, Reading
from plomada.files.corpus.passages import passages_in
from plomada.files.corpus.records import json_documents, json_stretch, parquet_documents
from plomada.files.corpus.tables import csv_documents, workbook_documents
from plomada.files.corpus.walk import collection_in, common_folder
from plomada.files.corpus.word_and_pdf import docx_passages, pdf_text
from plomada.files.packed import decompressed, tar_members, zip_directory, zip_member
from plomada.files.streams import Allowance, Stream, UnpackingRefused, damage_as

_PROSE = {"text": passages_in, "html": html_passages, "markdown": markdown_passages}
_TABLES = {"csv": csv_documents, "json": json_documents}
_REFUSALS = {
    **dict.fromkeys(("document", "old-office", "other-spreadsheet"), "corpus-file-other-document"),
    "other-archive": "corpus-file-other-archive",
    "image": "corpus-file-image",
    "lfs-pointer": "text-is-lfs-pointer",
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
    with file, damage_as("corpus-file-damaged", part.name):
        if part.stretch:
            yield from _stretch(file, part, reading)
            return
        _refuse_bomb(decompressed(_opened(file, part)))
        stream = _opened(file, part)
        yield from _if_wanted(stream, reading) if part.member else _documents(stream, reading, part)


def _opened(file: IO[bytes], part: Part) -> Stream:
    file.seek(0)
    if not (info := part.member):
        return Stream(file.read, part.name, Allowance(part.name, part.size))
    # The zip's own size was checked as a whole, so only what the member unpacks to in turn counts.
    allowance = Allowance(part.name, info.compress_size, siblings=part.siblings, spent=-info.file_size)
    return zip_member(Stream(file.read, part.name.removesuffix(f"/{info.filename}"), allowance), file, info)


def _refuse_bomb(stream: Stream) -> None:
    """Unpack and discard for as long as the content only repeats itself: far quicker than reading it."""
    while stream.packing not in (None, "zip"):
        chunk = stream.read(1 << 18)
        if len(chunk) <= UNPACKED_RATIO.most // 4 * len(zlib.compress(chunk, 1)):
            return


def _stretch(file: IO[bytes], part: Part, reading: Reading) -> Iterator[Document]:
    assert part.stretch
    whole, (start, end, line) = _opened(file, part), part.stretch
    kind = kind_of(whole.head(), reading.name)
    if kind == "parquet":
        return parquet_documents(part.path, reading, range(start, end))

    def chunks() -> Iterator[bytes]:
        file.seek(start)
        yield from replace(whole, fetch=lambda size: file.read(min(size, end - file.tell()))).chunks()

    if kind == "json":
        return json_stretch(whole.chunks(), chunks(), line, reading)
    return reading.in_pieces(passages_in(reading.decoded(chunks())), continues=start > 0)


def _if_wanted(stream: Stream, reading: Reading) -> Iterator[Document]:
    """The documents of a file in an archive, which may be none of our business."""
    wanted = wanted_by_name(reading.name)
    if wanted or (wanted is None and wanted_by_content(stream.head(), reading.name)):
        yield from _documents(stream, reading)
    else:
        reading.remarks.append(notice("corpus-file-skipped", files=[reading.name]))


def _documents(stream: Stream, reading: Reading, part: Part | None = None) -> Iterator[Document]:
    """`part` is given for a file that is in no archive."""
    documents = _read(decompressed(stream), reading, part)
    if (first := next(documents, None)) is None:
        raise PlomadaError("corpus-file-no-text", file=reading.name)
    yield first
    yield from documents


def _read(stream: Stream, reading: Reading, part: Part | None) -> Iterator[Document]:
    kind = kind_of(stream.head(), reading.name, reading.choices.text_column)
    if kind in _REFUSALS:
        raise PlomadaError(_REFUSALS[kind], file=reading.name)
    if kind in _PROSE:
        yield from reading.in_pieces(_PROSE[kind](reading.decoded(stream.chunks())))
    elif kind in _TABLES:
        yield from _TABLES[kind](reading.decoded(stream.chunks()), reading)
    elif kind == "tar":
        yield from _members(tar_members(stream), part.wrapper if part else "", reading, part)
    else:
        with _on_disk(stream, reading, part) as path:
            if kind == "pdf":
                yield from reading.in_pieces(passages_in(pdf_text(path, reading)))
            elif kind == "parquet":
                yield from parquet_documents(path, reading)
            else:
                yield from _zip(path, stream, reading, part)


@contextmanager
def _on_disk(stream: Stream, reading: Reading, part: Part | None) -> Iterator[Path]:
    """Some formats are read from their end."""
    if part and not stream.packing:
        yield part.path
        return
    scratch = reading.scratch or Path(tempfile.gettempdir())
    with ExitStack() as held:
        with errors.writing(scratch):
            folder = tempfile.TemporaryDirectory(prefix="plomada-", dir=scratch, ignore_cleanup_errors=True)
            path = Path(held.enter_context(folder), "unpacked")
            with path.open("wb") as file:
                file.writelines(stream.chunks())
        yield path


def _zip(path: Path, stream: Stream, reading: Reading, part: Part | None) -> Iterator[Document]:
    with path.open("rb") as file:
        kind, infos = zip_directory(file, reading.name)
        if kind in _REFUSALS:
            raise PlomadaError(_REFUSALS[kind], file=reading.name)
        # A zip says beforehand what it unpacks to, and is never read beyond that.
        size = sum(info.file_size for info in infos)
        if kind == "zip":
            stream.allowance.check(size)
            members = ((info.filename, zip_member(stream, file, info)) for info in infos)
            yield from _members(members, common_folder(info.filename for info in infos), reading, part)
            return
        stream.allowance.spend(size)
        if kind == "docx":
            yield from reading.in_pieces(docx_passages(zipfile.ZipFile(file)))
        else:
            yield from workbook_documents(path, reading)


def _members(
    members: Iterable[tuple[str, Stream]], wrapper: str, outer: Reading, part: Part | None
) -> Iterator[Document]:
    """A file that can't be read costs only itself."""
    for name, stream in members:
        reading = replace(outer, name=stream.name)
        if part and part.names_collections:
            reading = replace(reading, collection=collection_in(name, outer.collection, wrapper))
        begun = False
        try:
            with damage_as("corpus-file-damaged", reading.name):
                for document in _if_wanted(stream, reading):
                    begun = True
                    yield document
        except PlomadaError as error:
            if isinstance(error, UnpackingRefused) or error.code == "file-unwritable":
                raise
            code = "corpus-file-members-partly" if begun else "corpus-file-members-unread"
            outer.remarks.append(notice(code, files=[reading.name], cause=nested(error.code, **error.params)))
