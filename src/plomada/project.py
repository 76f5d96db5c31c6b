"""A whole workspace as one file: to keep a copy, to hand it over, or to move it to another machine."""

import os
from pathlib import Path
from typing import Any

from plomada.core.atomic_write import replacing
from plomada.core.errors import PlomadaError, reading
from plomada.core.i18n import Translator, system_language
from plomada.core.notice import warn
from plomada.workspace import Workspace, chosen_folder
from plomada.workspace.project import restoring
from plomada.workspace.project.contents import Contents
from plomada.workspace.project.packing import Packing

__all__ = ["export", "restore"]

_Place = str | os.PathLike[str]


def export(file: _Place, *, workspace: _Place | None = None) -> dict[str, Any]:
    """Write all the workspace's work to a new file, and say what it holds.

    Models from the Hub or from a folder are only named in it; `outside` lists them.
    """
    return _said(_export(file, workspace), file)


def restore(file: _Place, *, workspace: _Place | None = None) -> dict[str, Any]:
    """Add a project's work to the workspace. Nothing is replaced: a name that is taken gains a number."""
    return _said(_restore(file, workspace), file)


def _export(file: _Place, workspace: _Place | None) -> Contents:
    path = Path(file).expanduser()
    if os.path.lexists(path):
        raise PlomadaError("file-exists", file=str(path))
    packing = Packing(Workspace(workspace).folder)
    with replacing(path) as written:
        written.writelines(packing.pieces())
    return packing.contents


def _restore(file: _Place, workspace: _Place | None) -> Contents:
    path = Path(file).expanduser()
    with reading(path), path.open("rb") as opened:
        return restoring.restore(opened, str(path), chosen_folder(workspace))


def _said(contents: Contents, file: _Place) -> dict[str, Any]:
    warn(contents.warnings)
    return contents.described(str(file), Translator(system_language()))
