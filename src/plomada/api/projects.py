"""Saves a whole workspace as one file, restores such a file, and lists and deletes what people gave it."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from plomada.api.functions import Place
from plomada.api.subject_resolver import SubjectResolver
from plomada.core.atomic_write import replacing
from plomada.core.errors import PlomadaError, reading
from plomada.core.notice import notice
from plomada.store.figures import FOLDER, FigureStore
from plomada.workspace import Workspace, chosen_folder, deletion
from plomada.workspace.project import layout, restoring
from plomada.workspace.project.contents import Contents, held
from plomada.workspace.project.packing import Packing
from plomada.workspace.subjects import stored_item

__all__ = ["ERASABLE", "Contents", "erase", "export_project", "held", "holdings", "pieces", "restore_project"]

ERASABLE = ("upload", "subject", "figures", "drafts", "copies", *deletion.KEPT_APART)


def export_project(file: Place, workspace: Place | None) -> Contents:
    path = Path(file).expanduser()
    if os.path.lexists(path):
        raise PlomadaError("file-exists", file=str(path))
    packing = Packing(Workspace(workspace).folder)
    with replacing(path) as written:
        written.writelines(packing.pieces())
    return packing.contents


def pieces(workspace: Workspace) -> Iterator[bytes]:
    """A project file, bit by bit. A participant's names what the host lent them."""
    return Packing(workspace.folder, workspace.host.subjects.all() if workspace.host else None).pieces()


def restore_project(file: Place, workspace: Place | None, name: str | None = None) -> Contents:
    """`name` is what messages call the file, if not by its path."""
    path = Path(file).expanduser()
    with reading(path, name), path.open("rb") as opened:
        return restoring.restore(opened, name or str(path), chosen_folder(workspace))


def holdings(workspace: Workspace) -> dict[str, Any]:
    """What a workspace holds of people's own, and the notices about models that a project only names."""
    own = [each for each in reversed(workspace.subjects.all()) if not workspace.is_lent(each.name)]
    outside = Contents()
    for each in own:
        outside.add_model(each.name, each.recipe)
    only_named = [
        # A participant's debiased copy may rest on a folder of the host's, whose place is not theirs to know.
        notice("project-host-named", name=each.params["name"])
        if workspace.host and each.code == "project-folder-named"
        else each
        for each in outside.not_packed()
    ]
    return {
        "uploads": deletion.uploads(workspace),
        "copied": [each for each in own if stored_item(each.recipe)],
        "figures": list(dict.fromkeys(str(each["name"]) for each in _own_figures(workspace).described())),
        "apart": [*(what for what in deletion.KEPT_APART if deletion.holds(workspace, what)), "drafts"],
        "only_named": only_named,
        "people": len(layout.workspaces(workspace.folder)) - 1,
    }


def erase(resolver: SubjectResolver, what: str, name: str) -> None:
    """Delete something of a kind in `ERASABLE`. `name` says which upload, subject or source of figures."""
    workspace = resolver.workspace
    if what == "upload":
        deletion.erase_upload(workspace, name)
    elif what == "subject":
        resolver.remove(name)
    elif what == "figures":
        _own_figures(workspace).remove(name)
    elif what == "drafts":
        closed = workspace.drafts.under()
        workspace.drafts.close_all()
        deletion.erase_files_of(workspace, closed)
    elif what == "copies":
        deletion.erase_working_copies(workspace)
    else:
        deletion.erase_kept_apart(workspace, what)


def _own_figures(workspace: Workspace) -> FigureStore:
    """Without those that a workshop's host lends."""
    return FigureStore(workspace.folder / FOLDER)
