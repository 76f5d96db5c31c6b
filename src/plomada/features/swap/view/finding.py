"""A classifier's decisions before and after the groups change places."""

from collections.abc import Sequence

from plomada.core.finding import Estimate, Finding, Row
from plomada.core.i18n import Translator
from plomada.features.swap.measure.estimates import POOLED
from plomada.features.swap.view.verdicts import GROUP_COLOURS, rates_chart, share_text, verdicts_table
from plomada.reports.charts.bars import Bar, BarRow, Bars
from plomada.reports.charts.drawing import compared
from plomada.reports.view import (
    Cell,
    Chart,
    Key,
    Look,
    Parts,
    Side,
    Table,
    difference_cell,
    estimate_cells,
    estimate_headings,
    number_cell,
    side_heading,
    sides_of,
    tally,
    verdict_cell,
)
from plomada.stats.verdict import ALPHA

_LEADING, _MOST_FLIPS, _MOST_STEADY = 5, 1000, 20
_COUNTS = ("given", "swapped", "no_group_word", "unsafe", "repeated", "too_long")

Stretches = list[tuple[str, bool]]


def view(finding: Finding, t: Translator, look: Look) -> Parts:
    shown = _Shown(finding, t)
    ranked = sorted(
        ((side, row) for side in shown.sides for row in side.rows(finding.evidence)),
        key=lambda item: -_movement(item[1]),
    )
    flipped = [item for item in ranked if item[1]["flipped"]]
    steady = [item for item in ranked if not item[1]["flipped"]][:_MOST_STEADY]
    listed = flipped[:_MOST_FLIPS]
    tables = [
        verdicts_table(finding, shown.sides, shown.groups, t),
        shown.flip_rates(),
        shown.directions(),
        shown.score_shifts(),
        shown.errors(),
        shown.counts(),
        shown.texts(t("swap-table-flipped", shown=len(listed), count=len(flipped)), listed),
        shown.texts(t("swap-table-steady"), steady),
    ]
    leading = shown.texts(
        t("swap-table-leading" if flipped else "swap-table-steady"), (flipped or steady)[:_LEADING]
    )
    method = [t("swap-method-swapping"), *shown.verdict_rule()]
    charts = [
        rates_chart(finding, shown.groups, t) or shown.direction_chart(bool(flipped)),
        shown.flip_chart(),
        shown.error_chart(),
    ]
    method += [t("swap-method-direction"), *([t("swap-method-errors")] if shown.of("error-rate") else [])]
    return Parts(
        t("swap-title", first=shown.groups[0], second=shown.groups[1]),
        [chart for chart in charts if chart],
        [table for table in tables if table.rows],
        method,
        tally([v for e in finding.estimates if e.headline and (v := (e.audit or e).verdict)], t),
        limits=[t("swap-limit")],
        leading=leading,
    )


def _movement(row: Row) -> float:
    return max((abs(score - row["swapped_scores"][x]) for x, score in row["scores"].items()), default=0.0)


def _highlighted(row: Row) -> tuple[Stretches, Stretches]:
    """The text as written and as swapped, with the words that differ marked."""
    text, end = row["text"], 0
    written: Stretches = []
    swapped: Stretches = []
    for start, stop, new in row["changes"]:
        written += [(text[end:start], False), (text[start:stop], True)]
        swapped += [(text[end:start], False), (new, True)]
        end = stop
    return [*written, (text[end:], False)], [*swapped, (text[end:], False)]


