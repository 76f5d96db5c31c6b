"""Stops the work of a request whose sender has left."""

import asyncio
import threading

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from plomada.core.progress import Cancelled, cancelled_by

# What is posted to these only asks for an answer. Any other form stores something, and is seen through.
_ASKING = ("/api/", "/assist/", "/uploads/preview")


class CancelOnDisconnect:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not (scope["method"] == "GET" or scope["path"].startswith(_ASKING)):
            await self._app(scope, receive, send)
            return
        left, received = threading.Event(), asyncio.Event()

        async def listen() -> Message:
            """Not before the body has come, which is for the app to read at its own pace."""
            await received.wait()
            while (message := await receive())["type"] != "http.disconnect":
                pass
            left.set()
            return message

        async def passed_on() -> Message:
            if received.is_set():
                return await asyncio.shield(listening)
            if not (message := await receive()).get("more_body"):
                received.set()
            return message

        if scope["method"] == "GET":
            received.set()
        listening = asyncio.create_task(listen())
        try:
            with cancelled_by(left):
                await self._app(scope, passed_on, send)
        except Cancelled:
            pass
        finally:
            listening.cancel()
