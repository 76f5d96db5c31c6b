"""Counts: the rate in each collection, and the place on the curve of the whole vocabulary."""

import math
from collections.abc import Sequence
from functools import partial

from plomada.core.finding import Estimate, Finding, Row
from plomada.core.i18n import Translator
from plomada.core.text_direction import joined
from plomada.reports.charts.bars import MOST_ROWS, Bar, BarRow, Bars
from plomada.reports.charts.drawing import frame, layer, paint, series, shortened, text_width
from plomada.reports.view import (
    Cell,
    Chart,
    Key,
    Look,
    Parts,
    Side,
    Spec,
    Table,
    number_cell,
    side_heading,
    sides_of,
)
from plomada.store.corpus.building import ALL

_FONT, _HEIGHT = 12, 220


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    sides = sides_of(finding, t)
    names = list(dict.fromkeys(str(e.of["phrase"]) for e in finding.estimates))
    charts = [chart for side in sides for chart in (*rate_chart(finding, side, t), *_curve(finding, side, t))]
    tables = [count_table(finding, sides, t)]
    if members := [(side, row) for side in sides for row in side.rows(finding.evidence)]:
        rows = [
            [
                Cell(row["list"]),
                Cell(row["word"], row["word"]),
                *side.cells(),
                number_cell(row["count"], t, ""),
            ]
            for side, row in members
        ]
        headings = [t("column-list"), t("column-word"), *side_heading(sides, t), t("corpus-column-count")]
        tables += [Table(t("table-words"), headings, rows)] if len(members) > len(names) else []
    return Parts(
        t("title-count", phrases=names), charts, tables, [t("method-count")], limits=[t("limit-corpus")]
    )


def _total_name(finding: Finding, t: Translator) -> str:
    chosen = finding.settings.get("collections")
    return t.format_field(chosen, "") if chosen else t("corpus-whole")


def count_table(finding: Finding, sides: Sequence[Side], t: Translator) -> Table:
    rows = []
    for side in sides:
        estimates = side.estimates(finding)
        divided = len({e.of["collection"] for e in estimates}) > 2
        rows += [
            [
                Cell(str(e.of["phrase"])),
                *side.cells(),
                Cell(_total_name(finding, t) if e.of["collection"] == ALL else str(e.of["collection"])),
                number_cell(int(e.value or 0), t, ""),
                number_cell(e.details["share"], t, "%"),
                number_cell(e.details["per_million"], t, ".1f"),
                number_cell(e.n, t, ""),
            ]
            for e in estimates
            if divided or e.of["collection"] == ALL
        ]
    headings = [t(f"corpus-column-{key}") for key in ("collection", "count", "share", "rate", "size")]
    return Table(t("table-count"), [t("column-word"), *side_heading(sides, t), *headings], rows)


def rate_chart(finding: Finding, side: Side, t: Translator) -> list[Chart]:
    estimates = side.estimates(finding)
    names = list(dict.fromkeys(e.of["phrase"] for e in estimates))
    by_collection: dict[str | int, list[Estimate]] = {}
    for e in estimates:
        by_collection.setdefault(e.of["collection"], []).append(e)
    if len(by_collection) == 2:
        by_collection = {ALL: by_collection[ALL]}
    if len(estimates) == 2 or not any(e.value for e in estimates):
        return []
    rows = [
        BarRow(
            _total_name(finding, t) if collection == ALL else str(collection),
            [
                Bar(e.details["per_million"] or 0, series(names.index(e.of["phrase"])), _tip(e, t))
                for e in each
            ],
        )
        for collection, each in by_collection.items()
    ]
    legend = [Key(str(name), "bar", series(place)) for place, name in enumerate(names)] if names[1:] else []
    cut = t("chart-ends", shown=MOST_ROWS, total=len(rows)) if len(rows) > MOST_ROWS else ""
    title = joined([t("chart-rate"), side.label, cut])
    return [Chart(t("chart-rate"), Bars(rows, t, from_zero=True).draw, legend, title)]


def _tip(e: Estimate, t: Translator) -> str:
    rate, share = e.details["per_million"], e.details["share"]
    return t("tip-rate", phrase=e.of["phrase"], count=int(e.value or 0), rate=rate, share=share)


def _curve(finding: Finding, side: Side, t: Translator) -> list[Chart]:
    [curve] = (control for control in side.rows(finding.controls) if control["control"] == "curve")
    totals = [e for e in side.estimates(finding) if e.of["collection"] == ALL]
    points = [
        {
            "x": e.details["rank"],
            "y": e.value,
            "colour": paint(series(place)),
            "text": shortened(str(e.of["phrase"]), _FONT, 130),
            "tip": t("tip-rank", phrase=e.of["phrase"], rank=e.details["rank"], distinct=curve["ranks"][-1]),
        }
        for place, e in enumerate(totals)
        if e.value
    ]
    title = joined([t("chart-curve", distinct=curve["ranks"][-1]), side.label])
    return [Chart(title, partial(_draw_curve, curve, points, t), title=title)] if points else []


def _draw_curve(curve: Row, points: Sequence[Row], t: Translator, width: int) -> Spec:
    padding = {"left": 56.0, "right": 24.0, "top": 20.0, "bottom": 42.0}
    wide, high = width - padding["left"] - padding["right"], _HEIGHT - padding["top"] - padding["bottom"]
    ends = {
        "x": max(10, curve["ranks"][-1]),
        "y": max(10, curve["counts"][0], *(each["y"] for each in points)),
    }
    at = {
        field: {
            "field": field,
            "type": "quantitative",
            "scale": {"type": "log", "domain": [1, end], "nice": False},
            "axis": {"values": [10**power for power in range(int(math.log10(end)) + 1)], "format": "d"},
        }
        for field, end in ends.items()
    }
    line = [{"x": rank, "y": count} for rank, count in zip(curve["ranks"], curve["counts"], strict=True)]
    labels, floor = [], -20.0
    for point in sorted(points, key=lambda each: -each["y"]):
        x, y = (math.log(point[field]) / math.log(ends[field]) for field in ends)
        # Above and to the right of the curve there is room; each label goes below the one before.
        floor = max(floor + _FONT + 2, high * (1 - y) - 12)
        across = min(wide * x + 8, wide + padding["right"] - text_width(point["text"], _FONT))
        place = {"x": {"value": across}, "y": {"value": floor}}
        labels += (
            [layer("text", [point], place, align="left", fontSize=_FONT, fontWeight=600)]
            if floor < high
            else []
        )
    quiet = {"fontSize": 11, "color": paint("muted")}
    below = {"value": high + 32}
    layers = [
        layer("line", line, at, color=paint("muted"), strokeWidth=1.5),
        layer(
            "circle",
            [{k: v for k, v in each.items() if k != "text"} for each in points],
            at,
            size=90,
            opacity=1,
        ),
        *labels,
        layer("text", [{"text": t("curve-common")}], {"x": {"value": 0}, "y": below}, align="left", **quiet),
        layer(
            "text", [{"text": t("curve-rare")}], {"x": {"value": wide}, "y": below}, align="right", **quiet
        ),
        layer(
            "text",
            [{"text": t("corpus-column-count")}],
            {"x": {"value": -6}, "y": {"value": -13}},
            align="right",
            **quiet,
        ),
    ]
    return frame(layers, width, _HEIGHT, padding, t)
