"""Builds a table column by column, so that each heading stands beside the code for its cells."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar

from plomada.core.finding import Estimate, Finding
from plomada.core.i18n import Translator
from plomada.reports.view import Cell, Table, difference_cell, number_cell, sides_of, verdict_cell

T = TypeVar("T")


class TableBuilder(Generic[T]):
    """Makes a table with a row for each item. Each method adds a column, headed by a message's code."""

    def __init__(self, items: Iterable[T], t: Translator) -> None:
        self._items, self._t = list(items), t
        self._headings: list[str] = []
        self._rows: list[list[Cell]] = [[] for _ in self._items]

    def cells(self, heading: str, cell: Callable[[T], Cell], **fields: object) -> None:
        """`fields` are those of the heading's message."""
        self._headings.append(self._t(heading, **fields))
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
        labels = {(side.subject, side.version): side.label for side in sides_of(finding, self._t)}

        def cell(of: Estimate | Mapping[str, Any]) -> Cell:
            if not isinstance(of, Estimate):
                return Cell(labels[of["subject"], of.get("version")])
            if of.subject is None:
                return difference_cell(finding, of)
            return Cell(labels[of.subject, int(of.of.get("version", 0)) or None])

        if len(labels) > 1:
            self.cells("column-side", lambda item: cell(source(item)))

    def build(self, caption: str) -> Table:
        return Table(caption, self._headings, self._rows)
