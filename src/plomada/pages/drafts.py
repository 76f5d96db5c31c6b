"""Takes the drafts that a browser sends, and merges them into a posted form. See `static/drafts.js`."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from typing import Any

from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from plomada.api.drafts import Edit, Fields, owner_of, save_edits
from plomada.api.user_session import Workspace
from plomada.core.errors import PlomadaError
from plomada.core.notice import Frozen

# The field in which a form that is sent brings its `Handover`.
_HANDOVER = "draft"
_writing_live = threading.Lock()


@dataclass(frozen=True)
class LiveDraft:
    """A draft that is the work itself, as the notebook's notes are. Each edit is written straight to it."""

    read: Callable[[Request], Mapping[str, str]]
    write: Callable[[Request, Mapping[str, str]], object]


LIVE_DRAFTS: dict[str, LiveDraft] = {}


class Handover(Frozen):
    """A browser's unsaved edits. `shown` has the fields on its page, for each draft there.

    With a form, `own` has the ids of the edits made in it, and `ending` the drafts that close once it is
    accepted.
    """

    owner: str
    edits: list[Edit] = []
    shown: dict[str, list[str]] = {}
    own: list[str] = []
    ending: list[str] = []
    ways_from: str = ""


def save_handover(request: Request, workspace: Workspace, handed: Handover) -> list[Edit]:
    """Save the edits, and return those that were refused."""
    if handed.owner != owner_of(workspace):
        raise PlomadaError("drafts-of-another")
    refused = save_edits(workspace, [each for each in handed.edits if each.name not in LIVE_DRAFTS])
    live = [each for each in handed.edits if each.name in LIVE_DRAFTS]
    for edit in filterfalse(workspace.drafts.is_outdated, live):
        with _writing_live:
            if not edit.fits(fields_of(request, workspace, edit.name)):
                refused.append(edit)
            elif edit.field and edit.value:
                LIVE_DRAFTS[edit.name].write(request, {edit.field: edit.value[0]})
    return refused


def fields_of(request: Request, workspace: Workspace, name: str) -> Fields:
    if name in LIVE_DRAFTS:
        return {key: [value] for key, value in LIVE_DRAFTS[name].read(request).items()}
    return workspace.drafts.fields(name)


async def merge_drafts(request: Request, workspace: Workspace, form: FormData) -> FormData:
    """A form that was sent, with whatever another tab has saved of its fields since it was shown."""
    if not isinstance(given := form.get(_HANDOVER), str):
        return form
    try:
        handed = Handover.model_validate_json(given)
    except ValidationError as error:
        raise PlomadaError("request-unreadable") from error
    return await run_in_threadpool(_merged, request, workspace, form, handed)


def _merged(request: Request, workspace: Workspace, form: FormData, handed: Handover) -> FormData:
    if any(edit.id in handed.own for edit in save_handover(request, workspace, handed)):
        raise PlomadaError("drafts-changed-elsewhere")
    request.state.sent_drafts = (workspace, [name for name in handed.ending if name not in LIVE_DRAFTS])
    items = [item for item in form.multi_items() if item[0] != _HANDOVER]
    for name, shown in handed.shown.items():
        for field, values in fields_of(request, workspace, name).items():
            if field in shown:
                items = _with_field(items, field, values)
    return FormData(items)


def _with_field(items: list[tuple[str, Any]], field: str, values: Sequence[str]) -> list[tuple[str, Any]]:
    key, is_checkbox, own = field.partition("\t")
    others = [(name, value) for name, value in items if name != key or (is_checkbox and value != own)]
    # The order stays wherever nothing changed, since it may end up in an address.
    sent = [value.replace("\r\n", "\n") for name, value in items if name == key and isinstance(value, str)]
    unchanged = (own in sent) == bool(values) if is_checkbox else sent == list(values)
    return items if unchanged else others + [(key, value) for value in values]


def move_sent_draft(request: Request, workspace: Workspace, address: str, always: bool = False) -> str:
    """For a form that was sent but isn't finished: its draft now leads to `address`, which holds it.

    A form that had no draft gets one only with `always`.
    """
    names = _sent(request)[1]
    moved = [each.label for each in workspace.drafts.under() if each.name in names]
    if moved or always:
        _close_sent(request)
        workspace.drafts.note_place(address, "".join(moved[:1]))
    return address


def _sent(request: Request) -> tuple[Workspace | None, list[str]]:
    return getattr(request.state, "sent_drafts", (None, []))


def _close_sent(request: Request) -> None:
    workspace, names = _sent(request)
    if workspace and names:
        request.state.sent_drafts = (workspace, [])
        workspace.drafts.close(*names)


class ClosingSentDrafts:
    """A form's draft lasts until its route has accepted it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def closing(message: Message) -> None:
            if message.get("status", 400) < 400 and "sent_drafts" in scope.get("state", ()):
                await run_in_threadpool(_close_sent, Request(scope))
            await send(message)

        await self._app(scope, receive, closing)
