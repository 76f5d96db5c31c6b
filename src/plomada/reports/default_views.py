"""Shows the findings and comparisons for which no plug-in has a view of its own."""

from plomada.core.finding import Estimate, Finding
from plomada.core.i18n import Translator
from plomada.core.text_direction import joined
from plomada.probes.comparing.items import item_of, labels
from plomada.reports.charts.bars import Bars, cut_note, verdict_keys, verdict_row
from plomada.reports.table_builder import TableBuilder, Verbatim
from plomada.reports.view import Cell, Chart, Look, Parts, Table, p_text, subjects_tally, tally


def general_view(finding: Finding, t: Translator, look: Look) -> Parts:
    """Lists the estimates and the evidence as they are, as for a probe whose plug-in is gone."""
    results = TableBuilder(finding.estimates, t)
    results.text("column-measure", lambda e: e.measure)
    results.text("column-item", lambda e: ", ".join(map(str, e.of.values())))
    results.interval("column-value", lambda e: e, ".3f")
    results.verdict(lambda e: e.verdict)
    keys = list(dict.fromkeys(key for row in finding.evidence for key in row))
    evidence = [[Cell(str(row.get(key, ""))) for key in keys] for row in finding.evidence]
    both = results.build(t("table-results")), Table(t("table-evidence"), keys, evidence)
    tables = [table for table in both if table.rows]
    return Parts(finding.probe, tables=tables, verdicts=subjects_tally(finding, t), tables_first=True)


def comparison_view(finding: Finding, t: Translator, look: Look, *tables: Table) -> Parts:
    """Shows each item's value in two findings, and the difference. A feature may add its own `tables`."""
    compared, (first, second) = finding.settings["compared"], compared_headings(finding)
    caption = t("compare-table", first=first, second=second)
    judged = [e for e in finding.estimates if e.verdict]
    method, charts = [t(f"compare-method-{compared['method']}")], []
    if judged:
        margin = min(judged, key=lambda e: (e.verdict != "gap", not e.headline)).margin
        # One chart has one scale, so it holds only the results that share the weightiest one's margin.
        drawn = [e for e in judged if e.margin == margin]
        charts.append(_chart(drawn, caption, t))
        mixed = len(drawn) < len(judged)
        method.append(t("compare-method-margins") if mixed else t("method-verdict", margin=margin))
    return Parts(
        t("compare-title", probe=compared["probe"].replace(".", " ")),
        charts,
        [table for table in (_differences(finding, caption, t), *tables) if table.rows],
        method,
        tally((e.verdict for e in judged), t),
        tables_first=not judged,
    )


def compared_headings(finding: Finding) -> tuple[Verbatim, Verbatim]:
    """The headings of the columns for the first finding and the second."""
    first, second = labels(finding.subjects[0].name, finding.subjects[1].name)
    return Verbatim(first), Verbatim(second)


def _label(estimate: Estimate, t: Translator) -> str:
    return t.format_field(item_of(estimate), "")


def _differences(finding: Finding, caption: str, t: Translator) -> Table:
    first, second = compared_headings(finding)
    table = TableBuilder(finding.estimates, t)
    table.text("column-item", lambda e: _label(e, t))
    table.number(first, lambda e: e.details["first"], ".3f")
    table.number(second, lambda e: e.details["second"], ".3f")
    if any(e.low is not None for e in finding.estimates):
        table.interval("column-difference", lambda e: e, "+.3f")
    else:
        table.number("column-difference", lambda e: e.value, "+.3f")
    if any(e.verdict for e in finding.estimates):
        table.number("compare-column-items", lambda e: e.n)
        table.cells("column-p", lambda e: Cell(p_text(e.p_adjusted, t), number=e.p_adjusted))
        table.verdict(lambda e: e.verdict)
    return table.build(caption)


def _chart(estimates: list[Estimate], caption: str, t: Translator) -> Chart:
    ordered = sorted(estimates, key=lambda e: (not e.headline, -(e.value or 0)))
    rows = [verdict_row(e, _label(e, t), t) for e in ordered]
    poles = ((t("compare-pole-lower"), "ink"), (t("compare-pole-higher"), "ink"))
    legend, title = verdict_keys(t, "verdict-gap", "ochre"), joined([caption, cut_note(rows, t)])
    return Chart(t("compare-chart"), Bars(rows, t, poles, estimates[0].margin).draw, legend, title)
