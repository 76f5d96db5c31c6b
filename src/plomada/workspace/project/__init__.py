"""A whole workspace as one file, and that file's work added to a workspace."""

from contextlib import suppress
from pathlib import Path

from plomada.core.errors import PlomadaError

# A project that was unpacked and checked. From the moment that it has this name, all of it goes in.
RESTORING = ".restoring"


def finish_restoring(workspace: Path) -> None:
    """Finish a restore that was cut short. If there is no room for that yet, the workspace still opens."""
    with suppress(PlomadaError, OSError):
        if (workspace / RESTORING).exists():
            from plomada.workspace.project.restoring import finish

            finish(workspace)
