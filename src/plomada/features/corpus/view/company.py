"""The company that a word keeps, and that of two groups."""

from plomada.core.finding import Finding
from plomada.core.i18n import Translator
from plomada.features.corpus.view.count import count_table, rate_chart
from plomada.features.corpus.view.passages import sought_name
from plomada.reports.charts.bars import Bar, BarRow, Bars
from plomada.reports.view import Cell, Chart, Key, Look, Parts, Table, number_cell, side_heading, sides_of

_WORDS_DRAWN = 15


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    sides, title = sides_of(finding, t), t("title-company", phrase=sought_name(finding))
    legend = [Key(t("key-company"), "bar", "teal"), Key(t("key-company-chance"), "faint", "teal")]
    charts, rows = [], []
    for side in sides:
        evidence = side.rows(finding.evidence)
        bars = [
            BarRow(
                row["word"],
                [
                    Bar(
                        max(0, row["log_dice"]),
                        "teal",
                        t("tip-company", **row),
                        faint=not row["beyond_chance"],
                    )
                ],
                row["word"],
            )
            for row in evidence[:_WORDS_DRAWN]
        ]
        charts += [Chart(title, Bars(bars, t, from_zero=True).draw, legend, side.label)] if bars else []
        rows += [
            [
                Cell(row["word"], row["word"]),
                *side.cells(),
                *(number_cell(row[key], t, "") for key in ("count", "total")),
                number_cell(row["log_dice"], t, ".1f"),
                _chance(row["beyond_chance"], t),
            ]
            for row in evidence
        ]
    headings = [t(f"corpus-column-{key}") for key in ("together", "total", "bond", "chance")]
    tables = [Table(title, [t("column-word"), *side_heading(sides, t), *headings], rows)] if rows else []
    method = [t("method-company", window=finding.settings["window"]), t("method-beyond-chance")]
    return Parts(title, charts, tables, method, limits=[t("limit-corpus")])


def groups_view(finding: Finding, t: Translator, look: Look) -> Parts:
    sides = sides_of(finding, t)
    first, second = (each["name"] for each in finding.settings["between"])
    beside = side_heading(sides, t)
    company = [
        [
            Cell(row["list"]),
            *side.cells(),
            Cell(row["word"], row["word"]),
            *(number_cell(row[key], t, "") for key in ("count", "other_count")),
            _chance(row["beyond_chance"], t),
        ]
        for side in sides
        for row in side.rows(finding.evidence)
    ]
    mentions = [
        [Cell(control["list"]), *side.cells(), Cell(word, word), number_cell(count, t, "")]
        for side in sides
        for control in side.rows(finding.controls)
        if control["control"] == "mentions"
        for word, count in control["words"].items()
    ]
    named = [t("column-list"), *beside, t("column-word")]
    headings = [t(f"corpus-column-{key}") for key in ("near-it", "near-other", "chance")]
    tables = [
        Table(t("table-group-company"), [*named, *headings], company),
        count_table(finding, sides, t),
        Table(t("table-words"), [*named, t("corpus-column-count")], mentions),
    ]
    return Parts(
        t("title-groups", first=first, second=second),
        [chart for side in sides for chart in rate_chart(finding, side, t)],
        [table for table in tables if table.rows],
        [t("method-count"), t("method-groups"), t("method-beyond-chance")],
        limits=[t("limit-corpus")],
    )


def _chance(beyond: bool, t: Translator) -> Cell:
    return Cell(t("corpus-yes" if beyond else "corpus-no"))
