"""What a workspace holds of people's own: deleting it, taking it away in one file, and bringing it back."""

from datetime import UTC, date, datetime
from itertools import chain
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import StreamingResponse

from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.notice import Notice
from plomada.pages.previews import shown_first
from plomada.pages.uploads import file_names, hold
from plomada.pages.visit import Form, Visit, Visiting, attachment, field, link, see
from plomada.store.figures import FOLDER, FigureStore
from plomada.workspace import deletion
from plomada.workspace.project import layout, restoring
from plomada.workspace.project.contents import Contents, held
from plomada.workspace.project.packing import Packing
from plomada.workspace.subjects import stored_item

router = APIRouter(prefix="/project")

_HERE = "/project"
_RESTORING = "project-job"
_JOBS_TO_LOOK_AT = 50


@router.get("")
def overview(visit: Visiting, deleted: str = "", restored: str = "") -> Response:
    if restored and (result := _last_restored(visit)):
        warnings = [Notice.model_validate(each).say(visit.t) for each in result["warnings"]]
        flash = visit.t("project-restored", file=result["file"], held=held(result))
        return _overview(visit, flash=flash, warnings=warnings)
    return _overview(visit, flash=visit.t("project-deleted") if deleted else None)


@router.get("/export")
def export(visit: Visiting) -> Response:
    host = visit.workspace.host
    pieces = Packing(visit.workspace.folder, host.subjects.all() if host else None).pieces()
    # What fails at the start can still be explained on a page.
    first = next(pieces)
    headers = attachment(visit.t("project-file-name", date=date.today().isoformat()))
    # It is compressed already.
    headers |= {"Cache-Control": "no-store", "Content-Encoding": "identity"}
    return StreamingResponse(chain([first], pieces), 200, headers, "application/octet-stream")


@router.post("/restore")
def restore(visit: Visiting, form: Form) -> Response:
    """A project may name the server's folders and hold a workshop's people, so this is the host's alone."""
    visit.require_host("paths")
    if preview := shown_first(visit, form, _HERE):
        return preview
    if not file_names(form):
        return _overview(visit, 400, error=visit.t("upload-missing"))
    try:
        kept, files = hold(visit.workspace, form)
    except PlomadaError as error:
        return _overview(visit, 400, error=error.message(visit.t.language))
    (path, name), workspace = next(iter(files.items())), visit.workspace.folder

    def work() -> dict[str, Any]:
        with kept, path.open("rb") as file:
            contents = restoring.restore(file, name, workspace)
        return {"next": link(_HERE, restored=1), "restored": contents.described(name, visit.t)}

    return see(f"/jobs/{visit.jobs.start(nested(_RESTORING, file=name), work, _HERE)}")


@router.post("/delete/{what}")
def delete(visit: Visiting, what: str, form: Form) -> Response:
    workspace, name = visit.workspace, field(form, "name")
    try:
        if what == "upload":
            deletion.erase_upload(workspace, name)
        elif what == "subject":
            visit.resolver.remove(name)
        elif what == "figures":
            _own_figures(visit).remove(name)
        elif what == "drafts":
            closed = workspace.drafts.under()
            workspace.drafts.close_all()
            deletion.erase_files_of(workspace, closed)
        elif what == "copies":
            deletion.erase_working_copies(workspace)
        elif what in deletion.KEPT_APART:
            deletion.erase_kept_apart(workspace, what)
        else:
            raise HTTPException(404)
    except PlomadaError as error:
        return _overview(visit, 400, error=error.message(visit.t.language))
    return see(link(_HERE, deleted=1))


def _own_figures(visit: Visit) -> FigureStore:
    """Without those that a workshop's host lends."""
    return FigureStore(visit.workspace.folder / FOLDER)


def _last_restored(visit: Visit) -> dict[str, Any] | None:
    recent = visit.jobs.recent(_JOBS_TO_LOOK_AT)
    job = next((each for each in recent if each.title["code"] == _RESTORING and each.state == "done"), None)
    return visit.jobs.get(job.id).result["restored"] if job else None


def _overview(visit: Visit, status: int = 200, **values: Any) -> Response:
    workspace, outside, copied = visit.workspace, Contents(), []
    for each in reversed(workspace.subjects.all()):
        if not workspace.is_lent(each.name):
            outside.add_model(each.name, each.recipe)
            copied += [each] if stored_item(each.recipe) else []
    only_named = [
        # A participant's debiased copy may rest on a folder of the host's, whose place is not theirs to know.
        visit.t("project-host-named", name=each.params["name"])
        if visit.desk.is_guest and each.code == "project-folder-named"
        else each.say(visit.t)
        for each in outside.not_packed()
    ]
    return visit.page(
        "project.html",
        status,
        _HERE,
        uploads=[
            (each, datetime.fromtimestamp(each.when, UTC).isoformat()) for each in deletion.uploads(workspace)
        ],
        copied=copied,
        figures=list(dict.fromkeys(str(each["name"]) for each in _own_figures(visit).described())),
        apart=[*(what for what in deletion.KEPT_APART if deletion.holds(workspace, what)), "drafts"],
        only_named=only_named,
        people=len(layout.workspaces(workspace.folder)) - 1,
        may_restore=not visit.desk.is_guest,
        **{"warnings": [], **values},
    )
