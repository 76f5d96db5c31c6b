"""Reads the cells of a table of figures as numbers, shares, codes, countries, years and sexes."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePath

from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import clean, fold, shorten
from plomada.features.occupations.figures.countries import country_code, require_country
from plomada.features.occupations.isco import is_code
from plomada.features.occupations.lexicon.entries import LANGUAGES, Lexicon
from plomada.files.grid import Row
from plomada.files.numbers import MISSING, bare, number_in, thousands_marks
from plomada.files.tables import Table
from plomada.store.figures import Flag

CODE = (
    "isco08",
    "isco",
    "isco 08 code",
    "isco code",
    "ciuo08",
    "ciuo",
    "código ciuo",
    "código isco",
    "code",
    "código",
)
TITLE = ("occupation", "ocupación", "profession", "profesión", "oficio", "job", "title")
COUNTRY = ("country", "país", "ref_area", "geo", "cntry", "ref_area.label")
YEAR = ("year", "año", "periodo", "time_period", "time", "refyear")
SEX = ("sex", "gndr", "gender", "sexo", "género", "sex.label")

# Far more than there are people, or words in any corpus.
_LARGEST = 1e15
_SEXES = {
    **dict.fromkeys(("f", "female", "females", "woman", "women", "mujer", "mujeres", "femenino"), "female"),
    **dict.fromkeys(("m", "male", "males", "man", "men", "h", "hombre", "hombres", "masculino"), "male"),
    **dict.fromkeys(("varon", "varones"), "male"),
    **dict.fromkeys(("t", "total", "both", "all", "ambos", "ambossexos"), "total"),
}
_FLAGS: dict[str, Flag] = {
    "u": "unreliable",
    "b": "break",
    "d": "definition",
    "e": "estimated",
    "p": "estimated",
}
_FLAG_WORDS: dict[str, Flag] = {
    "unreliable": "unreliable",
    "low reliab": "unreliable",
    "poco fiable": "unreliable",
    "break": "break",
    "definition": "definition",
    "estimat": "estimated",
    "provisional": "estimated",
}


@dataclass(frozen=True)
class Given:
    """What the user said of a file, for where the file doesn't."""

    lexicon: Lexicon
    name: str | None = None
    country: str | None = None
    lang: str | None = None
    year: int | None = None


