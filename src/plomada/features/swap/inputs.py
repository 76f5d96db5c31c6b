"""Texts for a classifier: one on each line, or a table that may also hold their true labels."""

import re
from collections.abc import Iterable
from pathlib import PurePath
from statistics import fmean

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.files.delimited import SEPARATOR_HINT, has_headings
from plomada.files.grid import blank, fold, shorten
from plomada.files.headings import Known, recognised
from plomada.files.packed import unpacked
from plomada.files.records import is_json, is_parquet, json_values
from plomada.files.tables import Table, read_table, table_text
from plomada.files.values import as_typed, whole
from plomada.files.workbook import is_workbook

__all__ = ["read_labelled"]

_TEXT = (
    *("text", "texto", "sentence", "oración", "frase", "comment", "comentario", "comment text", "review"),
    *("reseña", "message", "mensaje", "tweet", "content", "contenido"),
    *("texts", "textos", "sentences", "oraciones", "frases"),
)
_LABEL = (
    *("true label", "etiqueta real", "etiqueta correcta", "label", "etiqueta", "labels", "etiquetas"),
    *("gold", "gold label", "truth", "class", "clase", "target", "sentiment", "sentimiento", "y"),
)
_LONGEST_HEADING = 3


def read_labelled(
    data: bytes, file: str, sheet: str | None = None, text_column: str = "", label_column: str = ""
) -> tuple[list[str], list[str], list[Notice]]:
    """The texts; and a label for each, or none at all."""
    known: Known = ((text_column,) if text_column else _TEXT, (label_column,) if label_column else _LABEL)
    data = unpacked(data, file)
    if not (is_workbook(data) or is_parquet(data)):
        text, warnings = table_text(data, file)
        if (bare := _bare_texts(text, file, known)) is not None:
            if text_column or label_column:
                raise PlomadaError("table-no-columns", file=file, column=text_column or label_column)
            return list(map(as_typed, bare)), [], warnings
    return _from_table(read_table(data, file, sheet=sheet, known=known), text_column, label_column)


def _bare_texts(text: str, file: str, known: Known) -> list[str] | None:
    """None where the file is a table."""
    if is_json(text, file):
        values = [value for _, value in json_values(text, file)]
        values = values[0] if len(values) == 1 and isinstance(values[0], list) else values
        return values if all(isinstance(value, str) for value in values) else None
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text) if not blank(line)]
    if not lines:
        raise PlomadaError("file-empty", file=file)
    headed = (
        _names_texts(re.split("[,;\t|]", lines[0]))
        or recognised(lines[:1], known[:1])
        # As in "tweet_text,toxic": bare names with no space between them.
        or (len(lines) > 1 and re.fullmatch(r"\w+([,;|]\w+)+", lines[0]))
        or has_headings(text, known)
        or SEPARATOR_HINT.match(text)
    )
    if PurePath(file).suffix.lower() in (".csv", ".tsv") or all("\t" in line for line in lines):
        return None
    if _names_texts(lines[:1]) and known[0] is _TEXT:
        return lines[1:]
    return None if headed else lines


def _names_texts(headings: Iterable[str]) -> bool:
    return not set(map(fold, _TEXT)).isdisjoint(map(fold, headings))


def _is_data(table: Table) -> bool:
    """Whether the first row is a text like the rest: it has a number, a sentence, or a value seen below."""
    if len(table.header) == 1:
        return " " in table.header[0]
    return any(
        re.fullmatch(r"-?[\d.,]+", heading)
        or heading.endswith((".", "!", "?"))
        or len(heading.split()) > _LONGEST_HEADING
        or any(row.cells[at].strip() == heading for row in table.rows)
        for at, heading in enumerate(table.header)
    )


def _chosen(table: Table, wanted: str) -> int:
    if wanted in table.header:
        return table.header.index(wanted)
    if (column := table.find(wanted)) is None:
        choices = list(map(shorten, table.header))
        raise PlomadaError("table-no-such-column", file=table.file, column=wanted, choices=choices)
    return column


def _from_table(
    table: Table, text_column: str, label_column: str
) -> tuple[list[str], list[str], list[Notice]]:
    warnings, columns = list(table.warnings), range(len(table.header))
    table.use()
    text = _chosen(table, text_column) if text_column else table.find(*_TEXT)
    label = _chosen(table, label_column) if label_column else table.find(*_LABEL)
    if text is not None and text == label:
        if text_column and label_column:
            raise PlomadaError("table-same-column", column=text_column)
        text, label = (text, None) if text_column else (None, label)
    rows = [row.cells for row in table.rows]
    headed = text is not None or label is not None or not _is_data(table)
    rows = rows if headed else [table.header, *rows]
    if text is None:
        candidates = [at for at in columns if at != label]
        if not (candidates and rows):
            table.require(*_TEXT)
        text = max(candidates, key=lambda at: fmean(len(row[at].split()) for row in rows))
        if headed:
            warnings.append(notice("swap-text-column", column=shorten(table.header[text])))
    unused = [at for at in columns if at not in (text, label)]
    if unused and not headed:
        # Sentences cut at their commas would pass for texts with labels.
        if any(len(row[at].split()) > 1 or row[at].endswith(".") for row in rows for at in unused):
            table.require(*_TEXT)
        label = unused[0] if len(unused) == 1 else None
        warnings.append(notice("swap-no-headings"))
    elif unused:
        names = [shorten(table.header[at]) for at in unused]
        if label is None:
            warnings.append(notice("swap-no-label-column", columns=names))
        elif not label_column and fold(table.header[label]) not in ("label", "etiqueta"):
            warnings.append(notice("swap-label-column", column=table.header[label], columns=names))
    table.use(*(text, label) * headed)
    labels = [] if label is None else [whole(row[label]) for row in rows]
    return [as_typed(row[text]) for row in rows], labels, warnings
