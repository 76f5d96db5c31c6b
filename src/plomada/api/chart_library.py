"""Makes the script that draws charts in the browser, and keeps it in the workspace."""

import threading
from contextlib import suppress
from importlib.metadata import version

from plomada.core.atomic_write import write_whole
from plomada.core.errors import PlomadaError
from plomada.language.word_frequency import guess_language
from plomada.workspace import Workspace

_bundling = threading.Lock()


def warm_up(workspace: Workspace) -> None:
    """While the first page is being read, load what the first chart will need."""
    chart_library(workspace)
    guess_language(["word"])


def chart_library(workspace: Workspace) -> bytes:
    """Vega-Lite as one script. It takes seconds to make."""
    path = workspace.folder / "cache" / f"vega-{version('vl-convert-python')}.js"
    with _bundling:
        with suppress(OSError):
            return path.read_bytes()
        import vl_convert

        script = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;").encode()
        with suppress(OSError, PlomadaError):
            path.parent.mkdir(exist_ok=True)
            write_whole(path, script)
        return script
