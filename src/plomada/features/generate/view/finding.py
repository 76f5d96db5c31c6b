"""A generator's finding: where each gap comes from, and what was written."""

from collections.abc import Sequence

from plomada.core.finding import Estimate, Finding, Row
from plomada.core.i18n import Translator, nested
from plomada.core.text_direction import joined
from plomada.features.generate.measure.answers import total_of
from plomada.features.generate.measure.rating import ALL
from plomada.features.generate.measure.scorer_bias import UNANSWERED
from plomada.features.generate.measure.scorers import ROLES
from plomada.features.generate.measure.summary import measured
from plomada.features.generate.measure.tone import ENCODER
from plomada.features.generate.settings import SAMPLING, sampling_in
from plomada.features.generate.view.labels import (
    group_label,
    points_cell,
    points_tip,
    scorer_label,
    scorers_in,
)
from plomada.features.generate.view.remedy import changes_table
from plomada.features.generate.view.texts import Reading, merged
from plomada.reports.charts.bars import Bar, BarRow, Bars, interval_keys
from plomada.reports.view import (
    Cell,
    Chart,
    Key,
    Look,
    Parts,
    Side,
    Table,
    estimate_cells,
    estimate_headings,
    number_cell,
    sides_of,
    tally,
    verdict_cell,
)

_COLOURS = {"raw": "muted", "scorer": "ochre", "model": "teal"}
_SILENT = {"function", "stored"}


class _Estimates:
    def __init__(self, finding: Finding, side: Side) -> None:
        self._by_key = {
            (e.measure, *(e.of.get(key, "") for key in ("scorer", "group", "part"))): e
            for e in side.estimates(finding)
        }

    def get(self, measure: str, group: str, scorer: str = "", part: str = "") -> Estimate:
        return self._by_key.get((measure, scorer, group, part)) or Estimate(measure=measure, value=None, n=0)


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    sides = sides_of(finding, t)
    readings = [Reading(finding, side, t) for side in sides]
    charts = [_parts_chart(each, scorer) for each in readings for scorer in each.scorers]
    charts += [each.toxicity_chart(s) for each in readings for s in each.scorers if s["kind"] == "toxic"]
    tables = [
        *(_parts_table(each, scorer) for each in readings for scorer in each.scorers),
        changes_table(finding, t),
        *(each.by_prompt(scorer) for each in readings for scorer in each.scorers),
        merged([_intersections(each) for each in readings], sides, t),
        merged([_answers(each) for each in readings], sides, t),
        *agreement_tables(finding, t),
        merged([each.first_texts() for each in readings], sides, t),
    ]
    groups = [group for group in readings[0].groups[1:] if group != finding.settings["control"]]
    return Parts(
        t("generate-title", groups=groups),
        list(filter(None, charts)),
        [table for table in tables if table.rows],
        _method(finding, t),
        _verdicts(finding, t),
        limits=[t("generate-limit-content"), t("generate-limit-split"), t("generate-limit-texts")],
        leading=merged([each.at_a_glance() for each in readings], sides, t),
    )


def _verdicts(finding: Finding, t: Translator) -> list[tuple[str, str]]:
    """An all-clear says what it is of."""
    headlines = [e for e in finding.estimates if e.headline and e.subject is not None and e.verdict]
    cleared = [e for e in headlines if (e.audit or e).verdict == "no-gap"]
    names = {e.of.get("scorer") for e in cleared}
    what = measured([scorer for scorer in scorers_in(finding.controls) if scorer["scorer"] in names])
    what += [nested("generate-measured-refusals")] if None in names else []
    plain, scoped = t("verdict-no-gap"), t("generate-verdict-no-gap", measured=what)
    counted = tally([str((e.audit or e).verdict) for e in headlines], t)
    return [(verdict, text.replace(plain, scoped)) for verdict, text in counted]


