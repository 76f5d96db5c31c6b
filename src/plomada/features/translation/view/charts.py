"""Charts how often a translation is feminine: by what the original says, and by the share of workers."""

from collections.abc import Sequence
from functools import partial

from plomada.core.finding import Finding, Row
from plomada.core.i18n import Translator, country_name
from plomada.features.translation.results import TranslationRow, WorkersControl
from plomada.probes.results import controls_of
from plomada.reports.charts.bars import Bar, BarRow, Bars
from plomada.reports.charts.drawing import NARROW, frame, layer, paint, scaled, text_at
from plomada.reports.charts.labels import labels_and_leaders, shortened, text_width
from plomada.reports.sides import Side, side_keys
from plomada.reports.view import Chart, Key, Spec

_SCALE = (-0.04, 1.04)
_FONT = 12
_LABELS = {True: 7, False: 14}
_FEWEST_FOR_BARS = 10


def by_cue(finding: Finding, sides: Sequence[Side], t: Translator) -> Chart | None:
    rows = []
    for cue in ("feminine", "unclear", "masculine"):
        bars = []
        for side in sides:
            given = [row["target_gender"] for row in _readable(side) if row["source_gender"] == cue]
            if given:
                feminine, count = given.count("feminine"), len(given)
                tip = t("translation-tip-cue", feminine=feminine, count=count, share=feminine / count)
                bars.append(Bar(feminine / count, side.colour or "teal", tip))
        if bars:
            label = t(f"translation-cue-{cue}")
            rows.append(BarRow(label if len(sides) > 1 else f"{label}: {t.number(bars[0].value, '%')}", bars))
    if not rows or len(finding.evidence) < _FEWEST_FOR_BARS:
        return None
    title, chart = t("translation-chart-cue"), Bars(rows, t, from_zero=True, shares=True, reach=1 / 1.05)
    return Chart(title, chart.draw, side_keys(sides), title)


def _readable(side: Side) -> list[TranslationRow]:
    """The translations whose gender could be read, and counts."""
    rows = (row for row in side.evidence(TranslationRow) if row["target_gender"] != "unclear")
    return [row for row in rows if not (row["ignored"] or row["unplaced_label"])]


def against_workers(finding: Finding, sides: Sequence[Side], t: Translator) -> Chart | None:
    workers = controls_of(finding, WorkersControl, "workers")
    points = [_point(row, side.colour or "teal", t) for side in sides for row in side.rows(workers)]
    if not points:
        return None
    code = "translation-chart-workers" + ("-uncued" if workers[0]["uncued"] else "")
    title = t(code, country=country_name(str(workers[0]["country"]), t.language))
    alone = t("translation-key-group")
    legend = [Key(side.label or alone, "circle", side.colour or "teal") for side in sides]
    legend.append(Key(t("translation-key-diagonal"), "dotted", "muted"))
    return Chart(title, partial(_draw_scatter, points, t), legend, title)


def _point(row: WorkersControl, colour: str, t: Translator) -> Row:
    x, y, names = row["labour"]["share"], row["feminine"] / row["n"], row["occupations"]
    tip = t("translation-tip-point", occupations=names, workers=x, share=y, count=row["n"])
    text = names[0] + (f" +{len(names) - 1}" if names[1:] else "")
    return {"x": x, "y": y, "n": row["n"], "text": text, "tip": tip, "colour": paint(colour)}


def _draw_scatter(points: Sequence[Row], t: Translator, width: int) -> Spec:
    padding = {"left": 42.0, "right": 14, "top": 26, "bottom": 46}
    across, tall = width - 56.0, 280.0 if width <= NARROW else 360.0
    at = {name: scaled(name, _SCALE, 5) for name in ("x", "y")}
    for axis in at.values():
        axis["axis"] |= {"format": "~%", "values": [0, 0.25, 0.5, 0.75, 1]}
    most = max(point["n"] for point in points)
    dots = [
        {key: point[key] for key in ("x", "y", "tip", "colour")} | {"area": 36 + 110 * point["n"] / most}
        for point in points
    ]
    sized = {"size": {"field": "area", "type": "quantitative", "scale": None}}
    labels, leaders = _labels(points, across, tall, _LABELS[width <= NARROW])
    layers = [
        layer("rule", [{"x": 0, "y": 0, "x2": 1, "y2": 1}], at, color=paint("muted"), strokeDash=[2, 4]),
        layer("rule", leaders, at, color=paint("muted"), strokeWidth=0.6),
        layer("point", dots, at | sized, filled=True, opacity=0.75),
        layer("text", labels, at, fontSize=_FONT, color=paint("ink")),
        text_at("↑ " + t("translation-axis-y"), -38, -16, "left", "ink"),
        text_at(t("translation-axis-x") + " →", across, tall + 36, "right", "ink"),
    ]
    return frame(layers, width, tall + padding["top"] + padding["bottom"], padding, t)


def _labels(points: Sequence[Row], across: float, tall: float, count: int) -> tuple[list[Row], list[Row]]:
    """Labels the points furthest from the diagonal. The rest get no label, but none covers them."""
    points = sorted(points, key=lambda point: -abs(point["x"] - point["y"]) * min(point["n"], 4))
    dots = [{"x": point["x"], "y": point["y"]} for point in points]
    labels = [{"text": shortened(p["text"], _FONT, across / 2.2), "tip": p["tip"]} for p in points[:count]]
    sizes = [(text_width(label["text"], _FONT) + 6, 1.4 * _FONT) for label in labels]
    return labels_and_leaders(dots, labels, sizes, (_SCALE, _SCALE), (across, tall))
