"""Keeps other sites from using the app through the user's browser."""

from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from plomada.core.i18n import Translator
from plomada.core.machine import is_loopback
from plomada.pages.request import language_of

_HEADERS = {
    # Vega sets inline styles; scripts come from here alone, and none is evaluated.
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


class OriginCheck:
    """Refuses requests from other sites, and adds the security headers.

    A workshop answers `at_any_address`: a name that a stranger points here comes with nobody's key.
    """

    def __init__(self, app: ASGIApp, at_any_address: bool = False) -> None:
        self._app, self._at_any_address = app, at_any_address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._app
        if scope["type"] == "http" and (refusal := _refusal(request := Request(scope), self._at_any_address)):
            app = PlainTextResponse(Translator(language_of(request))(refusal), 403)
        await app(scope, receive, send_with_headers)


def _refusal(request: Request, at_any_address: bool) -> str | None:
    host = request.headers.get("host", "")
    try:
        ours = "@" not in host and is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        ours = False
    if not (ours or at_any_address):
        return "foreign-host"
    own = [f"{scheme}://{host}".lower() for scheme in ("http", "https")[: 1 + at_any_address]]
    if request.headers.get("origin", own[0]).lower() not in own:
        return "foreign-origin"
    # A link from elsewhere may open a page; an image or a script from elsewhere may not ask for one.
    from_elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    followed_link = request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"
    return "foreign-origin" if from_elsewhere and not followed_link else None
