"""The notebook page: the findings that a person kept, their notes on them, and the report."""

from typing import Any

from fastapi import APIRouter, HTTPException, Response

from plomada.api.notebook import tidy_text, write_texts, written_texts
from plomada.api.reports import presented_entry
from plomada.core.digest import digest
from plomada.pages.downloads import finding_download, report_download
from plomada.pages.drafts import HOMES, Home
from plomada.pages.visit import Form, Visit, Visiting, field, see

router = APIRouter(prefix="/notebook")

HOMES["notebook"] = Home(
    lambda request: written_texts(Visit.of(request).workspace),
    lambda request, typed: write_texts(Visit.of(request).workspace, typed),
)


@router.get("")
def overview(visit: Visiting, saved: bool = False) -> Response:
    notebook = visit.workspace.notebook
    entries = [(kept, presented_entry(kept, visit.t)) for kept in notebook.entries()]
    as_shown = " ".join(digest(key, tidy_text(text)) for key, text in written_texts(visit.workspace).items())
    flash = visit.t("notes-saved") if saved else None
    values: dict[str, Any] = {"entries": entries, "as_shown": as_shown, "flash": flash, **notebook.cover()}
    return visit.page("notebook.html", **values)


def save_notes(visit: Visit, form: Form) -> None:
    """Only what was changed on this page, which may be older than another tab's notes."""
    as_shown = set(field(form, "as_shown").split())
    typed = {key: tidy_text(field(form, key)) for key in form}
    changed = {key: text for key, text in typed.items() if digest(key, text) not in as_shown}
    write_texts(visit.workspace, changed)


@router.post("")
def act(visit: Visiting, form: Form) -> Response:
    """Whichever button was pressed, what was written on the page is saved first."""
    save_notes(visit, form)
    notebook = visit.workspace.notebook
    match field(form, "do").split():
        case ["report", kind]:
            shown = [presented_entry(each, visit.t) for each in notebook.entries()]
            return report_download(shown, kind, visit.t, **notebook.cover())
        case ["up" | "down" as way, id] if id.isdecimal():
            notebook.move(int(id), -1 if way == "up" else 1)
            return see(f"/notebook#entry-{id}")
        case ["remove", id] if id.isdecimal():
            notebook.remove(int(id))
            return see("/notebook")
    return see("/notebook?saved=1")


@router.get("/{id}/download.{kind}")
def download_entry(visit: Visiting, id: int, kind: str) -> Response:
    for kept in visit.workspace.notebook.entries():
        if kept.id == id:
            return finding_download(presented_entry(kept, visit.t), kind, visit.t)
    raise HTTPException(404)
