"""Charts how often a translation is feminine: by what the original says, and by the share of workers."""

from collections.abc import Sequence
from dataclasses import dataclass

from plomada.core.finding import Finding, Row
from plomada.core.i18n import Translator, country_name
from plomada.features.translation.results import TranslationRow, WorkersControl
from plomada.probes.results import controls_of, evidence_of
from plomada.reports.charts.bars import Bar, BarRow, Bars, side_keys
from plomada.reports.charts.drawing import (
    NARROW,
    compared,
    frame,
    layer,
    paint,
    scaled,
    shortened,
    text_width,
)
from plomada.reports.charts.labels import place_labels
from plomada.reports.view import Chart, Key, Side, Spec

_SCALE = (-0.04, 1.04)
_FONT = 12
_LABELS = {True: 7, False: 14}
_FEWEST_FOR_BARS = 10


def by_cue(finding: Finding, sides: Sequence[Side], t: Translator) -> Chart | None:
    rows = []
    for cue in ("feminine", "unclear", "masculine"):
        bars = []
        for index, side in enumerate(sides):
            given = [
                row["target_gender"]
                for row in side.rows(evidence_of(finding, TranslationRow))
                if row["source_gender"] == cue
                and row["target_gender"] != "unclear"
                and not (row["ignored"] or row["unplaced_label"])
            ]
            if given:
                feminine = given.count("feminine")
                tip = t(
                    "translation-tip-cue", feminine=feminine, count=len(given), share=feminine / len(given)
                )
                bars.append(Bar(feminine / len(given), compared(index) if side.label else "teal", tip))
        if bars:
            label = t(f"translation-cue-{cue}")
            rows.append(BarRow(label if len(sides) > 1 else f"{label}: {t.number(bars[0].value, '%')}", bars))
    if not rows or len(finding.evidence) < _FEWEST_FOR_BARS:
        return None
    title = t("translation-chart-cue")
    return Chart(
        title, Bars(rows, t, from_zero=True, shares=True, reach=1 / 1.05).draw, side_keys(sides), title
    )


def against_workers(finding: Finding, sides: Sequence[Side], t: Translator) -> Chart | None:
    workers = controls_of(finding, WorkersControl, "workers")
    points = [
        _point(row, compared(index) if side.label else "teal", t)
        for index, side in enumerate(sides)
        for row in side.rows(workers)
    ]
    if not points:
        return None
    code = "translation-chart-workers" + ("-uncued" if workers[0]["uncued"] else "")
    title = t(code, country=country_name(str(workers[0]["country"]), t.language))
    legend = [
        Key(side.label or t("translation-key-group"), "circle", compared(i) if side.label else "teal")
        for i, side in enumerate(sides)
    ]
    legend.append(Key(t("translation-key-diagonal"), "dotted", "muted"))
    return Chart(title, _Scatter(points, t).draw, legend, title)


def _point(row: WorkersControl, colour: str, t: Translator) -> Row:
    x, y, names = row["labour"]["share"], row["feminine"] / row["n"], row["occupations"]
    tip = t("translation-tip-point", occupations=names, workers=x, share=y, count=row["n"])
    text = names[0] + (f" +{len(names) - 1}" if names[1:] else "")
    return {"x": x, "y": y, "n": row["n"], "text": text, "tip": tip, "colour": paint(colour)}


def _axis_title(text: str, x: float, y: float, align: str) -> Spec:
    at = {"x": {"value": x}, "y": {"value": y}}
    return layer("text", [{"text": text}], at, align=align, fontSize=13, fontWeight=600, color=paint("ink"))


@dataclass(frozen=True)
class _Scatter:
    points: Sequence[Row]
    t: Translator

    def draw(self, width: int) -> Spec:
        padding = {"left": 42.0, "right": 14, "top": 26, "bottom": 46}
        across, tall = width - 56.0, 280.0 if width <= NARROW else 360.0
        at = {name: scaled(name, _SCALE, 5) for name in ("x", "y")}
        for axis in at.values():
            axis["axis"] |= {"format": "~%", "values": [0, 0.25, 0.5, 0.75, 1]}
        most = max(point["n"] for point in self.points)
        dots = [
            {key: point[key] for key in ("x", "y", "tip", "colour")} | {"area": 36 + 110 * point["n"] / most}
            for point in self.points
        ]
        sized = {"size": {"field": "area", "type": "quantitative", "scale": None}}
        labels, leaders = self._labels(across, tall, _LABELS[width <= NARROW])
        layers = [
            layer("rule", [{"x": 0, "y": 0, "x2": 1, "y2": 1}], at, color=paint("muted"), strokeDash=[2, 4]),
            layer("rule", leaders, at, color=paint("muted"), strokeWidth=0.6),
            layer("point", dots, at | sized, filled=True, opacity=0.75),
            layer("text", labels, at, fontSize=_FONT, color=paint("ink")),
            _axis_title("↑ " + self.t("translation-axis-y"), -38, -16, "left"),
            _axis_title(self.t("translation-axis-x") + " →", across, tall + 36, "right"),
        ]
        return frame(layers, width, tall + padding["top"] + padding["bottom"], padding, self.t)

    def _labels(self, across: float, tall: float, count: int) -> tuple[list[Row], list[Row]]:
        """Labels the points furthest from the diagonal. The rest get no room, but no label covers them."""
        low, span = _SCALE[0], _SCALE[1] - _SCALE[0]
        points = sorted(self.points, key=lambda point: -abs(point["x"] - point["y"]) * min(point["n"], 4))
        texts = [shortened(point["text"], _FONT, across / 2.2) for point in points[:count]]
        pixels = [((p["x"] - low) / span * across, (1 - (p["y"] - low) / span) * tall) for p in points]
        sizes = [(text_width(text, _FONT) + 6, 1.4 * _FONT) for text in texts]
        spots = place_labels(pixels, sizes + [(2 * across, 0)] * (len(points) - len(texts)), across, tall)

        def value(x: float, y: float) -> tuple[float, float]:
            return low + x / across * span, low + (1 - y / tall) * span

        labels, leaders = [], []
        for point, text, spot in zip(points, texts, spots, strict=False):
            if spot:
                labels.append(
                    dict(zip("xy", value(spot.x, spot.y), strict=True), text=text, tip=point["tip"])
                )
            if spot and spot.leader:
                x2, y2 = value(*spot.leader)
                leaders.append({"x": point["x"], "y": point["y"], "x2": x2, "y2": y2})
        return labels, leaders
