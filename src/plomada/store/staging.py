"""Makes and removes folders atomically, so that nobody ever opens half of one."""

import shutil
import weakref
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from plomada.core.atomic_write import draft_name, flush, lock, make_folder, move_in, sweep
from plomada.core.errors import PlomadaError, writing


class StagingFolder:
    """A private folder in the store, gone afterwards however the work ends.

    It exists from the moment it is made, so a request may fill it and leave the `with` to a job.
    """

    def __init__(self, store: Path) -> None:
        held = ExitStack()
        self.close = weakref.finalize(self, held.close)
        with writing(store):
            make_folder(store)
            sweep(store)
            while not self._begin(store, held):
                held.close()

    def _begin(self, store: Path, held: ExitStack) -> bool:
        """False if a sweep took it in the instant before it was locked."""
        self.folder = draft_name(store)
        self.folder.mkdir()
        locked = lock(self.folder, held)
        held.callback(shutil.rmtree, self.folder, ignore_errors=True)
        return locked is not False and self.folder.exists()

    def __enter__(self) -> Path:
        return self.folder

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.close()
        if isinstance(error, PlomadaError) and error.params.get("file") == str(self.folder):
            error.params["file"] = str(self.folder.parent)


def publish_folder(draft: Path, name: str, is_whole: Callable[[], bool]) -> None:
    """Give a finished draft its name. A whole folder of that name stays, and a damaged one is replaced."""
    folder = draft.with_name(name)
    with writing(draft.parent), ExitStack() as repairing:
        if folder.exists() and not is_whole():
            from filelock import FileLock

            # Without the lock, one repairer could remove the copy that another has just put in place.
            repairing.enter_context(FileLock(draft.with_name(".repair.lock")))
            if not is_whole():
                discard(folder)
        try:
            if not folder.exists():
                move_in(draft, folder)
        except OSError:
            # Someone else may have got there first.
            if not is_whole():
                raise


def discard(folder: Path) -> None:
    doomed = draft_name(folder.parent)
    with writing(folder.parent), suppress(FileNotFoundError):
        folder.rename(doomed)
        flush(folder.parent)
    shutil.rmtree(doomed, ignore_errors=True)