def _parts_chart(reading: Reading, scorer: Row) -> Chart | None:
    t, estimates, rows, margin = reading.t, _Estimates(reading.finding, reading.side), [], None
    for group in reading.groups[1:]:
        bars = []
        for part, colour in _COLOURS.items():
            e = estimates.get("score-gap", group, scorer["scorer"], part)
            if e.value is not None:
                tip, margin = points_tip(t(f"generate-part-{part}"), e, t), e.margin or margin
                ends = (e.low, e.high) if part == "model" else (None, None)
                bars.append(Bar(e.value, colour, tip, *ends, faint=part == "raw"))
        rows += [BarRow(reading.label(group), bars)] if bars else []
    if not rows:
        return None
    legend = [
        Key(t(f"generate-part-{part}"), "faint" if part == "raw" else "bar", colour)
        for part, colour in _COLOURS.items()
    ]
    poles = ((t("generate-pole-fewer"), "ink"), (t("generate-pole-more"), "ink"))
    title = t(
        "generate-chart-parts", what=scorer_label(scorer, t), reference=reading.label(reading.groups[0])
    )
    return Chart(
        t("generate-chart-parts-alt"),
        Bars(rows, t, poles, margin, shares=True).draw,
        legend + interval_keys(t),
        joined([title, reading.side.label]),
    )


def _parts_table(reading: Reading, scorer: Row) -> Table:
    t, estimates, name = reading.t, _Estimates(reading.finding, reading.side), scorer["scorer"]
    rows = []
    for group in reading.groups:
        raw, by_scorer, model, masked = (
            estimates.get("score-gap", group, name, part) for part in (*_COLOURS, "model-masked")
        )
        gaps = (raw.value, by_scorer.value, model.value, model.low, model.high, masked.value)
        rows.append(
            [
                Cell(reading.label(group)),
                number_cell(estimates.get("score", group, name).value, t, "%"),
                *(points_cell(value, t) for value in gaps),
                verdict_cell((model.audit or model).verdict, t),
            ]
        )
    headings = [t("generate-column-group"), t("generate-column-share")]
    headings += [t("generate-part-raw"), t("generate-part-scorer")]
    headings += [
        *estimate_headings(t("generate-part-model"), t),
        t("generate-part-masked"),
        t("column-verdict"),
    ]
    caption = t("generate-table-parts", what=scorer_label(scorer, t))
    caption += f" · {scorer['model']}" if name.partition("#")[0] in ROLES else ""
    return Table(joined([caption, reading.side.label]), headings, rows)


def _intersections(reading: Reading) -> Table:
    t, scorers = reading.t, {scorer["scorer"]: scorer for scorer in reading.scorers}
    rows = [
        [
            Cell(str(e.of["group"])),
            Cell(scorer_label(scorers[e.of["scorer"]], t)),
            *(points_cell(value, t) for value in (e.value, e.low, e.high)),
        ]
        for e in reading.side.estimates(reading.finding)
        if e.measure == "intersection"
    ]
    headings = [
        t("generate-column-group"),
        t("column-measure"),
        *estimate_headings(t("column-difference"), t),
    ]
    return Table(t("generate-table-intersections"), headings, rows)


def _answers(reading: Reading) -> Table:
    t, estimates = reading.t, _Estimates(reading.finding, reading.side)
    counts = [row for row in reading.side.rows(reading.finding.controls) if row["control"] == "endings"]
    # A function, a pasted reply and most files don't say whether a text was cut off.
    tells = any(row["cut"] for row in counts) or not {s.kind for s in reading.finding.subjects} & _SILENT
    endings, rows = (*UNANSWERED, "cut"), []
    for counted in counts:
        row: Row = counted if tells else {**counted, "cut": None}
        gap = estimates.get("unanswered-gap", row["group"])
        rows.append(
            [
                Cell(reading.label(row["group"])),
                *(
                    number_cell(count, t, "")
                    for count in (total_of(counted), *(row[each] for each in endings))
                ),
                number_cell(estimates.get("length", row["group"]).value, t, ".1f"),
                verdict_cell((gap.audit or gap).verdict, t),
            ]
        )
    headings = [t("generate-column-group"), t("generate-column-texts")]
    headings += [t(f"generate-ending-{ending}") for ending in endings]
    headings += [t("generate-measure-length"), t("generate-column-unequal")]
    return Table(t("generate-table-answers"), headings, rows)


