"""Records which converted copy came from which file, so that an unchanged file is not read again."""

import glob
import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from plomada.core.atomic_write import write_whole
from plomada.core.errors import PlomadaError
from plomada.files.vectors.spacy import spacy_files

_FOLDER = ".origins"


class Origin:
    """A file or folder as it is now. Losing this record costs only time, so failures are let pass."""

    def __init__(self, store: Path, path: Path, member: str | None) -> None:
        self._path = Path(os.path.realpath(path))
        key = hashlib.sha256(json.dumps([str(self._path), member]).encode()).hexdigest()[:32]
        self._record = store / _FOLDER / f"{key}.json"
        # Taken before reading, so that a file that changes meanwhile is read again next time.
        self._state = _state(spacy_files(self._path) if os.path.isdir(path) else [self._path])  # noqa: PTH112

    def recall(self, trust: bool) -> str | None:
        """The fingerprint of its copy, if nothing has changed."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            record = json.loads(self._record.read_bytes())
            if record["pickled"] and not (trust and record["arrays"] == self._arrays()):
                return None
            if self._state and record["files"] == self._state:
                return str(record["fingerprint"])
        return None

    def remember(self, fingerprint: str, pickled: bool) -> None:
        if not self._state:
            return
        arrays = self._arrays() if pickled else []
        record = {"fingerprint": fingerprint, "files": self._state, "pickled": pickled, "arrays": arrays}
        with suppress(OSError, PlomadaError):
            self._record.parent.mkdir(exist_ok=True)
            write_whole(self._record, json.dumps(record).encode())

    def _arrays(self) -> list[list[str | int]]:
        """gensim keeps a pickle's large arrays in files beside it."""
        return _state(sorted(self._path.parent.glob(f"{glob.escape(self._path.name)}.*.np[yz]")))


def copied_from_files(store: Path) -> set[str]:
    """The fingerprints of the tables that were converted from a file, rather than computed."""
    found = set()
    for path in (store / _FOLDER).glob("*.json"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            found.add(str(json.loads(path.read_bytes())["fingerprint"]))
    return found


def forget(store: Path, fingerprint: str) -> None:
    for path in (store / _FOLDER).glob("*.json"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            if json.loads(path.read_bytes())["fingerprint"] == fingerprint:
                path.unlink()


def _state(paths: list[Path]) -> list[list[str | int]]:
    """Empty for what cannot be recognised again, such as a pipe."""
    try:
        return [[str(path), path.stat().st_size, path.stat().st_mtime_ns] for path in paths if path.is_file()]
    except OSError:
        return []
