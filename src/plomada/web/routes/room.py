"""The pages of a workshop: joining it, coming back to it, and sharing with the room."""

import secrets

from fastapi import APIRouter, HTTPException, Request, Response

from plomada.api import sharing
from plomada.api.reports import presented_entry
from plomada.api.workshop import Workshop
from plomada.core.errors import PlomadaError
from plomada.core.wordlist import clean
from plomada.pages.downloads import finding_download
from plomada.pages.visit import Form, Visit, Visiting, desk_of, field, link, local, outside_page, see
from plomada.reports.presented import Presented
from plomada.web.routes.notebook import save_notes
from plomada.web.workshop_gate import JOIN, KEY_COOKIE, key_of

router = APIRouter()

ROOM = "/room"
_SECONDS_REMEMBERED = 90 * 24 * 3600
_FINDINGS_A_PAGE = 20


def _workshop(request: Request) -> Workshop:
    workshop: Workshop = request.app.state.workshop
    return workshop


def _my_id(visit: Visit) -> str:
    assert visit.desk.person
    return visit.desk.person.id


@router.get(JOIN)
def door(request: Request, code: str = "", key: str = "", back: str = "") -> Response:
    """A link only fills the form in: following one must not put anybody at a stranger's desk."""
    return _door(request, {"code": code, "key": key, "back": back})


@router.post(JOIN)
def enter(request: Request, form: Form) -> Response:
    typed = {name: field(form, name) for name in ("code", "name", "key", "back")}
    workshop, client = _workshop(request), request.client.host if request.client else ""
    try:
        if "key" in form:
            key = workshop.come_back(typed["key"], client)
            response = see(typed["back"] or (ROOM if key == workshop.host_key else "/"))
        else:
            desk = desk_of(request)
            if desk and desk.is_guest and desk.person and desk.person.name == clean(typed["name"]):
                key = key_of(request)
            else:
                key = workshop.join(typed["code"], typed["name"], client, field(form, "form")[:64])
            response = see(link(ROOM, welcome=1, back=typed["back"] or None))
    except PlomadaError as error:
        return _door(request, typed, error, returning="key" in form)
    over_https = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(KEY_COOKIE, key, _SECONDS_REMEMBERED, httponly=True, secure=over_https)
    return response


def _door(
    request: Request, typed: dict[str, str], error: PlomadaError | None = None, returning: bool = False
) -> Response:
    here = link(JOIN, {name: typed[name] or None for name in ("code", "back")})
    status = 200 if error is None else 429 if error.code == "join-too-many" else 400
    values = {"typed": typed, "returning": returning or bool(typed["key"]), "form": secrets.token_hex(16)}
    return outside_page(request, "join.html", status, here, error, **values)


@router.get(ROOM)
def room(
    visit: Visiting, welcome: bool = False, back: str = "", done: str = "", page: int = 0, renewed: str = ""
) -> Response:
    flash = visit.t(f"room-done-{done}") if done in ("shared", "kept", "withdrawn", "removed") else None
    workshop, page = _workshop(visit.request), max(0, page)
    new_key = "" if visit.desk.is_guest else workshop.renewed_key(renewed)
    shared = [] if welcome else workshop.room.shared()
    findings = [each for each in shared if each.kind == "finding"][page * _FINDINGS_A_PAGE :]
    return visit.page(
        "room.html",
        lists=[(each, sharing.shared_list(each)) for each in shared if each.kind == "list"],
        findings=[(each, *_headline(each, visit)) for each in findings[:_FINDINGS_A_PAGE]],
        older=link(ROOM, page=page + 1) if findings[_FINDINGS_A_PAGE:] else None,
        key=key_of(visit.request),
        address=visit.request.url.netloc,
        hosting=None if visit.desk.is_guest else {"code": workshop.code, "people": workshop.room.people()},
        lent=[each.name for each in workshop.host.workspace.subjects.all()],
        welcome=welcome,
        back=local(back),
        flash=flash,
        renewed={"id": renewed, "key": new_key} if new_key else None,
    )


