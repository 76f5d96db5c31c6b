"""Restores a project file: all of it goes into the workspace, or none of it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from plomada.core.atomic_write import move_in
from plomada.core.errors import PlomadaError, writing
from plomada.core.notice import Notice
from plomada.store.database import Database
from plomada.store.staging import StagingFolder, discard
from plomada.workspace.project import layout
from plomada.workspace.project.checking import check
from plomada.workspace.project.contents import Contents
from plomada.workspace.project.merging import merge
from plomada.workspace.project.unpacking import ProjectFile


def restore(file: IO[bytes], name: str, workspace: Path) -> Contents:
    project = ProjectFile(file, name)
    with _no_folder_left(workspace), StagingFolder(workspace) as scratch:
        project.unpack(scratch)
        contents = check(scratch, project)
        _check_target(scratch, workspace)
        with _restore_lock(workspace):
            _finish(workspace)
            with writing(workspace):
                move_in(scratch, workspace / layout.RESTORING)
            try:
                contents.warnings += _finish(workspace)
            except PlomadaError as error:
                problem = {"code": error.code, "params": error.params}
                raise PlomadaError("project-unfinished", problem=problem) from error
    contents.warnings += contents.not_here()
    return contents


def finish_restoring(workspace: Path) -> None:
    """Finish a restore that was cut short. If there is no room for that yet, the workspace still opens."""
    with suppress(PlomadaError, OSError):
        if (workspace / layout.RESTORING).exists():
            with _restore_lock(workspace):
                _finish(workspace)


def _finish(workspace: Path) -> list[Notice]:
    if not (workspace / layout.RESTORING).exists():
        return []
    said = merge(workspace / layout.RESTORING, workspace)
    discard(workspace / layout.RESTORING)
    return said


def _check_target(source: Path, target: Path) -> None:
    """What it would be merged with may be newer or damaged too, and that is better known beforehand."""
    for theirs in layout.workspaces(source):
        ours = target / theirs.relative_to(source)
        for name, migrations in layout.DATABASES.items():
            if (ours / name).exists():
                Database(ours / name, migrations)
        for item in layout.items(theirs):
            layout.is_whole(ours / item.relative_to(theirs))


@contextmanager
def _restore_lock(workspace: Path) -> Iterator[None]:
    from filelock import FileLock

    with writing(workspace), FileLock(workspace / f"{layout.RESTORING}.lock"):
        yield


@contextmanager
def _no_folder_left(workspace: Path) -> Iterator[None]:
    """A refusal leaves no empty folder that was made for it."""
    with writing(workspace):
        made = [each for each in (workspace, *workspace.parents) if not each.exists()]
    try:
        yield
    finally:
        with suppress(OSError):
            for folder in made:
                folder.rmdir()
