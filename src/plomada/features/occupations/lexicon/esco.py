"""Reads ESCO's table of occupations (`occupations_xx.csv`)."""

import re

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice
from plomada.core.wordlist import clean
from plomada.features.occupations.lexicon.grammar import LANGUAGES, check_language
from plomada.files.tables import read_table
from plomada.files.values import whole
from plomada.language.word_frequency import guess_language
from plomada.store.figures import Imported

HEADINGS = (("conceptUri",), ("iscoGroup",), ("preferredLabel",))
_IN_FILE_NAME = re.compile(r"occupations[_-]([a-z]{2})(?![a-z])", re.IGNORECASE)


def read_esco(
    data: bytes, file: str, language: str | None = None, sheet: str | None = None
) -> tuple[list[Imported], list[Notice]]:
    """The language is taken from the file's name or its labels, unless it is given."""
    table = read_table(data, file, sheet=sheet, known=HEADINGS)
    uri, group, preferred = (table.require(*names) for names in HEADINGS)
    others = table.column("altLabels")
    found: dict[str, tuple[str, tuple[str, ...]]] = {}
    unusable = []
    for row in table.rows:
        id, code, label = (whole(row.cells[column]) for column in (uri, group, preferred))
        # A spreadsheet drops the zero that starts the armed forces' codes.
        code = f"0{code}" if code in ("110", "210", "310") else code
        if not (id and label and re.fullmatch(r"[0-9]{4}", code)):
            unusable.append(row.line)
            continue
        more = [] if others is None else re.split(r"[\r\n|]+", row.cells[others])
        known = found[id][1] if id in found else ()
        found[id] = code, tuple(dict.fromkeys(filter(None, (*known, label, *map(clean, more)))))
    if not found:
        raise PlomadaError("esco-empty", file=file)
    language = language or _language([labels[0] for _, labels in found.values()], file)
    check_language(language)
    entries = [
        Imported(id=id, isco=code, language=language, labels=labels) for id, (code, labels) in found.items()
    ]
    return entries, [*table.warnings, *table.warn("esco-rows-skipped", unusable)]


def _language(labels: list[str], file: str) -> str:
    if named := _IN_FILE_NAME.search(file):
        return named[1].lower()
    guessed = guess_language(word.lower() for label in labels[:300] for word in label.split())
    if guessed is None:
        raise PlomadaError("esco-language", file=file, known=", ".join(LANGUAGES))
    return guessed
