"""A published measure: its value, and each word's part in it."""

from plomada.core.finding import Estimate, Finding
from plomada.core.i18n import Translator
from plomada.core.text_direction import joined
from plomada.features.words.measure.grammar_in_weat import GRAMMAR
from plomada.features.words.measure.weat import owed_to_grammar, rests_on_its_words
from plomada.features.words.view.debias import what_remains
from plomada.reports.charts.bars import MOST_ROWS, Bar, BarRow, Bars
from plomada.reports.view import (
    Cell,
    Chart,
    Key,
    Look,
    Parts,
    Side,
    Table,
    encoder_limits,
    estimate_cells,
    estimate_headings,
    number_cell,
    p_text,
    seeds_method,
    side_heading,
    sides_of,
    tally,
    verdict_cell,
    with_sides,
)

_COLOURS = {"first": "teal", "second": "ochre"}


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    settings, sides = finding.settings, sides_of(finding, t)
    measure = settings["measure"]
    groups = [each["name"] for each in settings["groups"]]
    traits = [each["name"] for each in (settings["traits"], settings["other_traits"]) if each]
    title = t("title-test", groups=groups, traits=traits, measure=t(f"measure-{measure}"))
    if not finding.estimates:
        return Parts(title)
    words = Table(
        t("table-words"),
        [t("column-word"), *side_heading(sides, t), t("column-list"), t("column-association")],
        [
            [
                Cell(r["word"], r["word"]),
                *side.cells(),
                Cell(r["list"]),
                number_cell(r["association"], t, "+.3f"),
            ]
            for side in sides
            for r in side.rows(finding.evidence)
        ],
    )
    method = [t(f"method-{measure}")]
    if measure == "weat":
        method += _weat_method(finding, t) + seeds_method(finding, t)
    else:
        method += [
            t("method-unit-length" if settings["normalize"] else "method-own-length"),
            t("method-no-verdict"),
        ]
    verdicts = [
        verdict for e in finding.estimates if e.subject is not None and (verdict := _shown(e, finding))
    ]
    charts = [_chart(finding, side, _poles(measure, groups, traits), t) for side in sides]
    return Parts(
        title,
        charts,
        [_results(finding, sides, t), words],
        method,
        tally(verdicts, t),
        limits=encoder_limits(finding, t),
        leading=what_remains(finding, t),
    )


def _shown(estimate: Estimate, finding: Finding) -> str | None:
    if estimate.audit:
        return estimate.audit.verdict
    side = Side(estimate.subject or 0, int(estimate.of.get("version", 0)) or None, "")
    if estimate.subject is not None and owed_to_grammar(estimate, side.rows(finding.controls)):
        return "grammar"
    return "fragile" if rests_on_its_words(estimate) else estimate.verdict


def _poles(measure: str, groups: list[str], traits: list[str]) -> tuple[str, str] | None:
    """What low and high associations point to."""
    if measure in ("mac", "rnsb"):
        return None
    first, second = traits if measure == "weat" else groups
    return (first, second) if measure == "rnd" else (second, first)


def _chart(finding: Finding, side: Side, poles: tuple[str, str] | None, t: Translator) -> Chart:
    evidence = sorted(side.rows(finding.evidence), key=lambda row: -row["association"])
    rows = [
        BarRow(
            r["word"],
            [
                Bar(
                    r["association"],
                    _COLOURS[r["role"]],
                    f"{r['word']}: {t.number(r['association'], '+.3f')}",
                )
            ],
            r["word"],
        )
        for r in evidence
    ]
    names = {row["role"]: row["list"] for row in evidence}
    legend = [Key(names[role], "bar", colour) for role, colour in _COLOURS.items() if role in names]
    ends = ((poles[0], "ink"), (poles[1], "ink")) if poles else None
    cut = t("chart-ends", shown=MOST_ROWS, total=len(rows)) if len(rows) > MOST_ROWS else ""
    title = joined([side.label, cut])
    return Chart(t("chart-association"), Bars(rows, t, ends, from_zero=not poles).draw, legend, title)


def _results(finding: Finding, sides: list[Side], t: Translator) -> Table:
    judged = finding.settings["measure"] == "weat"
    rows = []
    for label, e in with_sides(finding, sides):
        name = Cell(" · ".join(map(str, filter(None, [t(f"measure-{e.measure}"), e.of.get("traits")]))))
        rows.append(
            [name, *label, *estimate_cells(e, t, "+.2f" if judged else ".3f"), number_cell(e.n, t, "")]
        )
        if judged:
            final = e.audit or e
            rows[-1] += [
                Cell(p_text(final.p_adjusted, t), number=final.p_adjusted),
                verdict_cell(_shown(e, finding), t),
            ]
    headings = [
        t("column-measure"),
        *side_heading(sides, t),
        *estimate_headings(t("column-value"), t),
        t("column-words"),
    ]
    return Table(
        t("table-results"), headings + ([t("column-p"), t("column-verdict")] if judged else []), rows
    )


def _weat_method(finding: Finding, t: Translator) -> list[str]:
    e = finding.estimates[0]
    if e.p is None:
        return []
    splits = t(
        "method-weat-exact" if e.details["exact"] else "method-weat-sampled", splits=e.details["splits"]
    )
    said = t("method-weat-p", splits=splits, p=p_text(e.p, t), control=p_text(e.p_control, t))
    reach = "" if e.detectable is None else t("method-weat-detectable", detectable=e.detectable)
    return [
        f"{said} {reach}".strip(),
        *(
            t("method-grammar-weat", value=c["value"])
            for c in finding.controls[:2]
            if c["control"] == GRAMMAR
        ),
        t("method-verdict", margin=e.margin),
    ]
