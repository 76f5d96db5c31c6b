"""Saving drafts as people type, and discarding one."""

from typing import Any

from fastapi import APIRouter, Response

from plomada.web.context import Form, Visiting, field, see
from plomada.web.drafts import HOMES, Handover, fields_of, take

router = APIRouter()


@router.post("/assist/drafts")
def save(visit: Visiting, handed: Handover) -> dict[str, Any]:
    """The answer has what the page's drafts hold now, which another tab may have changed."""
    refused = take(visit.request, visit.workspace, handed)
    held = {name: fields_of(visit.request, visit.workspace, name) for name in handed.shown}
    return {"refused": [each.id for each in refused], "held": held}


@router.post("/drafts/discard")
def discard(visit: Visiting, form: Form) -> Response:
    """The drafts that are named, and those made at `address`."""
    drafts = visit.workspace.drafts
    named = {name for name in form.getlist("name") if isinstance(name, str)} - HOMES.keys()
    drafts.close(*named, *(each.name for each in drafts.under() if each.address == field(form, "address")))
    return see(field(form, "back"))
