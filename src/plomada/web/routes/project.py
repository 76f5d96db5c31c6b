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
from plomada.pages.previews import shown_first
from plomada.pages.uploads import file_names, hold
from plomada.pages.visit import Form, Visit, Visiting, attachment, field, link, see

router = APIRouter(prefix="/project")

_HERE = "/project"
_RESTORING = "project-job"
_JOBS_TO_LOOK_AT = 50


@router.get("")
def overview(visit: Visiting, deleted: str = "", restored: str = "") -> Response:
    if restored and (result := _last_restored(visit)):
        warnings = [Notice.model_validate(each).say(visit.t) for each in result["warnings"]]
        flash = visit.t("project-restored", file=result["file"], held=projects.held(result))
        return _overview(visit, flash=flash, warnings=warnings)
    return _overview(visit, flash=visit.t("project-deleted") if deleted else None)


@router.get("/export")
def export(visit: Visiting) -> Response:
    pieces = projects.pieces(visit.workspace)
    # What fails at the start can still be explained on a page.
    first = next(pieces)
    headers = attachment(visit.t("project-file-name", date=date.today().isoformat()))
    # It is compressed already.
    headers |= {"Cache-Control": "no-store", "Content-Encoding": "identity"}
    return StreamingResponse(chain([first], pieces), 200, headers, "application/octet-stream")


@router.post("/restore")
def restore(visit: Visiting, form: Form) -> Response:
    """A project may name the server's folders and hold a workshop's people, so this is the host's alone."""
    visit.desk.require_host("paths")
    if preview := shown_first(visit, form, _HERE):
        return preview
    try:
        if not file_names(form):
            raise PlomadaError("upload-missing")
        kept, files = hold(visit.workspace, form)
    except PlomadaError as error:
        return _overview(visit, 400, error=error.message(visit.t.language))
    path, name = next(iter(files.items()))

    def work() -> dict[str, Any]:
        with kept:
            contents = projects.restore_project(path, visit.workspace.folder, name)
        return {"next": link(_HERE, restored=1), "restored": contents.described(name, visit.t)}

    return see(f"/jobs/{visit.jobs.start(nested(_RESTORING, file=name), work, _HERE)}")


@router.post("/delete/{what}")
def delete(visit: Visiting, what: str, form: Form) -> Response:
    if what not in projects.ERASABLE:
        raise HTTPException(404)
    try:
        projects.erase(visit.resolver, what, field(form, "name"))
    except PlomadaError as error:
        return _overview(visit, 400, error=error.message(visit.t.language))
    return see(link(_HERE, deleted=1))


def _last_restored(visit: Visit) -> dict[str, Any] | None:
    recent = visit.jobs.recent(_JOBS_TO_LOOK_AT)
    job = next((each for each in recent if each.title["code"] == _RESTORING and each.state == "done"), None)
    return visit.jobs.get(job.id).result["restored"] if job else None


def _overview(visit: Visit, status: int = 200, **values: Any) -> Response:
    held = projects.holdings(visit.workspace)
    held["uploads"] = [(each, datetime.fromtimestamp(each.when, UTC).isoformat()) for each in held["uploads"]]
    return visit.page("project.html", status, _HERE, **{"warnings": [], **held, **values})