@router.post(f"{ROOM}/share")
def share(visit: Visiting, form: Form) -> Response:
    room, me = _workshop(visit.request).room, _my_id(visit)
    if name := field(form, "list"):
        room.share(me, "list", visit.workspace.lists.get(name).model_dump_json())
    else:
        save_notes(visit, form)
        entries = {str(each.id): each for each in visit.workspace.notebook.entries()}
        if (entry := entries.get(field(form, "finding"))) is None:
            raise PlomadaError("room-share-gone")
        sharing.share_finding(room, me, entry)
    return see(link(ROOM, done="shared"))


@router.get(ROOM + "/shared/{id}")
def shared_finding(visit: Visiting, id: int) -> Response:
    shared = _workshop(visit.request).room.one_shared(id)
    shown = _shown(shared, visit)
    is_kept = visit.workspace.notebook.holds(shown.finding)
    # Its words open where the reader has the same model or texts, under whatever name.
    name = next((visit.resolver.name_of(each.fingerprint) for each in shown.finding.subjects), "")
    own = {
        role: name
        for role in ("vectors", "corpus")
        for each in visit.resolver.for_role(role)
        if each.name == name
    }
    return visit.page(
        "room_finding.html",
        shared=shared,
        shown=shown,
        is_kept=is_kept,
        words_of=own.get("vectors", ""),
        without_links=not name,
        corpus_of=own.get("corpus", ""),
        no_mends=lambda warning: (),
    )


@router.get(ROOM + "/shared/{id}/download.{kind}")
def download(visit: Visiting, id: int, kind: str) -> Response:
    return finding_download(_shown(_workshop(visit.request).room.one_shared(id), visit), kind, visit.t)


@router.post(ROOM + "/shared/{id}/keep")
def keep(visit: Visiting, id: int) -> Response:
    shared = _workshop(visit.request).room.one_shared(id)
    if shared.kind == "list":
        return see(link("/lists", saved=sharing.keep_list(visit.workspace, shared, visit.t).name))
    sharing.keep_finding(visit.workspace, shared, visit.t)
    return see(link(ROOM, done="kept"))


@router.post(ROOM + "/shared/{id}/withdraw")
def withdraw(visit: Visiting, id: int) -> Response:
    room = _workshop(visit.request).room
    if room.one_shared(id).person != _my_id(visit):
        visit.desk.require_host("people")
    room.withdraw(id)
    return see(link(ROOM, done="withdrawn"))


@router.post(f"{ROOM}/leave")
def leave(visit: Visiting, form: Form) -> Response:
    if field(form, "erase") and visit.desk.is_guest:
        _workshop(visit.request).remove(_my_id(visit))
    response = see(JOIN)
    response.delete_cookie(KEY_COOKIE)
    return response


@router.post(ROOM + "/people/{id}/key")
def renew_key(visit: Visiting, id: str) -> Response:
    visit.desk.require_host("people")
    _workshop(visit.request).renew_key(id)
    return see(link(ROOM, renewed=id) + "#people")


@router.post(ROOM + "/people/{id}/remove")
def remove_person(visit: Visiting, id: str) -> Response:
    visit.desk.require_host("people")
    _workshop(visit.request).remove(id)
    return see(link(ROOM, done="removed"))


def _headline(shared: sharing.Shared, visit: Visit) -> tuple[str, str]:
    def present(_: object) -> list[tuple[str, str]]:
        shown = _shown(shared, visit)
        return [(shown.parts.title, shown.sentence)]

    return _workshop(visit.request).headlines.of([(shared.id, visit.t.language)], present)[0]


def _shown(shared: sharing.Shared, visit: Visit) -> Presented:
    if shared.kind != "finding":
        raise HTTPException(404)
    return presented_entry(sharing.shared_entry(shared), visit.t)
