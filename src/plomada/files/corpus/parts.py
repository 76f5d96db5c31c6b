"""Describes the parts of a corpus that are to be read, and the documents that come of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipInfo

from plomada.core.notice import Notice
from plomada.files.streams import CHUNK
from plomada.files.text import decode_chunks


@dataclass(frozen=True)
class Choices:
    text_column: str | None = None
    collection_column: str | None = None
    sheet: str | None = None


class Stretch(NamedTuple):
    """Bytes of a text file, or rows of a Parquet file. `line` is the number of its first line or row."""

    start: int
    end: int
    line: int = 1


@dataclass(frozen=True)
class Part:
    """A unit of work that needs no other: a file, a member of a zip, or a stretch of a big file.

    Where it is an archive and `names_collections` is set, the folders in it name the collections;
    in a tar, those below `wrapper`.
    """

    name: str
    size: int
    path: Path
    collection: str
    member: ZipInfo | None = None
    siblings: int = 1
    stretch: Stretch | None = None
    names_collections: bool = False
    wrapper: str = ""


@dataclass
class Document:
    """With `continues`, more of the document that the previous item, or the previous part, began."""

    name: str
    collection: str
    passages: list[str]
    continues: bool = False


@dataclass(frozen=True)
class Reading:
    """One file as it is being read: on the disk, or inside any number of archives.

    What has to be unpacked goes under `scratch`; with none, under the system's temporary folder.
    """

    name: str
    collection: str
    choices: Choices
    remarks: list[Notice]
    scratch: Path | None = None

    def decoded(self, chunks: Iterator[bytes]) -> Iterator[str]:
        return decode_chunks(chunks, self.name, self.remarks)

    def in_pieces(self, batches: Iterable[list[str]], continues: bool = False) -> Iterator[Document]:
        """The file as one document, handed on about a megabyte at a time."""
        held: list[str] = []
        size = 0
        for batch in batches:
            held += batch
            size += sum(map(len, batch))
            if size >= CHUNK // 2:
                yield Document(self.name, self.collection, held, continues)
                held, size, continues = [], 0, True
        if held:
            yield Document(self.name, self.collection, held, continues)
