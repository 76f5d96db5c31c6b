"""Reads the file fields of a form. A field brings a new file, or the token of one that was kept before."""

from starlette.datastructures import FormData, UploadFile

from plomada.api.file_kinds import InputFile
from plomada.api.uploads import Held, hold_uploads, kept_upload
from plomada.api.user_session import Workspace
from plomada.core.errors import PlomadaError
from plomada.core.limits import read_file, read_stream


def sheet_key(key: str) -> str:
    """The field that names the sheet of the upload in `key`."""
    return "sheet" if key == "file" else f"{key}_sheet"


def new_files(form: FormData, key: str = "file") -> list[UploadFile]:
    """The files that come with the form."""
    return [each for each in form.getlist(key) if isinstance(each, UploadFile) and each.filename]


def tokens(form: FormData, key: str = "file") -> list[str]:
    """The tokens of the files that were uploaded before. A new file takes their place."""
    named = [each for each in form.getlist(key) if each and isinstance(each, str)]
    return [] if new_files(form, key) else named


def file_names(form: FormData) -> list[str]:
    sent = [str(each.filename) for each in new_files(form)]
    return sent or [token.rpartition("/")[2] for token in tokens(form)]


def uploaded_file(workspace: Workspace, form: FormData) -> InputFile:
    """The form's file and the sheet chosen for it, whether it comes with the form or came before."""
    if not (names := file_names(form)):
        raise PlomadaError("upload-missing")
    if new := new_files(form):
        data = read_stream(new[0].file, names[0])
    else:
        data = read_file(kept_upload(workspace, tokens(form)[0]), names[0])
    sheet = typed.strip() if isinstance(typed := form.get("sheet"), str) else ""
    return InputFile(names[0], data, workspace, {"sheet": sheet} if sheet else {})


def hold_files(workspace: Workspace, form: FormData) -> Held:
    """The form's files and their names, for a job that outlives the request and leaves no copy behind."""
    sent = [(str(each.filename), each.file) for each in new_files(form)]
    return hold_uploads(workspace, sent, tokens(form))
