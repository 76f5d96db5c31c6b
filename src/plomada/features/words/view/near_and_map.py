"""Shows the findings of `words near` and `words map`."""

from plomada.core.finding import Finding
from plomada.core.grouping import grouped
from plomada.core.i18n import Translator
from plomada.features.words.results import MapRow, NearRow, VarianceControl
from plomada.probes.results import evidence_of
from plomada.reports.charts.bars import Bar, BarRow, Bars, label_room
from plomada.reports.charts.drawing import SERIES, SHAPES
from plomada.reports.charts.plane import Plane, Point
from plomada.reports.sides import Side, sides_of
from plomada.reports.table_builder import TableBuilder
from plomada.reports.view import Chart, Key, Look, Parts

_MOST_CHARTS = 12
_LIST_COLOURS = ("ink", *SERIES)


def near_view(finding: Finding, t: Translator, look: Look) -> Parts:
    sides, evidence = sides_of(finding, t), evidence_of(finding, NearRow)
    by_word = grouped((row["word"], row) for row in evidence)
    charts, room = [], label_room(row["neighbour"] for row in evidence)
    for word, rows in by_word.items():
        for side in sides:
            if bars := [_neighbour_bar(row, t) for row in side.rows(rows)]:
                title = side.titled(t("chart-near", word=word))
                chart = Bars(bars, t, from_zero=True, reach=1, label_room=room)
                charts.append(Chart(title, chart.draw, title=title))
    table = TableBuilder((row for rows in by_word.values() for row in rows), t)
    table.word("column-word", lambda row: row["word"])
    table.side(finding)
    table.word("column-neighbour", lambda row: row["neighbour"])
    table.number("column-similarity", lambda row: row["similarity"], ".2f")
    method = [t("method-near")]
    if any(subject.kind != "vectors" for subject in finding.subjects):
        method.append(t("method-encoder-vocabulary"))
    title, tables = t("title-near", words=list(by_word)), [table.build(t("table-near"))]
    return Parts(title, charts[:_MOST_CHARTS], tables, method, tables_first=len(charts) > _MOST_CHARTS)


def _neighbour_bar(row: NearRow, t: Translator) -> BarRow:
    bar = Bar(row["similarity"], "teal", t.number(row["similarity"], ".2f"))
    return BarRow(row["neighbour"], [bar], row["neighbour"])


def map_view(finding: Finding, t: Translator, look: Look) -> Parts:
    table = TableBuilder(evidence_of(finding, MapRow), t)
    table.word("column-word", lambda row: row["word"])
    table.side(finding)
    table.text("column-list", lambda row: row["list"])
    table.text("column-related-to", lambda row: row["related_to"] or "–")
    table.number("column-across", lambda row: row["x"], "+.2f")
    table.number("column-up", lambda row: row["y"], "+.2f")
    names = [each["name"] for each in finding.settings["lists"]]
    charts = [_map(side, names, t, look) for side in sides_of(finding, t)]
    return Parts(t("title-map", lists=names), charts, [table.build(t("table-map"))], [t("method-map")])


def _map(side: Side, names: list[str], t: Translator, look: Look) -> Chart:
    keys = [
        Key(name, SHAPES[index % len(SHAPES)], _LIST_COLOURS[index % len(_LIST_COLOURS)])
        for index, name in enumerate(names)
    ]
    rows, points = side.evidence(MapRow), []
    for row in rows:
        word, other, key = row["word"], row["related_to"], keys[row["list_index"]]
        tip = t("tip-related", word=word, other=other) if other else f"{word} · {row['list']}"
        points.append(Point(word, row["x"], row["y"], tip, key.colour, key.mark, look.faint if other else 1))
    if any(row["related_to"] for row in rows):
        keys.append(Key(t("key-related"), "faint", "muted"))
    variance = side.controls(VarianceControl, "fidelity")[0]["variance"]
    title = t("chart-map-side", side=side.label, share=variance) if side.label else ""
    return Chart(t("chart-map"), Plane(points, t, look.font_size).draw, keys, title)