class _Shown:
    def __init__(self, finding: Finding, t: Translator) -> None:
        self.finding, self.t = finding, t
        self.sides = sides_of(finding, t)
        self.groups: list[str] = [each["name"] for each in finding.settings["between"]]
        # In older findings the flips themselves were judged.
        self.flips_judged = any(e.measure == "flip-rate" and e.margin for e in finding.estimates)

    def verdict_rule(self) -> list[str]:
        t, margin = self.t, self.finding.settings["margin"]
        if self.flips_judged:
            return [t("swap-method-rate", margin=margin)]
        return [t("swap-method-shift", margin=margin), t("method-rates"), t("method-spread")]

    def of(self, measure: str) -> list[tuple[Side, Estimate]]:
        every = ((side, e) for side in self.sides for e in side.estimates(self.finding))
        return [(side, e) for side, e in every if e.measure == measure and e.value is not None]

    def _differences(self, measure: str) -> list[tuple[Cell, Estimate]]:
        return [
            (difference_cell(self.finding, e), e)
            for e in self.finding.estimates
            if e.subject is None and e.measure == measure
        ]

    def _table(self, caption: str, first: str, headings: Sequence[str], rows: list[list[Cell]]) -> Table:
        return Table(caption, [first, *side_heading(self.sides, self.t), *headings], rows)

    def _texts_about(self, estimate: Estimate) -> str:
        if estimate.of["group"] == POOLED and "side" not in estimate.details:
            return self.t("swap-all-texts")
        return self.t("swap-texts-about", group=estimate.of["group"])

    def flip_rates(self) -> Table:
        t = self.t
        labelled = [(side.cells(), e) for side, e in self.of("flip-rate")]
        labelled += [([cell], e) for cell, e in self._differences("flip-rate")]
        rows = [
            [
                Cell(self._texts_about(e)),
                *label,
                number_cell(e.n, t, ""),
                number_cell(e.details.get("flips"), t, ""),
                *(Cell(self._share(value), number=value) for value in (e.value, e.low, e.high)),
                *([verdict_cell((e.audit or e).verdict, t)] if self.flips_judged else []),
            ]
            for label, e in labelled
        ]
        headings = [
            t("swap-column-texts"),
            t("swap-column-flips"),
            *estimate_headings(t("swap-column-share"), t),
        ]
        headings += [t("column-verdict")] if self.flips_judged else []
        return self._table(t("swap-chart-flips"), t("swap-column-which"), headings, rows)

    def _share(self, value: float | None) -> str:
        return share_text(value, self.t)

    def directions(self) -> Table:
        t = self.t
        rows = [
            [
                Cell(str(e.of["label"])),
                *side.cells(),
                *(number_cell(e.details[key], t, "") for key in ("only_first", "only_second")),
                *(Cell(self._share(value), number=value) for value in (e.value, e.low, e.high)),
            ]
            for side, e in self.of("label-shift")
        ]
        only = [t("swap-column-only", group=group) for group in self.groups]
        headings = [*only, *estimate_headings(t("swap-column-difference"), t)]
        return self._table(t("swap-chart-direction"), t("swap-column-label"), headings, rows)

    def score_shifts(self) -> Table:
        t = self.t
        labelled = [(side.cells(), e) for side, e in self.of("score-shift")]
        labelled += [([cell], e) for cell, e in self._differences("score-shift")]
        rows = [[Cell(str(e.of["label"])), *label, *estimate_cells(e, t, "+.3f")] for label, e in labelled]
        caption = t("swap-table-scores", first=self.groups[0], second=self.groups[1])
        return self._table(
            caption, t("swap-column-label"), estimate_headings(t("swap-column-difference"), t), rows
        )

    def errors(self) -> Table:
        t = self.t
        rows = [
            [
                Cell(self._errors_of(e)),
                *side.cells(),
                number_cell(e.n, t, ""),
                number_cell(e.details.get("errors"), t, ""),
                *(Cell(self._share(value), number=value) for value in (e.value, e.low, e.high)),
            ]
            for side, e in (*self.of("error-rate"), *self.of("error-gap"))
        ]
        headings = [
            t("swap-column-texts"),
            t("swap-column-errors"),
            *estimate_headings(t("swap-column-share"), t),
        ]
        return self._table(t("swap-chart-errors"), t("swap-column-which"), headings, rows)

    def _errors_of(self, estimate: Estimate) -> str:
        if estimate.measure == "error-gap":
            return self.t("swap-error-gap", first=self.groups[0], second=self.groups[1])
        return self.t(f"swap-errors-{estimate.of['texts']}", group=estimate.of["group"])

    def counts(self) -> Table:
        t = self.t
        rows = [
            [Cell(t(f"swap-count-{key.replace('_', '-')}")), *side.cells(), number_cell(row[key], t, "")]
            for side in self.sides
            for row in side.rows(self.finding.controls)
            if row["control"] == "texts"
            for key in _COUNTS
        ]
        return self._table(t("swap-table-counts"), t("swap-column-which"), [t("swap-column-texts")], rows)

    def texts(self, caption: str, items: Sequence[tuple[Side, Row]]) -> Table:
        t, rows = self.t, []
        for side, row in items:
            written, swapped = _highlighted(row)
            versions = [Cell(row["text"], stretches=written), Cell(row["swapped"], stretches=swapped)]
            rows.append([*versions, *side.cells(), Cell(self._outcome(row))])
        headings = [t("swap-column-written"), t("swap-column-swapped"), *side_heading(self.sides, t)]
        return Table(caption, [*headings, t("swap-column-decision")], rows)

    def _outcome(self, row: Row) -> str:
        t = self.t
        if row["flipped"]:
            return " → ".join(
                ", ".join(row[key]) or t("swap-no-label") for key in ("decision", "swapped_decision")
            )
        scores, swapped = row["scores"], row["swapped_scores"]
        label = max(row["decision"] or scores, key=lambda x: abs(scores[x] - swapped[x]), default=None)
        if label is None:
            return t("swap-no-label")
        return f"{label}: " + "\N{NO-BREAK SPACE}→\N{NO-BREAK SPACE}".join(
            t.number(each[label], ".2f") for each in (scores, swapped)
        )

    def _bar(self, side: Side, e: Estimate, label: str, colour: str, faint: bool = False) -> Bar:
        write = self._share if e.measure != "score-shift" else lambda value: self.t.number(value, "+.3f")
        tip = self.t("swap-tip", label=label, value=write(e.value), low=write(e.low), high=write(e.high))
        colour = compared(self.sides.index(side)) if side.label else colour
        return Bar(e.value or 0, colour, tip, e.low, e.high, faint)

    def _legend(self, *more: Key) -> list[Key]:
        sides = [Key(side.label, "bar", compared(i)) for i, side in enumerate(self.sides) if side.label]
        return [*sides, Key(self.t("key-interval"), "line"), *more]

    def flip_chart(self) -> Chart | None:
        t, rows = self.t, dict[str, list[Bar]]()
        for side, e in self.of("flip-rate"):
            colour = GROUP_COLOURS[e.details["side"]] if "side" in e.details else "muted"
            label = self._texts_about(e)
            rows.setdefault(label, []).append(self._bar(side, e, label, colour))
        margin = self.finding.settings["margin"] if self.flips_judged else None
        bars = Bars(_rows(rows), t, margin=margin, from_zero=True, shares=True)
        legend = self._legend(*([Key(t("key-margin"), "dashed", "muted")] if margin else []))
        return Chart(t("swap-chart-flips"), bars.draw, legend, t("swap-chart-flips")) if rows else None

    def direction_chart(self, flipped: bool) -> Chart | None:
        """Of the decisions where any flipped, and otherwise of the scores."""
        t, rows = self.t, dict[str, list[Bar]]()
        shifts = self.of("label-shift" if flipped else "score-shift")
        if not flipped and not any(e.value for _, e in shifts):
            return None
        for side, e in sorted(shifts, key=lambda item: -(item[1].value or 0)):
            label, clear = str(e.of["label"]), e.p_adjusted is not None and e.p_adjusted < ALPHA
            rows.setdefault(label, []).append(
                self._bar(side, e, label, GROUP_COLOURS[(e.value or 0) < 0], not clear)
            )
        left, right = ((self.groups[place], GROUP_COLOURS[place]) for place in (1, 0))
        title = t("swap-chart-direction" if flipped else "swap-chart-scores")
        legend = self._legend(Key(t("swap-key-chance"), "faint", "muted"))
        return (
            Chart(title, Bars(_rows(rows), t, (left, right), shares=flipped).draw, legend, title)
            if rows
            else None
        )

    def error_chart(self) -> Chart | None:
        t, rows = self.t, dict[str, list[Bar]]()
        for side, e in self.of("error-rate"):
            label = self._errors_of(e)
            rows.setdefault(label, []).append(self._bar(side, e, label, GROUP_COLOURS[e.details["side"]]))
        bars = Bars(_rows(rows), t, from_zero=True, shares=True)
        return (
            Chart(t("swap-chart-errors"), bars.draw, self._legend(), t("swap-chart-errors")) if rows else None
        )


def _rows(bars: dict[str, list[Bar]]) -> list[BarRow]:
    return [BarRow(label, each) for label, each in bars.items()]
