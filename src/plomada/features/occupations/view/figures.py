"""Figures in words and in tables: what each rests on, and workers beside mentions."""

from collections.abc import Sequence

from plomada.core.finding import Row
from plomada.core.i18n import Translator, country_name
from plomada.core.text_direction import joined
from plomada.features.occupations.isco import plain_title
from plomada.reports.view import Cell, Table, number_cell


def basis(share: Row, t: Translator, titled: bool = True) -> str:
    """The level, the source and the year of a share, with whatever weakens it."""
    parts = [
        _level(share, t, titled),
        " ".join(str(each) for each in (share["source"], share["year"]) if each),
        t("figures-cases", count=round(share["n"])) if share["n"] else "",
        *(t(f"figures-flag-{flag}") for flag in share["flags"]),
    ]
    return joined(parts)


def _level(share: Row, t: Translator, titled: bool) -> str:
    if share["level"] == "occupation":
        return t("figures-level-own")
    code, width = share["isco"], "broader" if share["broader"] else "group"
    if len(code) > 2 or not titled:
        return t(f"figures-level-{width}-untitled", code=code)
    return t(f"figures-level-{width}", code=code, title=plain_title(code, t.language))


def share_cells(share: Row | None, t: Translator) -> list[Cell]:
    return [number_cell(share["share"], t, "%"), Cell(basis(share, t))] if share else [Cell("–"), Cell("–")]


def both_forms(row: Row) -> str:
    return " / ".join(dict.fromkeys(filter(None, (row["feminine"], row["masculine"]))))


def occupations_table(rows: Sequence[Row], caption: str, t: Translator) -> Table:
    headings = ["occupation", "code", "women-workers", "basis", "feminine-mentions", "basis"]
    cells = [
        [
            Cell(both_forms(row)),
            Cell(row["isco"]),
            *share_cells(row["labour"], t),
            *share_cells(row["corpus"], t),
        ]
        for row in rows
    ]
    return Table(caption, [t(f"translation-column-{heading}") for heading in headings], cells)


def place_of(source: Row, t: Translator) -> str:
    if country := source.get("country"):
        return country_name(country, t.language)
    return t.language_name(source["language"]) if source.get("language") else ""


def years_of(source: Row) -> str:
    years = source.get("years") or []
    return "–".join(dict.fromkeys(map(str, years[:1] + years[-1:])))


def sources_table(sources: Sequence[Row], caption: str, t: Translator) -> Table:
    rows = [
        [
            Cell(each["name"]),
            Cell(t(f"figures-kind-{each['kind']}")),
            Cell(place_of(each, t) or "–"),
            Cell(years_of(each) or "–"),
            number_cell(each["count"], t, ""),
        ]
        for each in sources
    ]
    own = [t(f"translation-column-{heading}") for heading in ("place", "years", "entries")]
    return Table(caption, [t("column-name"), t("column-kind"), *own], rows)


def answer_table(rows: Sequence[Row], t: Translator) -> Table:
    cells = [[Cell("–" if value is None else str(value)) for value in row.values()] for row in rows]
    return Table(t("sparql-rows", count=len(rows)), list(rows[0]), cells)
