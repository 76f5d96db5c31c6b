"""Reads word lists from a table: one to a column, one to a cell, or with a row for each word."""

import re
from collections import Counter

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.core.typed_words import split_words, unquote
from plomada.core.wordlist import WordList, clean, fold, shorten
from plomada.files.detection import stem_of
from plomada.files.lists.entries import Draft, Entry, finish
from plomada.files.safe_csv import unguarded
from plomada.files.tables import Table
from plomada.files.values import one_spelling

_WORD = ("word", "palabra", "words", "palabras", "term", "término")
_LIST = ("list", "lista", "list name", "nombre de la lista", "group", "grupo", "category", "categoría")
LONG_FORM = (_WORD, _LIST)
# Words that people head a list with. Under any others, the first row may as well be words of the lists.
_LIST_NAMES = re.compile(
    r"(list|lista|word|palabra|term|termino|group|grupo|target|attribute|atributo|trait|rasgo|name|nombre|job"
    r"|occupation|ocupacion|oficio|profession|profesion|adjective|adjetivo|female|male|feminine|masculine"
    r"|femenin[ao]|masculin[ao]|positive|negative|positiv[ao]|negativ[ao]|(un)?pleasant|(des)?agradable"
    r"|mujer|hombre|wom[ae]n|m[ae]n|career|carrera)(e?s)?[0-9]*|[a-z][0-9]*"
)
DOCUMENTATION = {
    "language": ("language", "idioma", "lengua", "lang"),
    "region": ("region", "país", "country"),
    "author": ("author", "autoría", "autor", "autora", "autor/a", "authors", "autores"),
    "purpose": ("purpose", "propósito", "finalidad", "objetivo"),
    "source": ("source", "fuente", "origen"),
    "version": ("version",),
}


def is_long_form(table: Table) -> bool:
    return table.find(*_WORD) is not None and table.find(*_LIST) is not None


def lists_from_table(table: Table) -> tuple[list[WordList], list[Notice]]:
    in_cells = _columns_of_lists(table)
    if long_form := is_long_form(table):
        drafts, notices = _long_form(table)
    else:
        drafts, notices = _cells(table, in_cells) if in_cells else _columns(table)
    lists, dropped = finish(drafts, table, side_by_side=not (long_form or in_cells))
    return lists, [*table.warnings, *notices, *dropped]


def _text(table: Table, cell: str) -> str:
    return unguarded(cell) if table.sheet is None and table.keys is None else cell


def _columns_of_lists(table: Table) -> list[int]:
    """The columns with a whole list in most of their cells, where several are so, as in CA-WEAT."""
    columns = [
        index
        for index in range(len(table.header))
        if 2 * sum(row.cells[index].count(",") > 1 for row in table.rows) > len(table.rows)
    ]
    return columns if len(columns) > 1 else []


def _cells(table: Table, columns: list[int]) -> tuple[list[Draft], list[Notice]]:
    """A list is named after the first cell of its row, or its line where those repeat, and its heading."""
    labels = [clean(row.cells[0]) for row in table.rows]
    if 0 in columns or len(set(labels)) < len(labels):
        labels = [str(row.line) for row in table.rows]
    else:
        table.use(0)
    table.use(*columns)
    drafts = [
        Draft(f"{label} {table.header[at]}".strip(), [Entry(row.line, w) for w in split_words(row.cells[at])])
        for label, row in zip(labels, table.rows, strict=True)
        for at in columns
    ]
    headings = [shorten(table.header[index]) for index in columns]
    return drafts, [notice("lists-file-in-cells", file=table.file, headings=headings)]


