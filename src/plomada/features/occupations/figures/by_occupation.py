"""Reads tables with one row for each occupation: of workers, of mentions, or of ISCO's definitions."""

import re
from collections import defaultdict
from collections.abc import Callable

from plomada.core.errors import PlomadaError
from plomada.core.wordlist import clean, fold
from plomada.features.occupations.figures.cells import CODE, Cells, flags_in
from plomada.features.occupations.figures.mention_counts import of_mentions, summed, with_broader_groups
from plomada.features.occupations.lexicon.entries import LANGUAGES
from plomada.files.grid import Row
from plomada.files.tables import Table
from plomada.store.figures import Figure, Group, Source

LANGUAGE = ("language", "lang", "idioma", "lengua")
MENTIONS = ("mentions", "menciones")
FEMININE = ("feminine", "femenino", "femenina", "femeninas", "fem")
_MASCULINE = ("masculine", "masculino", "masculina", "masculinas", "masc")
WOMEN = (*FEMININE, "women", "female", "females", "mujeres")
MEN = (*_MASCULINE, "men", "male", "males", "hombres", "varones")
_TOTAL = ("employed", "workers", *MENTIONS, "total", "ocupados", "personas", "trabajadores", "empleados")
_SHARE = "share|pct|percent(age)?|proportion|porcentaje|proporcion|cuota|participacion"
# SURE-GB's counts have columns such as "MASC c4_el" for each data set and language.
_WIDE = re.compile(r"MASC (.+)_([a-z]{2})", re.IGNORECASE)
_FLAGS = ("flag", "flags", "status", "obs_status", "fiabilidad")
_ORIGIN = ("source", "fuente", "survey", "dataset", "corpus")
DEFINITION = ("definition", "definición", "description", "descripción")


def share_column(table: Table, of: tuple[str, ...] = WOMEN) -> int | None:
    who = "|".join(of)
    for index, heading in enumerate(table.header):
        if re.fullmatch(f"({_SHARE})(of|de)?({who})|({who})({_SHARE})", fold(heading.replace("%", "pct"))):
            return index
    return None


def wide_sets(table: Table) -> list[re.Match[str]]:
    return list(filter(None, map(_WIDE.fullmatch, table.header)))


def read_workers(cells: Cells) -> list[Source]:
    key_of, amounts_of = cells.occupations(), _amounts(cells)
    country_of, year_of = cells.countries(), cells.years()
    figures: dict[tuple[str, str], dict[object, Figure]] = defaultdict(dict)
    for row in cells.table.rows:
        if (country := country_of(row)) and (key := key_of(row)):
            share, workers = amounts_of(row)
            flags = tuple(sorted(flags_in(cells.table.cell(row, *_FLAGS))))
            figure = Figure(
                isco=key[0], occupation=key[1], year=year_of(row), female=share, workers=workers, flags=flags
            )
            if figures[_origin(cells, row), country].setdefault((key, figure.year), figure) != figure:
                raise PlomadaError("figures-repeated", code=key[1] or key[0], **cells.table.at(row.line))
    return [
        Source(kind="labour", title=title, place=country, figures=tuple(each.values()))
        for (title, country), each in figures.items()
    ]


def read_mentions(cells: Cells) -> list[Source]:
    if wide_sets(cells.table):
        return _wide_mentions(cells)
    key_of, amounts_of, language_of = cells.occupations(), _amounts(cells), _languages(cells)
    unclear = cells.table.column("unclear", "not clear", "sin género")
    number = cells.numbers(unclear)
    figures: dict[tuple[str, str], dict[object, Figure]] = defaultdict(dict)
    for row in cells.table.rows:
        if key := key_of(row):
            share, mentions = amounts_of(row)
            known = figures[_origin(cells, row), language_of(row)]
            ungendered = round(number(row, unclear) or 0)
            figure = Figure(isco=key[0], occupation=key[1], female=share, n=mentions, unclear=ungendered)
            if key in known and key[1] and mentions is not None:
                # Two names of one occupation.
                figure = summed(*key, [known.pop(key), figure])
            if known.setdefault(key, figure) != figure:
                raise PlomadaError("figures-repeated", code=key[1] or key[0], **cells.table.at(row.line))
    return [
        Source(kind="corpus", title=title, place=language, figures=with_broader_groups(each.values()))
        for (title, language), each in figures.items()
    ]


