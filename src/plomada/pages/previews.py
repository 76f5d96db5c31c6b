"""Shows what was understood of an upload, before it is used.

A file field `K` comes with a hidden `K_holds`, which names its kind. The script asks for the preview as soon
as a file is chosen. Without it, a form that brings a new file gets the preview in place of its result.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fastapi import APIRouter, HTTPException, Response
from starlette.datastructures import FormData, QueryParams

from plomada.api.file_kinds import InputFile
from plomada.api.file_summary import FileSummary, file_kinds
from plomada.api.uploads import keep_upload, kept_upload, summarise_upload
from plomada.core.errors import PlomadaError
from plomada.core.limits import LimitError
from plomada.pages.request import AppRequest, CurrentRequest, Form, field, text_fields
from plomada.pages.uploads import new_files, sheet_key, tokens

router = APIRouter(prefix="/uploads")

HOLDS = "_holds"
_MOST_FILES_SHOWN = 3


@dataclass(frozen=True)
class Choice:
    """Something that the person may settle about the file. With no `among`, it is typed."""

    option: str
    name: str
    value: str
    among: Sequence[str] = ()


@dataclass(frozen=True)
class Preview:
    """What was understood of the files in one field. Only the first few of many are read."""

    key: str
    tokens: Sequence[str]
    files: Sequence[FileSummary]
    choices: Sequence[Choice] = ()

    @property
    def usable(self) -> bool:
        return len(self.tokens) > len(self.files) or any(not each.problem for each in self.files)


@router.post("/preview")
def fragment(request: CurrentRequest, form: Form) -> Response:
    return request.page("understood.html", preview=_of_form(request, form, field(form, "field")))


def preview_page(request: AppRequest, form: FormData, back: str) -> Response | None:
    """A page with the preview and the rest of the form, unless the file has been seen already."""
    if not ((new_files(form) or "look" in form) and field(form, f"file{HOLDS}")):
        return None
    preview = _of_form(request, form, "file")
    own = {"file", "look", *(choice.name for choice in preview.choices), *("sheet",) * bool(new_files(form))}
    rest = [item for item in text_fields(form).multi_items() if item[0] not in own]
    url = request.http.url
    action = f"{url.path}?{url.query}" if url.query else url.path
    status = 200 if preview.usable else 400
    return request.page(
        "upload.html", back, status=status, preview=preview, rest=rest, action=action, back=back
    )


def with_files_kept(request: AppRequest, form: FormData) -> QueryParams:
    """A posted form as an address can hold it: each file is kept, and its token takes its place."""
    large = {name for name, kind in file_kinds().items() if kind.streamed}
    files = {
        key: keep_upload(request.workspace, str(file.filename), file.file, field(form, key + HOLDS) in large)
        for key in form
        for file in new_files(form, key)
    }
    dropped = {*files, *(key for key in form if key.endswith(HOLDS))}
    for key in files:
        # What was chosen about an earlier file says nothing of a new one.
        if kind := file_kinds().get(field(form, key + HOLDS)):
            dropped |= {sheet_key(key), *kind.options}
    typed = [item for item in text_fields(form).multi_items() if item[0] not in dropped]
    return QueryParams([*typed, *files.items()])


def preview_of(
    request: AppRequest, key: str, kind: str, kept: Sequence[str], typed: Mapping[str, str]
) -> Preview:
    """Read the uploads with the tokens `kept`. `typed` holds the form's other fields."""
    names = {"sheet": sheet_key(key), **{option: option for option in file_kinds()[kind].options}}
    chosen = {option: value for option, name in names.items() if (value := typed.get(name, "").strip())}
    files, sheets = [], list[str]()
    for token in kept[:_MOST_FILES_SHOWN]:
        try:
            path = kept_upload(request.workspace, token)
        except PlomadaError as error:
            files.append(FileSummary(kind=kind, file=token.rpartition("/")[2], problem=error))
            continue
        file = InputFile(path.name, path, request.workspace, chosen, glance=True)
        summary, own = summarise_upload(request.session, kind, file)
        files.append(summary)
        sheets = sheets or own
    return Preview(key, kept, files, _choices(files[0], names, chosen, sheets) if files else ())


def inline_preview(request: AppRequest, kind: str, file: InputFile) -> tuple[str, bool]:
    """The preview's markup for a file that is not kept, and whether the file can be used.

    The script sends the file again with any choice.
    """
    summary, sheets = summarise_upload(request.session, kind, file)
    preview = Preview("", [], [summary], _choices(summary, {"sheet": ""}, file.chosen, sheets))
    return request.render("understood.html", preview=preview), preview.usable


def _of_form(request: AppRequest, form: FormData, key: str) -> Preview:
    if (kind := field(form, f"{key}{HOLDS}")) not in file_kinds():
        raise HTTPException(400)
    if kind in ("vectors", "project"):
        request.session.require_host("models" if kind == "vectors" else "paths")
    streamed, sent = file_kinds()[kind].streamed, new_files(form, key)
    try:
        new = [keep_upload(request.workspace, str(each.filename), each.file, streamed) for each in sent]
    except LimitError as error:
        return Preview(key, [], [FileSummary(kind=kind, file="", problem=error)])
    if not (kept := new or tokens(form, key)):
        raise PlomadaError("upload-missing")
    return preview_of(request, key, kind, kept, text_fields(form))


def _choices(
    file: FileSummary, names: Mapping[str, str], chosen: Mapping[str, str], sheets: Sequence[str]
) -> list[Choice]:
    code, params = (file.problem.code, file.problem.params) if file.problem else ("", {})
    offered: dict[str, Sequence[str]] = {}
    if len(sheets) > 1 or (sheets and "sheet" in chosen and file.problem):
        offered["sheet"] = sheets
    if len(file.headings) > 1 or (file.headings and file.problem):
        offered |= {option: file.headings for option in names if option.endswith("_column")}
    offered |= file.offers
    if code.startswith("vectors-zip") or "member" in chosen:
        offered["member"] = params.get("choices", ()) if code.startswith("vectors-zip") else ()
    if "country" in names and (code.startswith("figures-country") or "country" in chosen):
        offered["country"] = ()
    if "lang" in names and (code in ("figures-language-needed", "esco-language") or "lang" in chosen):
        offered["lang"] = file_kinds()[file.kind].languages
    if code == "table-no-columns":
        # What was chosen for an earlier file must be possible to take back.
        offered |= {option: () for option in chosen if option.endswith("_column")}
    return [Choice(option, names[option], chosen.get(option, ""), among) for option, among in offered.items()]
