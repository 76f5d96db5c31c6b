"""`/api/v1/`: a route for each registered probe, with a request model made from its settings."""

from collections.abc import Callable
from functools import partial
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, create_model

from plomada.api.list_arguments import ListReader
from plomada.api.plugins import probes
from plomada.api.run_probe import examined, run_probe, run_scan
from plomada.core.finding import Finding
from plomada.core.i18n import Translator
from plomada.core.sentence_pair import PairSet, SentencePair
from plomada.core.wordlist import WordList
from plomada.pages.visit import Visit, Visiting
from plomada.probes.probe import AnyProbe
from plomada.probes.settings import option_name, shape_of

Given = WordList | list[str] | str | dict[str, list[str]]
Several = list[Given] | dict[str, list[str]]

# As on their pages, these answer without waiting for a turn.
_AT_ONCE = ("words.lean", "words.map", "words.near", "words.test", "corpus.count", "corpus.contexts")

_TYPES: dict[str, Any] = {
    "list": Given,
    "pair": Several,
    "lists": Several,
    "material": list[Any] | dict[str, Any],
    "pairs": PairSet | list[SentencePair | list[str]] | str,
}


class Asking(BaseModel):
    model_config = ConfigDict(extra="forbid")

    subject: str
    member: str | None = None
    base_url: str | None = None
    keep: bool = False


class ProbeRequest(Asking):
    against: list[str] = []
    versus: Several = []


class ScanRequest(Asking):
    lang: str | None = None
    seed: int = 0
    quick: bool = False


class Problem(BaseModel):
    code: str
    params: dict[str, Any]
    message: str


class Refusal(BaseModel):
    error: Problem


def router() -> APIRouter:
    api = APIRouter(prefix="/api/v1", responses={"4XX": {"model": Refusal, "description": "Bad input"}})
    t = Translator("en")
    for probe in probes().values():
        summary = t(f"command-{probe.name}") if t.knows(f"command-{probe.name}") else probe.name
        api.post("/" + probe.name.replace(".", "/"), name=probe.name, summary=summary)(_route(probe))

    @api.get("/", summary="The probes, and where the OpenAPI description is.")
    def index() -> dict[str, Any]:
        routes = {name: f"/api/v1/{name.replace('.', '/')}" for name in probes()}
        return {"probes": routes, "openapi": "/api/v1/openapi.json"}

    @api.post("/scan", summary=t("command-scan"))
    def scan(visit: Visiting, body: ScanRequest) -> list[Finding]:
        subject = visit.resolver.open(body.subject, body.member, base_url=body.base_url)
        findings = visit.in_turn(lambda: run_scan(subject, visit.resolver, body.lang, body.seed, body.quick))
        return _delivered(findings, body, visit)

    @api.get("/subjects", summary=t("command-subjects"))
    def subjects(visit: Visiting) -> list[dict[str, Any]]:
        return [subject.described() for subject in visit.workspace.subjects.all()]

    @api.get("/lists", summary=t("command-lists"))
    def lists(visit: Visiting) -> list[WordList]:
        return visit.workspace.lists.latest()

    return api


def _route(probe: AnyProbe) -> Callable[..., Finding]:
    fields: dict[str, Any] = {}
    for name, field in probe.settings.model_fields.items():
        if shape := shape_of(field):
            fields[name] = (_TYPES[shape], ...) if field.is_required() else (_TYPES[shape] | None, None)
        elif name == "lang":
            fields[name] = (str | None, None)
        else:
            fields[name] = (field.annotation, field)
    # A repeated option is taken under the command's name for it too.
    aliases = {option_name(name, field): name for name, field in probe.settings.model_fields.items()}
    aliases = {option: name for option, name in aliases.items() if option != name}
    fields |= {option: (fields[name][0] | None, None) for option, name in aliases.items()}
    title = "".join(part.title() for part in probe.name.split(".")) + "Request"

    def route(visit: Visiting, body: ProbeRequest) -> Finding:
        options = {name: getattr(body, name) for name in (*fields, "versus")}
        reader = ListReader(visit.workspace, files_allowed=False)
        subjects = examined(probe, body.subject, getattr(body, "stored", None), body.against, reader)
        run = partial(
            run_probe, probe, subjects, options, visit.resolver, reader, body.member, base_url=body.base_url
        )
        finding = run() if probe.name in _AT_ONCE else visit.in_turn(run)
        return _delivered([finding], body, visit)[0]

    either: dict[str, Any] = {"subject": (str | None, None), "stored": (list[dict[str, Any]] | None, None)}
    route.__annotations__["body"] = create_model(
        title, __base__=ProbeRequest, **fields, **(either if probe.stored else {})
    )
    return route


def _delivered(findings: list[Finding], body: Asking, visit: Visit) -> list[Finding]:
    if body.keep:
        visit.workspace.notebook.keep(findings)
    return [finding.translated(visit.t.language) for finding in findings]
