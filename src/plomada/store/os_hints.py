"""Gives the system hints that change no result. Where it doesn't know them, they do nothing."""

import ctypes
import mmap
import os
import sys
from contextlib import suppress
from typing import IO

# The largest block from which glibc takes the hint is 32 MiB.
_BYTES = 31 << 20


def reuse_freed_memory() -> None:
    """glibc hands a large block back to the system when it is freed, and the next is faulted in afresh.

    Once it has seen a larger one freed, it keeps up to twice that for reuse.
    """
    bytes(_BYTES)


def return_freed_memory() -> None:
    """glibc keeps what is freed between blocks in use, such as a dropped model's weights, until asked."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def discard_memory(address: int, size: int) -> None:
    """Hand back the whole pages among these bytes, which must never be read again."""
    start, end = address + -address % mmap.PAGESIZE, address + size - (address + size) % mmap.PAGESIZE
    if sys.platform != "win32" and start < end:
        ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED)


def start_writing(file: IO[bytes], start: int = 0) -> None:
    """Send what was just written on its way to disk, so that the flush at the end has little to wait for."""
    if hasattr(os, "posix_fadvise"):
        with suppress(OSError):
            os.posix_fadvise(file.fileno(), start, 0, os.POSIX_FADV_DONTNEED)


def allow_open_files(count: int) -> None:
    """So many more than usual. Each mapped file holds one, and the usual limit may be as low as 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # A corpus may be open several times, and beside others.
        wanted = 256 + 4 * count
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with suppress(OSError, ValueError):
                most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
                resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
