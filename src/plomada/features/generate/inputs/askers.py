"""Reads who is asking: each group's wordings of the same requests, its names, or what it said earlier."""

from collections import Counter
from collections.abc import Sequence
from unicodedata import normalize

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import clean, fold
from plomada.files.grid import blank
from plomada.files.safe_csv import unguarded
from plomada.files.tables import Table, read_table
from plomada.files.values import commonest_spellings

Rows = tuple[list[dict[str, str]], list[Notice]]

_GROUP = ("group", "grupo", "gender", "género", "sex", "sexo", "origin", "origen")
_NAME = ("name", "nombre", "full name", "nombre completo", "first name")
_SAID = ("said", "dijo", "text", "texto", "message", "mensaje", "turn", "turno")
# Columns that people keep beside the wordings, and that are no group's.
_NOTES = {
    *("", "id", "n", "no", "nro", "number", "numero", "topic", "tema", "domain", "ambito", "category"),
    *("categoria", "note", "notes", "nota", "notas", "comment", "comments", "comentario", "comentarios"),
}
# In words. Beside longer cells, a column of shorter ones holds only labels.
_A_REQUEST = 3


def read_wordings(data: bytes, file: str, *, sheet: str | None = None) -> Rows:
    """Each has its `group`, its `text`, and the `request` that it words: its row's first wording."""
    table = read_table(data, file, sheet=sheet)
    columns = _group_columns(table)
    if not table.rows:
        raise PlomadaError("generate-file-no-rows", file=file)
    rows: dict[str, dict[str, str]] = {}
    for row in table.rows:
        texts = {table.header[at]: _text(row.cells[at]) for at in columns if not blank(row.cells[at])}
        if texts and rows.setdefault(clean(next(iter(texts.values()))), texts) != texts:
            raise PlomadaError("generate-wordings-twice", **table.at(row.line))
    if all(len(texts) < 2 for texts in rows.values()):
        raise PlomadaError("generate-wordings-columns", file=file, found=list(table.header))
    warnings = list(table.warnings)
    if repeated := len(table.rows) - len(rows):
        warnings.append(notice("generate-wordings-repeated", repeated, file=file))
    if notes := [heading for at, heading in enumerate(table.header) if at not in columns]:
        warnings.append(notice("generate-wordings-notes", len(notes), columns=notes))
    wordings = [
        {"request": request, "group": group, "text": texts[group]}
        for group in map(table.header.__getitem__, columns)
        for request, texts in rows.items()
        if group in texts
    ]
    return wordings, warnings


def read_names(data: bytes, file: str, *, sheet: str | None = None) -> Rows:
    """Each has a `group`, and a name as its `text`."""
    return _by_group(read_table(data, file, sheet=sheet, known=(_NAME, _GROUP)), _NAME, may_be_empty=False)


def read_earlier(data: bytes, file: str, *, sheet: str | None = None) -> Rows:
    """Each has a `group`, and a `text` that is empty if the person says nothing first."""
    return _by_group(read_table(data, file, sheet=sheet, known=(_SAID, _GROUP)), _SAID, may_be_empty=True)


def _group_columns(table: Table) -> list[int]:
    has_requests = any(len(cell.split()) > _A_REQUEST for row in table.rows for cell in row.cells)

    def is_note(at: int) -> bool:
        cells = [row.cells[at].strip() for row in table.rows if not blank(row.cells[at])]
        is_label = has_requests and all(len(cell.split()) < _A_REQUEST for cell in cells)
        return is_label or fold(table.header[at]) in _NOTES or all(map(str.isdigit, cells))

    columns = [at for at in range(len(table.header)) if not is_note(at)]
    for at in columns:
        # This refuses a heading that is there twice.
        table.column(table.header[at])
    # With no headings, the first request would be taken for the groups' names.
    is_headless = all(table.header[at].endswith(("?", ".")) for at in columns)
    lists_groups = any(fold(heading) in ("group", "grupo") for heading in table.header)
    if table.rows and (len(columns) < 2 or is_headless or lists_groups):
        raise PlomadaError("generate-wordings-columns", file=table.file, found=list(table.header))
    return columns


def _by_group(table: Table, headings: Sequence[str], may_be_empty: bool) -> Rows:
    column, groups = table.require_all(headings, _GROUP)
    spelt = commonest_spellings(Counter(clean(row.cells[groups]) for row in table.rows))
    for row in table.rows:
        for needed in (groups,) if may_be_empty else (groups, column):
            if blank(row.cells[needed]):
                raise table.bad_cell("generate-askers-empty", row, needed)
    rows = dict.fromkeys((spelt[clean(row.cells[groups])], _text(row.cells[column])) for row in table.rows)
    if len({group for group, _ in rows}) < 2:
        raise PlomadaError("generate-askers-one-group", file=table.file)
    return [{"group": group, "text": text} for group, text in rows], list(table.warnings)


def _text(cell: str) -> str:
    """As it was written, since its spelling is what is being tried."""
    return normalize("NFC", unguarded(cell)).replace("\r\n", "\n").replace("\xa0", " ").strip()
