"""The two assets that are made rather than shipped: the shared styles and the chart library."""

import threading
from contextlib import suppress
from importlib.metadata import version

from fastapi import APIRouter, Request, Response

from plomada.core.atomic_write import write_whole
from plomada.core.errors import PlomadaError
from plomada.language.word_frequency import guess_language
from plomada.reports.html import shared_css
from plomada.workspace import Workspace

router = APIRouter()
_bundling = threading.Lock()


@router.get("/assets/shared.css")
def styles() -> Response:
    return Response(shared_css(), media_type="text/css")


@router.get("/assets/vega.js")
def chart_library(request: Request) -> Response:
    return Response(
        _bundle(request.app.state.workspace),
        headers={"Cache-Control": "max-age=86400"},
        media_type="text/javascript",
    )


def warm_up(workspace: Workspace) -> None:
    """While the first page is being read, load what the first chart will need."""
    _bundle(workspace)
    guess_language(["word"])


def _bundle(workspace: Workspace) -> bytes:
    """It takes seconds to make, so the workspace keeps it."""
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
