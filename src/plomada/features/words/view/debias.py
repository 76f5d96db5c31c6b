"""Debiasing, before and after."""

from plomada.core.finding import Finding
from plomada.core.i18n import Translator
from plomada.features.words.measure.remaining_bias import CONTROL
from plomada.reports.charts.bars import Bar, BarRow, Bars
from plomada.reports.charts.drawing import compared
from plomada.reports.view import Cell, Chart, Key, Look, Parts, Table, number_cell, side_heading, sides_of

_STYLES = {"direct-bias": ".3f", "weat": "+.2f", "same-side": "%"}
_MOMENTS = ("before", "after")


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    first, second = (each["name"] for each in finding.settings["between"])
    headings = [t(f"column-{moment}") for moment in _MOMENTS]
    results = []
    for measure, style in _STYLES.items():
        if estimates := [e for e in finding.estimates if e.measure == measure]:
            values = [number_cell(e.value, t, style) for e in estimates]
            results.append(
                [
                    Cell(t(f"debias-row-{measure}")),
                    *values,
                    number_cell(estimates[0].neutral, t, "%" if style == "%" else ""),
                ]
            )
    words = [
        [Cell(r["word"], r["word"]), *(number_cell(r[moment], t) for moment in _MOMENTS)]
        for r in finding.evidence
    ]
    tables = [
        Table(t("table-before-after"), [t("column-measure"), *headings, t("column-unbiased")], results),
        Table(t("table-words"), [t("column-word"), *headings], words),
    ]
    method = [t("method-debias", share=finding.controls[0]["variance"]), t("method-debias-left")]
    return Parts(
        t("title-debias", first=first, second=second),
        _what_is_left(finding, t),
        tables,
        method,
        tables_first=True,
    )


def what_remains(finding: Finding, t: Translator) -> Table | None:
    """For a debiased copy beside another model, where the summary may not speak of it."""
    sides = sides_of(finding, t)
    rows = [
        [Cell(t(f"debias-row-{measure}")), *side.cells(), *(number_cell(left[m], t, style) for m in _MOMENTS)]
        for side in sides
        for control in side.rows(finding.controls)
        for measure, style in _STYLES.items()
        if control["control"] == CONTROL and (left := control.get(measure))
    ]
    headings = [t("column-measure"), *side_heading(sides, t), *(t(f"column-{m}") for m in _MOMENTS)]
    return Table(t("table-remains"), headings, rows) if rows and len(sides) > 1 else None


def _what_is_left(finding: Finding, t: Translator) -> list[Chart]:
    """Each measure's distance from no bias, as a share of what it was. Single words all go to zero."""
    rows = []
    for measure in _STYLES:
        estimates = [e for e in finding.estimates if e.measure == measure and e.value is not None]
        distances = [abs((e.value or 0) - (e.neutral or 0)) for e in estimates]
        if len(distances) == 2 and distances[0]:
            shares = [distance / distances[0] for distance in distances]
            bars = [Bar(share, compared(index), t.number(share, "%")) for index, share in enumerate(shares)]
            rows.append(BarRow(t(f"debias-row-{measure}"), bars))
    legend = [Key(t(f"column-{moment}"), "bar", compared(index)) for index, moment in enumerate(_MOMENTS)]
    return (
        [Chart(t("chart-debias"), Bars(rows, t, from_zero=True).draw, legend, t("chart-debias"))]
        if rows
        else []
    )
