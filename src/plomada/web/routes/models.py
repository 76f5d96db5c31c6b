"""Adding, examining and removing the things to examine."""

from contextlib import nullcontext
from typing import Any

from fastapi import APIRouter, Response

from plomada.api.run_probe import run_scan
from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.wordlist import clean
from plomada.models.catalogue import choices
from plomada.models.hub.model_files import DownloadNeedsConsent, asking_before_downloads
from plomada.models.opening import Opening, open_path
from plomada.packs import PACK_LANGUAGES
from plomada.pages.jobs import findings_job
from plomada.pages.previews import shown_first
from plomada.pages.uploads import file_names, hold
from plomada.pages.visit import Form, Visit, Visiting, field, link, local, see

router = APIRouter(prefix="/models")

_TYPED = ("source", "name", "member")


@router.get("")
def overview(visit: Visiting, added: str = "", size: int = 0) -> Response:
    typed = {key: visit.request.query_params.get(key, "") for key in _TYPED}
    if not visit.workspace.subjects.get(added):
        return _overview(visit, typed, size=size)
    warnings = [warning.say(visit.t) for warning in visit.resolver.saved(added).warnings]
    return _overview(visit, typed, flash=visit.t("subject-added", name=added), warnings=warnings)


@router.post("/default")
def fetch_default(visit: Visiting, form: Form) -> Response:
    visit.require_host("models")
    language, back = field(form, "lang"), local(field(form, "back"))
    role = field(form, "role") or "vectors"
    if not choices(role, language):
        raise PlomadaError("pack-language", language=language)

    def work() -> dict[str, str]:
        visit.resolver.fetch_default(language, role)
        return {"next": back}

    job = visit.jobs.start(
        nested("job-default", language=language), work, back, key=f"default {role} {language}"
    )
    return see(f"/jobs/{job}")


@router.post("")
def add(visit: Visiting, form: Form) -> Response:
    visit.require_host("models")
    typed = {key: field(form, key).strip() for key in _TYPED}
    if preview := shown_first(visit, form, "/models"):
        return preview
    file = next(iter(file_names(form)), None)
    name, member = clean(typed["name"]) or None, typed["member"] or None
    consented = bool(field(form, "consent"))
    try:
        if bool(file) == bool(typed["source"]):
            raise PlomadaError("model-one-source")
        if name and visit.workspace.subjects.get(name):
            raise PlomadaError("subject-name-taken", name=name)
        held, paths = hold(visit.workspace, form) if file else (None, {})
    except PlomadaError as error:
        return _overview(visit, typed, 400, error=error.message(visit.t.language))

    def work() -> dict[str, str]:
        # Never with trust: a pickle can run code, so it opens only from the command line.
        if held:
            with held:
                subject = open_path(next(iter(paths)), Opening(visit.workspace.store, member), file)
            return {"next": link("/models", added=visit.resolver.add(subject, name).name)}
        try:
            with nullcontext() if consented else asking_before_downloads():
                added = visit.resolver.add(visit.resolver.open(typed["source"], member), name)
        except DownloadNeedsConsent as download:
            return {"next": link("/models", typed, size=download.params["size"])}
        return {"next": link("/models", added=added.name)}

    job = visit.jobs.start(nested("job-add", name=file or typed["source"]), work, link("/models", typed))
    return see(f"/jobs/{job}")


@router.post("/scan")
def scan(visit: Visiting, form: Form) -> Response:
    subject, lang = visit.resolver.saved(field(form, "name")), field(form, "lang") or None
    job = findings_job(
        visit,
        nested("job-scan", name=subject.name),
        lambda: run_scan(subject, visit.resolver, lang),
        "/models",
    )
    return see(f"/jobs/{job}")


@router.post("/remove")
def remove(visit: Visiting, form: Form) -> Response:
    visit.resolver.remove(field(form, "name"))
    return see("/models")


def _overview(visit: Visit, typed: dict[str, str], status: int = 200, **values: Any) -> Response:
    lacking = {
        language: choices("vectors", language)
        for language in PACK_LANGUAGES
        if not (visit.resolver.default(language) or visit.desk.is_guest)
    }
    return visit.page(
        "models.html",
        status,
        link("/models", {key: value for key, value in typed.items() if value}),
        subjects=[each for each in visit.workspace.subjects.all() if each.kind != "corpus"],
        lacking=lacking,
        typed=typed,
        jobs=visit.jobs.recent(8),
        **{"warnings": [], "size": 0, **values},
    )
