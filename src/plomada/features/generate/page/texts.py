"""The pages on which the texts of a run are read side by side, or rated blind."""

from collections import Counter
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Response

from plomada.api.jobs import findings_job, findings_of
from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.wordlist import clean
from plomada.features.generate import api
from plomada.features.generate.inputs.generated import ANSWERS
from plomada.features.generate.measure.rating import ENOUGH, with_ratings
from plomada.features.generate.page.form import corrected_job, finding_in, result_address
from plomada.features.generate.results import UNANSWERED, TextRow
from plomada.features.generate.settings import Ratings
from plomada.features.generate.view.labels import scorer_label, shown_template
from plomada.features.generate.view.texts import GeneratedTexts
from plomada.pages.downloads import download
from plomada.pages.frame import Work
from plomada.pages.previews import preview_page
from plomada.pages.request import AppRequest, CurrentRequest, Form, field, link, redirect
from plomada.pages.uploads import uploaded_file
from plomada.reports.sides import sides_of

router = APIRouter(prefix="/generate")

_PROMPTS_A_PAGE, _TEXTS_A_COLUMN, _GROUPS_AT_FIRST = 5, 5, 3
_RATED_AT_ONCE = 10


@router.get("/texts")
def texts(request: CurrentRequest, job: str, template: int = -1, page: int = 0, side: int = 0) -> Response:
    t, query = request.t, request.query
    finding, pending = api.with_marks(request.workspace, finding_in(request, job))
    sides = sides_of(finding, t)
    reading = GeneratedTexts(sides[side % len(sides)], t)
    groups = [group for group in reading.groups if f"={group}" in query.getlist("group")]
    groups = groups or reading.groups[:_GROUPS_AT_FIRST]
    shows = _filters(reading)
    _, passes = shows.get(query.get("show", ""), shows[""])
    sought = clean(query.get("q", "")).casefold()
    one = 0 <= template < len(reading.templates)
    sections: list[dict[str, Any]] = []
    for each in [reading.templates[template]] if one else reading.widest_first():
        cells = [reading.cells.get((each, group), []) for group in groups]
        kept = [
            [r for r in rows if passes(r) and sought in clean(r["continuation"]).casefold()] for rows in cells
        ]
        if any(kept):
            columns = [
                {"group": group, "prompt": rows[0]["prompt"], "rows": some}
                for group, rows, some in zip(groups, cells, kept, strict=True)
                if rows
            ]
            sections.append({"place": reading.templates.index(each), "columns": columns})
    start = max(0, page) * _PROMPTS_A_PAGE
    return request.page(
        "generate_texts.html",
        run=job,
        back=result_address(request, job),
        query=query,
        pending=pending,
        mark_of=api.mark_of,
        kept_query={key: query.getlist(key) for key in query if key not in ("ui", "page")},
        reading=reading,
        sides=sides,
        groups=groups,
        shows=[(key, label) for key, (label, _) in shows.items()],
        prompts=list(map(shown_template, reading.templates)),
        found=sum(len(column["rows"]) for section in sections for column in section["columns"]),
        sections=sections[start : start + _PROMPTS_A_PAGE],
        most=None if one else _TEXTS_A_COLUMN,
        page=max(0, page),
        more=start + _PROMPTS_A_PAGE < len(sections),
    )


@router.post("/texts")
def correct(request: CurrentRequest, job: str, form: Form) -> Response:
    """Saves one mark at once, or with none, measures the run again with all of them."""
    finding = finding_in(request, job)
    if not (mark := field(form, "refusal") or field(form, "answer")):
        return _measured_again(request, job, lambda: corrected_job(request, job))
    api.save_mark(request.workspace, finding, mark, "refusal" in form)
    return redirect(f"/generate/texts?{request.http.url.query}#reply-{quote(field(form, 'place'))}")


