"""Saving drafts as people type, and discarding one."""

from typing import Any

from fastapi import APIRouter, Response

from plomada.pages.drafts import HOMES, Handover, fields_of, on_page, take
from plomada.pages.visit import Form, Visiting, field, see
from plomada.workspace.deletion import erase_files_of, uploads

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
    """The drafts that are named, and those made at `address`, which take their files with them."""
    drafts = visit.workspace.drafts
    named = {name for name in form.getlist("discarded") if isinstance(name, str)} - HOMES.keys()
    held, back = drafts.under(), field(form, "back")
    whole = [each for each in held if each.address == field(form, "address")]
    drafts.close(*named, *(each.name for each in whole))
    erase_files_of(visit.workspace, whole)
    # Only the latest typing was discarded, so the files in the page's address still need their way back.
    files = {each.token for each in uploads(visit.workspace)}
    for each in held:
        if each.name in named and each.address == back and each.named & files:
            drafts.note_place(back, each.label.partition(" · ")[0])
    return see(back)
