"""Opens compressed files and archives (gz, bz2, xz, zip and tar), within the limits on unpacking."""

import bz2
import gzip
import io
import lzma
import re
import struct
import tarfile
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import IO, Any, cast

from plomada.core.errors import PlomadaError
from plomada.files.detection import format_of, zip_format
from plomada.files.streams import Allowance, Stream, unpacking

COMPRESSIONS: dict[str, Callable[[Any], Any]] = {"gz": gzip.open, "bz2": bz2.open, "xz": lzma.open}
# Python unpacks the other methods of zip with no bound on memory, or not at all.
BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_LOCAL_HEADER = struct.Struct("<26xHH")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", "__pycache__", "$recycle.bin"}


def decompressed(stream: Stream) -> Stream:
    """The stream inside any compression. Browsers sometimes compress a download a second time."""
    while (kind := format_of(stream.head())) in COMPRESSIONS:
        stream = stream.inner(COMPRESSIONS[kind](stream).read, kind)
    return stream


def tar_members(stream: Stream) -> Iterator[tuple[str, Stream]]:
    """Each file's name and content, which must be read before the next is asked for."""
    with unpacking(stream.name), tarfile.open(fileobj=cast(IO[bytes], stream), mode="r|") as archive:
        for info in archive:
            name = _inner_name(info.name)
            if info.isfile() and not is_clutter(name) and (file := archive.extractfile(info)):
                stream.allowance.spend(info.size if info.issparse() else 0)
                yield name, stream.inner(file.read, "tar", name)
    stream.drain()


def zip_directory(file: IO[bytes], name: str) -> tuple[str, list[zipfile.ZipInfo]]:
    """What the zip is (see `zip_format`), and its files in order of name."""
    with unpacking(name), zipfile.ZipFile(file) as archive:
        members = [info for info in archive.infolist() if not info.is_dir()]
    for info in members:
        if not info.flag_bits & _UTF8_NAME:
            # macOS writes UTF-8 without saying so, and Windows writes its MS-DOS code page.
            with suppress(UnicodeEncodeError):
                info.filename = _utf8_or("cp850", info.filename.encode("cp437"))
        info.filename = _inner_name(info.filename)
    members = [info for info in members if info.filename and not is_clutter(info.filename)]
    return zip_format({info.filename for info in members}), sorted(members, key=lambda info: info.filename)


def zip_member(outer: Stream, file: IO[bytes], info: zipfile.ZipInfo) -> Stream:
    """One file of a zip. It is found by its place, so that no worker reads the whole directory again."""

    @cache
    def opened() -> zipfile.ZipExtFile:
        if info.flag_bits & _ENCRYPTED or info.compress_type not in BOUNDED_METHODS:
            raise PlomadaError("packed-locked", file=member.name)
        outer.allowance.check(info.file_size)
        file.seek(info.header_offset)
        file.seek(sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))), io.SEEK_CUR)
        return zipfile.ZipExtFile(file, "r", info)

    member = outer.inner(lambda size: opened().read(size), "zip", info.filename)
    return member


def unpacked_files(data: bytes, file: str, wanted: Callable[[str], object] = bool) -> dict[str, bytes]:
    """The files of a small archive whose names are `wanted`. Any other file comes under an empty name."""

    def members() -> Iterator[tuple[str, Stream]]:
        allowance = Allowance(file, len(data), in_memory=True)
        stream = decompressed(Stream(io.BytesIO(data).read, file, allowance))
        if format_of(stream.head()) == "tar":
            yield from ((name, decompressed(member)) for name, member in tar_members(stream) if wanted(name))
        elif infos := _plain_zip(data, file):
            for info in infos:
                if wanted(info.filename):
                    yield info.filename, decompressed(zip_member(stream, io.BytesIO(data), info))
        else:
            yield "", stream

    # It is unpacked twice: first only to measure it, so that a refusal takes no memory.
    for _, stream in members():
        stream.drain()
    return {name: stream.read() if stream.depth else data for name, stream in members()}


def only_file(data: bytes, file: str) -> tuple[bytes, str]:
    """The content and the name of the one file in a small archive. Any other file is returned as it is."""
    files = unpacked_files(data, file)
    if len(files) != 1:
        raise PlomadaError("packed-several" if files else "file-empty", file=file, files=list(files))
    [(name, data)] = files.items()
    return data, f"{file}/{name}" if name else file


def member_of(data: bytes, file: str, member: str) -> bytes:
    """The file of that name in a zip."""
    if member not in (files := unpacked_files(data, file, lambda name: name == member)):
        names = [info.filename for info in zip_directory(io.BytesIO(data), file)[1]]
        raise PlomadaError("corpus-no-member", member=member, files=names)
    return files[member]


def _plain_zip(data: bytes, file: str) -> list[zipfile.ZipInfo]:
    """Nothing for a workbook or a document, even one that is cut short."""
    if format_of(data) != "zip" or not zipfile.is_zipfile(io.BytesIO(data)):
        return []
    kind, infos = zip_directory(io.BytesIO(data), file)
    return infos if kind == "zip" else []


def is_clutter(name: str) -> bool:
    """Hidden files, and what systems and word processors leave in folders."""
    steps = [step for step in name.split("/") if step not in (".", "..")]
    return any(step.startswith((".", "~$")) or step.lower() in _CLUTTER for step in steps)


def printable_name(name: str) -> str:
    """A file's name that can be stored and printed, whatever system wrote it."""
    raw = re.sub("[\ud800-\udc7f\udd00-\udfff]", "?", name).encode("utf-8", "surrogateescape")
    return unicodedata.normalize("NFC", _utf8_or("cp1252", raw))


def _utf8_or(code_page: str, name: bytes) -> str:
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode(code_page, "replace")


def _inner_name(name: str) -> str:
    steps = name.replace("\\", "/").split("/")
    return printable_name("/".join(step for step in steps if step not in ("", ".", "..")))
