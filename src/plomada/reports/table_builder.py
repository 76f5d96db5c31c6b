"""Builds a table column by column, so that each heading stands beside the code for its cells."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from plomada.core.finding import Estimate, Finding
from plomada.core.i18n import Translator
from plomada.reports.sides import side_cell, sides_of
from plomada.reports.view import Cell, Table, number_cell, verdict_cell

T = TypeVar("T")


class Verbatim(str):
    """A heading that is shown as it is. Any other is the code of a message."""


class TableBuilder(Generic[T]):
    """Makes a table with a row for each item. Each method adds a column."""

    def __init__(self, items: Iterable[T], t: Translator) -> None:
        self._items, self._t = list(items), t
        self._headings: list[str] = []
        self._rows: list[list[Cell]] = [[] for _ in self._items]

    def cells(self, heading: str, cell: Callable[[T], Cell]) -> None:
        self._headings.append(str(heading) if isinstance(heading, Verbatim) else self._t(heading))
        for row, item in zip(self._rows, self._items, strict=True):
            row.append(cell(item))

    def text(self, heading: str, text: Callable[[T], object]) -> None:
        self.cells(heading, lambda item: Cell(str(text(item))))

    def word(self, heading: str, word: Callable[[T], str]) -> None:
        """Each word links to its own page."""
        self.cells(heading, lambda item: Cell(word(item), word(item)))

    def number(self, heading: str, number: Callable[[T], float | None], style: str = "") -> None:
        self.cells(heading, lambda item: number_cell(number(item), self._t, style))

    def interval(self, heading: str, estimate: Callable[[T], Estimate], style: str = "+.2f") -> None:
        """Three columns: an estimate's value, and the two ends of its interval."""
        self.number(heading, lambda item: estimate(item).value, style)
        self.number("column-low", lambda item: estimate(item).low, style)
        self.number("column-high", lambda item: estimate(item).high, style)

    def interval_cells(
        self: "TableBuilder[Estimate]", heading: str, cell: Callable[[Estimate, float | None], Cell]
    ) -> None:
        """The same three columns for a table of estimates, where `cell` writes each number."""
        self.cells(heading, lambda e: cell(e, e.value))
        self.cells("column-low", lambda e: cell(e, e.low))
        self.cells("column-high", lambda e: cell(e, e.high))

    def verdict(self, verdict: Callable[[T], str | None]) -> None:
        self.cells("column-verdict", lambda item: verdict_cell(verdict(item), self._t))

    def side(self, finding: Finding, source: Callable[[T], Any] = lambda item: item) -> None:
        """Names the subject and version of each estimate or row of evidence, if the finding has several."""
        if len(sides := sides_of(finding, self._t)) > 1:
            self.cells("column-side", lambda item: side_cell(source(item), sides))

    def build(self, caption: str) -> Table:
        return Table(caption, self._headings, self._rows)
