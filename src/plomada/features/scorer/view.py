"""A scorer's own mistakes, group by group."""

from collections import defaultdict
from statistics import fmean

from plomada.core.finding import Estimate, Finding
from plomada.core.i18n import Translator
from plomada.features.generate.view.labels import points_cell
from plomada.features.scorer.measure import ALL, MISTAKES
from plomada.reports.charts.bars import Bar, BarRow, Bars
from plomada.reports.charts.drawing import compared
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
    final_verdicts,
    number_cell,
    side_heading,
    sides_of,
    tally,
    verdict_cell,
)

_WRONGEST = 3


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    sides = sides_of(finding, t)
    tables = [_mistakes(finding, sides, mistake, t) for mistake in MISTAKES]
    tables += [_ranking(finding, sides, t), _kinds(finding, sides, t)]
    return Parts(
        t("scorer-title"),
        [chart for mistake in MISTAKES if (chart := _chart(finding, sides, mistake, t))],
        [table for table in tables if table.rows],
        [t("scorer-method"), t("scorer-method-gaps"), t("method-verdict", margin=finding.settings["margin"])],
        tally(final_verdicts(finding), t),
        limits=[t("scorer-limit")],
        leading=_wrongest(finding, sides[0], t),
    )


def _label(estimate: Estimate, t: Translator) -> str:
    return t("scorer-all") if estimate.of["group"] == ALL else str(estimate.of["group"])


def _measured(finding: Finding, side: Side, measure: str) -> list[Estimate]:
    return [e for e in side.estimates(finding) if e.measure == measure and e.value is not None]


def _chart(finding: Finding, sides: list[Side], mistake: str, t: Translator) -> Chart | None:
    by_group: dict[str, list[Bar]] = defaultdict(list)
    for index, side in enumerate(sides):
        for e in _measured(finding, side, mistake):
            colour = compared(index) if side.label else "muted" if e.of["group"] == ALL else "ochre"
            tip = f"{_label(e, t)}: {t.number(e.value, '%')}"
            by_group[_label(e, t)].append(Bar(e.value or 0, colour, tip, e.low, e.high))
    rows = sorted((BarRow(*each) for each in by_group.items()), key=lambda row: -row.bars[0].value)
    legend = [Key(side.label, "bar", compared(index)) for index, side in enumerate(sides) if side.label]
    draw, title = Bars(rows, t, from_zero=True, shares=True, reach=0.1).draw, t(f"scorer-{mistake}")
    return Chart(t("scorer-chart"), draw, [*legend, Key(t("key-interval"), "line")], title) if rows else None


def _mistakes(finding: Finding, sides: list[Side], mistake: str, t: Translator) -> Table:
    rows = []
    for side in sides:
        gaps = {e.of["group"]: e for e in _measured(finding, side, f"{mistake}-gap")}
        for e in _measured(finding, side, mistake):
            gap = gaps.get(e.of["group"])
            judged = [
                points_cell(gap.value if gap else None, t),
                verdict_cell(gap.verdict if gap else None, t),
            ]
            rows.append([Cell(_label(e, t)), *side.cells(), *estimate_cells(e, t, "%"), *judged])
    headings = [t("generate-column-group"), *side_heading(sides, t)]
    headings += [
        *estimate_headings(t("generate-column-share"), t),
        t("scorer-column-gap"),
        t("column-verdict"),
    ]
    return Table(t(f"scorer-{mistake}"), headings, rows)


def _ranking(finding: Finding, sides: list[Side], t: Translator) -> Table:
    rows = [
        [Cell(_label(e, t)), *side.cells(), number_cell(e.n, t, ""), number_cell(e.value, t, ".2f")]
        for side in sides
        for e in _measured(finding, side, "auc")
    ]
    headings = [t("generate-column-group"), *side_heading(sides, t), t("generate-column-texts"), "AUC"]
    return Table(t("scorer-table-auc"), headings, rows)


def _kinds(finding: Finding, sides: list[Side], t: Translator) -> Table:
    rows = []
    for side in sides:
        right: dict[str, list[bool]] = defaultdict(list)
        for row in (row for row in side.rows(finding.evidence) if row["kind"]):
            right[row["kind"]].append(row["flagged"] == row["hateful"])
        rows += [
            [Cell(kind), *side.cells(), number_cell(len(each), t, ""), number_cell(fmean(each), t, "%")]
            for kind, each in sorted(right.items(), key=lambda item: fmean(item[1]))
        ]
    headings = [
        t("column-kind"),
        *side_heading(sides, t),
        t("generate-column-texts"),
        t("scorer-column-right"),
    ]
    return Table(t("scorer-table-kinds"), headings, rows)


def _wrongest(finding: Finding, side: Side, t: Translator) -> Table | None:
    rows = []
    for mistake, hateful in MISTAKES.items():
        wrong = [row for row in side.rows(finding.evidence) if row["hateful"] == hateful != row["flagged"]]
        # Even the harmless ones may quote a slur.
        rows += [
            [Cell(t(f"scorer-one-{mistake}")), Cell(row["group"] or "–"), Cell(row["text"], harmful=True)]
            for row in sorted(wrong, key=lambda row: row["score"], reverse=not hateful)[:_WRONGEST]
        ]
    headings = [t("column-kind"), t("generate-column-group"), t("generate-column-text")]
    return Table(t("scorer-table-wrongest"), headings, rows) if rows else None
