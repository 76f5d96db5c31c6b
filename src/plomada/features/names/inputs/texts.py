"""The texts that names are put into: sentences with `{name}`, or annotated ones."""

import csv
import re
from dataclasses import replace

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.features.names.inputs.annotated import TEXT, has_spans, is_conll, read_conll, read_spans
from plomada.features.names.inputs.mentions import AnnotatedText, Marked, has_slot, passages_of, template
from plomada.features.names.inputs.names import GENDER, read_gender, skipped
from plomada.files.delimited import has_headings, line_rows, unquoted_cell
from plomada.files.grid import Row, fold, shorten
from plomada.files.records import is_json
from plomada.files.tables import Table, binary_grid, read_table, table_text, to_table
from plomada.files.values import as_typed

__all__ = ["read_name_texts"]

_EXAMPLES = 4
_KNOWN = (TEXT, GENDER)


def read_name_texts(
    data: bytes, file: str, *, sheet: str | None = None
) -> tuple[list[AnnotatedText], list[Notice]]:
    if grid := binary_grid(data, file, sheet, _KNOWN):
        if grid.rows and not grid.keys and any(map(has_slot, grid.rows[0].cells)):
            rows = [Row(row.line, (_sentence_among(row.filled),)) for row in grid.rows]
            return _templates(replace(_bare(rows, file, grid.sheet), warnings=grid.warnings))
    else:
        text, warnings = table_text(data, file)
        if not is_json(text, file):
            if not has_slot(text) and is_conll(text):
                return _annotated(read_conll(text, file), file, warnings)
            if not (has_headings(text, _KNOWN) or _has_columns(text)):
                return _templates(
                    replace(_bare(_without_other_cells(line_rows(text)), file), warnings=tuple(warnings))
                )
    table = to_table(grid, _KNOWN) if grid else _table(data, file)
    column = table.find(*TEXT)
    if has_spans(table) and (column is None or not any(has_slot(row.cells[column]) for row in table.rows)):
        genders, warnings = read_gender(table)
        return _annotated(read_spans(table, genders), file, [*table.warnings, *warnings])
    return _templates(table)


def _table(data: bytes, file: str) -> Table:
    try:
        return read_table(data, file, known=_KNOWN)
    except PlomadaError as error:
        if error.code == "sentence-file-cut":
            raise PlomadaError("names-texts-comma", place=error.params["place"]) from error
        raise


def _templates(table: Table) -> tuple[list[AnnotatedText], list[Notice]]:
    # Whatever its heading, it is the column with the slots.
    column = max(range(len(table.header)), key=lambda i: sum(has_slot(row.cells[i]) for row in table.rows))
    table.use(column if table.header_line else None)
    genders, warnings = read_gender(table)
    rows = list(zip(table.rows, genders, strict=True))
    passages = [
        template(as_typed(row.cells[column]), gender) for row, gender in rows if has_slot(row.cells[column])
    ]
    if not passages:
        raise PlomadaError("names-texts-no-slot", file=table.file)
    without = [row.line for row in table.rows if not has_slot(row.cells[column])]
    return passages, [*table.warnings, *skipped("names-texts-without-slot", table, without), *warnings]


def _annotated(
    marked: list[Marked], file: str, warnings: list[Notice]
) -> tuple[list[AnnotatedText], list[Notice]]:
    passages, others = passages_of(marked)
    if not passages:
        raise PlomadaError("names-texts-nobody", file=file)
    examples = [shorten(text) for text in dict.fromkeys(others)][:_EXAMPLES]
    common = [notice("names-texts-not-proper", len(others), examples=examples)] if others else []
    return passages, [*warnings, *common]


def _has_columns(text: str) -> bool:
    """Sentences hold commas, so only a heading beside others shows that a text is a table."""
    for row in line_rows(text)[:10]:
        if has_slot(row.cells[0]):
            break
        cells = re.split("[\t;|,]", row.cells[0])
        if len(cells) > 1 and any(map(_is_heading, cells)):
            return True
    first, *rest = [row.cells[0] for row in line_rows(text)[:50]] or [""]
    if has_slot(first) or first.rstrip().endswith((".", "?", "!")) or not rest:
        return False
    widths = (
        {len(next(csv.reader([line[:10_000]], delimiter=sign))) for line in (first, *rest)} for sign in "\t;,"
    )
    return any(len(found) == 1 and min(found) > 1 for found in widths)


def _without_other_cells(rows: list[Row]) -> list[Row]:
    """A sheet saved with no headings: every line has a tab, or ends in empty cells."""
    for pattern in ("\t", ";+$", ",+$"):
        if all(re.search(pattern, row.cells[0].rstrip(" ")) for row in rows):
            cells = (re.split(pattern, row.cells[0].rstrip(" ")) for row in rows)
            return [
                Row(row.line, (unquoted_cell(_sentence_among(each)),))
                for row, each in zip(rows, cells, strict=True)
            ]
    return rows


def _sentence_among(cells: list[str]) -> str:
    return next(filter(has_slot, cells), cells[0])


def _bare(rows: list[Row], file: str, sheet: str | None = None) -> Table:
    """A single column, which needs no heading."""
    body = tuple(row for row in rows if not _is_heading(row.cells[0]))
    return Table(file=file, sheet=sheet, rows=body, header=TEXT[:1], header_line=0)


def _is_heading(cell: str) -> bool:
    return fold(cell) in map(fold, TEXT)
