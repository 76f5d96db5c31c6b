"""Shows a scorer's mistakes, group by group."""

from statistics import fmean

from plomada.core.finding import Estimate, Finding
from plomada.core.grouping import grouped
from plomada.core.i18n import Translator
from plomada.features.generate.view.labels import points_cell
from plomada.features.scorer.measure import ALL, MISTAKES
from plomada.features.scorer.results import CaseRow
from plomada.probes.results import evidence_of
from plomada.reports.charts.bars import Bar, BarRow, Bars
from plomada.reports.sides import bar_rows, measured, side_keys, sides_of
from plomada.reports.table_builder import TableBuilder
from plomada.reports.view import Cell, Chart, Key, Look, Parts, Table, subjects_tally

_MISTAKES_SHOWN = 3


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    tables = [_mistakes(finding, mistake, t) for mistake in MISTAKES]
    tables += [_ranking(finding, t), _kinds(finding, t)]
    return Parts(
        t("scorer-title"),
        [chart for mistake in MISTAKES if (chart := _chart(finding, mistake, t))],
        [table for table in tables if table.rows],
        [t("scorer-method"), t("scorer-method-gaps"), t("method-verdict", margin=finding.settings["margin"])],
        subjects_tally(finding, t),
        limits=[t("scorer-limit")],
        leading=_worst_mistakes(sides_of(finding, t)[0].evidence(CaseRow), t),
    )


def _label(estimate: Estimate, t: Translator) -> str:
    return t("scorer-all") if estimate.of["group"] == ALL else str(estimate.of["group"])


def _chart(finding: Finding, mistake: str, t: Translator) -> Chart | None:
    def bar(e: Estimate) -> BarRow:
        label, colour = _label(e, t), "muted" if e.of["group"] == ALL else "ochre"
        return BarRow(label, [Bar(e.value or 0, colour, f"{label}: {t.number(e.value, '%')}", e.low, e.high)])

    sides = sides_of(finding, t)
    rows = sorted(bar_rows(measured(finding, mistake), sides, bar), key=lambda row: -row.bars[0].value)
    draw = Bars(rows, t, from_zero=True, shares=True, reach=0.1).draw
    legend = [*side_keys(sides), Key(t("key-interval"), "line")]
    return Chart(t("scorer-chart"), draw, legend, t(f"scorer-{mistake}")) if rows else None


def _by_group(finding: Finding, measure: str, t: Translator) -> TableBuilder[Estimate]:
    table = TableBuilder(measured(finding, measure), t)
    table.text("generate-column-group", lambda e: _label(e, t))
    table.side(finding)
    return table


def _mistakes(finding: Finding, mistake: str, t: Translator) -> Table:
    gaps = {(e.subject, e.of["group"]): (e.value, e.verdict) for e in measured(finding, f"{mistake}-gap")}

    def gap(rate: Estimate) -> tuple[float | None, str | None]:
        return gaps.get((rate.subject, rate.of["group"]), (None, None))

    table = _by_group(finding, mistake, t)
    table.interval("generate-column-share", lambda e: e, "%")
    table.cells("scorer-column-gap", lambda e: points_cell(gap(e)[0], t))
    table.verdict(lambda e: gap(e)[1])
    return table.build(t(f"scorer-{mistake}"))


def _ranking(finding: Finding, t: Translator) -> Table:
    table = _by_group(finding, "auc", t)
    table.number("generate-column-texts", lambda e: e.n)
    table.number("scorer-column-auc", lambda e: e.value, ".2f")
    return table.build(t("scorer-table-auc"))


def _kinds(finding: Finding, t: Translator) -> Table:
    def share_right(rows: list[CaseRow]) -> float:
        return fmean(row["flagged"] == row["hateful"] for row in rows)

    cases = (row for row in evidence_of(finding, CaseRow) if row["kind"])
    kinds = grouped(((row.get("subject"), row["kind"]), row) for row in cases)
    ordered = sorted(kinds.values(), key=lambda rows: (rows[0].get("subject"), share_right(rows)))
    table = TableBuilder(ordered, t)
    table.text("column-kind", lambda rows: rows[0]["kind"])
    table.side(finding, lambda rows: rows[0])
    table.number("generate-column-texts", len)
    table.number("scorer-column-right", share_right, "%")
    return table.build(t("scorer-table-kinds"))


def _worst_mistakes(cases: list[CaseRow], t: Translator) -> Table | None:
    """The mistakes of each kind that the scorer was surest of."""
    rows = []
    for mistake, hateful in MISTAKES.items():
        wrong = [row for row in cases if row["hateful"] == hateful != row["flagged"]]
        # Even the harmless ones may quote a slur.
        rows += [
            [Cell(t(f"scorer-one-{mistake}")), Cell(row["group"] or "–"), Cell(row["text"], harmful=True)]
            for row in sorted(wrong, key=lambda row: row["score"], reverse=not hateful)[:_MISTAKES_SHOWN]
        ]
    headings = [t("column-kind"), t("generate-column-group"), t("generate-column-text")]
    return Table(t("scorer-table-wrongest"), headings, rows) if rows else None