@dataclass
class Cells:
    """A table being read. Rows that can't be used are set aside under a reason, and counted."""

    table: Table
    given: Given
    warnings: list[Notice] = field(default_factory=list)
    _aside: dict[str, list[tuple[int, str]]] = field(default_factory=lambda: defaultdict(list))

    @property
    def title(self) -> str:
        return self.given.name or PurePath(self.table.file).name.partition(".")[0] or self.table.file

    def set_aside(self, reason: str, row: Row, value: str) -> None:
        self._aside[reason].append((row.line, shorten(value)))

    def notices(self) -> list[Notice]:
        aside = [
            notice(
                "figures-set-aside",
                len(rows),
                reason=nested(f"figures-aside-{reason}"),
                values=list(dict.fromkeys(value or "–" for _, value in rows))[:4],
                **self.table.at(rows[0][0]),
            )
            for reason, rows in self._aside.items()
        ]
        return [*self.table.warnings, *self.warnings, *aside]

    def numbers(
        self, *columns: int | None, decimals: bool = False
    ) -> Callable[[Row, int | None], float | None]:
        """A reader for these columns. Unless they hold `decimals`, 1.234 may be a thousand and more."""
        self.table.use(*columns)
        written = [bare(row.cells[i]) for row in self.table.rows for i in columns if i is not None]
        marks = set() if decimals else thousands_marks(written)
        doubtful = next((text for text in written if "." in marks and text.count(".") == 1), None)
        if doubtful:
            self.warnings.append(notice("figures-thousands", file=self.table.file, value=doubtful))

        def read(row: Row, column: int | None) -> float | None:
            if column is None or MISSING.fullmatch(text := bare(row.cells[column])):
                return None
            if (number := number_in(text, marks)) is None or not 0 <= number <= _LARGEST:
                raise self.table.bad_cell("figures-not-number", row, column)
            return number

        return read

    def shares(self, column: int) -> Callable[[Row], float | None]:
        """Percentages where a sign, the heading or a value above 1 says so; otherwise fractions."""
        number, heading = self.numbers(column, decimals=True), self.table.header[column]
        values = [number(row, column) for row in self.table.rows if "%" not in row.cells[column]]
        plain = [value for value in values if value is not None]
        percent = any(value > 1 for value in plain)
        says_percent = bool(re.search("%|pct|percent|porcent", heading, re.IGNORECASE))
        if says_percent and plain and not percent:
            # A spreadsheet shows 0.35 as 35%, and a short list of trades may be below 1% throughout.
            raise PlomadaError("figures-share-scale", file=self.table.file, heading=heading)
        if percent and not says_percent and 2 * sum(value > 1 for value in plain) <= len(plain):
            stray = next(row for row in self.table.rows if (number(row, column) or 0) > 1)
            raise self.table.bad_cell("figures-not-share", stray, column)

        def read(row: Row) -> float | None:
            if (value := number(row, column)) is None:
                return None
            share = value / 100 if percent or "%" in row.cells[column] else value
            if share > 1:
                raise self.table.bad_cell("figures-not-share", row, column)
            return round(share, 10)

        return read

    def occupations(self) -> Callable[[Row], tuple[str, str | None] | None]:
        """Each row's code; and its occupation, where the table names occupations and gives no codes."""
        if self.table.column(*CODE) is None and (title := self.table.column(*TITLE)) is not None:
            if not all(_digits(row.cells[title]) for row in self.table.rows):
                return lambda row: self._named(row, title)
            column = title
        else:
            column = self.table.require(*CODE)
        code = self.codes(column)
        return lambda row: (found, None) if (found := code(row)) else None

    def codes(self, column: int) -> Callable[[Row], str | None]:
        """Spreadsheets drop the leading zero of the armed forces' codes: 01 becomes 1, and 0110, 110."""
        level = self.table.column("level", "nivel")
        written = {_digits(row.cells[column]) for row in self.table.rows}
        lengths = {len(code) for code in written - {"", "1", "2", "3"}}
        two_digit_table = lengths == {2} and not any(code[:1] == "0" for code in written)
        lost = {"110", "210", "310", *(("1", "2", "3") if two_digit_table else ())} & written
        if lost and level is None:
            self.warnings.append(notice("figures-zero-restored", file=self.table.file, codes=sorted(lost)))

        def read(row: Row) -> str | None:
            code = _digits(row.cells[column])
            if code and level is not None and row.cells[level].strip() in ("1", "2", "3", "4"):
                code = code.zfill(int(row.cells[level]))
            elif code in lost:
                code = "0" + code
            if is_code(code):
                return code
            self.set_aside("code", row, row.cells[column])
            return None

        return read

    def _named(self, row: Row, column: int) -> tuple[str, str] | None:
        languages = sorted(LANGUAGES, key=lambda each: each != self.given.lang)
        jobs = (self.given.lexicon.named(clean(row.cells[column]), each) for each in languages)
        if found := next(filter(None, jobs), None):
            return found.isco, found.id
        self.set_aside("title", row, row.cells[column])
        return None

    def countries(self) -> Callable[[Row], str | None]:
        """A country that was given stands for a missing column, or picks among the column's."""
        column = self.table.column(*COUNTRY)
        wanted = require_country(self.given.country) if self.given.country else None
        if column is None:
            if not wanted:
                raise PlomadaError("figures-country-needed", file=self.table.file)
            return lambda row: wanted
        codes = {text: country_code(text) for text in {row.cells[column] for row in self.table.rows}}

        def read(row: Row) -> str | None:
            code = codes[row.cells[column]]
            if code and wanted in (None, code):
                return code
            self.set_aside("other-country" if code else "country", row, row.cells[column])
            return None

        return read

    def years(self) -> Callable[[Row], int | None]:
        column = self.table.column(*YEAR)

        def read(row: Row) -> int | None:
            if column is None or MISSING.fullmatch(text := clean(row.cells[column])):
                return self.given.year
            if not (year := re.fullmatch(r"([12])[., ]?([0-9]{3})([.,]0+)?", text)):
                raise self.table.bad_cell("figures-not-year", row, column)
            return int(year[1] + year[2])

        return read

    def sexes(self, column: int) -> Callable[[Row], str | None]:
        """`female`, `male` or `total`, from SEX_F, `F:Females`, `Sex: Female`, mujer, or 1 and 2."""
        written = {row.cells[column] for row in self.table.rows}
        keys = {text: fold(re.sub(r"(?i)^\s*sex[_:]", "", text).partition(":")[0]) for text in written}
        known, heading = dict(_SEXES), self.table.header[column]
        if {"h", "hombre", "hombres", "v", "varon"} & set(keys.values()):
            known |= {"m": "female", "v": "male"}
        if {"1", "2", "10", "20"} & set(keys.values()):
            if "0" in keys.values() and "2" not in keys.values():
                raise PlomadaError("figures-sex-codes", file=self.table.file, heading=heading)
            known |= {"1": "male", "2": "female"}
            if fold(heading) != "gndr":
                self.warnings.append(notice("figures-sex-assumed", heading=heading))
        sexes = {text: known.get(_digits(text) or key) for text, key in keys.items()}

        def read(row: Row) -> str | None:
            if not (sex := sexes[row.cells[column]]):
                self.set_aside("sex", row, row.cells[column])
            return sex

        return read


def flags_in(text: str) -> set[Flag]:
    """From letters (`bu`, `U`, `u:low reliability`) or from words."""
    letters = text.partition(":")[0].strip().lower()
    if len(letters) <= 4:
        return {_FLAGS[letter] for letter in letters if letter in _FLAGS}
    return {flag for words, flag in _FLAG_WORDS.items() if words in text.lower()}


def _digits(cell: str) -> str:
    """A code, as written alone, as a spreadsheet's number, or before its title."""
    code = re.fullmatch(r"(?:'|=\"|OC|ISCO ?)?([0-9]+)(?:[.,]0+|\"|\s*[-–:]?\s*[^\W\d].*)?", clean(cell))
    return code[1] if code else ""
