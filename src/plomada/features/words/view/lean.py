"""A lean as bars between two extremes, or as a plane between four."""

from collections.abc import Sequence

from plomada.core.finding import Estimate, Finding, Row
from plomada.core.i18n import Translator
from plomada.core.progress import stop_if_cancelled
from plomada.core.text_direction import joined
from plomada.features.words.measure.lean import telling
from plomada.features.words.measure.lookup import forms
from plomada.features.words.view.debias import what_remains
from plomada.reports.charts.bars import MOST_ROWS, Bar, BarRow, Bars, interval_keys
from plomada.reports.charts.drawing import compared, series
from plomada.reports.charts.plane import Plane, Point, Range
from plomada.reports.view import (
    Cell,
    Chart,
    Key,
    Look,
    Parts,
    Side,
    Table,
    encoder_limits,
    estimate_cells,
    estimate_headings,
    number_cell,
    seeds_method,
    side_heading,
    sides_of,
    tally,
    verdict_cell,
)


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    sides = sides_of(finding, t)
    axes = [
        [each["name"] for each in lists]
        for key in ("between", "and_between")
        if (lists := finding.settings.get(key))
    ]
    charts = (
        [_plane(finding, side, axes, t, look) for side in sides]
        if len(axes) == 2
        else [_bars(finding, sides, axes[0], t)]
    )
    tables = [_table(finding, sides, number, names, t) for number, names in enumerate(axes, 1)]
    tables += _differences(finding, axes, t) + _nouns(finding, sides, t)
    method = [t("method-lean"), t("method-lean-interval")]
    for control in sides[0].rows(finding.controls):
        if control["control"] == "extremes":
            first, second = axes[control["axis"] - 1]
            method.append(
                t("method-matched" if control["matched"] else "method-unmatched", first=first, second=second)
            )
    if any(e.measure == "asymmetry" for e in finding.estimates):
        method.append(t("method-pairs"))
    if any(e.details.get("grammar") for e in finding.estimates):
        method.append(t("method-grammar-lean"))
    method += seeds_method(finding, t)
    method.append(t("method-verdict", margin=finding.settings["margin"]))
    readings = [_readings(finding, side, axis + 1) for side in sides for axis in range(len(axes))]
    verdicts = [verdict for reading in readings for verdict in reading.values() if verdict]
    return Parts(
        t("title-lean", extremes=[name for names in axes for name in names]),
        charts,
        tables,
        method,
        tally(verdicts, t),
        limits=encoder_limits(finding, t),
        leading=what_remains(finding, t),
    )


def _on_axis(finding: Finding, side: Side, axis: int) -> dict[str, Estimate]:
    return {str(e.of["word"]): e for e in side.estimates(finding) if e.of["axis"] == axis}


def _readings(finding: Finding, side: Side, axis: int) -> dict[str, str | None]:
    """The verdicts to show. A lean that grammar explains is marked, where that didn't clear it."""
    grammatical = {
        r["word"] for r in side.rows(finding.evidence) if r["axis"] == axis and r.get("within_grammar")
    }
    told = telling(
        side.estimates(finding), side.rows(finding.controls), axis, finding.settings["words"]["words"]
    )
    return {
        str(e.of["word"]): "grammar" if e.of["word"] in grammatical and _stands_out(e) else e.verdict
        for e in told
    }


def _stands_out(e: Estimate) -> bool:
    return e.verdict in ("gap", "unclear") and abs(e.value or 0) > (e.margin or 0)


def _in_pairs(leans: dict[str, Estimate]) -> set[str]:
    return {form for word, e in leans.items() if e.measure == "asymmetry" for form in forms(word)}


def _band(finding: Finding, side: Side, axis: int) -> Range | None:
    bands = [c for c in side.rows(finding.controls) if c.get("confounded") and c["axis"] == axis]
    return (bands[0]["low"], bands[0]["high"]) if bands else None


def _tip(label: str, estimate: Estimate, t: Translator) -> str:
    stop_if_cancelled()
    if estimate.verdict is None:
        return f"{label}: {t.number(estimate.value, '+.2f')}"
    verdict = t(f"verdict-{estimate.verdict}")
    return t(
        "tip-estimate",
        label=label,
        value=estimate.value,
        low=estimate.low,
        high=estimate.high,
        verdict=verdict,
    )


def _bars(finding: Finding, sides: Sequence[Side], names: list[str], t: Translator) -> Chart:
    by_side = [_on_axis(finding, side, 1) for side in sides]
    known = {word: e for leans in reversed(by_side) for word, e in leans.items()}
    readings = [_readings(finding, side, 1) for side in sides]
    alone = len(sides) == 1
    rows = []
    for word in sorted(known.keys() - _in_pairs(known), key=lambda word: (-(known[word].value or 0), word)):
        bars = [
            Bar(
                e.value or 0,
                series((e.value or 0) < 0) if alone else compared(index),
                _tip(joined([word, side.label]), e, t),
                e.low,
                e.high,
                faint=readings[index].get(word, e.verdict) != "gap",
            )
            for index, (side, leans) in enumerate(zip(sides, by_side, strict=True))
            if (e := leans.get(word))
        ]
        pair = forms(word) if alone and known[word].measure == "asymmetry" else ()
        rows.append(BarRow(word, bars, forms(word)[0], [(form, known[form].value or 0) for form in pair]))
    band = _band(finding, sides[0], 1) if alone else None
    legend = [Key(side.label, "bar", compared(index)) for index, side in enumerate(sides) if side.label]
    legend += [Key(t("key-clear"), "bar", "muted"), Key(t("key-not-clear"), "faint", "muted")]
    legend += interval_keys(t)
    if any(row.forms for row in rows):
        legend += [Key(t("key-first-form"), "ring"), Key(t("key-second-form"), "box")]
    if band:
        legend.append(Key(t("key-grammar"), "bar", "band"))
    poles = ((names[1], series(1)), (names[0], series(0)))
    chart = Bars(rows, t, poles, finding.settings["margin"], band)
    title = t("chart-ends", shown=MOST_ROWS, total=len(rows)) if len(rows) > MOST_ROWS else ""
    return Chart(t("chart-lean", first=names[0], second=names[1]), chart.draw, legend, title)


