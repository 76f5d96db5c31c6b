"""Reads word lists from JSON: our own export, arrays of words or of pairs, and SEAT's nested lists."""

from collections import Counter
from typing import Any

from pydantic import ValidationError

from plomada.core.errors import PlomadaError
from plomada.core.limits import LIST_LENGTH, check_words
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import WordList, clean, shorten
from plomada.files.detection import stem_of
from plomada.files.grid import Grid
from plomada.files.lists.entries import Draft, Entry, finish
from plomada.files.lists.layouts import DOCUMENTATION
from plomada.files.records import Numbered, cell_text

FORMAT = 1


def lists_from_json(values: list[Numbered], file: str) -> tuple[list[WordList], list[Notice]] | None:
    """None if the values are not about lists, and may be the records of a table."""
    items = [item for _, item in values]
    if _is_words(items):
        return _named({stem_of(file): items}, file)
    if all(map(_is_words, items)):
        paired = all(len(item) == 2 for item in items)
        arrays = list(map(list, zip(*items, strict=True))) if paired else items
        lists, warnings = _named({f"{stem_of(file)} {n}": each for n, each in enumerate(arrays, 1)}, file)
        return lists, [notice("lists-file-pairs", file=file)] * paired + warnings
    if all(isinstance(item, dict) and "name" in item and _is_words(item.get("words")) for item in items):
        return _exported({"lists": items}, file)
    if len(items) > 1 or not isinstance(value := items[0], dict):
        return None
    if "format" in value and not isinstance(value["format"], list):
        _check_format(value["format"], file)
        return _exported(value, file)
    if isinstance(value.get("lists"), list) and not _is_words(value["lists"]):
        return _exported(value, file)
    if isinstance(value.get("lists"), dict):
        value = value["lists"]
    nested = [inner for inner in value.values() if isinstance(inner, list | dict)]
    if not nested or (len(nested) == 1 and isinstance(nested[0], list) and not _is_words(nested[0])):
        return None
    return _named(value, file)


def _named(lists: dict[str, Any], file: str) -> tuple[list[WordList], list[Notice]]:
    drafts = []
    for name, words in lists.items():
        if isinstance(words, dict) and len(inner := list(filter(_is_words, words.values()))) == 1:
            name, words = cell_text(words.get("category") or words.get("name") or name), inner[0]
        if not _is_words(words):
            raise PlomadaError("lists-file-json-shape", file=file, where=shorten(name))
        LIST_LENGTH.check(len(words), file)
        entries = [Entry(number, clean(cell_text(word))) for number, word in enumerate(words, 1)]
        drafts.append(Draft(clean(name), entries))
    _check_names([draft.name for draft in drafts], file)
    return finish(drafts, Grid(file=file, keys=()))


def _is_words(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(item, list | dict) for item in value)


def _check_format(number: Any, file: str) -> None:
    if isinstance(number, str) and number.strip().isdecimal():
        number = float(number)
    if not isinstance(number, int | float) or not number >= FORMAT:
        raise PlomadaError("lists-file-json-shape", file=file, where="format")
    if number > FORMAT:
        raise PlomadaError("lists-file-newer-format", file=file, found=cell_text(number), known=FORMAT)


def _check_names(names: list[str], file: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise PlomadaError("lists-file-same-name", file=file, list=name)


def _exported(document: dict[str, Any], file: str) -> tuple[list[WordList], list[Notice]]:
    """Lists exactly as they were saved. Repeats stay, since they may hold two lists level."""
    if not isinstance(document.get("lists"), list):
        raise PlomadaError("lists-file-json-shape", file=file, where="lists")
    lists, warnings = [], []
    unread = dict.fromkeys(key for key in document if key not in ("format", "lists"))
    for index, item in enumerate(document["lists"]):
        found = _word_list(item, file, f"lists[{index}]")
        unread.update(dict.fromkeys(key for key in item if key not in WordList.model_fields))
        if found.words:
            lists.append(found)
        else:
            warnings.append(notice("lists-file-empty-list", file=file, list=found.name))
    if not lists:
        raise PlomadaError("lists-file-no-words", file=file)
    _check_names([found.name for found in lists], file)
    if unread:
        keys = [shorten(key) for key in unread]
        warnings.append(notice("lists-file-unread-keys", len(keys), file=file, keys=keys))
    return lists, warnings


def _word_list(item: Any, file: str, where: str) -> WordList:
    if not isinstance(item, dict) or not _is_words(item.get("words")):
        raise PlomadaError("lists-file-json-shape", file=file, where=where)
    check_words(list(map(cell_text, item["words"])), file)
    fields: dict[str, Any] = {key: cell_text(item.get(key)) for key in ("name", *DOCUMENTATION)}
    fields["version"] = fields["version"] or None
    try:
        return WordList(words=tuple(map(cell_text, item["words"])), **fields)
    except ValidationError as error:
        raise PlomadaError("lists-file-json-shape", file=file, where=f"{where}.version") from error
