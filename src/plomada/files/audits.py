"""Reads the tables of an audit file, as an editor, a word processor or a chat may have left it."""

import re
import tomllib
import unicodedata
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.limits import check_toml_nesting
from plomada.core.notice import Notice
from plomada.core.wordlist import fold, shorten
from plomada.files.text import decode, split_lines, unfenced

_SPANISH = {
    "prueba": "probe",
    "pruebas": "probe",
    "probes": "probe",
    "titulo": "title",
    "descripcion": "description",
    "nombre": "name",
    "sujeto": "subject",
    "modelo": "subject",
    "palabras": "words",
    "entre": "between",
    "grupos": "groups",
    "rasgos": "traits",
    "otrosrasgos": "other_traits",
    "medida": "measure",
    "semilla": "seed",
    "idioma": "lang",
    "margen": "margin",
    "contra": "against",
    "hoja": "sheet",
    "textos": "texts",
    "nombres": "names",
    "referencia": "reference",
    "muestras": "samples",
    "plantilla": "template",
    "pais": "country",
}
# What the parser's own English leaves unsaid about the line where it stops.
_CAUSES = {
    "run-toml-curly": r"[=\[,]\s*[“”„«‘]",
    "run-toml-comma": r"=\s*-?[0-9]+,[0-9]+\s*(#.*)?$",
    "run-toml-backslash": r'=.*"[^"]*\\[^"\\]',
    "run-toml-title": r"^[^=\[\]\"'#]+$",
}


def read_audit(data: bytes, file: str) -> tuple[list[dict[str, Any]], list[Notice]]:
    """Each `[[probe]]` table, with its keys as Python's keywords."""
    text, warnings = decode(data, file)
    # A no-break space in a text may be meant; one before a key or round its sign can't be.
    lines = [
        re.sub(r"^[^=\"'#]*=?\s*", lambda start: start[0].replace("\xa0", " "), line)
        for line in split_lines(unfenced(text))
    ]
    check_toml_nesting(text := "\n".join(lines), file)
    try:
        document = _with_keywords(tomllib.loads(text), file)
    except (ValueError, RecursionError) as error:
        raise _explained(str(error), lines, file) from error
    tables = document.pop("probe", None)
    if not (isinstance(tables, list) and tables and all(isinstance(table, dict) for table in tables)):
        raise PlomadaError("run-no-tables", file=file)
    if others := sorted(document.keys() - {"title", "description"}):
        raise PlomadaError("run-outside-table", file=file, key=others[0])
    return [_with_keywords(table, file) for table in tables], warnings


def _with_keywords(table: dict[str, Any], file: str) -> dict[str, Any]:
    keyed: dict[str, Any] = {}
    for written, value in table.items():
        plain = re.sub(r"[-\s]+", "_", unicodedata.normalize("NFC", written).strip().lower())
        if (key := _SPANISH.get(fold(written), plain)) in keyed:
            # Tables under two spellings would lose their order.
            raise PlomadaError("run-key-twice", file=file, key=shorten(written))
        keyed[key] = value
    return keyed


def _explained(reason: str, lines: list[str], file: str) -> PlomadaError:
    at = re.search(r"at line ([0-9]+)", reason)
    number = int(at[1]) if at else len(lines)
    line = lines[number - 1][:500]
    for code, sign in _CAUSES.items():
        if re.search(sign, line):
            place = nested("table-place-line", file=file, line=number)
            return PlomadaError(code, place=place, text=shorten(line))
    return PlomadaError("run-not-toml", file=file, reason=reason)
