"""Reads bytes once from start to end, and counts what they unpack to against the limits."""

import lzma
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace

from plomada.core.errors import PlomadaError
from plomada.core.limits import ARCHIVE_DEPTH, UNPACKED_RATIO, UNPACKED_SIZE, LimitError
from plomada.files.detection import HEAD

CHUNK = 1 << 20
# Small files may repeat themselves as much as they like.
GRACE, GRACE_IN_MEMORY = 32 << 20, 8 << 20
_MOST_AT_ONCE = 16 << 20
# The standard library reports a damaged archive in all of these ways.
_DAMAGE = (
    *(EOFError, OSError, ValueError, OverflowError, RuntimeError, struct.error),
    *(zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError),
)


class UnpackingRefused(LimitError):
    """Ends the reading of a whole archive, where other errors cost only one of its files."""


@dataclass
class Allowance:
    """Counts all that a file of `packed` bytes unpacks to, at any depth.

    A file that is held `in_memory` has a greatest size too. One of several `siblings` in a zip has
    only its share of the grace.
    """

    file: str
    packed: int
    in_memory: bool = False
    siblings: int = 1
    spent: int = 0

    def spend(self, unpacked: int) -> None:
        self.spent += unpacked
        if self.in_memory and self.spent > UNPACKED_SIZE.most:
            raise UNPACKED_SIZE.passed(self.file)
        grace, code = (GRACE_IN_MEMORY, "limit-ratio") if self.in_memory else (GRACE, UNPACKED_RATIO.code)
        if self.spent > grace // self.siblings + UNPACKED_RATIO.most * self.packed:
            raise UnpackingRefused(code, **UNPACKED_RATIO.fields(self.file))

    def check(self, unpacked: int) -> None:
        """Refuse a size that is declared beforehand, without counting it yet."""
        replace(self).spend(unpacked)


@dataclass
class Stream:
    """A reader that can look ahead. `packing` is what it came out of, and `depth` out of how many."""

    fetch: Callable[[int], bytes]
    name: str
    allowance: Allowance
    packing: str | None = None
    depth: int = 0
    _ahead: bytes = field(default=b"", init=False)

    def inner(self, read: Callable[[int], bytes], packing: str, name: str = "") -> "Stream":
        """What `read` unpacks from this stream, counted, and with its damage explained."""
        if self.depth >= ARCHIVE_DEPTH.most:
            raise UnpackingRefused(ARCHIVE_DEPTH.code, **ARCHIVE_DEPTH.fields(self.allowance.file))
        name = f"{self.name}/{name}" if name else self.name

        def fetch(size: int) -> bytes:
            with unpacking(name):
                data = read(size)
            # A tar packs nothing, so its files were counted when it was decompressed.
            self.allowance.spend(0 if packing == "tar" else len(data))
            return data

        return Stream(fetch, name, self.allowance, packing, self.depth + 1)

    def read(self, size: int = -1) -> bytes:
        """`size` bytes, or fewer only at the end."""
        if size < 0:
            return b"".join(self.chunks())
        parts = [self._ahead[:size]] if self._ahead else []
        missing = size - sum(map(len, parts))
        self._ahead = self._ahead[size:]
        # In pieces, so that a wild size in a damaged header reserves no memory.
        while missing and (part := self.fetch(min(missing, _MOST_AT_ONCE))):
            # Recoded text may come out longer than was asked for.
            self._ahead = part[missing:]
            parts.append(part[:missing])
            missing -= len(parts[-1])
        return b"".join(parts)

    def unread(self, data: bytes) -> None:
        self._ahead = data + self._ahead

    def head(self, size: int = HEAD) -> bytes:
        """The next bytes, which stay to be read."""
        self.unread(data := self.read(size))
        return data

    def chunks(self) -> Iterator[bytes]:
        return iter(lambda: self.read(CHUNK), b"")

    def drain(self) -> None:
        """Read to the end, which alone shows whether an archive is intact and within the limits."""
        for _ in self.chunks():
            pass


@contextmanager
def damage_as(code: str, file: str, errors: tuple[type[BaseException], ...] = (Exception,)) -> Iterator[None]:
    """Explains a damaged file, which fails with whatever the zip, XML or PDF library happens to raise."""
    try:
        yield
    except PlomadaError:
        raise
    except errors as error:
        raise PlomadaError(code, file=file) from error


def unpacking(file: str) -> AbstractContextManager[None]:
    return damage_as("packed-damaged", file, _DAMAGE)
