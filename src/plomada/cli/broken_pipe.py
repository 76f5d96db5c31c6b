"""Wraps standard output and error, whose reader may leave early, as `head` does."""

import errno
import os
from collections.abc import Callable
from typing import Any, TextIO

from plomada.core.errors import PlomadaError, reason_of


class PipeSafeStream:
    """What comes after the reader has left is dropped, so the command ends with its own status."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._try(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._try(self._stream.flush)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _try(self, writing: Callable[[], object]) -> None:
        try:
            writing()
        except OSError as error:
            # Python flushes once more as it ends, and would complain again.
            nowhere = os.open(os.devnull, os.O_WRONLY)
            os.dup2(nowhere, self._stream.fileno())
            os.close(nowhere)
            # Windows says "invalid argument" of a closed pipe.
            if error.errno not in (errno.EPIPE, errno.EINVAL):
                raise PlomadaError("cli-output-failed", reason=reason_of(error)) from error
