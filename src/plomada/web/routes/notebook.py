"""Findings that I kept, my notes on them, and the report."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, HTTPException, Response

from plomada.api.reports import presented_entry
from plomada.core.digest import digest
from plomada.pages.downloads import finding_download, report_download
from plomada.pages.drafts import HOMES, Home
from plomada.pages.visit import Form, Visit, Visiting, field, see
from plomada.workspace.notebook import Notebook

router = APIRouter(prefix="/notebook")


def _fields(notebook: Notebook) -> dict[str, str]:
    return {f"note-{id}": note for id, note in notebook.notes().items()} | notebook.cover()


def _write(notebook: Notebook, typed: Mapping[str, str]) -> None:
    for key, held in _fields(notebook).items():
        if (text := _tidy(typed.get(key, held))) == held:
            continue
        if key.startswith("note-"):
            notebook.write_note(int(key.removeprefix("note-")), text)
        else:
            notebook.write_on_cover(key, text)


def _tidy(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


HOMES["notebook"] = Home(
    lambda request: _fields(Visit.of(request).workspace.notebook),
    lambda request, typed: _write(Visit.of(request).workspace.notebook, typed),
)


@router.get("")
def overview(visit: Visiting, saved: bool = False) -> Response:
    notebook = visit.workspace.notebook
    entries = [(kept, presented_entry(kept, visit.t)) for kept in notebook.entries()]
    as_shown = " ".join(digest(key, _tidy(text)) for key, text in _fields(notebook).items())
    flash = visit.t("notes-saved") if saved else None
    values: dict[str, Any] = {"entries": entries, "as_shown": as_shown, "flash": flash, **notebook.cover()}
    return visit.page("notebook.html", **values)


def save_notes(visit: Visit, form: Form) -> None:
    """Only what was changed on this page, which may be older than another tab's notes."""
    as_shown = set(field(form, "as_shown").split())
    typed = {key: _tidy(field(form, key)) for key in form}
    changed = {key: text for key, text in typed.items() if digest(key, text) not in as_shown}
    _write(visit.workspace.notebook, changed)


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
