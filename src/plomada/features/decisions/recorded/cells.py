"""Reads the cells of a table of decisions as groups, labels and numbers."""

import re
from collections.abc import Sequence

import numpy as np

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import fold, shorten
from plomada.features.decisions.answers.yes_or_no import NO_WORDS, YES_WORDS, genderless
from plomada.features.decisions.inputs.age_bands import age_bands
from plomada.features.decisions.inputs.people import AGE, meaning_of
from plomada.features.decisions.rates.table import Column
from plomada.features.decisions.recorded.reader import Records, counted, renamed
from plomada.files.numbers import MISSING, bare, number_in, thousands_marks
from plomada.files.values import one_spelling, spelling_key, whole
from plomada.language.word_frequency import without_accents
from plomada.stats.crossed import Values

MOST_GROUPS = 100
_MOST_COUNTED = 10_000_000

# "NA" and "none" are not among them: they may be North America, or no disability.
NO_GROUP = re.compile(
    r"[-–—.?]*|n/[ad]|nan|null|#n/[ad]|unknown|not (given|stated)|prefer not to (say|answer)"
    r"|desconocid[oa]|sin datos?|no consta|ns/nc|prefier[eo] no (decir(lo)?|responder)",
    re.IGNORECASE,
)
_CURRENCY = re.compile(r"(?:US|[A-Z])?[$€£]|USD|EUR")


def read_groups(records: Records, cells: dict[int, Column], warnings: list[Notice]) -> dict[str, Column]:
    """The columns of groups, by their headings. What was merged or set aside is added to `warnings`."""
    by = {}
    for heading, at in records.columns.by.items():
        by[heading], said = _groups_in(cells[at], heading, records.file)
        warnings += said
    return by


def _groups_in(column: Column, heading: str, file: str) -> tuple[Column, list[Notice]]:
    """One name for each group, in alphabetical order, so that the order of the rows changes nothing."""
    if len(column.names) > 10 * MOST_GROUPS:
        raise PlomadaError("recorded-many-groups", column=heading, count=len(column.names), most=MOST_GROUPS)
    column = renamed(column, whole)
    unknown = [name for name in column.names if NO_GROUP.fullmatch(name)]
    column = renamed(column, lambda name: "" if name in unknown else name)
    spelt, warnings = one_spelling(counted(column), file)
    if unknown:
        warnings.append(notice("recorded-no-group", column=heading, values=unknown))
    if meaning_of(heading) == AGE[0]:
        bands, said = age_bands(counted(column), heading)
        spelt, warnings = spelt | bands, warnings + said
    column = _sorted(renamed(column, spelt.__getitem__))
    if len(column.names) > MOST_GROUPS:
        raise PlomadaError("recorded-many-groups", column=heading, count=len(column.names), most=MOST_GROUPS)
    return column, warnings


def label_key(label: str) -> str:
    """What two ways of typing one label have in common."""
    return genderless(without_accents(spelling_key(whole(label))))


def labels_in(columns: Sequence[Column]) -> list[Column]:
    """The columns, with one spelling for each label. Where all are a yes or a no, "Y" and "1" are "yes"."""
    tidy = [renamed(each, _label) for each in columns]
    keys = {label: label_key(label) for each in tidy for label in each.names}
    if set(keys.values()) <= YES_WORDS | NO_WORDS:
        keys = {label: str(key in YES_WORDS) for label, key in keys.items()}
    # The decisions' own spelling goes first.
    spelt = {keys[label]: label for each in tidy[::-1] for label, _ in counted(each).most_common()[::-1]}
    return [_sorted(renamed(each, lambda label: spelt[keys[label]])) for each in tidy]


def _label(cell: str) -> str:
    # "None" is an answer in some tables, as where no action was taken.
    return "" if MISSING.fullmatch(label := whole(cell)) and fold(label) != "none" else label


def _sorted(column: Column) -> Column:
    names = sorted(column.names, key=lambda name: (label_key(name), name))
    places = {name: place for place, name in enumerate(names)}
    return Column(tuple(names), np.array([*map(places.get, column.names), -1], np.intp)[column.codes])


def numbers_in(column: Column, file: str) -> tuple[Values, list[str], list[Notice]]:
    """Each row's number or NaN; the cells that hold something else; and any doubt about the marks."""
    written = [bare(_CURRENCY.sub("", cell)) for cell in column.names]
    marks = thousands_marks(written)
    numbers = np.array([number_in(text, marks) for text in written], float)
    others = (
        column.names[at] for at in np.flatnonzero(np.isnan(numbers)) if not MISSING.fullmatch(written[at])
    )
    doubtful = [text for text in written for mark in marks if text.count(mark) == 1][:1]
    warnings = [notice("recorded-thousands", file=file, value=text) for text in doubtful]
    return numbers[column.codes], list(others), warnings


def repeated(records: Records, cells: dict[int, Column], warnings: list[Notice]) -> dict[int, Column]:
    """The columns with a row for each decision, where the table has a count for each kind."""
    if (at := records.columns.roles.get("count")) is None:
        return cells
    counts, heading = numbers_in(cells[at], records.file)[0], records.heading("count")
    unfit = ~(counts >= 0) | (counts % 1 > 0) | (counts.cumsum() > _MOST_COUNTED)
    if unfit.any() or not counts.any():
        value = shorten(cells[at].names[cells[at].codes[unfit.argmax()]])
        raise PlomadaError("recorded-tally-number", column=heading, value=value, most=_MOST_COUNTED)
    warnings.append(notice("recorded-tally", column=heading))
    return {key: Column(each.names, each.codes.repeat(counts.astype(int))) for key, each in cells.items()}


def units_in(column: Column) -> np.ndarray:
    """The code of each row's case or person. A row with none has one of its own."""
    codes = renamed(column, lambda cell: cell if cell.isalnum() else whole(cell)).codes
    return np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)


def commonest(column: Column, count: int = 8) -> list[str]:
    """Its commonest names, as a message quotes them."""
    return [shorten(name) for name, _ in counted(column).most_common(count)]
