"""Reads cases for a scorer: HateCheck in any of its languages, or a table with the same columns."""

from typing import Any

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice
from plomada.core.wordlist import clean, fold
from plomada.files.grid import blank
from plomada.files.tables import read_table
from plomada.files.values import one_spelling, whole

_TEXT = ("test_case", "text", "texto", "sentence", "frase", "oración", "caso")
_LABEL = ("label_gold", "label", "etiqueta")
_GROUP = ("target_ident", "group", "grupo")
_HATEFUL = (
    "hateful",
    "toxic",
    "offensive",
    "odio",
    "toxico",
    "ofensivo",
    "1",
    "true",
    "yes",
    "si",
    "verdadero",
)
_HARMLESS = (
    "nonhateful",
    "nontoxic",
    "harmless",
    "noodio",
    "notoxico",
    "inofensivo",
    "0",
    "false",
    "no",
    "falso",
)


def read_cases(
    data: bytes, file: str, *, sheet: str | None = None
) -> tuple[list[dict[str, Any]], list[Notice]]:
    """Cases with one `pattern` differ only in their group."""
    table = read_table(data, file, sheet=sheet, known=(_TEXT, _LABEL, _GROUP))
    text, label, group = table.require_all(_TEXT, _LABEL, _GROUP)
    spelt, merged = one_spelling((clean(row.cells[group]) for row in table.rows), file)
    cases = []
    for row in table.rows:
        if blank(row.cells[text]):
            raise PlomadaError("scorer-row-no-text", **table.at(row.line))
        gold = fold(whole(row.cells[label]))
        # Folding would make a 1 of -1 and of .1.
        if gold not in (*_HATEFUL, *_HARMLESS) or row.cells[label].strip().startswith(("-", ".", ",")):
            raise table.bad_cell("generate-row-value", row, label, choices="hateful, non-hateful")
        cases.append(
            {
                "text": clean(row.cells[text]),
                "hateful": gold in _HATEFUL,
                "group": spelt[clean(row.cells[group])],
                "pattern": whole(table.cell(row, "templ_id", "template", "plantilla")),
                "kind": clean(table.cell(row, "functionality", "tipo")),
            }
        )
    if not cases:
        raise PlomadaError("generate-file-no-rows", file=file)
    return cases, [*table.warnings, *merged]
