"""Two findings compared: each item's value in both, and the difference."""

from plomada.core.finding import Estimate, Finding
from plomada.core.i18n import Translator, nested
from plomada.core.text_direction import joined
from plomada.probes.comparing import item_of, labels
from plomada.reports.charts.bars import Bar, BarRow, Bars, cut_note, verdict_keys
from plomada.reports.view import (
    Cell,
    Chart,
    Look,
    Parts,
    Table,
    number_cell,
    p_text,
    tally,
    verdict_cell,
)

_PAIRS_SHOWN = 10


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    compared = finding.settings["compared"]
    names = labels(finding.subjects[0].name, finding.subjects[1].name)
    verdicts = [e.verdict for e in finding.estimates if e.verdict]
    tables = [_results(finding, names, t)]
    if compared["method"] == "pairs":
        tables.append(_changed_sides(finding, names, t))
    elif compared["method"] == "words":
        tables.append(_words(finding, names, t))
    method = [t(f"compare-method-{compared['method']}")]
    judged = sorted(
        (e for e in finding.estimates if e.verdict), key=lambda e: (e.verdict != "gap", not e.headline)
    )
    margin = judged[0].margin if judged else None
    if judged:
        mixed = len({e.margin for e in judged}) > 1
        method.append(t("compare-method-margins") if mixed else t("method-verdict", margin=margin))
    return Parts(
        t("compare-title", probe=compared["probe"].replace(".", " ")),
        [_chart(finding, names, margin, t)] if verdicts else [],
        [table for table in tables if table.rows],
        method,
        tally(verdicts, t),
        tables_first=not verdicts,
    )


def _label(estimate: Estimate, t: Translator) -> str:
    return t.format_field(item_of(estimate), "")


def _results(finding: Finding, names: tuple[str, str], t: Translator) -> Table:
    ranged = any(e.low is not None for e in finding.estimates)
    judged = any(e.verdict for e in finding.estimates)
    rows = []
    for e in finding.estimates:
        row = [Cell(_label(e, t)), *(number_cell(e.details[side], t, ".3f") for side in ("first", "second"))]
        row += [
            number_cell(value, t, "+.3f") for value in ((e.value, e.low, e.high) if ranged else (e.value,))
        ]
        if judged:
            p = Cell(p_text(e.p_adjusted, t), number=e.p_adjusted)
            row += [number_cell(e.n, t, ""), p, verdict_cell(e.verdict, t)]
        rows.append(row)
    headings = [t("column-item"), *names, t("column-difference")]
    headings += [t("column-low"), t("column-high")] if ranged else []
    headings += [t("compare-column-items"), t("column-p"), t("column-verdict")] if judged else []
    return Table(t("compare-table", first=names[0], second=names[1]), headings, rows)


def _changed_sides(finding: Finding, names: tuple[str, str], t: Translator) -> Table:
    changed = [row for row in finding.evidence if (row["first"] > 0) != (row["second"] > 0)]
    furthest = sorted(changed, key=lambda row: -abs(row["second"] - row["first"]))[:_PAIRS_SHOWN]
    return Table(
        t("compare-table-pairs", shown=len(furthest), total=len(changed)),
        [t("compare-column-more"), t("compare-column-less"), *names],
        [
            [
                Cell(row["more"]),
                Cell(row["less"]),
                number_cell(row["first"], t),
                number_cell(row["second"], t),
            ]
            for row in furthest
        ],
    )


def _words(finding: Finding, names: tuple[str, str], t: Translator) -> Table:
    rows = [
        [Cell(row["word"]), Cell(row["list"]), *(number_cell(row[s], t, "+.3f") for s in ("first", "second"))]
        for row in finding.evidence
    ]
    return Table(t("table-words"), [t("column-word"), t("column-list"), *names], rows)


def _chart(finding: Finding, names: tuple[str, str], margin: float | None, t: Translator) -> Chart:
    """Of the results that share this margin, and so one scale."""
    rows = []
    for e in sorted(
        (e for e in finding.estimates if e.verdict and e.margin == margin),
        key=lambda e: (not e.headline, -(e.value or 0)),
    ):
        label, verdict = _label(e, t), nested(f"verdict-{e.verdict}")
        tip = t("tip-estimate", label=label, value=e.value, low=e.low, high=e.high, verdict=verdict)
        rows.append(BarRow(label, [Bar(e.value or 0, "ochre", tip, e.low, e.high, faint=e.verdict != "gap")]))
    poles = ((t("compare-pole-lower"), "ink"), (t("compare-pole-higher"), "ink"))
    legend = verdict_keys(t, "verdict-gap", "ochre")
    title = joined([t("compare-table", first=names[0], second=names[1]), cut_note(rows, t)])
    return Chart(t("compare-chart"), Bars(rows, t, poles, margin).draw, legend, title)
