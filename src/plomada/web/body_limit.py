"""Refuses a request that is too large, before it is read and while it comes."""

from collections.abc import Callable

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from plomada.core import limits
from plomada.core.limits import LimitError


class BodyRefused(BaseException):
    """Carries a `LimitError`. It is no `Exception`, which FastAPI would take for a parsing error."""


class BodyLimit:
    def __init__(self, app: ASGIApp, explain: Callable[[Request, Exception], Response]) -> None:
        self._app, self._explain = app, explain

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        kind = request.headers.get("content-type", "").lower()
        is_stranger = getattr(request.state, "session", True) is None
        is_json = request.url.path.startswith("/api/")
        takes_files = kind.startswith("multipart/") and not (is_stranger or is_json)
        limit = limits.UPLOAD_SIZE if takes_files else limits.REQUEST_SIZE
        received, pieces = 0, []

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(body := message.get("body", b""))
            try:
                limit.check(received)
                if is_json:
                    pieces.append(body)
                    if not message.get("more_body"):
                        limits.check_json_nesting(b"".join(pieces), "JSON")
            except LimitError as error:
                raise BodyRefused(error) from error
            return message

        try:
            announced = request.headers.get("content-length", "")
            if announced.isdecimal() and int(announced) > limit.most:
                raise BodyRefused(limit.passed())
            await self._app(scope, counted, send)
        except BodyRefused as refused:
            response = await run_in_threadpool(self._explain, request, *refused.args)
            await response(scope, receive, send)
