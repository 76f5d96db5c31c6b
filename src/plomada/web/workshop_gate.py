"""Finds whose session a request is for. In a workshop, nothing else is served to one who hasn't joined."""

from contextlib import nullcontext

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from plomada.api.workshop import Workshop, without_downloads
from plomada.core.errors import PlomadaError
from plomada.pages.request import is_for_a_script, language_of, link, redirect

KEY_COOKIE = "plomada-key"
JOIN = "/join"
_FOR_ANYONE = ("/static/", "/assets/")


class WorkshopGate:
    def __init__(self, app: ASGIApp, workshop: Workshop) -> None:
        self._app, self._workshop = app, workshop

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"].startswith(_FOR_ANYONE):
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        session = await run_in_threadpool(self._workshop.session, key_of(request))
        request.state.session = session
        app = self._app if session or scope["path"] == JOIN else _turned_away(request)
        try:
            with without_downloads() if session and session.is_guest else nullcontext():
                await app(scope, receive, send)
        finally:
            if session:
                self._workshop.tidy_after(session)


def key_of(request: Request) -> str:
    """Being on the server's own machine counts for nothing: behind a proxy, everybody is."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else request.cookies.get(KEY_COOKIE, "")


def _turned_away(request: Request) -> Response:
    if is_for_a_script(request):
        refusal = {"error": PlomadaError("join-first").described(language_of(request))}
        return JSONResponse(refusal, 401, {"WWW-Authenticate": "Bearer"})
    wanted = f"{request.url.path}?{request.url.query}".rstrip("?") if request.method == "GET" else "/"
    return redirect(link(JOIN, back=None if wanted == "/" else wanted))
