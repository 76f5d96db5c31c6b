"""Saving drafts as people type, and discarding one."""

from typing import Any

from fastapi import APIRouter, Response

from plomada.web.context import Form, Visiting, field, see
from plomada.web.drafts import HOMES, Handover, fields_of, on_page, take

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
    """The drafts that are named, and those made at `address`."""
    drafts = visit.workspace.drafts
    named = {name for name in form.getlist("discarded") if isinstance(name, str)} - HOMES.keys()
    drafts.close(*named, *(each.name for each in drafts.under() if each.address == field(form, "address")))
    return see(field(form, "back"))
