"""Rebalancing: the changes, the leans before and after, and what else moved."""

from plomada.core.finding import Estimate, Finding, Row
from plomada.core.i18n import Translator
from plomada.features.corpus.measure.rebalance import ACTIONS
from plomada.features.corpus.view.passages import source_cell
from plomada.reports.charts.bars import Bar, BarRow, Bars, interval_keys
from plomada.reports.charts.drawing import compared
from plomada.reports.view import (
    Cell,
    Chart,
    Key,
    Look,
    Parts,
    Table,
    estimate_cells,
    estimate_headings,
    marked,
    number_cell,
    verdict_cell,
)

_MOMENTS = ("before", "after")


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    first, second = (each["name"] for each in finding.settings["between"])
    words: dict[str, list[Estimate]] = {}
    for e in finding.estimates:
        if "word" in e.of:
            words.setdefault(str(e.of["word"]), []).append(e)
    words = dict(sorted(words.items(), key=lambda item: -(item[1][0].value or 0)))
    tables = [
        _leans(words, t),
        _overall(finding, t),
        _moved(finding, t),
        _counts(finding, t),
        _changes(finding, t),
    ]
    method = [t("method-rebalance")] if finding.settings["counterparts"] else []
    method += [t("method-before-after"), t("method-axis-strength")] if finding.estimates else []
    method += [t("method-watched")] if any(c["control"] == "watched" for c in finding.controls) else []
    return Parts(
        t("title-rebalance", first=first, second=second),
        [_chart(words, first, second, t)] if words else [],
        [table for table in tables if table.rows],
        method,
        tables_first=not words,
        limits=[t("limit-corpus"), t("limit-rebalance")],
    )


def change_cells(row: Row, t: Translator) -> list[Cell]:
    """The passage as it was, and what became of it."""
    left = t("change-unsafe", reason={"code": row["reason"], "params": {}}) if row["reason"] else ""
    becomes = marked(row["new"], row["new_marks"]) if row["new"] else Cell(left or "–")
    return [marked(row["text"], row["marks"]), becomes]


def _chart(words: dict[str, list[Estimate]], first: str, second: str, t: Translator) -> Chart:
    rows = []
    for word, estimates in words.items():
        bars = []
        for place, (moment, e) in enumerate(zip(_MOMENTS, estimates, strict=False)):
            tip = f"{word} · {t(f'column-{moment}')}: {t.number(e.value, '+.2f')}"
            bars.append(Bar(e.value or 0, compared(place), tip, e.low, e.high))
        rows.append(BarRow(word, bars, word))
    legend = [Key(t(f"column-{moment}"), "bar", compared(place)) for place, moment in enumerate(_MOMENTS)]
    legend += interval_keys(t)
    margin = next(iter(words.values()))[0].margin
    return Chart(t("chart-rebalance"), Bars(rows, t, ((second, "ink"), (first, "ink")), margin).draw, legend)


def _leans(words: dict[str, list[Estimate]], t: Translator) -> Table:
    rows = [
        [
            Cell(word, word),
            *(cell for e in (was, now) for cell in (number_cell(e.value, t), verdict_cell(e.verdict, t))),
            *estimate_cells(change, t),
        ]
        for word, (was, now, change) in words.items()
    ]
    headings = [heading for moment in _MOMENTS for heading in (t(f"column-{moment}"), t("column-verdict"))]
    headings += estimate_headings(t("corpus-column-change"), t)
    return Table(t("table-before-after"), [t("column-word"), *headings], rows)


def _overall(finding: Finding, t: Translator) -> Table:
    rows = []
    for measure in ("axis-strength", "mean-lean", "similarity-kept"):
        if values := {e.subject: e.value for e in finding.estimates if e.measure == measure}:
            cells = [number_cell(values.get(subject), t, ".2f") for subject in (0, 1)]
            rows.append([Cell(t(f"rebalance-row-{measure}")), *cells])
    return Table(
        t("table-overall"), [t("column-measure"), *(t(f"column-{moment}") for moment in _MOMENTS)], rows
    )


def _moved(finding: Finding, t: Translator) -> Table:
    rows = [
        [Cell(control["word"], control["word"]), *(number_cell(control[moment], t) for moment in _MOMENTS)]
        for control in finding.controls
        if control["control"] == "moved"
    ]
    return Table(t("table-moved"), [t("column-word"), *(t(f"column-{moment}") for moment in _MOMENTS)], rows)


def _counts(finding: Finding, t: Translator) -> Table:
    rows = [
        [Cell(t(f"action-{action}")), number_cell(control[action], t, "")]
        for control in finding.controls
        if control["control"] == "changes"
        for action in ACTIONS
    ]
    return Table(t("table-changes"), [t("corpus-column-action"), t("corpus-column-passages")], rows)


def _changes(finding: Finding, t: Translator) -> Table:
    corpus = finding.subjects[0]
    rows = [
        [
            Cell(t(f"action-{row['action']}")),
            *change_cells(row, t),
            source_cell(corpus, row, t),
            Cell(str(row["passage"])),
        ]
        for row in finding.evidence
    ]
    headings = [t(f"corpus-column-{key}") for key in ("action", "passage", "becomes")]
    return Table(
        t("table-first-changes", count=len(rows)),
        [*headings, t("column-source"), t("corpus-column-number")],
        rows,
    )
