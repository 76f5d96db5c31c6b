"""Small files that come compressed. They are unpacked in memory, up to a limit."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable
from typing import IO

from plomada.core.errors import PlomadaError
from plomada.core.limits import UNPACKED_RATIO, UNPACKED_SIZE

__all__ = ["check_unpacked", "member_of", "unpacked"]

# A small file may repeat itself as much as it likes.
_GRACE = 8 << 20
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, RuntimeError, ValueError)


def check_unpacked(size: int, packed: int, file: str, code: str = "") -> None:
    """For a file that is held whole. `code` is a message of its own for too great a size."""
    if size > UNPACKED_SIZE.most:
        raise UNPACKED_SIZE.passed(file, code)
    if size > _GRACE + UNPACKED_RATIO.most * packed:
        raise UNPACKED_RATIO.passed(file, "limit-ratio")


def unpacked(data: bytes, file: str) -> bytes:
    """What a gzip or xz file holds. Any other is returned as it is."""
    if data.startswith(b"\xfd7zXZ"):
        return _within_the_limits(lambda: lzma.open(io.BytesIO(data)), len(data), file)
    if not data.startswith(b"\x1f\x8b"):
        return data
    return _within_the_limits(lambda: gzip.open(io.BytesIO(data)), len(data), file)


def member_of(data: bytes, file: str, member: str) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if member not in archive.namelist():
                raise PlomadaError("corpus-no-member", member=member, files=archive.namelist())
            # Python unpacks the other methods with no bound on memory.
            if archive.getinfo(member).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise PlomadaError("text-is-archive", file=file)
            return _within_the_limits(lambda: archive.open(member), len(data), file)
    except _DAMAGE as error:
        raise PlomadaError("packed-damaged", file=file) from error


def _within_the_limits(
    opener: Callable[[], IO[bytes] | gzip.GzipFile | lzma.LZMAFile], packed: int, file: str
) -> bytes:
    """It is unpacked twice: first only to measure it, so that a refusal takes no memory."""
    try:
        with opener() as stream:
            size = 0
            while piece := stream.read(1 << 20):
                check_unpacked(size := size + len(piece), packed, file)
        with opener() as stream:
            return stream.read(size)
    except _DAMAGE as error:
        raise PlomadaError("packed-damaged", file=file) from error
