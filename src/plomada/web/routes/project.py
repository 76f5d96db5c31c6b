"""The project page: saving a workspace as one file, restoring one, and deleting what people gave it."""

from datetime import UTC, date, datetime
from itertools import chain
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import StreamingResponse

from plomada.api import projects
from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.notice import Notice
from plomada.pages.downloads import attachment
from plomada.pages.previews import preview_page
from plomada.pages.request import AppRequest, CurrentRequest, Form, field, link, redirect
from plomada.pages.uploads import file_names, hold_files

router = APIRouter(prefix="/project")

_HERE = "/project"
_RESTORING = "project-job"
_JOBS_TO_LOOK_AT = 50


@router.get("")
def overview(request: CurrentRequest, deleted: str = "", restored: str = "") -> Response:
    if restored and (result := _last_restored(request)):
        warnings = [Notice.model_validate(each) for each in result["warnings"]]
        flash = request.t("project-restored", file=result["file"], held=projects.held(result))
        return _overview(request, flash=flash, warnings=warnings)
    return _overview(request, flash=request.t("project-deleted") if deleted else None)


@router.get("/export")
def export(request: CurrentRequest) -> Response:
    pieces = projects.pieces(request.workspace)
    # What fails at the start can still be explained on a page.
    first = next(pieces)
    headers = attachment(request.t("project-file-name", date=date.today().isoformat()))
    # It is compressed already.
    headers |= {"Cache-Control": "no-store", "Content-Encoding": "identity"}
    return StreamingResponse(chain([first], pieces), 200, headers, "application/octet-stream")


@router.post("/restore")
def restore(request: CurrentRequest, form: Form) -> Response:
    """A project may name the server's folders and hold a workshop's people, so this is the host's alone."""
    request.session.require_host("paths")
    if preview := preview_page(request, form, _HERE):
        return preview
    try:
        if not file_names(form):
            raise PlomadaError("upload-missing")
        kept, files = hold_files(request.workspace, form)
    except PlomadaError as error:
        return _overview(request, error=error)
    path, name = next(iter(files.items()))

    def work() -> dict[str, Any]:
        with kept:
            contents = projects.restore_project(path, request.workspace.folder, name)
        return {"next": link(_HERE, restored=1), "restored": contents.described(name, request.t)}

    return redirect(f"/jobs/{request.jobs.start(nested(_RESTORING, file=name), work, _HERE)}")


@router.post("/delete/{what}")
def delete(request: CurrentRequest, what: str, form: Form) -> Response:
    if what not in projects.ERASABLE:
        raise HTTPException(404)
    try:
        projects.erase(request.resolver, what, field(form, "name"))
    except PlomadaError as error:
        return _overview(request, error=error)
    return redirect(link(_HERE, deleted=1))


def _last_restored(request: AppRequest) -> dict[str, Any] | None:
    recent = request.jobs.recent(_JOBS_TO_LOOK_AT)
    job = next((each for each in recent if each.title["code"] == _RESTORING and each.state == "done"), None)
    return request.jobs.get(job.id).result["restored"] if job else None


def _overview(request: AppRequest, **values: Any) -> Response:
    held = projects.holdings(request.workspace)
    uploaded = [(each, datetime.fromtimestamp(each.when, UTC).isoformat()) for each in held.pop("uploads")]
    return request.page("project.html", _HERE, uploaded=uploaded, **held, **values)
