"""Writes files so that a kill, a power cut or a full disk leaves each either whole or untouched."""

import errno
import os
import shutil
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from plomada.core.errors import writing

DRAFT = ".draft-"
# Exactly our own names, since a draft may lie among the user's files.
_DRAFTS = DRAFT + "[0-9a-f]" * 32
_ABANDONED_AFTER_SECONDS = 24 * 3600
# Some file systems, mostly shared ones, have no way to be asked.
_CANNOT_FLUSH = (errno.EINVAL, errno.ENOTSUP, errno.EBADF, errno.EACCES)


def draft_name(folder: Path) -> Path:
    return folder / f"{DRAFT}{uuid.uuid4().hex}"


def write_whole(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is whole and on disk. Until then, `path` is as it was."""
    with writing(path), ExitStack() as held:
        if path.exists() and not path.is_file():
            # A pipe or a device is written to, never replaced.
            with path.open("wb") as file:
                yield file
            return
        target = Path(os.path.realpath(path))
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        sweep(target.parent)
        draft = draft_name(target.parent)
        try:
            with draft.open("xb") as file:
                lock(draft, held)
                with suppress(OSError):
                    shutil.copymode(target, draft)
                yield file
            move_in(draft, target)
        finally:
            with suppress(OSError):
                draft.unlink()


def move_in(draft: Path, target: Path) -> None:
    """Rename a finished file or folder: its contents reach the disk first, and its new name after."""
    for path in (*draft.rglob("*"), draft):
        flush(path)
    draft.replace(target)
    flush(target.parent)


def make_folder(folder: Path) -> None:
    """With its parents, so that what is then moved into it is found after a power cut."""
    lacking = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    for each in lacking:
        flush(each.parent)


def flush(path: Path) -> None:
    try:
        # Windows flushes only what is open for writing, and so no folder.
        descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in _CANNOT_FLUSH:
            raise


def sweep(store: Path) -> None:
    """Remove the drafts of a process that was killed. The system frees a lock however its holder ends."""
    for path in store.glob(_DRAFTS):
        with suppress(OSError), ExitStack() as held:
            # A file is locked before its first byte is written, so an empty one may be about to be.
            locked = lock(path, held) if path.is_dir() or path.stat().st_size else None
            if locked or (locked is None and is_abandoned(path)):
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def is_abandoned(path: Path) -> bool:
    """For what holds no lock: whether it has lain untouched for longer than any work pauses."""
    touched = max(each.stat().st_mtime for each in (path, *path.glob("*")))
    return time.time() - touched > _ABANDONED_AFTER_SECONDS


def lock(path: Path, held: ExitStack) -> bool | None:
    """False if it is someone else's, or gone. None where nothing can be locked."""
    if sys.platform == "win32":
        return None
    import fcntl

    try:
        descriptor = os.open(path, os.O_RDONLY)
        held.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, FileNotFoundError):
        return False
    except OSError:
        return None
    return True
