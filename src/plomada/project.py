"""A whole workspace as one file: to keep a copy, to hand it over, or to move it to another machine."""

from typing import Any

from plomada.api.docstrings import documented
from plomada.api.functions import Place
from plomada.api.projects import Contents, export_project, restore_project
from plomada.core.i18n import Translator, system_language
from plomada.core.notice import warn

__all__ = ["export", "restore"]


@documented("project.export")
def export(file: Place, *, workspace: Place | None = None) -> dict[str, Any]:
    """Write all the workspace's work to a new file, and say what it holds.

    Models from the Hub or from a folder are only named in it; `outside` lists them.
    """
    return _said(export_project(file, workspace), file)


@documented("project.restore")
def restore(file: Place, *, workspace: Place | None = None) -> dict[str, Any]:
    """Add a project's work to the workspace. Nothing is replaced: a name that is taken gains a number."""
    return _said(restore_project(file, workspace), file)


def _said(contents: Contents, file: Place) -> dict[str, Any]:
    warn(contents.warnings)
    return contents.described(str(file), Translator(system_language()))
