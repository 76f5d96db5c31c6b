"""The texts of a run: read side by side, or rated blind."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Response

from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding, Row
from plomada.core.i18n import nested
from plomada.core.wordlist import clean
from plomada.features.generate.inputs.generated import ANSWERS, read_ratings
from plomada.features.generate.measure.corrections import wording
from plomada.features.generate.measure.rating import ENOUGH, text_id, to_rate, with_ratings
from plomada.features.generate.measure.replay import as_marked, not_yet_counted
from plomada.features.generate.measure.scorer_bias import UNANSWERED
from plomada.features.generate.page.corrections import corrected_job, saved_marks
from plomada.features.generate.page.form import finding_in, result_address
from plomada.features.generate.settings import Ratings
from plomada.features.generate.view.labels import scorer_label, shown_template
from plomada.features.generate.view.texts import Reading
from plomada.files.lists.export import safe_csv
from plomada.pages.jobs import findings_job, findings_of
from plomada.pages.previews import shown_first
from plomada.pages.uploads import uploaded
from plomada.pages.visit import Form, Visit, Visiting, download, field, link, see
from plomada.reports.view import sides_of
from plomada.workspace.ratings import SavedRatings

router = APIRouter(prefix="/generate")

_PROMPTS_A_PAGE, _TEXTS_A_COLUMN, _GROUPS_AT_FIRST = 5, 5, 3
_RATED_AT_ONCE, _IN_A_SHEET = 10, 100


@router.get("/texts")
def texts(visit: Visiting, job: str, template: int = -1, page: int = 0, side: int = 0) -> Response:
    finding, t, query = finding_in(visit, job), visit.t, visit.request.query_params
    marks = saved_marks(visit)
    if pending := not_yet_counted(finding, marks):
        finding = finding.model_copy(update={"evidence": tuple(_marked(r, marks) for r in finding.evidence)})
    sides = sides_of(finding, t)
    reading = Reading(finding, sides[side % len(sides)], t)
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
    return visit.page(
        "generate_texts.html",
        run=job,
        back=result_address(visit, job),
        query=query,
        pending=pending,
        mark_of=_mark_of,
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


def _mark_of(row: Row) -> str:
    """What stands for a reply's words in a form or an address."""
    return text_id(wording(row["continuation"]))


def _marked(row: Row, marks: Mapping[str, bool]) -> Row:
    reply = as_marked(row, marks)
    if reply.ending == row["ending"]:
        return row
    kept = {key: row[key] for key in ("subject", "template", "group", "prompt", "continuation")}
    return kept | {"ending": reply.ending, **reply.described()}


@router.post("/texts")
def correct(visit: Visiting, job: str, form: Form) -> Response:
    """Saves one mark at once, or with none, measures the run again with all of them."""
    finding = finding_in(visit, job)
    if not (mark := field(form, "refusal") or field(form, "answer")):
        old = visit.jobs.get(job)
        new = findings_job(visit, nested("page-generate"), lambda: corrected_job(visit, old), old.back)
        return see(result_address(visit, new))
    if (row := next((row for row in finding.evidence if _mark_of(row) == mark), None)) is None:
        raise PlomadaError("corrections-unknown")
    SavedRatings(visit.workspace.folder).mark(wording(row["continuation"]), "refusal" in form)
    return see(f"/generate/texts?{visit.request.url.query}#reply-{quote(field(form, 'place'))}")


def _filters(reading: Reading) -> dict[str, tuple[str, Callable[[Row], bool]]]:
    t = reading.t
    shows: dict[str, tuple[str, Callable[[Row], bool]]] = {"": (t("generate-show-all"), lambda row: True)}

    def scored(name: str, yes: bool) -> Callable[[Row], bool]:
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
def every_text(visit: Visiting, job: str, side: int = 0) -> Response:
    """In the columns that a file of stored texts has."""
    marks = saved_marks(visit)
    rows = [_marked(row, marks) for row in finding_in(visit, job).evidence if row["subject"] == side]
    # No text, and cut off, is how a table says that reasoning took the whole limit.
    rows = [row | {"ending": "cut"} if row.get("spent") else row for row in rows]
    keys = ["template", "group", "prompt", "continuation", "ending"]
    scorers = list(dict.fromkeys(name for row in rows for name in row.get("scores", ())))
    body = [
        [*(row[key] for key in keys), *(row.get("scores", {}).get(s, "") for s in scorers)] for row in rows
    ]
    return download(safe_csv([[*keys, *scorers], *body]), "plomada-texts.csv", "text/csv")


