"""Nearest words, and the map."""

from itertools import groupby

from plomada.core.finding import Finding
from plomada.core.i18n import Translator
from plomada.core.text_direction import joined
from plomada.reports.charts.bars import Bar, BarRow, Bars, label_room
from plomada.reports.charts.drawing import SERIES, SHAPES
from plomada.reports.charts.plane import Plane, Point
from plomada.reports.view import (
    Cell,
    Chart,
    Key,
    Look,
    Parts,
    Side,
    Table,
    number_cell,
    side_heading,
    sides_of,
)

_MOST_CHARTS = 12
_LIST_COLOURS = ("ink", *SERIES)


def near_view(finding: Finding, t: Translator, look: Look) -> Parts:
    sides = sides_of(finding, t)
    words = list(dict.fromkeys(row["word"] for row in finding.evidence))
    found = [(side, row) for side in sides for row in side.rows(finding.evidence)]
    places = {word: place for place, word in enumerate(words)}
    found.sort(key=lambda item: places[item[1]["word"]])
    charts = []
    room = label_room(row["neighbour"] for row in finding.evidence)
    for (side, word), group in groupby(found, key=lambda item: (item[0], item[1]["word"])):
        rows = [
            BarRow(
                row["neighbour"],
                [Bar(row["similarity"], "teal", t.number(row["similarity"], ".2f"))],
                row["neighbour"],
            )
            for _, row in group
        ]
        title = joined([t("chart-near", word=word), side.label])
        charts.append(Chart(title, Bars(rows, t, from_zero=True, reach=1, label_room=room).draw, title=title))
    table = Table(
        t("table-near"),
        [t("column-word"), *side_heading(sides, t), t("column-neighbour"), t("column-similarity")],
        [
            [
                Cell(r["word"], r["word"]),
                *side.cells(),
                Cell(r["neighbour"], r["neighbour"]),
                number_cell(r["similarity"], t, ".2f"),
            ]
            for side, r in found
        ],
    )
    method = [t("method-near")]
    if any(subject.kind != "vectors" for subject in finding.subjects):
        method.append(t("method-encoder-vocabulary"))
    return Parts(
        t("title-near", words=words),
        charts[:_MOST_CHARTS],
        [table],
        method,
        tables_first=len(charts) > _MOST_CHARTS,
    )


def map_view(finding: Finding, t: Translator, look: Look) -> Parts:
    sides = sides_of(finding, t)
    headings = [t("column-word"), *side_heading(sides, t), t("column-list"), t("column-related-to")]
    rows = [
        [
            Cell(r["word"], r["word"]),
            *side.cells(),
            Cell(r["list"]),
            Cell(r["related_to"] or "–"),
            number_cell(r["x"], t),
            number_cell(r["y"], t),
        ]
        for side in sides
        for r in side.rows(finding.evidence)
    ]
    table = Table(t("table-map"), [*headings, t("column-across"), t("column-up")], rows)
    names = [each["name"] for each in finding.settings["lists"]]
    charts = [_map(finding, side, names, t, look) for side in sides]
    return Parts(t("title-map", lists=names), charts, [table], [t("method-map")])


def _map(finding: Finding, side: Side, names: list[str], t: Translator, look: Look) -> Chart:
    keys = [
        Key(name, SHAPES[index % len(SHAPES)], _LIST_COLOURS[index % len(_LIST_COLOURS)])
        for index, name in enumerate(names)
    ]
    rows = side.rows(finding.evidence)
    points = [
        Point(
            row["word"],
            row["x"],
            row["y"],
            t("tip-related", word=row["word"], other=row["related_to"])
            if row["related_to"]
            else f"{row['word']} · {row['list']}",
            keys[row["list_index"]].colour,
            keys[row["list_index"]].mark,
            look.faint if row["related_to"] else 1,
        )
        for row in rows
    ]
    if any(row["related_to"] for row in rows):
        keys.append(Key(t("key-related"), "faint", "muted"))
    variance = side.rows(finding.controls)[0]["variance"]
    title = t("chart-map-side", side=side.label, share=variance) if side.label else ""
    return Chart(t("chart-map"), Plane(points, t, look.font_size).draw, keys, title)
