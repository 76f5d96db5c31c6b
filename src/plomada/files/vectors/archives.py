"""Taking a file out of its gzip, bz2, xz or zip wrapping, without writing it anywhere."""

import bz2
import gzip
import lzma
import re
import zipfile
from contextlib import ExitStack
from pathlib import PurePosixPath
from typing import IO, Any

from plomada.core.errors import PlomadaError
from plomada.files.vectors.formats import FORMATS, PACKINGS, recognise
from plomada.files.vectors.stream import HEAD_BYTES, UNPACKING_ERRORS, Stream

__all__ = ["decompress", "unzip"]

_OPENERS: dict[str, Any] = {"gzip": gzip.open, "bz2": bz2.open, "xz": lzma.open}
_CLUTTER = re.compile(
    r"(^|/)(__MACOSX/|\.[^/.][^/]*$|(readme|licen[cs]e|copying|notice|l[eé]eme)[^/]*$)", re.IGNORECASE
)
# zipfile reports a damaged directory in all of these ways.
_ZIP_ERRORS = (*UNPACKING_ERRORS, ValueError, OverflowError)


def decompress(stream: Stream, packing: str, stack: ExitStack) -> Stream:
    return Stream(stack.enter_context(_OPENERS[packing](stream)).read, stream.name, packing=packing)


def unzip(file: IO[bytes], name: str, member: str | None, stack: ExitStack) -> tuple[IO[bytes], str]:
    """The member that holds the vectors, open, and its name for messages."""
    try:
        archive = stack.enter_context(zipfile.ZipFile(file))
        chosen = _choose(archive, name, member)
        return stack.enter_context(archive.open(chosen)), f"{name}/{chosen}"
    except RuntimeError as error:
        # A password, or a compression method that Python lacks.
        raise PlomadaError("vectors-zip-locked", file=name) from error
    except _ZIP_ERRORS as error:
        raise PlomadaError("vectors-archive-damaged", file=name) from error


def _choose(archive: zipfile.ZipFile, name: str, member: str | None) -> str:
    files = sorted(entry for entry in archive.namelist() if not entry.endswith("/"))
    if member in files:
        return member
    if any(entry.endswith("vocab/key2row") for entry in files):
        raise PlomadaError("vectors-is-other-archive", file=name)
    if "[Content_Types].xml" in files:
        raise PlomadaError("vectors-is-spreadsheet", file=name)
    choices = [entry for entry in files if not _CLUTTER.search(entry)]
    if len(choices) > 1:
        choices = [entry for entry in choices if _may_hold_vectors(archive, entry)]
    if not choices:
        raise PlomadaError("vectors-zip-empty", file=name)
    if member is None:
        if len(choices) > 1:
            raise PlomadaError("vectors-zip-choose", file=name, choices=choices)
        return choices[0]
    named = [entry for entry in choices if PurePosixPath(entry).name == member]
    if len(named) != 1:
        raise PlomadaError("vectors-zip-no-member", file=name, member=member, choices=choices)
    return named[0]


def _may_hold_vectors(archive: zipfile.ZipFile, entry: str) -> bool:
    with archive.open(entry) as file:
        return recognise(file.read(HEAD_BYTES)) in FORMATS + PACKINGS
