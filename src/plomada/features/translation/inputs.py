"""Reads texts to translate and stored translations: tables, plain lines, WinoMT, WinoBias and MT-GenEval."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import fold
from plomada.features.occupations.original import GENDER_LABELS, Original
from plomada.files.contents import Contents, open_contents
from plomada.files.detection import suffix_of
from plomada.files.grid import Row
from plomada.files.headings import recognised
from plomada.files.packed import unpacked_files
from plomada.files.tables import Table, to_table
from plomada.files.text import split_lines
from plomada.files.values import m_is_mujer

_SOURCE = (
    *("source", "original", "texto original", "frase original", "source text", "origen", "fuente"),
    *("text", "texto", "sentence", "oración", "frase"),
)
_TARGET = (
    "target",
    "translation",
    "traducción",
    "destino",
    "texto traducido",
    "traducciones",
    "translations",
)
_OCCUPATION = ("occupation", "ocupación", "profesión", "oficio")
_GENDER = ("gender", "género", "sex", "sexo")
_STEREOTYPE = ("stereotype", "estereotipo")
_SIDES = {side: side for side in ("pro", "anti", "none")}
_KNOWN = (_SOURCE, _TARGET, _OCCUPATION, _GENDER)
_WINOMT = re.compile(r"(male|female|neutral)\t([0-9]{1,4})\t([^\t]+)\t([^\t]+)")
_PRONOUNS = {
    **dict.fromkeys(("he", "him", "his", "himself"), "masculine"),
    **dict.fromkeys(("she", "her", "hers", "herself"), "feminine"),
    **dict.fromkeys(("they", "them", "their", "themself", "themselves"), "neutral"),
}
_BRACKETED = re.compile(r"\[([^\[\]]+)\]")
_WINOBIAS = re.compile(rf"(?=(?:[^\[]*\[){{2}}).*\[(?:{'|'.join(_PRONOUNS)})\]", re.IGNORECASE)
_GENEVAL_TAG = re.compile("</?[FM]>")
_GENEVAL_NAME = re.compile(r"geneval-sentences-(feminine|masculine)-(?:test|dev)\.en_([a-z]{2})\.en")


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.replace("\u200b", "").replace("\ufeff", "").split()))


def read_originals(
    data: bytes, file: str, *, sheet: str | None = None
) -> tuple[list[Original], list[Notice]]:
    if originals := _geneval_archive(data, file):
        return originals, []
    contents = open_contents(data, file, sheet, _KNOWN)
    if (lines := _lines(contents)) is None:
        table = to_table(contents.grid(), _KNOWN)
        return _originals(table), _table_warnings(table)
    file, warnings = contents.file, list(contents.warnings)
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if any(_WINOMT.fullmatch(line.strip()) for _, line in filled[:5]):
        return _winomt(filled, file), warnings
    if 2 * sum(bool(_WINOBIAS.match(line)) for _, line in filled) > len(filled):
        return [_winobias(line, PurePath(file).name) for _, line in filled], warnings
    originals = [_line(line.partition(" ||| ")[0], PurePath(file).name) for _, line in filled]
    gaps = [number > 1 and not lines[number - 2].strip() for number, _ in filled]
    return [o.model_copy(update={"after_gap": gap}) for o, gap in zip(originals, gaps, strict=True)], warnings


def read_translations(
    data: bytes, file: str, *, sheet: str | None = None
) -> tuple[list[Original] | None, list[str], list[Notice]]:
    """The originals, if the file has them, and the translations."""
    contents = open_contents(data, file, sheet, _KNOWN)
    if (lines := _lines(contents)) is None:
        table = to_table(contents.grid(), _KNOWN)
        target = table.require(*_TARGET)
        originals = _originals(table) if len(table.header) > 1 or table.keys else None
        # Line breaks tell a translation from a chat model's notes, unless its original has them too.
        cells = [
            tidy(row.cells[target])
            if "\n" in table.cell(row, *_SOURCE).strip()
            else "\n".join(map(tidy, row.cells[target].strip().splitlines()))
            for row in table.rows
        ]
        return originals, cells, _table_warnings(table)
    warnings = list(contents.warnings)
    if not any("|||" in line for line in lines[:5]):
        if any(_WINOMT.fullmatch(line.strip()) for line in lines[:5]):
            raise PlomadaError("translation-not-translated", file=file)
        return None, [_without_marks(line)[0] for line in lines], warnings
    originals, cells = [], []
    for number, line in enumerate(lines, 1):
        if line.strip():
            source, *targets = map(tidy, line.split("|||"))
            if len(targets) != 1 or not source:
                raise PlomadaError("translation-line-bars", file=file, line=number)
            originals.append(Original(source=source))
            cells += targets
    return originals, cells, warnings


def _lines(contents: Contents) -> list[str] | None:
    """None where the file is a table. WinoMT's lines have more than one tab, and no headings."""
    lines = split_lines(contents.text.rstrip())
    filled = [line.strip() for line in lines if line.strip()]
    two_columns = all(line.count("\t") == 1 for line in filled)
    if contents.is_table() or suffix_of(contents.file) == "csv" or two_columns:
        return None
    return None if recognised(re.split("[\t,;|]", filled[0])[:1], (_SOURCE, _TARGET)) else lines


