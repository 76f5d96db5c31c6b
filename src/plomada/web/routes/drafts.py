"""The routes that save drafts as people type, and discard them."""

from typing import Any

from fastapi import APIRouter, Response

from plomada.api.drafts import discard_drafts, on_page
from plomada.pages.drafts import HOMES, Handover, fields_of, take
from plomada.pages.visit import Form, Visiting, field, see

router = APIRouter()


@router.post("/assist/drafts")
def save(visit: Visiting, handed: Handover) -> dict[str, Any]:
    """The answer has what the page's drafts hold now, which another tab may have changed.

    A page that was drawn before these edits arrived also asks for its ways back to unfinished work.
    """
    refused = take(visit.request, visit.workspace, handed)
    held = {name: fields_of(visit.request, visit.workspace, name) for name in handed.shown}
    answer: dict[str, Any] = {"refused": [each.id for each in refused], "held": held}
    if here := handed.ways_from:
        ways = visit.page("unfinished.html", here=here, **on_page(visit.workspace, here))
        answer["ways"] = bytes(ways.body).decode()
    return answer


@router.post("/drafts/discard")
def discard(visit: Visiting, form: Form) -> Response:
    named = {name for name in form.getlist("discarded") if isinstance(name, str)} - HOMES.keys()
    discard_drafts(visit.workspace, named, field(form, "address"), field(form, "back"))
    return see(field(form, "back"))
