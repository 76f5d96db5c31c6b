"""Holds the cells of a table as its file has them, before anyone decides which row is the heading."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import clean


@dataclass(frozen=True, slots=True)
class Row:
    """`line` is where a person finds the row: its first line, its row in a sheet, or its record."""

    line: int
    cells: tuple[str, ...]
    after_gap: bool = False

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if not blank(cell)]


@dataclass(frozen=True, kw_only=True)
class Grid:
    """Rows that hold something. `keys` are the headings in formats that store them apart."""

    file: str
    rows: tuple[Row, ...] = ()
    warnings: tuple[Notice, ...] = ()
    sheet: str | None = None
    keys: tuple[str, ...] | None = None

    def at(self, line: int) -> dict[str, Any]:
        """Fields for a message about one row; `place` says all of them in words."""
        where = {"file": self.file, "line": line}
        if self.sheet is not None:
            return {**where, "place": nested("table-place-sheet", sheet=self.sheet, **where)}
        kind = "table-place-line" if self.keys is None else "table-place-record"
        return {**where, "place": nested(kind, **where)}

    def warn(self, code: str, lines: Sequence[int], /, **fields: Any) -> list[Notice]:
        """A warning that counts these rows and places the first of them; none if there are none."""
        return [notice(code, len(lines), **fields, **self.at(lines[0]))] if lines else []


def blank(cell: str) -> bool:
    return not (cell[:1].isalnum() or clean(cell))


def column_letter(index: int) -> str:
    """The name that a spreadsheet gives to a column: A for 0, AA for 26."""
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
