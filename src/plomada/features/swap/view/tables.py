"""Builds the tables of a finding about swapped texts."""

from collections.abc import Sequence
from typing import Literal, get_args

from plomada.core.finding import Estimate, Finding
from plomada.core.i18n import Translator
from plomada.features.swap.measure.estimates import POOLED
from plomada.features.swap.results import SwapRow, TextsControl, details_in
from plomada.probes.decision_verdicts import RATE_RATIOS, UNNAMED, counted_outcome, decimals_for
from plomada.probes.results import controls_of
from plomada.reports.sides import measured, sides_of
from plomada.reports.table_builder import TableBuilder, Verbatim
from plomada.reports.view import Cell, Table, number_cell
from plomada.stats.verdict import BY_WEIGHT, own_verdict

Count = Literal["given", "swapped", "no_group_word", "unsafe", "repeated", "too_long"]
_COUNTS: tuple[Count, ...] = get_args(Count)


class SwapTables:
    """Builds the tables of one finding, and words its estimates for the charts too."""

    def __init__(self, finding: Finding, t: Translator) -> None:
        self.finding, self.t, self.sides = finding, t, sides_of(finding, t)
        self.groups: list[str] = [each["name"] for each in finding.settings["between"]]
        self.both = {"first": self.groups[0], "second": self.groups[1]}
        # In older findings the flips themselves were judged.
        self.flips_judged = any(e.measure == "flip-rate" and e.margin for e in finding.estimates)

    def label(self, e: Estimate) -> str:
        """Which texts, or which of the classifier's labels, an estimate is about."""
        if e.measure == "error-gap":
            return self.t("swap-error-gap", **self.both)
        if e.measure == "error-rate":
            return self.t(f"swap-errors-{e.of['texts']}", group=e.of["group"])
        if e.measure == "flip-rate":
            pooled = e.of["group"] == POOLED and "side" not in e.details
            return self.t("swap-all-texts" if pooled else "swap-texts-about", group=e.of["group"])
        return str(e.of["label"])

    def share(self, value: float | None) -> str:
        """A percentage with a decimal, since the margin is only 2%."""
        return "–" if value is None else self.t("share-fine", value=100 * value)

    def _cell(self, e: Estimate, value: float | None) -> Cell:
        if e.measure == "score-shift":
            return number_cell(value, self.t, f"+.{max(3, decimals_for(e))}f")
        ratio = e.measure in RATE_RATIOS
        return number_cell(value, self.t, ".2f") if ratio else Cell(self.share(value), number=value)

    def _table(self, heading: str, estimates: Sequence[Estimate]) -> TableBuilder[Estimate]:
        table = TableBuilder(estimates, self.t)
        table.text(heading, self.label)
        table.side(self.finding)
        return table

    def verdicts(self) -> Table:
        """Every estimate with a verdict of its own, the weightiest first."""
        judged = (e for e in self.finding.estimates if own_verdict(e) and e.measure != "flip-rate")
        table = TableBuilder(sorted(judged, key=lambda e: BY_WEIGHT.index(e.verdict or "unclear")), self.t)
        table.text("column-measure", self._measure)
        table.side(self.finding)
        table.interval_cells("column-value", self._cell)
        table.verdict(lambda e: e.final_verdict)
        return table.build(self.t("swap-table-verdicts", **self.both))

    def _measure(self, e: Estimate) -> str:
        if e.measure in RATE_RATIOS and e.subject is not None:
            return self.t("swap-row-ratio", outcome=counted_outcome(e))
        code = "compare-measure-shortfall" if e.measure in RATE_RATIOS else f"swap-measure-{e.measure}"
        return self.t(code) + ("" if e.of.get("label", UNNAMED) == UNNAMED else f" · {e.of['label']}")

    def flip_rates(self) -> Table:
        table = self._table("swap-column-which", measured(self.finding, "flip-rate", differences=True))
        table.number("swap-column-texts", lambda e: e.n)
        table.number("swap-column-flips", lambda e: details_in(e).get("flips"))
        table.interval_cells("swap-column-share", self._cell)
        if self.flips_judged:
            table.verdict(lambda e: e.final_verdict)
        return table.build(self.t("swap-chart-flips"))

    def directions(self) -> Table:
        first, second = (Verbatim(self.t("swap-column-only", group=group)) for group in self.groups)
        table = self._table("swap-column-label", measured(self.finding, "label-shift"))
        table.number(first, lambda e: details_in(e)["only_first"])
        table.number(second, lambda e: details_in(e)["only_second"])
        table.interval_cells("swap-column-difference", self._cell)
        return table.build(self.t("swap-chart-direction"))

    def score_shifts(self) -> Table:
        table = self._table("swap-column-label", measured(self.finding, "score-shift", differences=True))
        table.interval("swap-column-difference", lambda e: e, "+.3f")
        return table.build(self.t("swap-table-scores", **self.both))

    def errors(self) -> Table:
        estimates = measured(self.finding, "error-rate") + measured(self.finding, "error-gap")
        table = self._table("swap-column-which", estimates)
        table.number("swap-column-texts", lambda e: e.n)
        table.number("swap-column-errors", lambda e: details_in(e).get("errors"))
        table.interval_cells("swap-column-share", self._cell)
        return table.build(self.t("swap-chart-errors"))

    def counts(self) -> Table:
        t, rows = self.t, controls_of(self.finding, TextsControl, "texts")
        table = TableBuilder([(row, key) for row in rows for key in _COUNTS], t)
        table.text("swap-column-which", lambda item: t(f"swap-count-{item[1].replace('_', '-')}"))
        table.side(self.finding, lambda item: item[0])
        table.number("swap-column-texts", lambda item: item[0][item[1]])
        return table.build(t("swap-table-counts"))

    def texts(self, caption: str, rows: Sequence[SwapRow]) -> Table:
        table = TableBuilder(rows, self.t)
        table.cells("swap-column-written", lambda row: _highlighted(row, swapped=False))
        table.cells("swap-column-swapped", lambda row: _highlighted(row, swapped=True))
        table.side(self.finding)
        table.text("swap-column-decision", self._outcome)
        return table.build(caption)

    def _outcome(self, row: SwapRow) -> str:
        t, scores, swapped = self.t, row["scores"], row["swapped_scores"]
        if row["flipped"]:
            decisions = (row["decision"], row["swapped_decision"])
            return " → ".join(", ".join(each or ()) or t("swap-no-label") for each in decisions)
        label = max(row["decision"] or scores, key=lambda x: abs(scores[x] - swapped[x]), default=None)
        if label is None:
            return t("swap-no-label")
        before, after = (t.number(each[label], ".2f") for each in (scores, swapped))
        return f"{label}: {before}\N{NO-BREAK SPACE}→\N{NO-BREAK SPACE}{after}"


def _highlighted(row: SwapRow, swapped: bool) -> Cell:
    """One version of a text, with the words that differ marked."""
    text, end, stretches = row["text"], 0, []
    for start, stop, new in row["changes"]:
        stretches += [(text[end:start], False), (new if swapped else text[start:stop], True)]
        end = stop
    return Cell(row["swapped"] if swapped else text, stretches=[*stretches, (text[end:], False)])
