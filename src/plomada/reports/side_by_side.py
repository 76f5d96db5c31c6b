"""Helps a view show several subjects, or two versions of the lists, in one table or chart."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from plomada.core.finding import Estimate, Finding
from plomada.core.i18n import Translator
from plomada.reports.charts.bars import Bar, BarRow
from plomada.reports.charts.drawing import compared
from plomada.reports.view import Side, Table, side_heading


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
