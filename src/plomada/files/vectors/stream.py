"""Bytes read once from start to end, whatever they were packed in."""

import lzma
import zipfile
import zlib
from collections.abc import Callable

from plomada.core.errors import PlomadaError

__all__ = ["HEAD_BYTES", "UNPACKING_ERRORS", "Stream"]

# Enough to recognise a format, and to hold several lines of the widest vectors.
HEAD_BYTES = 1 << 18
UNPACKING_ERRORS = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_MOST_AT_ONCE = 16 << 20


class Stream:
    """A reader that can look ahead, and whose failures are explained."""

    def __init__(self, read: Callable[[int], bytes], name: str, *, packing: str | None = None) -> None:
        self.name = name
        self.packing = packing
        self._read = read
        self._ahead = b""

    def read(self, size: int = -1) -> bytes:
        """`size` bytes, or fewer only at the end."""
        if size < 0:
            return b"".join(iter(lambda: self.read(_MOST_AT_ONCE), b""))
        parts = [self._ahead[:size]] if self._ahead else []
        missing = size - sum(map(len, parts))
        self._ahead = self._ahead[size:]
        # In pieces, so that a wild size in a damaged header reserves no memory.
        while missing and (part := self._fetch(min(missing, _MOST_AT_ONCE))):
            # Recoded text may come out longer than was asked for.
            self._ahead = part[missing:]
            parts.append(part[:missing])
            missing -= len(parts[-1])
        return b"".join(parts)

    def unread(self, data: bytes) -> None:
        self._ahead = data + self._ahead

    def head(self) -> bytes:
        data = self.read(HEAD_BYTES)
        self.unread(data)
        return data

    def _fetch(self, size: int) -> bytes:
        try:
            return self._read(size)
        except UNPACKING_ERRORS as error:
            code = "vectors-archive-cut" if isinstance(error, EOFError) else "vectors-archive-damaged"
            raise PlomadaError(code, file=self.name) from error
