"""Reads tables with one row for each sex: those of ILOSTAT and Eurostat, and any other laid out so."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from plomada.core.errors import PlomadaError
from plomada.core.notice import notice
from plomada.features.occupations.figures.cells import COUNTRY, SEX, Cells, flags_in
from plomada.features.occupations.isco import is_code
from plomada.files.grid import Row
from plomada.files.tables import Table
from plomada.store.figures import Figure, Flag, Source

COUNT = (
    *("obs_value", "employed", "workers", "count", "value", "ocupados", "personas", "valor", "total"),
    *("employment", "people", "trabajadores", "empleados", "personas ocupadas", "cantidad", "recuento"),
)
_ILO_OCCUPATION = ("oc2", "ocu", "classif1", "classif1.label")
# Rows that differ in one of these count different populations, and must not be added up or mixed.
_POPULATION = (
    "source",
    "source.label",
    "age",
    "edad",
    "classif2",
    "classif2.label",
    "wstatus",
    "worktime",
    "unit",
)
_ILO_CODE = re.compile(r"OC[2U]_ISCO08_([0-9]{1,2})\b.*|Occupation \(ISCO-08\)[^:]*: ([0-9]{1,2})\b.*")

Key = tuple[str, str | None]


@dataclass
class _Counts:
    by_sex: dict[str, float | None] = field(default_factory=dict)
    flags: dict[str, set[Flag]] = field(default_factory=dict)

    def figure(self, key: Key, year: int | None) -> Figure:
        women, men, total = (self.by_sex.get(sex) for sex in ("female", "male", "total"))
        used = ["female", "male"]
        if women is not None and men is not None:
            total = women + men
        elif total is not None and women is not None:
            used = ["female", "total"]
        elif total is not None and men is not None:
            # What was withheld as unreliable is no better for being worked out.
            women, used = max(0, total - men), ["female", "male", "total"]
        share = min(1, women / total) if women is not None and total else None
        flags = sorted({flag for sex in used for flag in self.flags.get(sex, ())})
        return Figure(
            isco=key[0], occupation=key[1], year=year, female=share, workers=total, flags=tuple(flags)
        )


# For each country and year, the counts of every population that its rows tell apart.
_Populations = dict[tuple[str, int | None], dict[tuple[str, ...], dict[Key, _Counts]]]


def publisher(table: Table) -> str | None:
    if table.column("obs_value") is None:
        return None
    if table.column(*_ILO_OCCUPATION) is not None:
        return "ILOSTAT"
    return "Eurostat" if table.column("geo") is not None else None


def read_by_sex(cells: Cells) -> list[Source]:
    table, office = cells.table, publisher(cells.table)
    value, sex_column = table.require(*COUNT), table.require(*SEX)
    sex_of, country_of, year_of = cells.sexes(sex_column), cells.countries(), cells.years()
    number = cells.numbers(value, decimals=bool(office))
    key_of = _ilo_codes(cells) if office == "ILOSTAT" else cells.occupations()
    status = [table.column("obs_status", "obs_status.label"), table.column("obs_flag", "flag", "flags")]
    apart = [column for name in _POPULATION if (column := table.column(name)) is not None]
    scale = 1000 if office else 1
    populations: _Populations = defaultdict(dict)
    for row in table.rows:
        if not ((country := country_of(row)) and (key := key_of(row)) and (sex := sex_of(row))):
            continue
        if re.match("PC|Percent", unit := table.cell(row, "unit")):
            cells.set_aside("unit", row, unit)
            continue
        population = populations[country, year_of(row)].setdefault(tuple(row.cells[i] for i in apart), {})
        counts, count = population.setdefault(key, _Counts()), number(row, value)
        count = None if count is None else round(count * scale, 6)
        if counts.by_sex.setdefault(sex, count) != count:
            raise PlomadaError("figures-repeated", code=key[1] or key[0], **table.at(row.line))
        counts.flags[sex] = {flag for i in status if i is not None for flag in flags_in(row.cells[i])}
    return _sources(cells, populations, office)


def _sources(cells: Cells, populations: _Populations, office: str | None) -> list[Source]:
    figures: dict[str, list[Figure]] = defaultdict(list)
    described: dict[str, str] = {}
    for country, year in sorted(populations, key=lambda key: (key[0], key[1] or 0)):
        several = populations[country, year]
        made = {label: [c.figure(key, year) for key, c in each.items()] for label, each in several.items()}
        widest = max(made, key=lambda label: sum(f.workers or 0 for f in made[label] if f.female is not None))
        figures[country] += made[widest]
        described[country] = " · ".join(filter(None, widest))
    if mixed := [country for (country, _), several in populations.items() if len(several) > 1]:
        cells.warnings.append(notice("figures-widest", file=cells.table.file, chosen=described[mixed[0]]))
    sexes = {sex for a in populations.values() for b in a.values() for c in b.values() for sex in c.by_sex}
    if len(sexes) == 1:
        raise PlomadaError("figures-one-sex", file=cells.table.file)
    title = cells.given.name or office or cells.title
    return [
        Source(kind="labour", title=title, place=country, description=described[country], figures=tuple(each))
        for country, each in figures.items()
    ]


def _ilo_codes(cells: Cells) -> Callable[[Row], Key | None]:
    column = cells.table.require(*_ILO_OCCUPATION)

    def read(row: Row) -> Key | None:
        text = row.cells[column].strip()
        if (found := _ILO_CODE.fullmatch(text)) and is_code(code := found[1] or found[2]):
            return code, None
        cells.set_aside("edition" if re.search("ISCO-?[68]8", text) else "code", row, text)
        return None

    return read


def is_eurostat_tsv(table: Table) -> bool:
    return bool(re.search(r",.*\\time", table.header[0], re.IGNORECASE))


def unfolded(table: Table) -> Table:
    """Eurostat's TSV, which has a column for each year and `12.3 u` in its cells, as one row a value."""
    keys = table.header[0].partition("\\")[0].split(",")
    rows = []
    for row in table.rows:
        labels = row.cells[0].strip().split(",")
        if len(labels) != len(keys):
            raise PlomadaError("figures-row-keys", heading=table.header[0], **table.at(row.line))
        for year, cell in zip(table.header[1:], row.cells[1:], strict=True):
            value, _, flags = cell.strip().partition(" ")
            rows.append(Row(row.line, (*labels, year, value, flags.partition("@")[0])))
    whole = replace(table, header=(*keys, "TIME_PERIOD", "OBS_VALUE", "OBS_FLAG"), rows=tuple(rows))
    whole.require(*COUNTRY)
    return whole
