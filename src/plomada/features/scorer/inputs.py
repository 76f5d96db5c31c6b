"""HateCheck in any of its languages, or a table of one's own with the same columns."""

from typing import Any

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice
from plomada.core.wordlist import clean, fold, shorten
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
    text, label, group = (table.require(*names) for names in (_TEXT, _LABEL, _GROUP))
    spelt, merged = one_spelling((clean(row.cells[group]) for row in table.rows), file)
    pattern, kind = table.column("templ_id", "template", "plantilla"), table.column("functionality", "tipo")
    cases = []
    for row in table.rows:
        if blank(row.cells[text]):
            raise PlomadaError("scorer-row-no-text", **table.at(row.line))
        gold = (
            fold(whole(row.cells[label])) if not row.cells[label].strip().startswith(("-", ".", ",")) else ""
        )
        if gold not in (*_HATEFUL, *_HARMLESS):
            given = {"value": shorten(row.cells[label]), "choices": "hateful, non-hateful"}
            raise PlomadaError("generate-row-value", **given, **table.at(row.line))
        cases.append(
            {
                "text": clean(row.cells[text]),
                "hateful": gold in _HATEFUL,
                "group": spelt[clean(row.cells[group])],
                "pattern": "" if pattern is None else whole(row.cells[pattern]),
                "kind": "" if kind is None else clean(row.cells[kind]),
            }
        )
    if not cases:
        raise PlomadaError("generate-file-no-rows", file=file)
    return cases, [*table.warnings, *merged]
