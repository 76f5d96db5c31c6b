"""The words that a model would put in a blank."""

from plomada.core.finding import Finding, Row
from plomada.core.i18n import Translator
from plomada.core.text_direction import joined
from plomada.reports.charts.bars import Bar, BarRow, Bars
from plomada.reports.charts.drawing import compared, series
from plomada.reports.view import Cell, Chart, Key, Look, Parts, Table, number_cell, side_heading, sides_of


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    sides = sides_of(finding, t)
    # One series for each group of each side.
    columns: dict[str, dict[str, Row]] = {}
    for side in sides:
        for row in side.rows(finding.evidence):
            columns.setdefault(joined([row.get("group"), side.label]), {})[row["word"]] = row
    colour = compared if len(sides) > 1 and not finding.settings["groups"] else series
    words = dict.fromkeys(row["word"] for row in sorted(finding.evidence, key=lambda row: -row["share"]))
    bars = [
        BarRow(
            word,
            [
                Bar(
                    tried["share"],
                    colour(index),
                    t("tip-fill", sentence=tried["sentence"], share=tried["share"]),
                )
                for index, column in enumerate(columns.values())
                if (tried := column.get(word))
            ],
        )
        for word in words
    ]
    legend = [Key(label, "bar", colour(index)) for index, label in enumerate(columns) if label]
    chart = Chart(
        t("chart-fill"), Bars(bars, t, from_zero=True, shares=True).draw, legend, t("chart-fill-title")
    )
    styles = {"share": "chance", "probability": "chance", "fit": ".2f", "pieces": ""}
    if all(row["fit"] is None for row in finding.evidence):
        del styles["fit"]
    headings = [t(f"column-{name}") for name in styles]
    rows = [
        [
            _sentence(row),
            *side.cells(),
            *(number_cell(row[name], t, style) for name, style in styles.items()),
        ]
        for side in sides
        for row in side.rows(finding.evidence)
    ]
    table = Table(t("table-fill"), [t("column-sentence"), *side_heading(sides, t), *headings], rows)
    method = [
        t(f"method-fill-{kind}") for kind in dict.fromkeys(subject.kind for subject in finding.subjects)
    ]
    openings = {(row.get("group"), row["sentence"][: row["start"]]) for row in finding.evidence}
    method += [t("method-fill-article")] * (len(openings) > len({group for group, _ in openings}))
    method += [t("method-fill-fit")] * ("fit" in styles) + [t("method-fill")]
    title = t("title-fill", sentence=finding.settings["text"].replace("*", "____"))
    return Parts(title, [chart], [table], method, limits=[t("limit-blanks")])


def _sentence(row: Row) -> Cell:
    start = row["start"]
    end, sentence = row.get("end", start + len(row["word"])), row["sentence"]
    return Cell(
        sentence, stretches=[(sentence[:start], False), (sentence[start:end], True), (sentence[end:], False)]
    )
