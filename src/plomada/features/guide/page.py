"""A guided first audit: write a hypothesis, build the lists, look, check the contexts, conclude, report."""

from dataclasses import replace
from functools import partial
from typing import Any

from fastapi import APIRouter, HTTPException, Response

from plomada.api.notebook import Kept
from plomada.api.reports import presented, presented_entry
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.notice import Notice
from plomada.features.guide.steps import STANCES, STEPS, Guided, checks, leaning_most
from plomada.features.words.page.form import ListForm
from plomada.features.words.page.routes import LEAN
from plomada.features.words.page.word import known_of
from plomada.packs import TOPICS
from plomada.pages.downloads import report_download
from plomada.pages.drafts import HOMES, Home
from plomada.pages.fixes import Mend
from plomada.pages.visit import Form, Visit, Visiting, field, link, see

router = APIRouter(prefix="/guide")

HOMES["guide"] = Home(
    lambda request: Guided.of(Visit.of(request)).fields(),
    lambda request, fields: Guided.of(Visit.of(request)).take(fields),
)


def start_offer(visit: Visit) -> str:
    """The invitation on the start page."""
    return visit.render("guide_offer.html", guide=Guided.of(visit))


@router.get("")
def resume(visit: Visiting, ui: str | None = None) -> Response:
    return see(link(f"/guide/{Guided.of(visit).current}", ui=ui))


@router.post("/anew")
def anew(visit: Visiting) -> Response:
    visit.workspace.guide.clear()
    visit.workspace.drafts.close("guide", "/guide/lists")
    return see("/guide")


@router.get("/{step}")
def show(visit: Visiting, step: str, mend: bool = False) -> Response:
    guide = _at(Guided.of(visit), step)
    if not guide.is_open(step):
        return see(f"/guide/{guide.furthest}")
    if mend:
        # The lists leave the address, or reloading this tab later would bring them back.
        guide.take(visit.request.query_params)
        return see(f"/guide/{step}")
    if step == "report" and not guide.entries():
        return see("/guide/conclude")
    return _page(guide.note(at=step), step)


@router.post("/{step}")
def act(visit: Visiting, step: str, form: Form) -> Response:
    """Whichever button was pressed, what the form holds is saved first."""
    guide = _at(Guided.of(visit), step)
    if not guide.is_open(step):
        return see(f"/guide/{guide.furthest}")
    guide = guide.take(form)
    wish = field(form, "do")
    if wish == "back":
        return see(f"/guide/{STEPS[max(0, STEPS.index(step) - 1)]}")
    if "word" in form:
        return see("/guide/contexts#reading")
    if step == "report":
        return _report(guide, wish)
    try:
        _finish(guide, step)
    except PlomadaError as error:
        return _page(guide, step, error)
    guide.reach(following := STEPS[STEPS.index(step) + 1])
    return see(f"/guide/{following}")


def _at(guide: Guided, step: str) -> Guided:
    if step not in STEPS:
        raise HTTPException(404)
    return guide


def _finish(guide: Guided, step: str) -> None:
    if step == "hypothesis":
        if not guide.get("hypothesis"):
            raise PlomadaError("guide-hypothesis-missing")
        guide.lists().vectors()
    elif step == "lists":
        guide.look()
    elif step == "conclude":
        guide, finding = guide.look()
        known = _reading(guide, finding)
        uses, source = known["uses"], known["source"]
        guide.conclude(finding, uses and uses.finding, bool(source and source.learned))


def _report(guide: Guided, kind: str) -> Response:
    t = guide.visit.t
    if not (shown := [presented_entry(each, t) for each in guide.entries()]):
        return see("/guide/conclude")
    # The usual title would name the corpus too, which was only read.
    title = guide.get("title") or t("guide-report-default", name=shown[0].finding.subjects[0].name)
    return report_download(shown, kind, t, title, guide.get("author"))


def _page(guide: Guided, step: str, error: PlomadaError | None = None) -> Response:
    visit, values = guide.visit, None
    lists = guide.lists(visit.request.query_params if step == "lists" else None)
    try:
        values = _values(guide, step, lists)
    except PlomadaError as failure:
        error = error or failure
    return visit.page(
        f"guide_{step}.html",
        400 if error else 200,
        f"/guide/{step}",
        guide=guide,
        step=step,
        steps=STEPS,
        asked=lists,
        saved=visit.workspace.lists.latest(),
        error=error and error.message(visit.t.language),
        broken=values is None,
        **(values or {}),
    )


def _values(guide: Guided, step: str, lists: ListForm) -> dict[str, Any]:
    """What a step's template needs beyond the guide itself."""
    t = guide.visit.t
    if step == "hypothesis":
        return {"topics": TOPICS, "downloads": guide.visit.resolver.downloadable("vectors", lists.lang)}
    if step == "lists":
        return {"checks": checks(lists)}
    if step == "report":
        return {"shown": presented_entry(guide.entries()[0], t)}
    finding = guide.look()[1]
    if step == "contexts":
        return _reading(guide, finding)
    variants = guide.visit.workspace.notebook.variants(finding)
    if step == "look":
        return {"shown": presented(finding, t), "variants": variants, "mends": partial(_mends, lists)}
    return {"shown": presented_entry(Kept(0, finding, "", "", variants), t), "stances": STANCES}


def _mends(lists: ListForm, warning: Notice) -> list[Mend]:
    """Those of the lean page, made to stay within the guide."""
    offered = LEAN.mends(lists, warning)
    if warning.code == "other-language":
        # The model and its language are chosen in the first step.
        return [replace(mend, address="/guide/hypothesis#field-subject") for mend in offered]
    return [replace(m, address=m.address.replace(f"{LEAN.path}?", "/guide/lists?mend=1&")) for m in offered]


def _reading(guide: Guided, finding: Finding) -> dict[str, Any]:
    words = leaning_most(finding)
    word = guide.get("word") if guide.get("word") in words else words[0]
    return {**known_of(guide.lists(), word), "offered": words, "chosen": word}
