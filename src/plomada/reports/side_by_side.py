"""Helps a view show several subjects, or two versions of the lists, in one table or chart."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from plomada.core.finding import Estimate, Finding
from plomada.core.i18n import Translator
from plomada.reports.charts.bars import Bar, BarRow
from plomada.reports.charts.drawing import compared
from plomada.reports.view import Key, R, Side, Table, side_heading, sides_of


def measured(finding: Finding, measure: str, differences: bool = False) -> list[Estimate]:
    """Each side's estimates of this measure that have a value, and on request their `differences`."""
    every = (e for e in finding.estimates if e.measure == measure)
    return [e for e in every if (differences if e.subject is None else e.value is not None)]


def bar_rows(
    estimates: Iterable[Estimate], sides: Sequence[Side], bar: Callable[[Estimate], tuple[str, Bar]]
) -> list[BarRow]:
    """Gathers bars into rows by the label that `bar` gives. With several sides, each has its own colour."""
    colours = {(side.subject, side.version): compared(i) for i, side in enumerate(sides) if side.label}
    rows: dict[str, list[Bar]] = {}
    for e in estimates:
        label, drawn = bar(e)
        colour = colours.get((e.subject or 0, int(e.of.get("version", 0)) or None), drawn.colour)
        rows.setdefault(label, []).append(replace(drawn, colour=colour))
    return [BarRow(label, bars) for label, bars in rows.items()]


def merged(tables: Iterable[Table], sides: Sequence[Side], t: Translator) -> Table:
    """Joins a table for each side into one, whose first column says whose each row is."""
    first, *_ = every = list(tables)
    rows = [[*side.cells(), *row] for side, table in zip(sides, every, strict=True) for row in table.rows]
    return Table(first.caption, [*side_heading(sides, t), *first.headings], rows)


class SideBySide:
    """Holds a finding's sides. Where it has only one, `heading` and `legend` are empty."""

    def __init__(self, finding: Finding, t: Translator) -> None:
        self.finding, self.t, self.sides = finding, t, sides_of(finding, t)
        self.heading = side_heading(self.sides, t)
        self.legend = [Key(side.label, "bar", self.colour(side, "")) for side in self.sides if side.label]

    def measured(self, measure: str) -> list[tuple[Side, Estimate]]:
        """Each side's estimates of this measure, where they have a value."""
        every = ((side, e) for side in self.sides for e in side.estimates(self.finding))
        return [(side, e) for side, e in every if e.measure == measure and e.value is not None]

    def rows(self, rows: Sequence[R]) -> list[tuple[Side, R]]:
        """These rows of evidence or controls, each with its side."""
        return [(side, row) for side in self.sides for row in side.rows(rows)]

    def colour(self, side: Side, alone: str) -> str:
        """The side's own colour, or `alone` where there is no other side."""
        return compared(self.sides.index(side)) if side.label else alone

    def merged(self, tables: Iterable[Table], column: int = 0) -> Table:
        """One table from one for each side, with a column at this place that says whose each row is."""
        first, *_ = every = list(tables)
        rows = [
            [*row[:column], *side.cells(), *row[column:]]
            for side, table in zip(self.sides, every, strict=True)
            for row in table.rows
        ]
        return Table(first.caption, [*first.headings[:column], *self.heading, *first.headings[column:]], rows)


def rows_by_label(bars: Iterable[tuple[str, Bar]]) -> list[BarRow]:
    """Gathers the bars that share a label into one row."""
    by_label: dict[str, list[Bar]] = {}
    for label, bar in bars:
        by_label.setdefault(label, []).append(bar)
    return [BarRow(label, own) for label, own in by_label.items()]
