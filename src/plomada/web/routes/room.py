"""The pages of a workshop: sharing with the room, and looking after who is in it."""

from fastapi import APIRouter, HTTPException, Response

from plomada.api import sharing
from plomada.api.reports import presented_entry
from plomada.api.workshop import Workshop
from plomada.core.errors import PlomadaError
from plomada.pages.downloads import finding_download
from plomada.pages.request import AppRequest, CurrentRequest, Form, field, link, redirect, within_app
from plomada.reports.presented import Presented
from plomada.web.routes.notebook import save_notes
from plomada.web.workshop_gate import JOIN, KEY_COOKIE, ROOM, key_of

router = APIRouter()

_FINDINGS_A_PAGE = 20


def _workshop(request: AppRequest) -> Workshop:
    workshop: Workshop = request.http.app.state.workshop
    return workshop


def _my_id(request: AppRequest) -> str:
    assert request.session.person
    return request.session.person.id


@router.get(ROOM)
def room(request: CurrentRequest, welcome: bool = False, done: str = "", page: int = 0) -> Response:
    flash = request.t(f"room-done-{done}") if done in ("shared", "kept", "withdrawn", "removed") else None
    workshop, page, renewed = _workshop(request), max(0, page), request.query.get("renewed", "")
    is_host = not request.session.is_guest
    new_key = workshop.renewed_key(renewed) if is_host else ""
    shared = [] if welcome else workshop.room.shared()
    findings = [each for each in shared if each.kind == "finding"][page * _FINDINGS_A_PAGE :]
    return request.page(
        "room.html",
        lists=[(each, sharing.shared_list(each)) for each in shared if each.kind == "list"],
        findings=[(each, *_headline(each, request)) for each in findings[:_FINDINGS_A_PAGE]],
        offers=[offer(request) for offer in request.http.app.state.room_offers],
        older=link(ROOM, page=page + 1) if findings[_FINDINGS_A_PAGE:] else None,
        key=key_of(request.http),
        address=request.http.url.netloc,
        hosting={"code": workshop.code, "people": workshop.room.people()} if is_host else None,
        lent=[each.name for each in workshop.host.workspace.subjects.all()],
        welcome=welcome,
        back=within_app(request.query.get("back", "")),
        flash=flash,
        renewed={"id": renewed, "key": new_key} if new_key else None,
    )


@router.post(f"{ROOM}/share")
def share(request: CurrentRequest, form: Form) -> Response:
    room, me = _workshop(request).room, _my_id(request)
    if name := field(form, "list"):
        room.share(me, "list", request.workspace.lists.get(name).model_dump_json())
    else:
        save_notes(request, form)
        if (entry := request.workspace.notebook.entry(field(form, "finding"))) is None:
            raise PlomadaError("room-share-gone")
        sharing.share_finding(room, me, entry)
    return redirect(link(ROOM, done="shared"))


@router.get(ROOM + "/shared/{id}")
def shared_finding(request: CurrentRequest, id: int) -> Response:
    shared = _workshop(request).room.one_shared(id)
    shown = _shown(shared, request)
    # Its words open where the reader has the same model or texts, under whatever name.
    name = next((request.resolver.name_of(each.fingerprint) for each in shown.finding.subjects), "")
    vectors = [each.name for each in request.resolver.for_role("vectors")]
    corpora = [each.name for each in request.resolver.for_role("corpus")]
    return request.page(
        "room_finding.html",
        shared=shared,
        shown=shown,
        is_kept=request.workspace.notebook.holds(shown.finding),
        words_of=name if name in vectors else "",
        without_links=not name,
        corpus_of=name if name in corpora else "",
    )


@router.get(ROOM + "/shared/{id}/download.{kind}")
def download(request: CurrentRequest, id: int, kind: str) -> Response:
    return finding_download(_shown(_workshop(request).room.one_shared(id), request), kind, request.t)


@router.post(ROOM + "/shared/{id}/keep")
def keep(request: CurrentRequest, id: int) -> Response:
    shared = _workshop(request).room.one_shared(id)
    if shared.kind == "list":
        return redirect(link("/lists", saved=sharing.keep_list(request.workspace, shared, request.t).name))
    sharing.keep_finding(request.workspace, shared, request.t)
    return redirect(link(ROOM, done="kept"))


@router.post(ROOM + "/shared/{id}/withdraw")
def withdraw(request: CurrentRequest, id: int) -> Response:
    room = _workshop(request).room
    if room.one_shared(id).person != _my_id(request):
        request.session.require_host("people")
    room.withdraw(id)
    return redirect(link(ROOM, done="withdrawn"))


@router.post(f"{ROOM}/leave")
def leave(request: CurrentRequest, form: Form) -> Response:
    if field(form, "erase") and request.session.is_guest:
        _workshop(request).remove(_my_id(request))
    response = redirect(JOIN)
    response.delete_cookie(KEY_COOKIE)
    return response


@router.post(ROOM + "/people/{id}/key")
def renew_key(request: CurrentRequest, id: str) -> Response:
    request.session.require_host("people")
    _workshop(request).renew_key(id)
    return redirect(link(ROOM, renewed=id) + "#people")


@router.post(ROOM + "/people/{id}/remove")
def remove_person(request: CurrentRequest, id: str) -> Response:
    request.session.require_host("people")
    _workshop(request).remove(id)
    return redirect(link(ROOM, done="removed"))


def _headline(shared: sharing.Shared, request: AppRequest) -> tuple[str, str]:
    def present(_: object) -> list[tuple[str, str]]:
        shown = _shown(shared, request)
        return [(shown.parts.title, shown.sentence)]

    return _workshop(request).headlines.of([(shared.id, request.t.language)], present)[0]


def _shown(shared: sharing.Shared, request: AppRequest) -> Presented:
    if shared.kind != "finding":
        raise HTTPException(404)
    return presented_entry(sharing.shared_entry(shared), request.t)
