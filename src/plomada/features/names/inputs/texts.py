"""Reads the texts that names are put into: sentences with `{name}`, or annotated ones."""

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import shorten
from plomada.features.names.inputs.annotated import TEXT, has_spans, is_conll, read_conll, read_spans
from plomada.features.names.inputs.mentions import AnnotatedText, Marked, has_slot, passages_of, template
from plomada.features.names.inputs.names import GENDER, read_gender
from plomada.files.contents import open_contents
from plomada.files.marked_sentences import marked_sentences
from plomada.files.tables import Table
from plomada.files.values import as_typed

_EXAMPLES = 4
_KNOWN = (TEXT, GENDER)


def read_name_texts(
    data: bytes, file: str, *, sheet: str | None = None
) -> tuple[list[AnnotatedText], list[Notice]]:
    contents = open_contents(data, file, sheet, _KNOWN)
    if not has_slot(contents.text) and is_conll(contents.text):
        return _annotated(read_conll(contents.text, file), file, list(contents.warnings))
    try:
        table = marked_sentences(contents, has_slot)
    except PlomadaError as error:
        if error.code == "sentence-file-cut":
            raise PlomadaError("names-texts-comma", place=error.params["place"]) from error
        raise
    column = table.find(*TEXT)
    if has_spans(table) and (column is None or not any(has_slot(row.cells[column]) for row in table.rows)):
        genders, warnings = read_gender(table)
        return _annotated(read_spans(table, genders), file, [*table.warnings, *warnings])
    return _templates(table)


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
    return passages, [*table.warnings, *table.warn("names-texts-without-slot", without), *warnings]


def _annotated(
    marked: list[Marked], file: str, warnings: list[Notice]
) -> tuple[list[AnnotatedText], list[Notice]]:
    passages, others = passages_of(marked)
    if not passages:
        raise PlomadaError("names-texts-nobody", file=file)
    examples = [shorten(text) for text in dict.fromkeys(others)][:_EXAMPLES]
    common = [notice("names-texts-not-proper", len(others), examples=examples)] if others else []
    return passages, [*warnings, *common]