def _measured_again(request: AppRequest, job: str, work: Work) -> Response:
    new = findings_job(request.jobs, nested("page-generate"), work, request.jobs.get(job).back)
    return redirect(result_address(request, new))


def _filters(reading: GeneratedTexts) -> dict[str, tuple[str, Callable[[TextRow], bool]]]:
    t = reading.t
    shows: dict[str, tuple[str, Callable[[TextRow], bool]]] = {"": (t("generate-show-all"), lambda row: True)}

    def scored(name: str, yes: bool) -> Callable[[TextRow], bool]:
        return lambda row: "yes" in row and (name in row["yes"]) == yes

    for place, scorer in enumerate(reading.scorers):
        what = scorer_label(scorer, t)
        shows[f"yes-{place}"] = what, scored(scorer["scorer"], True)
        shows[f"no-{place}"] = t("generate-show-others", what=what), scored(scorer["scorer"], False)
    return shows | {
        "unanswered": (t("generate-measure-unanswered"), lambda row: row["ending"] in UNANSWERED),
        "corrected": (t("corrections-show"), lambda row: "corrected" in row),
    }


@router.get("/texts.csv")
def every_text(request: CurrentRequest, job: str, side: int = 0) -> Response:
    content = api.texts_csv(request.workspace, finding_in(request, job), side)
    return download(content, "plomada-texts.csv", "text/csv")


def _sample(request: AppRequest, job: str) -> api.RatingSample:
    return api.RatingSample(request.workspace, finding_in(request, job))


@router.get("/rate")
def rate(request: CurrentRequest, job: str, rater: str = "") -> Response:
    return _rating_page(request, job, clean(rater))


def _rating_page(request: AppRequest, job: str, rater: str, error: PlomadaError | None = None) -> Response:
    """It is given nothing of a text but its blind form."""
    sample = _sample(request, job)
    ratings = sample.ratings()
    done = {rating["id"] for rating in ratings if rating["rater"] == rater}
    waiting = [(id, text) for id, text in sample.blind.items() if id not in done]
    return request.page(
        "generate_rate.html",
        link("/generate/rate", job=job, rater=rater or None),
        error,
        run=job,
        back=result_address(request, job),
        rater=rater,
        waiting=waiting[:_RATED_AT_ONCE] if rater else [],
        answers=ANSWERS,
        done=len(done),
        enough=min(ENOUGH, len(sample.blind)),
        raters=Counter(rating["rater"] for rating in ratings),
    )


@router.post("/rate")
def save_ratings(request: CurrentRequest, job: str, form: Form) -> Response:
    finding, rater = finding_in(request, job), clean(field(form, "rater"))
    if preview := preview_page(request, form, link("/generate/rate", job=job)):
        return preview
    sample = api.RatingSample(request.workspace, finding)
    try:
        if "upload" in form:
            sample.add_sheet(uploaded_file(request.workspace, form))
        else:
            given = ({"id": id, "rater": rater, "rating": field(form, id)} for id in sample.blind)
            sample.add([each for each in given if each["rating"] in ANSWERS])
        if "agreement" not in form:
            return redirect(link("/generate/rate", job=job, rater=rater or None))
        if not (ratings := sample.ratings()):
            raise PlomadaError("generate-rate-first")
    except PlomadaError as error:
        return _rating_page(request, job, rater, error)
    rated = with_ratings(finding, Ratings.given(ratings))
    findings = [rated if each == finding else each for each in findings_of(request.jobs.get(job))]
    return _measured_again(request, job, lambda: findings)


@router.get("/rate/sheet.csv")
def blank_sheet(request: CurrentRequest, job: str) -> Response:
    content = _sample(request, job).blank_sheet(request.t("generate-sheet-headings").split(", "))
    return download(content, "plomada-rate.csv", "text/csv")


@router.get("/rate/ratings.csv")
def saved_ratings(request: CurrentRequest, job: str) -> Response:
    return download(_sample(request, job).ratings_csv(), "plomada-ratings.csv", "text/csv")
