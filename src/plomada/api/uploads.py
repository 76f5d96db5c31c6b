"""Keeps the files that people upload, so that an address can name them, and says what each holds."""

import hashlib
import io
import re
import shutil
import unicodedata
from collections.abc import Hashable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from plomada.api.file_kinds import InputFile
from plomada.api.file_summary import FileSummary, file_kinds, summarise_file
from plomada.api.user_session import UserSession
from plomada.core.atomic_write import make_folder, replacing
from plomada.core.errors import PlomadaError, writing
from plomada.core.limits import FILE_SIZE, LimitError
from plomada.core.lru_cache import LRUCache
from plomada.files.workbook import is_workbook, sheet_names
from plomada.store.staging import StagingFolder
from plomada.workspace import Workspace

# The folder that goes when its `with` ends, and the name under which each file in it was sent.
Held = tuple[StagingFolder, dict[Path, str]]

_TOKEN = re.compile(r"[0-9a-f]{24}/(?!\.)[\w .()-]{1,100}")
# A page is drawn again and again. An upload's path holds its digest, so its summary never goes stale.
_summaries: LRUCache[Hashable, tuple[FileSummary, list[str]]] = LRUCache(64)


def keep_upload(workspace: Workspace, name: str, data: bytes | IO[bytes], streamed: bool = False) -> str:
    """The token that finds it again. It ends in the file's name. What is `streamed` is never read whole."""
    stream = io.BytesIO(data) if isinstance(data, bytes) else data
    size = stream.seek(0, io.SEEK_END)
    if not streamed:
        FILE_SIZE.check(size, name[-100:])
    last = unicodedata.normalize("NFC", re.split(r"[/\\]", name)[-1])
    safe = re.sub(r"[^\w .()-]+", "-", last)[-60:].strip(". ") or "file"
    stream.seek(0)
    digest = hashlib.file_digest(stream, "sha256")  # type: ignore[call-overload]
    token = f"{digest.hexdigest()[:24]}/{safe}"
    path = workspace.folder / "uploads" / token
    if not path.exists():
        workspace.check_room(size)
    with writing(path):
        make_folder(path.parent)
    stream.seek(0)
    with replacing(path) as file:
        shutil.copyfileobj(stream, file)
    return token


def kept_upload(workspace: Workspace, token: str) -> Path:
    path = workspace.folder / "uploads" / token
    if not (_TOKEN.fullmatch(token) and path.is_file()):
        raise PlomadaError("upload-gone", file=token.rpartition("/")[2][:100])
    return path


def hold_uploads(workspace: Workspace, new: Sequence[tuple[str, IO[bytes]]], tokens: Sequence[str]) -> Held:
    """Take new files and kept ones for a job that outlives its request and leaves no copy behind."""
    earlier = [kept_upload(workspace, token) for token in dict.fromkeys(tokens)]
    if new:
        workspace.check_room(sum(stream.seek(0, io.SEEK_END) for _, stream in new))
    files: dict[Path, str] = {}
    with writing(workspace.folder):
        held = StagingFolder(workspace.folder)
        for name, stream in new:
            files[path := held.folder / str(len(files))] = name
            stream.seek(0)
            with path.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
        for kept in earlier:
            files[path := held.folder / str(len(files))] = kept.name
            shutil.move(kept, path)
            with suppress(OSError):
                kept.parent.rmdir()
    return held, files


def summarise_upload(session: UserSession, kind: str, file: InputFile) -> tuple[FileSummary, list[str]]:
    """What was understood of a file, and the names of its sheets if it is a workbook."""

    def read(_: object = None) -> list[tuple[FileSummary, list[str]]]:
        return [session.in_reading_turn(lambda: _with_sheets(kind, file))]

    known = file_kinds()[kind]
    if known.streamed or known.read_afresh or isinstance(file.content, bytes):
        return read()[0]
    return _summaries.of([(file.content, kind, tuple(file.chosen.items()))], read)[0]


def _with_sheets(kind: str, file: InputFile) -> tuple[FileSummary, list[str]]:
    summary, _ = summarise_file(kind, file)
    about_sheets = summary.problem and "sheet" in summary.problem.code
    if (summary.sheet or about_sheets or file.sheet) and not isinstance(summary.problem, LimitError):
        with suppress(PlomadaError):
            if is_workbook(data := file.data()):
                return summary, sheet_names(data, file.name)
    return summary, []
