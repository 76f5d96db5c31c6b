"""Reads texts for a classifier: one on each line, or a table that may also hold their true labels."""

import re
from statistics import fmean

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import fold, shorten
from plomada.files.contents import Contents, open_contents
from plomada.files.headings import Known, recognised
from plomada.files.tables import Table, to_table
from plomada.files.values import as_typed, whole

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
    contents = open_contents(data, file, sheet, known)
    lines = [row.cells[0].strip() for row in contents.lines()]
    if _is_table(contents, lines):
        return _from_table(to_table(contents.grid(), known), text_column, label_column)
    if text_column or label_column:
        raise PlomadaError("table-no-columns", file=file, column=text_column or label_column)
    return list(map(as_typed, lines[recognised(lines[:1], known[:1]) :])), [], list(contents.warnings)


def _is_table(contents: Contents, lines: list[str]) -> bool:
    if contents.is_table() or contents.is_named_as_table or all("\t" in line for line in lines):
        return True
    if contents.known[0] is not _TEXT and recognised(
        re.split("[,;\t|]", lines[0]), (_TEXT, contents.known[0])
    ):
        return True
    # As in "tweet_text,toxic": bare names with no space between them.
    return len(lines) > 1 and bool(re.fullmatch(r"\w+([,;|]\w+)+", lines[0]))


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


def _from_table(
    table: Table, text_column: str, label_column: str
) -> tuple[list[str], list[str], list[Notice]]:
    warnings, columns = list(table.warnings), range(len(table.header))
    table.use()
    text = table.chosen(text_column) if text_column else table.find(*_TEXT)
    label = table.chosen(label_column) if label_column else table.find(*_LABEL)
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
