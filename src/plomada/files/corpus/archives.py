"""Compressed files as streams, with a limit on what they may unpack to."""

import bz2
import gzip
import io
import lzma
import re
import struct
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import IO, Any, Self, cast

from plomada.core.errors import PlomadaError
from plomada.core.limits import ARCHIVE_DEPTH, UNPACKED_RATIO, Limit, LimitError
from plomada.files.corpus.kinds import HEAD, is_clutter, signature_of
from plomada.files.corpus.parts import Member

# Small files may repeat themselves as much as they like.
GRACE = 32 << 20

_OPENERS: dict[str, Callable[[IO[bytes]], Any]] = {"gz": gzip.open, "bz2": bz2.open, "xz": lzma.open}
_LOCAL_HEADER = struct.Struct("<4s22xHH")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


class Refused(LimitError):
    """Ends the reading of a whole archive, where other errors cost only one of its files."""

    @classmethod
    def past(cls, limit: Limit, file: str) -> Self:
        return cls(limit.code, **limit.fields(file))


@dataclass
class Allowance:
    """All that has been unpacked, at any depth, against all that has been read from the disk."""

    file: str
    left: int

    def earn(self, packed: int) -> None:
        self.left += UNPACKED_RATIO.most * packed

    def spend(self, unpacked: int) -> None:
        self.left -= unpacked
        if self.left < 0:
            raise Refused.past(UNPACKED_RATIO, self.file)


class _Metered(io.RawIOBase):
    def __init__(self, source: IO[bytes], count: Callable[[int], None], head: bytes, most: int) -> None:
        self._source, self._count, self._head, self._left = source, count, head, most

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = min(len(buffer), self._left)
        data, self._head = self._head[:size], self._head[size:]
        data = data or self._source.read(size)
        self._count(len(data))
        self._left -= len(data)
        buffer[: len(data)] = data
        return len(data)


def metered(
    source: IO[bytes], count: Callable[[int], None] = lambda _: None, head: bytes = b"", most: int = 1 << 62
) -> IO[bytes]:
    """A stream of `head` and then `source`, up to `most` bytes, that tells `count` what passes."""
    return io.BufferedReader(_Metered(source, count, head, most))


def decompressed(stream: IO[bytes], kind: str, allowance: Allowance) -> IO[bytes]:
    return metered(_OPENERS[kind](stream), allowance.spend)


def try_unpacking(stream: IO[bytes], allowance: Allowance) -> None:
    """Unpack and discard for as long as the content only repeats itself: far quicker than reading it."""
    for depth in range(ARCHIVE_DEPTH.most):
        head = stream.read(HEAD)
        stream = metered(stream, head=head)
        if (kind := signature_of(head)) in _OPENERS:
            stream = decompressed(stream, kind, allowance)
            continue
        while depth and len(chunk := stream.read(1 << 18)) > UNPACKED_RATIO.most // 4 * len(
            zlib.compress(chunk, 1)
        ):
            pass
        return


def zip_members(archive: zipfile.ZipFile) -> list[tuple[str, int, Member]]:
    """Each file's name, size and place, in order of name."""
    files = [(_name(info), info) for info in archive.infolist() if not info.is_dir()]
    return [
        (
            name,
            i.file_size,
            Member(i.header_offset, i.compress_type, i.flag_bits, i.compress_size, i.CRC, len(files)),
        )
        for name, i in sorted(files, key=lambda file: file[0])
        if name and not is_clutter(name)
    ]


def is_bomb(archive: zipfile.ZipFile, size: int) -> bool:
    return sum(info.file_size for info in archive.infolist()) > GRACE + UNPACKED_RATIO.most * size


def office_kind(archive: zipfile.ZipFile) -> str | None:
    """Word and Excel files are zips too."""
    names = set(archive.namelist())
    if "[Content_Types].xml" not in names:
        return "office" if {"mimetype", "content.xml"} <= names else None
    if any(name.startswith("word/document") for name in names):
        return "docx"
    return "xlsx" if "xl/workbook.xml" in names else "office"


def open_member(file: IO[bytes], member: Member, size: int, name: str, allowance: Allowance) -> IO[bytes]:
    if member.flags & _ENCRYPTED:
        raise PlomadaError("corpus-file-password", file=name)
    # Python unpacks the other methods with no bound on memory, or not at all.
    if member.method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise PlomadaError("corpus-file-other-archive", file=name)
    file.seek(member.offset)
    mark, *lengths = _LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))
    if mark != b"PK\x03\x04":
        raise PlomadaError("corpus-file-damaged", file=name)
    file.seek(sum(lengths), io.SEEK_CUR)
    info = zipfile.ZipInfo(name)
    info.compress_type, info.compress_size = member.method, member.packed
    info.file_size, info.CRC = size, member.crc
    return metered(cast(IO[bytes], zipfile.ZipExtFile(file, "r", info)), allowance.spend)


def common_folder(names: Iterable[str]) -> str:
    """The folder that wraps everything in an archive, as when a folder is zipped; else nothing."""
    tops = {name[: name.find("/") + 1] for name in names}
    return tops.pop() if len(tops) == 1 else ""


def tar_wrapper(file: IO[bytes], kind: str, name: str) -> str:
    """Like `common_folder`. A tar has no list of its files, so it is read until two of them disagree."""
    allowance = Allowance(name, GRACE)
    stream = metered(file, allowance.earn)
    wrapper = None
    try:
        with tarfile.open(
            fileobj=stream if kind == "tar" else decompressed(stream, kind, allowance), mode="r|"
        ) as archive:
            for info in archive:
                if info.isfile() and not is_clutter(inner := inner_name(info.name)):
                    wrapper = common_folder([inner, wrapper or inner])
                    if not wrapper:
                        break
    except tarfile.ReadError:
        return ""
    return wrapper or ""


def shown(name: str) -> str:
    """A name that can be stored and printed, whatever system wrote it."""
    raw = re.sub("[\ud800-\udc7f\udd00-\udfff]", "?", name).encode("utf-8", "surrogateescape")
    try:
        name = raw.decode()
    except UnicodeDecodeError:
        name = raw.decode("cp1252", "replace")
    return unicodedata.normalize("NFC", name)


def inner_name(name: str) -> str:
    return shown("/".join(step for step in name.replace("\\", "/").split("/") if step not in ("", ".", "..")))


def _name(info: zipfile.ZipInfo) -> str:
    name = info.filename
    # macOS writes UTF-8 without saying so, and Windows writes its MS-DOS code page.
    if not info.flag_bits & _UTF8_NAME:
        try:
            name = name.encode("cp437").decode()
        except UnicodeDecodeError:
            name = name.encode("cp437").decode("cp850")
        except UnicodeEncodeError:
            pass
    return inner_name(name)