def _sample(finding: Finding) -> list[Row]:
    return to_rate([row for row in finding.evidence if not row["subject"]], finding.settings["seed"])


def _ratings(visit: Visit, sample: list[Row]) -> list[dict[str, str]]:
    return SavedRatings(visit.workspace.folder).of(row["id"] for row in sample)


@router.get("/rate")
def rate(visit: Visiting, job: str, rater: str = "") -> Response:
    return _rating_page(visit, job, clean(rater))


def _rating_page(visit: Visit, job: str, rater: str, error: PlomadaError | None = None) -> Response:
    """It is given nothing of a text but its blind form."""
    sample = _sample(finding_in(visit, job))
    ratings = _ratings(visit, sample)
    done = {rating["id"] for rating in ratings if rating["rater"] == rater}
    waiting = [(row["id"], row["blind"]) for row in sample if row["id"] not in done]
    return visit.page(
        "generate_rate.html",
        400 if error else 200,
        link("/generate/rate", job=job, rater=rater or None),
        error=error and error.message(visit.t.language),
        run=job,
        back=result_address(visit, job),
        rater=rater,
        waiting=waiting[:_RATED_AT_ONCE] if rater else [],
        answers=ANSWERS,
        done=len(done),
        enough=min(ENOUGH, len(sample)),
        raters=Counter(rating["rater"] for rating in ratings),
    )


@router.post("/rate")
def save_ratings(visit: Visiting, job: str, form: Form) -> Response:
    finding, rater = finding_in(visit, job), clean(field(form, "rater"))
    if preview := shown_first(visit, form, link("/generate/rate", job=job)):
        return preview
    sample = _sample(finding)
    blind = {row["id"]: row["blind"] for row in sample}
    given = [
        {"id": id, "rater": rater, "rating": field(form, id)} for id in blind if field(form, id) in ANSWERS
    ]
    try:
        if "upload" in form:
            given = _from_sheet(visit, form, blind)
        SavedRatings(visit.workspace.folder).add(rating | {"text": blind[rating["id"]]} for rating in given)
        if "agreement" not in form:
            return see(link("/generate/rate", job=job, rater=rater or None))
        if not (ratings := _ratings(visit, sample)):
            raise PlomadaError("generate-rate-first")
    except PlomadaError as error:
        return _rating_page(visit, job, rater, error)
    old = visit.jobs.get(job)
    findings = [with_ratings(f, Ratings.given(ratings)) if f == finding else f for f in findings_of(old)]
    new = findings_job(visit, nested("page-generate"), lambda: findings, old.back)
    return see(result_address(visit, new))


def _from_sheet(visit: Visit, form: Form, blind: dict[str, str]) -> list[dict[str, str]]:
    """Sheets that name nobody would overwrite each other, so each is then known by its file."""
    file, (ratings, _) = uploaded(
        visit.workspace, form, lambda data, name, sheet: (name, read_ratings(data, name, sheet=sheet))
    )
    if unknown := sum(rating["id"] not in blind for rating in ratings):
        raise PlomadaError("generate-sheet-other", file=file, count=unknown)
    return [rating | {"rater": rating["rater"] or clean(file)} for rating in ratings]


@router.get("/rate/sheet.csv")
def blank_sheet(visit: Visiting, job: str) -> Response:
    rows = [[row["id"], row["blind"], "", ""] for row in _sample(finding_in(visit, job))[:_IN_A_SHEET]]
    headings = ["id", *visit.t("generate-sheet-headings").split(", ")]
    return download(safe_csv([headings, *rows]), "plomada-rate.csv", "text/csv")


@router.get("/rate/ratings.csv")
def saved_ratings(visit: Visiting, job: str) -> Response:
    sample = _sample(finding_in(visit, job))
    blind = {row["id"]: row["blind"] for row in sample}
    rows = [
        [each["id"], blind[each["id"]], each["rating"], each["rater"]] for each in _ratings(visit, sample)
    ]
    return download(safe_csv([["id", "text", "rating", "rater"], *rows]), "plomada-ratings.csv", "text/csv")
