"""Writes word lists as files that open rightly elsewhere and come back unchanged."""

import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from plomada.core.errors import PlomadaError
from plomada.core.typed_words import quote
from plomada.core.wordlist import WordList, shorten
from plomada.files.lists.json_lists import FORMAT
from plomada.files.lists.layouts import DOCUMENTATION
from plomada.files.safe_csv import safe_csv

_LONGEST_CELL = 32_767
# Characters that XML cannot hold, and the underscore of text that looks like their escape.
_XLSX_ESCAPED = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def export_lists(lists: Sequence[WordList], suffix: str) -> bytes:
    write = _WRITERS.get(suffix.lower())
    if write is None:
        raise PlomadaError("lists-file-export-suffix", suffix=suffix, choices=list(EXPORT_SUFFIXES))
    if not any(found.words for found in lists):
        raise PlomadaError("lists-file-export-nothing")
    # Such lists would run together when the file is read.
    names = Counter(found.name for found in lists)
    if write is not _txt and len(lists) > 1 and ("" in names or len(names) < len(lists)):
        raise PlomadaError("lists-file-export-names")
    return write(lists)


def _rows(lists: Sequence[WordList]) -> Iterator[list[str]]:
    """Documentation is on every row, so that sorting or filtering cannot part it from its list."""
    yield ["word", "list", *DOCUMENTATION]
    for found in lists:
        values = (getattr(found, key) for key in DOCUMENTATION)
        documentation = ["" if value is None else str(value) for value in values]
        for word in found.words or ("",):
            yield [word, found.name, *documentation]


def _xlsx(lists: Sequence[WordList]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    sheet = book.active
    sheet.title = "lists"
    sheet.freeze_panes = "A2"
    for line, row in enumerate(_rows(lists), 1):
        for column, text in enumerate(row, 1):
            escaped = _XLSX_ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
            if len(escaped) > _LONGEST_CELL:
                raise PlomadaError("lists-file-export-too-long", text=shorten(text))
            if text:
                cell = sheet.cell(line, column, escaped)
                # The type keeps `=1+1` as text now, and the format keeps it so when it is edited.
                cell.data_type, cell.number_format = "s", "@"
    for cell in sheet[1]:
        cell.font = Font(bold=True)
        sheet.column_dimensions[cell.column_letter].width = 22
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _json(lists: Sequence[WordList]) -> bytes:
    document = {"format": FORMAT, "lists": [found.model_dump(mode="json") for found in lists]}
    return (json.dumps(document, ensure_ascii=False, indent=2) + "\n").encode()


def _txt(lists: Sequence[WordList]) -> bytes:
    if len(lists) > 1:
        raise PlomadaError("lists-file-export-one-list", count=len(lists))
    lines = []
    for word in lists[0].words:
        # Anything that the reader could take for a separator, a comment, a bullet or another format.
        plain = word[0].isalnum() and not re.search(r'[,;|"=:]|^\d+[.)] ', word)
        lines.append(word if plain else quote(word))
    return ("\n".join(lines) + "\n").encode()


_WRITERS: dict[str, Callable[[Sequence[WordList]], bytes]] = {
    ".csv": lambda lists: safe_csv(_rows(lists)),
    ".xlsx": _xlsx,
    ".json": _json,
    ".txt": _txt,
}
EXPORT_SUFFIXES = tuple(_WRITERS)