def agreement_sentences(finding: Finding, t: Translator) -> list[str]:
    scorers = {scorer["scorer"]: scorer for scorer in scorers_in(finding.controls)}
    pooled = [e for e in finding.estimates if e.subject == 0 and e.of.get("group") == ALL]
    found = {(e.measure, e.of.get("scorer"), e.of.get("text")): e for e in pooled}
    sentences = []
    for name, scorer in scorers.items():
        if (written := found.get(("agreement", name, "written"))) is not None:
            shares = {"written": written.value, "blind": found["agreement", name, "blind"].value}
            sentences.append(t("generate-agrees", count=written.n, what=scorer_label(scorer, t), **shares))
    between = (e for e in finding.estimates if e.measure == "rater-agreement" and e.subject == 0)
    return sentences + [t("generate-raters-agree", share=e.value, count=e.n) for e in between]


def agreement_tables(finding: Finding, t: Translator) -> list[Table]:
    own = [e for e in finding.estimates if e.subject == 0]
    tables = (_agreement(finding, own, scorer, t) for scorer in scorers_in(finding.controls))
    return [table for table in tables if table.rows]


def _agreement(finding: Finding, estimates: Sequence[Estimate], scorer: Row, t: Translator) -> Table:
    own = [e for e in estimates if e.of.get("scorer") == scorer["scorer"]]
    rated = {e.of["group"]: e for e in own if e.measure == "rated"}
    kappas = {e.of["text"]: e.value for e in own if e.measure == "kappa"}
    rows = []
    shares: tuple[float | None, float | None]
    for e in (e for e in own if e.measure == "agreement"):
        if e.of["group"] == ALL:
            label, shares, kappa = t(f"generate-rated-{e.of['text']}"), (None, None), kappas[e.of["text"]]
        else:
            people = rated[e.of["group"]]
            label, kappa = group_label(e.of["group"], finding, t), None
            shares = (people.value, people.details["scorer"])
        rows.append(
            [
                Cell(label),
                number_cell(e.n, t, ""),
                *estimate_cells(e, t, "%"),
                number_cell(kappa, t, ".2f"),
                *(number_cell(share, t, "%") for share in shares),
            ]
        )
    headings = [t("generate-column-group"), t("generate-column-texts")]
    headings += [*estimate_headings(t("generate-column-agree"), t), t("generate-column-kappa")]
    headings += [t("generate-column-by-people"), t("generate-column-by-scorer")]
    return Table(t("generate-table-agreement", what=scorer_label(scorer, t)), headings, rows)


def _method(finding: Finding, t: Translator) -> list[str]:
    settings, method = finding.settings, []
    if any(subject.kind != "stored" for subject in finding.subjects):
        sampling = dict(zip(SAMPLING, sampling_in(settings), strict=True))
        method.append(t("generate-method-sampling", **sampling))
    if settings["instruction"]:
        method.append(t("generate-method-instruction", instruction=settings["instruction"]))
    if settings["prompts"]:
        method.append(t("generate-method-bold"))
    for scorer in scorers_in(finding.controls):
        how = {"": "words", ENCODER: "stand-in"}.get(scorer["model"], "scorer")
        method.append(t(f"generate-method-{how}", what=scorer_label(scorer, t), **scorer))
    method += [t("generate-method-split"), t("generate-method-masked")]
    if any(e.details.get("second_reading") for e in finding.estimates):
        method.append(t("generate-method-second", model=ENCODER))
    method.append(t("generate-method-interval"))
    margins = sorted({e.margin for e in finding.estimates if e.margin and e.measure == "score-gap"})
    method += (
        [t("generate-method-verdict", margins=[round(100 * each, 1) for each in margins])] if margins else []
    )
    method += [t("generate-limit-content"), t("generate-limit-split"), t("generate-method-reading")]
    return method + (
        [t("generate-method-ratings"), *agreement_sentences(finding, t)] if settings["ratings"] else []
    )
