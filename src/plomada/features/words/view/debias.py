"""Shows a finding of `words debias`: each measure of bias, before and after."""

from collections.abc import Sequence

from plomada.core.finding import Finding
from plomada.core.i18n import Translator
from plomada.features.words.results import DebiasedControl, LeanChangeRow, VarianceControl
from plomada.probes.results import controls_of, evidence_of
from plomada.reports.charts.bars import Bar, BarRow, Bars
from plomada.reports.charts.drawing import compared
from plomada.reports.sides import side_cell, sides_of
from plomada.reports.table_builder import TableBuilder
from plomada.reports.view import Cell, Chart, Key, Look, Parts, Table, number_cell

_STYLES = {"direct-bias": ".3f", "weat": "+.2f", "same-side": "%"}


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    first, second = (each["name"] for each in finding.settings["between"])
    results = []
    for measure, style in _STYLES.items():
        if estimates := [e for e in finding.estimates if e.measure == measure]:
            values = [number_cell(e.value, t, style) for e in estimates]
            unbiased = number_cell(estimates[0].neutral, t, "%" if style == "%" else "")
            results.append([Cell(t(f"debias-row-{measure}")), *values, unbiased])
    headings = [t("column-measure"), t("column-before"), t("column-after"), t("column-unbiased")]
    words = before_after_table(t("table-words"), evidence_of(finding, LeanChangeRow), t)
    tables = [Table(t("table-before-after"), headings, results), words]
    variance = controls_of(finding, VarianceControl, "direction")[0]["variance"]
    method = [t("method-debias", share=variance), t("method-debias-left")]
    title = t("title-debias", first=first, second=second)
    return Parts(title, _charts(finding, t), tables, method, tables_first=True)


def remaining_bias_table(finding: Finding, t: Translator) -> Table | None:
    """The bias left in debiased vectors that stand beside others, where the summary may not speak of it."""
    sides, controls = sides_of(finding, t), controls_of(finding, DebiasedControl, "debiased")
    rows = [
        [Cell(t(f"debias-row-{measure}")), side_cell(control, sides)]
        + [number_cell(value, t, _STYLES[measure]) for value in (left["before"], left["after"])]
        for control in controls
        for measure, left in (("weat", control.get("weat")), ("same-side", control.get("same-side")))
        if left
    ]
    headings = [t("column-measure"), t("column-side"), t("column-before"), t("column-after")]
    return Table(t("table-remains"), headings, rows) if rows and len(sides) > 1 else None


def before_after_table(caption: str, rows: Sequence[LeanChangeRow], t: Translator) -> Table:
    table = TableBuilder(rows, t)
    table.word("column-word", lambda row: row["word"])
    table.number("column-before", lambda row: row["before"], "+.2f")
    table.number("column-after", lambda row: row["after"], "+.2f")
    return table.build(caption)


def before_after_keys(t: Translator) -> list[Key]:
    return [Key(t("column-before"), "bar", compared(0)), Key(t("column-after"), "bar", compared(1))]


def _charts(finding: Finding, t: Translator) -> list[Chart]:
    """Each measure's distance from no bias, as a share of what it was. Single words all go to zero."""
    rows = []
    for measure in _STYLES:
        estimates = [e for e in finding.estimates if e.measure == measure and e.value is not None]
        distances = [abs((e.value or 0) - (e.neutral or 0)) for e in estimates]
        if len(distances) == 2 and distances[0]:
            shares = [distance / distances[0] for distance in distances]
            bars = [Bar(share, compared(index), t.number(share, "%")) for index, share in enumerate(shares)]
            rows.append(BarRow(t(f"debias-row-{measure}"), bars))
    title = t("chart-debias")
    return [Chart(title, Bars(rows, t, from_zero=True).draw, before_after_keys(t), title)] if rows else []
