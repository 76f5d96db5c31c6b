"""Reads word lists from whatever file people bring."""

import re

from plomada.core.errors import PlomadaError
from plomada.core.limits import LIST_LENGTH, LimitError
from plomada.core.notice import Notice, notice
from plomada.core.typed_words import check_entries, split_words
from plomada.core.wordlist import WordList, shorten
from plomada.files.contents import open_contents
from plomada.files.delimited import SEPARATOR_HINT, find_separator, has_headings, read_delimited
from plomada.files.detection import stem_of, suffix_of
from plomada.files.grid import Grid
from plomada.files.headings import recognised
from plomada.files.lists.entries import Draft, Entry, finish
from plomada.files.lists.json_lists import lists_from_json
from plomada.files.lists.layouts import LONG_FORM, is_long_form, lists_from_table
from plomada.files.tables import Table, to_table
from plomada.files.text import split_lines

_TABLE_SUFFIXES = ("csv", "tsv", "tab", "xlsx", "xls")
_TOP_ROWS = 6
# A hashtag is a word; a hash or a semicolon and then a space begin a comment.
_COMMENT = re.compile(r"\s*(#+|;+)(\s|$)")
_BULLET = re.compile(r"\s*(?:[-*•·–]|\d{1,4}[.)])\s+")


def read_lists(data: bytes, file: str, *, sheet: str | None = None) -> tuple[list[WordList], list[Notice]]:
    """The lists in a file, and a warning for everything that was guessed or left out."""
    contents = open_contents(data, file, sheet, LONG_FORM, LIST_LENGTH)
    if contents.text:
        lists, warnings = _from_text(contents.text, contents.file)
    elif contents.values is not None and (found := lists_from_json(contents.values, contents.file)):
        lists, warnings = found
    else:
        return lists_from_table(_table(contents.grid()))
    return lists, [*contents.warnings, *warnings]


def _table(grid: Grid) -> Table:
    is_long = any(recognised(row.cells, LONG_FORM) > 1 for row in grid.rows[:_TOP_ROWS])
    return to_table(grid, LONG_FORM if is_long else ())


def _from_text(text: str, file: str) -> tuple[list[WordList], list[Notice]]:
    """A text file holds one list with no heading, unless it is clearly laid out in columns."""
    check_entries(text, file, "\n\r")
    # One heading of the long form alone may be a word like any other.
    known = LONG_FORM if has_headings(text, LONG_FORM) else ()
    if suffix_of(file) in _TABLE_SUFFIXES or SEPARATOR_HINT.match(text):
        return lists_from_table(_table(read_delimited(text, file, known)))
    separator = find_separator(text, known)
    try:
        grid = read_delimited(text, file, known) if separator else None
    except LimitError:
        raise
    except PlomadaError:
        grid = None
    if grid is None or len(grid.rows) < 2:
        return _plain(text, file)
    table = _table(grid)
    if is_long_form(table):
        return lists_from_table(table)
    head, *body = (row for row in grid.rows if row.line >= table.header_line)
    level = sum(len(row.cells) == len(head.cells) for row in body)
    regular = 2 * level > len(body) and all(len(row.cells) <= len(head.cells) for row in body)
    if len(table.header) < 2 or not table.rows or not (regular or separator == "\t"):
        return _plain(text, file)
    # People who type a list put a space after each comma, or end a line with one; spreadsheets do neither.
    heading_line = split_lines(text)[head.line - 1].strip()
    if separator in (",", ";") and re.search(f"{separator}( |$)", heading_line):
        lists, warnings = _plain(text, file)
        return lists, [notice("lists-file-lines-joined", file=file), *warnings]
    lists, warnings = lists_from_table(table)
    names = [shorten(heading) for heading in table.header]
    warnings = [each for each in warnings if each.code != "lists-file-first-row-is-names"]
    return lists, [notice("lists-file-first-line-is-names", names=names, **table.at(head.line)), *warnings]


def _plain(text: str, file: str) -> tuple[list[WordList], list[Notice]]:
    check_entries(text, file)
    source = Grid(file=file)
    lines = {number: line for number, line in enumerate(split_lines(text), 1) if line.strip()}
    comments = [number for number, line in lines.items() if _COMMENT.match(line)]
    warnings = source.warn("lists-file-comments", comments)
    for number in comments:
        del lines[number]
    if len(lines) > 1 and all(map(_BULLET.match, lines.values())):
        warnings.append(notice("lists-file-bullets", file=file))
        lines = {number: _BULLET.sub("", line, count=1) for number, line in lines.items()}
    entries = [Entry(number, word) for number, line in lines.items() for word in split_words(line)]
    if len(entries) == 1 and entries[0].word.count(" ") > 1:
        warnings.append(notice("lists-file-one-phrase", file=file, phrase=shorten(entries[0].word)))
    if labels := [entry for entry in entries if re.search(r"\w:( |$)", entry.word)]:
        line, word = labels[0]
        warnings.append(notice("lists-file-label", entry=shorten(word), **source.at(line)))
    lists, dropped = finish([Draft(stem_of(file), entries)], source)
    return lists, warnings + dropped
