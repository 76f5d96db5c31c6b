"""The Models page: adding, scanning and removing the workspace's subjects."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Response

from plomada.api.jobs import DownloadNeedsConsent, asking_unless, findings_job
from plomada.api.run_probe import run_scan
from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.wordlist import clean
from plomada.packs import PACK_LANGUAGES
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
    visit.desk.require_host("models")
    language, back = field(form, "lang"), local(field(form, "back"))
    role = field(form, "role") or "vectors"
    if not (visit.resolver.downloadable(role, language) or visit.resolver.default(language, role)):
        raise PlomadaError("pack-language", language=language)

    def work() -> str:
        visit.resolver.fetch_default(language, role)
        return back

    title = nested("job-default", language=language)
    return see(f"/jobs/{findings_job(visit.jobs, title, work, back, f'default {role} {language}')}")


@router.post("")
def add(visit: Visiting, form: Form) -> Response:
    visit.desk.require_host("models")
    typed = {key: field(form, key).strip() for key in _TYPED}
    if preview := shown_first(visit, form, "/models"):
        return preview
    file = next(iter(file_names(form)), None)
    name, member = clean(typed["name"]) or None, typed["member"] or None
    try:
        if bool(file) == bool(typed["source"]):
            raise PlomadaError("model-one-source")
        if name and visit.workspace.subjects.get(name):
            raise PlomadaError("subject-name-taken", name=name)
        held, files = hold(visit.workspace, form)
    except PlomadaError as error:
        return _overview(visit, typed, 400, error=error.message(visit.t.language))

    def work() -> str:
        try:
            with held, asking_unless(field(form, "consent")):
                if files:
                    subject = visit.resolver.open_upload(*next(iter(files.items())), member)
                else:
                    subject = visit.resolver.open(typed["source"], member)
                return link("/models", added=visit.resolver.add(subject, name).name)
        except DownloadNeedsConsent as download:
            return link("/models", typed, size=download.params["size"])

    title = nested("job-add", name=file or typed["source"])
    return see(f"/jobs/{findings_job(visit.jobs, title, work, link('/models', typed))}")


@router.post("/scan")
def scan(visit: Visiting, form: Form) -> Response:
    subject, lang = visit.resolver.saved(field(form, "name")), field(form, "lang") or None
    title, work = nested("job-scan", name=subject.name), partial(run_scan, subject, visit.resolver, lang)
    return see(f"/jobs/{findings_job(visit.jobs, title, work, '/models')}")


@router.post("/remove")
def remove(visit: Visiting, form: Form) -> Response:
    visit.resolver.remove(field(form, "name"))
    return see("/models")


def _overview(visit: Visit, typed: dict[str, str], status: int = 200, **values: Any) -> Response:
    languages = () if visit.desk.is_guest else PACK_LANGUAGES
    lacking = {each: models for each in languages if (models := visit.resolver.downloadable("vectors", each))}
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
