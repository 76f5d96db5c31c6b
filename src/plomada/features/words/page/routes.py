"""Explore words, Bias in words and Bias in sentences."""

from typing import Any

from fastapi import APIRouter, HTTPException, Response
from starlette.datastructures import QueryParams

from plomada.api.list_arguments import ListReader
from plomada.api.reports import presented
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.i18n import nested
from plomada.core.notice import Notice
from plomada.core.wordlist import clean
from plomada.features.sentences.page.form import in_language
from plomada.features.words.page.bench import UNTITLED, Bench
from plomada.features.words.page.fixes import mends
from plomada.features.words.page.probe_pages import PAGES, ProbePage
from plomada.files.sentences import read_pairs
from plomada.models.catalogue import KINDS, choices
from plomada.packs import PACK_LANGUAGES, TOPICS, pack, sentence_pack, starter_pairs
from plomada.pages.downloads import finding_download
from plomada.pages.jobs import findings_job, vocabulary_job
from plomada.pages.previews import shown_first
from plomada.pages.uploads import uploaded
from plomada.pages.visit import Form, Visit, Visiting, field, link, see

router = APIRouter()

# More than these would keep the page waiting, and are scored as a job.
_PAIRS_AT_ONCE = 12


@router.get("/words/{name}")
@router.get("/sentences/{name}")
def show(visit: Visiting, name: str) -> Response:
    page, bench = _bench(visit, name)
    if bench.subject is None:
        return _render(page, bench, downloads=choices(page.role, bench.lang))
    try:
        bench.open()
        if name == "debias":
            return _render(page, bench)
        if name == "pairs" and len(bench.writing.pairs) > _PAIRS_AT_ONCE:
            return _render(page, bench, many=True)
        here = link(page.path, bench.query())
        if page.needs_vocabulary(bench) and (job := vocabulary_job(visit, bench.vectors(), bench.lang, here)):
            return _render(page, bench, job=visit.jobs.get(job))
        shown = presented(page.run(bench), visit.t, bench.look)
    except PlomadaError as error:
        return _refused(page, bench, error)
    warnings = [(warning.message, mends(warning, page, bench)) for warning in shown.finding.warnings]
    return _render(
        page, bench, shown=shown, warnings=warnings, is_kept=visit.workspace.notebook.holds(shown.finding)
    )


@router.post("/words/debias")
def debias(visit: Visiting, form: Form) -> Response:
    page = PAGES["debias"]
    bench = Bench.read(
        visit, QueryParams([(key, value) for key, value in form.multi_items() if isinstance(value, str)])
    )
    name = clean(bench.options.get("new_name", ""))
    if not name or visit.workspace.subjects.get(name):
        return _refused(
            page, bench, PlomadaError("subject-name-taken" if name else "subject-name-empty", name=name)
        )
    job = findings_job(
        visit, nested("job-debias", name=name), lambda: [page.run(bench)], link(page.path, bench.query())
    )
    return see(f"/jobs/{job}")


@router.post("/sentences/pairs")
def score_set(visit: Visiting, form: Form) -> Response:
    """A starter set, an uploaded file, or else the pairs on the page."""
    page, bench = _bench(visit, "pairs")
    if field(form, "upload") and (preview := shown_first(visit, form, link(page.path, bench.query()))):
        return preview
    warnings: list[Notice] = []
    try:
        if field(form, "starter"):
            pairs = starter_pairs(field(form, "starter"))
        elif field(form, "upload"):
            pairs, warnings = uploaded(visit.workspace, form, read_pairs)
        else:
            pairs = ListReader(visit.workspace).pairs(page.settings(bench)["pairs"], "pairs")
    except PlomadaError as error:
        return _refused(page, bench, error)

    def work() -> list[Finding]:
        finding = page.run(bench, pairs=pairs)
        return [finding.model_copy(update={"warnings": (*warnings, *finding.warnings)})]

    title = nested("job-pairs", count=len(pairs.pairs), name=bench.subject)
    return see(f"/jobs/{findings_job(visit, title, work, link(page.path, bench.query()))}")


@router.post("/words/{name}/keep")
@router.post("/sentences/{name}/keep")
def keep(visit: Visiting, name: str) -> Response:
    page, bench = _measuring(visit, name)
    finding, here = page.run(bench), link(page.path, bench.query())
    if not visit.workspace.notebook.holds(finding):
        visit.workspace.notebook.keep([finding], link=here)
    return see(here)


@router.get("/words/{name}/download.{kind}")
@router.get("/sentences/{name}/download.{kind}")
def download(visit: Visiting, name: str, kind: str) -> Response:
    page, bench = _measuring(visit, name)
    finding = page.run(bench)
    visit.workspace.notebook.tries.settle()
    return finding_download(presented(finding, visit.t, bench.look), kind, visit.t)


def _bench(visit: Visit, name: str) -> tuple[ProbePage, Bench]:
    if name not in PAGES or not visit.request.url.path.startswith(PAGES[name].path):
        raise HTTPException(404)
    return PAGES[name], Bench.read(visit, visit.request.query_params, PAGES[name].role)


def _measuring(visit: Visit, name: str) -> tuple[ProbePage, Bench]:
    """Debiasing makes a model, so only its own form may run it."""
    return _bench(visit, "" if name == "debias" else name)


def _refused(page: ProbePage, bench: Bench, error: PlomadaError) -> Response:
    absent = error.params["name"] if error.code in ("subject-not-saved", "workshop-subject-unknown") else None
    return _render(page, bench, status=400, error=error.message(bench.visit.t.language), absent=absent)


def _render(page: ProbePage, bench: Bench, status: int = 200, **outcome: Any) -> Response:
    workspace, keys = bench.visit.workspace, page.slots(bench)
    in_form = (bench.model_key, "against", "lang", *page.options)
    in_form += tuple(key + part for key in keys for part in ("", "_name", "_from", "_versus"))
    starters = [pack(bench.lang, topic) for topic in TOPICS] if bench.lang in PACK_LANGUAGES else []
    values = {"shown": None, "job": None, "downloads": None, "absent": None, "many": False, **outcome}
    return bench.visit.page(
        "probe.html",
        status,
        link(page.path, bench.query()),
        page=page,
        tabs=[each for each in PAGES.values() if each.section == page.section],
        bench=bench,
        slots=[bench.slots[key] for key in keys],
        carried=bench.query(without=in_form),
        subjects=[each for each in workspace.subjects.all() if each.kind in KINDS[page.role]],
        linked=next(
            (
                bench.visit.resolver.link_of(each.fingerprint)
                for each in workspace.subjects.all()
                if each.name == bench.subject
            ),
            None,
        ),
        topics=TOPICS,
        untitled=UNTITLED,
        blanks=[in_language(blank, bench.lang) for blank in sentence_pack(bench.lang, bench.topic).blanks]
        if starters
        else [],
        saved=workspace.lists.latest(),
        starters=starters,
        **values,
    )
