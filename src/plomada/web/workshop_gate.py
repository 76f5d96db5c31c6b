"""Lets people into a workshop, and finds whose session a request is for. Others get only the Join page."""

import secrets
from contextlib import nullcontext

from fastapi import APIRouter
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from plomada.api.workshop import Workshop, without_downloads
from plomada.core.errors import PlomadaError
from plomada.core.wordlist import clean
from plomada.pages.request import Form, field, is_for_a_script, language_of, link, redirect, render_page

router = APIRouter()

KEY_COOKIE = "plomada-key"
JOIN, ROOM = "/join", "/room"
_SECONDS_REMEMBERED = 90 * 24 * 3600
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


@router.get(JOIN)
def show_join_page(http: Request, code: str = "", key: str = "", back: str = "") -> Response:
    """A link only fills the form in: following one must not put anybody at a stranger's session."""
    return _join_page(http, {"code": code, "key": key, "back": back}, bool(key), None)


@router.post(JOIN)
def enter(http: Request, form: Form) -> Response:
    typed = {name: field(form, name) for name in ("code", "name", "key", "back")}
    workshop: Workshop = http.app.state.workshop
    client = http.client.host if http.client else ""
    try:
        if "key" in form:
            key = workshop.come_back(typed["key"], client)
            response = redirect(typed["back"] or (ROOM if key == workshop.host_key else "/"))
        else:
            person = session.person if (session := http.state.session) and session.is_guest else None
            if person and person.name == clean(typed["name"]):
                key = key_of(http)
            else:
                key = workshop.join(typed["code"], typed["name"], client, field(form, "form")[:64])
            response = redirect(link(ROOM, welcome=1, back=typed["back"] or None))
    except PlomadaError as error:
        return _join_page(http, typed, "key" in form, error)
    over_https = http.headers.get("origin", "").startswith("https:")
    response.set_cookie(KEY_COOKIE, key, _SECONDS_REMEMBERED, httponly=True, secure=over_https)
    return response


def _join_page(http: Request, typed: dict[str, str], returning: bool, error: PlomadaError | None) -> Response:
    here = link(JOIN, {name: typed[name] or None for name in ("code", "back")})
    status = 200 if error is None else 429 if error.code == "join-too-many" else 400
    values = {"typed": typed, "returning": returning, "form": secrets.token_hex(16)}
    return render_page(http, "join.html", here, error, status, **values)