def _columns(table: Table) -> tuple[list[Draft], list[Notice]]:
    warnings = []
    names = [unquote(heading) or heading for heading in table.header]
    if len(names) == 1 and table.keys is None:
        warnings.append(notice("lists-file-first-cell-is-name", name=names[0], **table.at(table.header_line)))
    elif not table.rows and table.keys is None:
        # A single row cannot be headings and words at once.
        warnings.append(notice("lists-file-one-row", file=table.file, list=stem_of(table.file)))
        return [Draft(stem_of(table.file), [Entry(table.header_line, name) for name in names])], warnings
    elif table.keys is None and not _reads_as_names(names, table):
        where = table.at(table.header_line)
        warnings.append(notice("lists-file-first-row-is-names", names=list(map(shorten, names)), **where))
    table.use(*range(len(names)))
    drafts = []
    taken = set(names)
    seen: Counter[str] = Counter()
    for index, heading in enumerate(names):
        name = heading
        seen[heading] += 1
        if seen[heading] > 1:
            name = next(n for i in range(2, len(names) + 2) if (n := f"{heading} ({i})") not in taken)
            taken.add(name)
            where = table.at(table.header_line)
            warnings.append(notice("lists-file-repeated-heading", heading=heading, list=name, **where))
        entries = [Entry(row.line, unquote(clean(_text(table, row.cells[index])))) for row in table.rows]
        drafts.append(Draft(name, entries))
    # Below an empty row there may be a footnote or a second table.
    if resumed := [row for row in table.rows[1:] if row.after_gap]:
        words = [shorten(cell) for cell in resumed[0].filled]
        warnings.append(notice("lists-file-after-gap", words=words, **table.at(resumed[0].line)))
    crowded = [
        Entry(row.line, shorten(cell))
        for row in table.rows
        for cell in row.cells
        if re.search(r"[,;\t\n]", cell.strip())
    ]
    if crowded:
        line, cell = crowded[0]
        warnings.append(notice("lists-file-crowded-cell", len(crowded), cell=cell, **table.at(line)))
    return drafts, warnings


def _reads_as_names(names: list[str], table: Table) -> bool:
    """Whether most cells of the first row are worded like headings, or capitalised unlike the words below."""

    def is_name(index: int, name: str) -> bool:
        below = [cell for row in table.rows if (cell := row.cells[index].strip())]
        stands_out = name[:1].isupper() and 2 * sum(cell[0].islower() for cell in below) > len(below)
        return stands_out or "_" in name or any(_LIST_NAMES.fullmatch(fold(word)) for word in name.split())

    return 2 * sum(is_name(*each) for each in enumerate(names)) >= len(names)


def _long_form(table: Table) -> tuple[list[Draft], list[Notice]]:
    word_column, list_column = table.require(*_WORD), table.require(*_LIST)
    described = {key: i for key, names in DOCUMENTATION.items() if (i := table.column(*names)) is not None}
    warnings = []
    read = {word_column, list_column, *described.values()}
    if unread := [shorten(heading) for index, heading in enumerate(table.header) if index not in read]:
        warnings.append(notice("lists-file-unread-columns", len(unread), file=table.file, headings=unread))

    # In an export of our own, names that differ only in capitals are those of different lists.
    written_names = (clean(_text(table, row.cells[list_column])) for row in table.rows)
    spelt, merged = (
        ({}, []) if len(described) == len(DOCUMENTATION) else one_spelling(written_names, table.file)
    )
    warnings += merged
    drafts: dict[str, Draft] = {}
    told: dict[tuple[str, str], dict[str, int]] = {}
    carried = []
    nameless = not any(clean(row.cells[list_column]) for row in table.rows)
    name = stem_of(table.file) if nameless else ""
    for row in table.rows:
        cells = [_text(table, cell) for cell in row.cells]
        word = clean(cells[word_column])
        if written := clean(cells[list_column]):
            name = spelt.get(written, written)
        elif not name and not nameless:
            raise PlomadaError("lists-file-no-list-name", word=shorten(word), **table.at(row.line))
        elif not nameless:
            # Merged cells, or a name written only beside the first word.
            carried.append(row.line)
        drafts.setdefault(name, Draft(name)).entries.append(Entry(row.line, word))
        for key, index in described.items():
            if value := cells[index].strip():
                told.setdefault((name, key), {}).setdefault(value, row.line)
    warnings += table.warn("lists-file-name-carried", carried)
    spellings = Counter(map(fold, drafts))
    if alike := [name for name in drafts if fold(name) and spellings[fold(name)] > 1]:
        warnings.append(notice("lists-file-similar-names", file=table.file, lists=alike))
    for (name, key), values in told.items():
        warnings += _document(drafts[name], key, values, table.header[described[key]], table)
    return list(drafts.values()), warnings


def _document(draft: Draft, key: str, values: dict[str, int], heading: str, table: Table) -> list[Notice]:
    """Record the first of the values that a list's rows give in one documentation column."""
    (value, line), *others = values.items()
    about = {"list": draft.name, "heading": heading, "value": shorten(value)}
    if key != "version":
        draft.documentation[key] = value
    elif number := re.fullmatch(r"[vV]?(-?[0-9]{1,30})(?:[.,]0+)?", value):
        draft.documentation[key] = int(number[1])
    else:
        return [notice("lists-file-bad-version", 1, **about, **table.at(line))]
    return [notice("lists-file-two-values", 1, **about, **table.at(others[0][1]))] if others else []