def _wide_mentions(cells: Cells) -> list[Source]:
    table, code_of = cells.table, cells.codes(cells.table.require(*CODE))
    rows = [(code, row) for row in table.rows if (code := code_of(row))]
    sources = []
    for found in wide_sets(table):
        name, language = f"{found[1]}_{found[2]}", found[2].lower()
        columns = (
            table.require(f"FEM {name}"),
            table.require(f"MASC {name}"),
            table.column(f"NOT CLEAR {name}"),
        )
        number, figures = cells.numbers(*columns), []
        for code, row in rows:
            feminine, masculine, unclear = (number(row, column) or 0 for column in columns)
            figures.append(of_mentions(code, None, feminine, masculine, unclear=round(unclear)))
        mentioned = with_broader_groups(figure for figure in figures if figure.n or figure.unclear)
        title = f"{cells.title} {found[1]}"
        sources.append(Source(kind="corpus", title=title, place=language, figures=mentioned))
    return sources


def _amounts(cells: Cells) -> Callable[[Row], tuple[float | None, float | None]]:
    """A row's female share and its total, from a share or from counts."""
    table = cells.table
    female, male, total = share_column(table), share_column(table, MEN), table.column(*_TOTAL)
    if female is not None or male is not None:
        share_of, number = cells.shares(female if female is not None else male or 0), cells.numbers(total)

        def from_share(row: Row) -> tuple[float | None, float | None]:
            share = share_of(row)
            return share if share is None or female is not None else round(1 - share, 10), number(row, total)

        return from_share
    women, men = table.column(*WOMEN), table.column(*MEN)
    if women is None or (men is None and total is None):
        raise PlomadaError("figures-no-share", file=table.file, found=list(table.header))
    count = cells.numbers(women, total if men is None else men)
    pairs = [(count(row, women), count(row, men)) for row in table.rows]
    sums = {round(a + b, 1) for a, b in pairs if a is not None and b is not None}
    # Two columns that always add up to 1 or 100 may be shares, which say nothing of how many.
    are_shares = sums == {1} or any("%" in row.cells[women] for row in table.rows)

    def from_counts(row: Row) -> tuple[float | None, float | None]:
        some, others = count(row, women), count(row, men)
        whole = (
            count(row, total) if men is None else None if some is None or others is None else some + others
        )
        if some is not None and whole is not None and some > whole:
            raise cells.table.bad_cell("figures-above-total", row, women)
        return some / whole if some is not None and whole else None, None if are_shares else whole

    if men is None and are_shares:
        share_of, number = cells.shares(women), cells.numbers(total)
        return lambda row: (share_of(row), number(row, total))
    return from_counts


def _origin(cells: Cells, row: Row) -> str:
    return cells.given.name or clean(cells.table.cell(row, *_ORIGIN)) or cells.title


def _languages(cells: Cells) -> Callable[[Row], str]:
    from babel import Locale

    column, given = cells.table.column(*LANGUAGE), cells.given.lang
    if column is None:
        if not given:
            raise PlomadaError("figures-language-needed", file=cells.table.file)
        return lambda row: given
    names = {fold(Locale(ui).languages[code]): code for code in LANGUAGES for ui in ("en", "es")}
    names |= {code: code for code in LANGUAGES}

    def read(row: Row) -> str:
        if not (code := names.get(fold(re.split("[-_]", row.cells[column])[0]))):
            raise cells.table.bad_cell("figures-not-language", row, column)
        return code

    return read


def title_columns(table: Table, language: str | None) -> dict[str, int]:
    named = {code: table.column(f"title {code}", f"título {code}", code) for code in LANGUAGES}
    columns = {code: column for code, column in named.items() if column is not None}
    if not columns and (spanish := table.column("título")) is not None:
        return {language or "es": spanish}
    if not columns and (any_language := table.column("title", "preferredLabel")) is not None:
        return {language or "en": any_language}
    return columns


def read_groups(cells: Cells) -> list[Group]:
    table = cells.table
    code_of = cells.codes(table.require(*CODE))
    titles = title_columns(table, cells.given.lang) or {"en": table.require("title")}
    return [
        Group(
            code=code,
            titles={language: title for language, i in titles.items() if (title := clean(row.cells[i]))},
            description=clean(table.cell(row, *DEFINITION)),
        )
        for row in table.rows
        if (code := code_of(row))
    ]
