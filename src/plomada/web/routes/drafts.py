"""The routes that save drafts as people type, and discard them."""

from typing import Any

from fastapi import APIRouter, Response

from plomada.api.drafts import discard_drafts, on_page
from plomada.pages.drafts import LIVE_DRAFTS, Handover, fields_of, save_handover
from plomada.pages.request import CurrentRequest, Form, field, redirect

router = APIRouter()


@router.post("/assist/drafts")
def save(request: CurrentRequest, handed: Handover) -> dict[str, Any]:
    """The answer has what the page's drafts hold now, which another tab may have changed.

    A page that was drawn before these edits arrived also asks for its ways back to unfinished work.
    """
    refused = save_handover(request.http, request.workspace, handed)
    held = {name: fields_of(request.http, request.workspace, name) for name in handed.shown}
    answer: dict[str, Any] = {"refused": [each.id for each in refused], "held": held}
    if here := handed.ways_from:
        answer["ways"] = request.render("unfinished.html", here=here, **on_page(request.workspace, here))
    return answer


@router.post("/drafts/discard")
def discard(request: CurrentRequest, form: Form) -> Response:
    named = {name for name in form.getlist("discarded") if isinstance(name, str)} - LIVE_DRAFTS.keys()
    discard_drafts(request.workspace, named, field(form, "address"), field(form, "back"))
    return redirect(field(form, "back"))
