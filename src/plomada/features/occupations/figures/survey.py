"""Reads a survey with one row for each person, such as the European Social Survey."""

import re
from collections import defaultdict
from dataclasses import dataclass

from plomada.core.errors import PlomadaError
from plomada.core.notice import notice
from plomada.core.wordlist import fold
from plomada.features.occupations.figures.cells import CODE, SEX, Cells
from plomada.features.occupations.isco import is_code, lineage
from plomada.files.grid import Row
from plomada.files.values import whole
from plomada.store.figures import Figure, Source

_WEIGHT = ("anweight", "pspwght", "dweight", "weight", "coeff", "peso", "pondera", "ponderación", "factor")
_NO_COUNT = ("id", "idno", "age", "agea", "edad")
_FEW_PEOPLE = 20
# Fieldwork began in these years.
_ESS_YEARS = {str(number): 2000 + 2 * number for number in range(1, 11)} | {"11": 2023, "12": 2025}
_ARMED_FORCES = {"0": "0", "100": "01", "110": "0110", "200": "02", "210": "0210", "300": "03", "310": "0310"}


@dataclass
class _Weights:
    women: float = 0
    total: float = 0
    squares: float = 0

    def figure(self, code: str, year: int | None) -> Figure:
        # Kish's effective size: unequal weights tell less than as many equal ones.
        n = self.total**2 / self.squares
        share = min(1, self.women / self.total)
        return Figure(isco=code, year=year, female=share, n=n, flags=("unreliable",) * (n < _FEW_PEOPLE))


def read_survey(cells: Cells) -> list[Source]:
    table = cells.table
    code_column, working, round_ = table.require(*CODE), table.column("pdwrk"), table.column("essround")
    sex_of, country_of, year_of = cells.sexes(table.require(*SEX)), cells.countries(), cells.years()
    weight_column = _weight_column(cells)
    if weight_column is None:
        _refuse_counts(cells)
    number = cells.numbers(weight_column, decimals=True)
    is_ess = table.column("gndr") is not None
    code_of = (lambda row: _padded_code(cells, row, code_column)) if is_ess else cells.codes(code_column)
    sums: dict[str, dict[tuple[str, int | None], _Weights]] = defaultdict(lambda: defaultdict(_Weights))
    for row in table.rows:
        # The survey also asks the retired and the unemployed about their last job.
        if working is not None and not re.fullmatch(r"1([.,]0+)?|marked", row.cells[working].strip().lower()):
            cells.set_aside("not-working", row, row.cells[working])
        elif (country := country_of(row)) and (code := code_of(row)) and (sex := sex_of(row)):
            weight = 1 if weight_column is None else number(row, weight_column)
            if not weight or sex == "total":
                cells.set_aside("weight" if not weight else "sex", row, "")
                continue
            year = year_of(row) or (None if round_ is None else _ESS_YEARS.get(whole(row.cells[round_])))
            for group in lineage(code):
                each = sums[country][group, year]
                each.women += weight * (sex == "female")
                each.total += weight
                each.squares += weight**2
    return [
        Source(
            kind="labour",
            title=cells.given.name or ("European Social Survey" if is_ess else cells.title),
            place=country,
            description="" if weight_column is None else table.header[weight_column],
            figures=tuple(each.figure(*key) for key, each in groups.items()),
        )
        for country, groups in sums.items()
    ]


def _weight_column(cells: Cells) -> int | None:
    """The best that is filled in: early rounds have a column for a weight that they lack."""
    table = cells.table
    columns = [column for name in _WEIGHT if (column := table.column(name)) is not None]
    if not columns:
        cells.warnings.append(notice("figures-unweighted", file=table.file))
        return None
    return max(columns, key=lambda column: sum(bool(row.cells[column].strip(" NA.")) for row in table.rows))


def _refuse_counts(cells: Cells) -> None:
    """Counts by sex under a heading that we don't know would pass for one woman and one man in each job."""
    table = cells.table
    keys = {tuple(row.cells[i] for i in sorted(table.used)) for row in table.rows}
    jobs = {row.cells[table.require(*CODE)] for row in table.rows}
    if len(keys) < len(table.rows) or len(jobs) == len(table.rows):
        return
    for column, heading in enumerate(table.header):
        numeric = all(re.fullmatch(r"[0-9.,\s:–-]*", row.cells[column]) for row in table.rows)
        if numeric and column not in table.used and fold(heading) not in _NO_COUNT:
            raise PlomadaError("figures-counts-unnamed", file=table.file, heading=heading)


def _padded_code(cells: Cells, row: Row, column: int) -> str | None:
    """Always four digits, stored as a number: 2200 is the group 22, and 66666 is no answer."""
    written = re.sub(r"[.,]0+$", "", row.cells[column].strip())
    if written.isascii() and written.isdecimal() and str(int(written[:9])) in _ARMED_FORCES:
        return _ARMED_FORCES[str(int(written[:9]))]
    # A single final zero may be a real unit group (2310), and then counts the same people as 231.
    code = written.rstrip("0") if written.endswith("00") else written
    if len(written) == 4 and is_code(code):
        return code
    cells.set_aside("code", row, written)
    return None