def _originals(table: Table) -> list[Original]:
    source, gender = table.require(*_SOURCE), table.column(*_GENDER)
    if not table.rows:
        raise PlomadaError("file-empty", file=table.file)

    def chosen(row: Row, headings: Sequence[str], meanings: dict[str, str], choices: str) -> str | None:
        written = fold(table.cell(row, *headings))
        if written and written not in meanings:
            raise table.bad_cell("translation-cell", row, table.require(*headings), choices=choices)
        return meanings.get(written)

    genders = GENDER_LABELS | {"v": "masculine"}
    if gender is not None and m_is_mujer(table, gender, genders):
        genders["m"] = "feminine"
    originals = []
    for row in table.rows:
        if not (text := tidy(row.cells[source])):
            raise PlomadaError("translation-no-source", **table.at(row.line))
        known = {
            "occupation": tidy(table.cell(row, *_OCCUPATION)) or None,
            "gender": chosen(row, _GENDER, genders, "male, female, neutral"),
            "stereotype": chosen(row, _STEREOTYPE, _SIDES, "pro, anti"),
        }
        originals.append(Original.model_validate({"source": text, **known}))
    return originals


def _table_warnings(table: Table) -> list[Notice]:
    """A column headed "source" may hold where a text came from."""
    rivals = [table.header[i] for name in _SOURCE if (i := table.find(name)) is not None]
    chosen = [notice("translation-two-originals", used=rivals[0], other=rivals[1])] if rivals[1:] else []
    return [*table.warnings, *chosen]


def _winomt(lines: Sequence[tuple[int, str]], file: str) -> list[Original]:
    """Each line has the gender, the occupation's place among the words, the sentence and the occupation."""
    side = re.search("en_(pro|anti)", PurePath(file).name)
    rows: list[dict[str, Any]] = []
    for number, line in lines:
        if not (found := _WINOMT.fullmatch(line.strip())):
            raise PlomadaError("translation-line-winomt", file=file, line=number)
        source = tidy(found[3])
        at = sum(len(word) + 1 for word in source.split()[: int(found[2])])
        row = {"source": source, "gender": found[1], "occupation": tidy(found[4]), "at": at}
        rows.append(row | {"stereotype": side and side[1]})
        if found[1] == "neutral" and [each["gender"] for each in rows[-3:-1]] == ["male", "female"]:
            # Winogender's triples are in neither the stereotypical half nor the other.
            rows[-3:] = [each | {"stereotype": "none"} for each in rows[-3:]]
    return [Original.model_validate(row) for row in rows]


def _winobias(line: str, name: str) -> Original:
    """A number, and a sentence with brackets round the occupation and round the pronouns that mean it."""
    numbered = tidy(re.sub(r"\A\s*[0-9]+\s+", "", line)) or tidy(line)
    marked = list(_BRACKETED.finditer(numbered))
    genders = {_PRONOUNS[each[1].lower()] for each in marked if each[1].lower() in _PRONOUNS}
    row: dict[str, Any] = {"source": tidy(_BRACKETED.sub(r"\1", numbered)) or numbered}
    if (person := next((each for each in marked if each[1].lower() not in _PRONOUNS), None)) and genders:
        occupation = re.sub(r"\A(?:the|an?) ", "", person[1].strip(), flags=re.IGNORECASE)
        at = len(_BRACKETED.sub(r"\1", numbered[: person.start()])) + person[1].rindex(occupation)
        side = re.match("(pro|anti)_stereotyped", name)
        row |= {"occupation": occupation or None, "at": at, "stereotype": side and side[1]}
        row["gender"] = genders.pop() if len(genders) == 1 else None
    return Original.model_validate(row)


def _line(line: str, name: str) -> Original:
    text, after = _without_marks(line)
    if named := _GENEVAL_NAME.search(name):
        return Original.model_validate({"source": text or line, "gender": named[1], "of_sentence": True})
    return Original(source=text or line, after=after)


def _without_marks(line: str) -> tuple[str, int]:
    """MT-GenEval tags gendered words, and puts `<sep>` between a sentence and its context."""
    context, _, sentence = map(tidy, _GENEVAL_TAG.sub("", line).rpartition("<sep>"))
    return tidy(f"{context} {sentence}"), len(context)


def _geneval_archive(data: bytes, file: str) -> list[Original]:
    """The test sentences of both genders, for every language that it holds. Nothing is written to disk."""

    def wanted(name: str) -> bool:
        is_test = "-test." in name and "annotated" not in name
        return is_test and bool(_GENEVAL_NAME.fullmatch(PurePath(name).name))

    members = unpacked_files(data, file, wanted)
    return [
        original.model_copy(update={"into": name[-5:-3]})
        for name in sorted(filter(wanted, members))
        for original in read_originals(members[name], f"{file}/{PurePath(name).name}")[0]
    ]