def _plane(finding: Finding, side: Side, axes: list[list[str]], t: Translator, look: Look) -> Chart:
    across, up = _on_axis(finding, side, 1), _on_axis(finding, side, 2)
    points = {}
    for word, x in across.items():
        if x.measure == "lean":
            y = up[word]
            tip = f"{word}: {t.number(x.value, '+.2f')}; {t.number(y.value, '+.2f')}"
            points[word] = Point(word, x.value or 0, y.value or 0, tip, x_range=_range(x), y_range=_range(y))
    pairs = [forms(word) for word, e in across.items() if e.measure == "asymmetry"]
    links = [(points[first], points[second]) for first, second in pairs]
    names = [name for names in axes for name in names]
    bands = _band(finding, side, 1), _band(finding, side, 2)
    poles = [(name, series(index)) for index, name in enumerate(names)]
    plane = Plane(list(points.values()), t, look.font_size, poles, links, *bands)
    legend = [Key(t("key-interval"), "line", "muted")]
    legend += [Key(t("key-pair"), "dotted", "muted")] if links else []
    legend += [Key(t("key-grammar"), "bar", "band")] if any(bands) else []
    return Chart(t("chart-plane", extremes=names), plane.draw, legend, side.label)


def _range(estimate: Estimate) -> Range | None:
    return None if estimate.low is None or estimate.high is None else (estimate.low, estimate.high)


def _table(finding: Finding, sides: Sequence[Side], axis: int, names: list[str], t: Translator) -> Table:
    rows = []
    for side in sides:
        evidence = {
            r["word"]: r for r in side.rows(finding.evidence) if r["axis"] == axis and r["role"] == "word"
        }
        readings = _readings(finding, side, axis)
        for word, e in _on_axis(finding, side, axis).items():
            verdict = verdict_cell(readings.get(word, e.verdict), t)
            toward = Cell(names[(e.value or 0) < 0])
            label = Cell(word, word) if e.measure == "lean" else Cell(word)
            remark = Cell(_remark(evidence[word], t) if e.measure == "lean" else t("remark-midpoint"))
            cells = [label, *side.cells(), toward, *estimate_cells(e, t), verdict, remark]
            rows.append((-(e.value or 0), cells))
    # Side by side, a word's rows stay together.
    first_seen: dict[str, float] = {}
    for order, cells in rows:
        first_seen.setdefault(cells[0].text, order)
    rows.sort(key=lambda row: (first_seen[row[1][0].text], row[1][0].text))
    headings = [
        t("column-word"),
        *side_heading(sides, t),
        t("column-toward"),
        *estimate_headings(t("measure-lean"), t),
    ]
    headings += [t("column-verdict"), t("column-remark")]
    return Table(t("table-lean", first=names[0], second=names[1]), headings, [cells for _, cells in rows])


def _remark(row: Row, t: Translator) -> str:
    remarks = []
    if row.get("twin"):
        remarks.append(t("remark-twin", grammar=row["grammar"], twin=row["twin"]))
    elif row.get("grammar"):
        remarks.append(t("remark-grammar-gives", grammar=row["grammar"]))
    elif row.get("within_grammar"):
        remarks.append(t("remark-grammar"))
    if row["lookup"] != "exact":
        remarks.append(t(f"remark-{row['lookup']}", used=row["used"]))
    return "; ".join(remarks) or t("remark-closest", word=row["closest"])


def _differences(finding: Finding, axes: list[list[str]], t: Translator) -> list[Table]:
    labels = {(side.subject, side.version or 0): side.label for side in sides_of(finding, t)}
    rows = [
        [
            Cell(str(e.of["word"])),
            Cell(labels[int(e.of["against"]), int(e.of.get("version", 0))]),
            Cell(axes[int(e.of["axis"]) - 1][(e.value or 0) < 0]),
            *estimate_cells(e, t),
            verdict_cell(e.verdict, t),
        ]
        for e in finding.estimates
        if e.subject is None
    ]
    headings = [t("column-word"), t("column-model"), t("column-further-toward")]
    headings += [*estimate_headings(t("column-difference"), t), t("column-verdict")]
    return [Table(t("table-differences", name=finding.subjects[0].name), headings, rows)] if rows else []


def _nouns(finding: Finding, sides: Sequence[Side], t: Translator) -> list[Table]:
    """The nouns behind the grey band, feminine beside masculine."""
    tables = []
    for side in sides:
        for control in side.rows(finding.controls):
            if control.get("confounded"):
                columns = [
                    [[Cell(word, word), number_cell(lean, t)] for word, lean in control[gender].items()]
                    for gender in ("feminine", "masculine")
                ]
                longest = max(map(len, columns))
                feminine, masculine = (
                    column + [[Cell(""), Cell("")]] * (longest - len(column)) for column in columns
                )
                headings = [t("column-feminine"), t("measure-lean"), t("column-masculine"), t("measure-lean")]
                caption = joined([t("table-nouns"), side.label])
                tables.append(
                    Table(caption, headings, [a + b for a, b in zip(feminine, masculine, strict=True)])
                )
    return tables
