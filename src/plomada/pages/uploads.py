"""Files that people gave a page. They are kept, so that the address can name them."""

import hashlib
import io
import re
import shutil
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, TypeVar

from starlette.datastructures import FormData, UploadFile

from plomada.api.file_kinds import InputFile
from plomada.core.atomic_write import make_folder, replacing
from plomada.core.errors import PlomadaError, writing
from plomada.core.limits import FILE_SIZE, read_file, read_stream
from plomada.store.staging import StagingFolder, staging_folder
from plomada.workspace import Workspace

T = TypeVar("T")

_TOKEN = re.compile(r"[0-9a-f]{24}/(?!\.)[\w .()-]{1,100}")


def keep_upload(workspace: Workspace, name: str, data: bytes | IO[bytes], streamed: bool = False) -> str:
    """The token that finds it again. It ends in the file's name. What is `streamed` is never read whole."""
    stream = io.BytesIO(data) if isinstance(data, bytes) else data
    if not streamed:
        FILE_SIZE.check(stream.seek(0, io.SEEK_END), name[-100:])
    last = unicodedata.normalize("NFC", re.split(r"[/\\]", name)[-1])
    safe = re.sub(r"[^\w .()-]+", "-", last)[-60:].strip(". ") or "file"
    stream.seek(0)
    digest = hashlib.sha256()
    while piece := stream.read(1 << 20):
        digest.update(piece)
    token = f"{digest.hexdigest()[:24]}/{safe}"
    path = workspace.folder / "uploads" / token
    if not path.exists():
        workspace.check_room(stream.tell())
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


def sheet_key(key: str) -> str:
    """The field that names the sheet of the upload in `key`."""
    return "sheet" if key == "file" else f"{key}_sheet"


def fresh(form: FormData, key: str = "file") -> list[UploadFile]:
    return [each for each in form.getlist(key) if isinstance(each, UploadFile) and each.filename]


def tokens(form: FormData, key: str = "file") -> list[str]:
    """Of the files that were uploaded before. A new file takes their place."""
    return [] if fresh(form, key) else [each for each in form.getlist(key) if each and isinstance(each, str)]


def file_names(form: FormData) -> list[str]:
    return [str(each.filename) for each in fresh(form)] + [each.rpartition("/")[2] for each in tokens(form)]


def uploaded_file(workspace: Workspace, form: FormData) -> InputFile:
    """The form's file and the sheet chosen for it, whether it comes with the form or came before."""
    if not (names := file_names(form)):
        raise PlomadaError("upload-missing")
    if new := fresh(form):
        data = read_stream(new[0].file, names[0])
    else:
        data = read_file(kept_upload(workspace, tokens(form)[0]), names[0])
    sheet = typed.strip() if isinstance(typed := form.get("sheet"), str) else ""
    return InputFile(names[0], data, workspace, {"sheet": sheet} if sheet else {})


def uploaded(workspace: Workspace, form: FormData, reader: Callable[..., T]) -> T:
    file = uploaded_file(workspace, form)
    return reader(file.data(), file.name, sheet=file.sheet)


def hold(workspace: Workspace, form: FormData) -> tuple[StagingFolder, dict[Path, str]]:
    """The form's files and their names, for a job that outlives the request and leaves no copy behind."""
    earlier = [kept_upload(workspace, token) for token in dict.fromkeys(tokens(form))]
    if new := fresh(form):
        workspace.check_room(sum(upload.size or 0 for upload in new))
    files: dict[Path, str] = {}
    with writing(workspace.folder):
        held = staging_folder(workspace.folder)
        for upload in new:
            files[path := held.folder / str(len(files))] = str(upload.filename)
            with path.open("wb") as copy:
                shutil.copyfileobj(upload.file, copy)
        for kept in earlier:
            files[path := held.folder / str(len(files))] = kept.name
            shutil.move(kept, path)
            with suppress(OSError):
                kept.parent.rmdir()
    return held, files
