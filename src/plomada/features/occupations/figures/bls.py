"""Reads table 11 of the US Current Population Survey, which has job titles and no codes."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePath

from plomada.core.notice import notice
from plomada.core.wordlist import clean, fold
from plomada.features.occupations.figures.bls_titles import groups_under, jobs_in
from plomada.features.occupations.figures.cells import Cells
from plomada.files.grid import Grid, Row
from plomada.files.tables import Table
from plomada.store.figures import Figure, Flag, Source

_FIRST_ROW = "total16yearsandover"


def bls_table(grid: Grid) -> tuple[Table, int | None] | None:
    """Its rows and its year. As published it has several rows of headings, so they are found by place."""
    start = next((i for i, row in enumerate(grid.rows[:20]) if fold(row.filled[0]) == _FIRST_ROW), None)
    if start is None or len(grid.rows[start].filled) < 3:
        return None
    first = grid.rows[start]
    columns = [i for i, cell in enumerate(first.cells) if cell in first.filled]
    headings = [row.cells for row in grid.rows[:start]] + [grid.keys or ()]

    def under(pattern: str, default: int) -> int:
        for cells in reversed(headings):
            for index, cell in enumerate(cells):
                if index in columns[1:] and re.search(pattern, fold(cell)):
                    return index
        return default

    places = (columns[0], under("^(total)?employed", columns[1]), under("women|female", columns[2]))
    rows = tuple(
        Row(row.line, tuple(row.cells[i] for i in places))
        for row in grid.rows[start:]
        if len(row.cells) > max(places) and len(row.filled) > 1
    )
    named = " ".join([*(cell for cells in headings for cell in cells), PurePath(grid.file).name])
    year = re.search(r"(?<![0-9])(19|20)[0-9]{2}(?![0-9])", named)
    header = ("Occupation", "Total employed", "Percent women")
    table = Table(file=grid.file, sheet=grid.sheet, rows=rows, header=header, header_line=first.line)
    return replace(table, warnings=grid.warnings), int(year[0]) if year else None


def read_bls(cells: Cells, year: int | None) -> list[Source]:
    """A job's figure is that of its own title; without one, of the titles that are kinds of it."""
    cells.table.use(0)
    employed_of, share_of = cells.numbers(1), cells.shares(2)
    linked: dict[tuple[str, str], dict[bool, list[tuple[float, float]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    section: tuple[str, ...] = ()
    for row in cells.table.rows:
        title = clean(row.cells[0])
        section = groups_under(title) or section
        employed, share = employed_of(row, 1), share_of(row)
        if title.lower().endswith("occupations") or fold(title) == _FIRST_ROW:
            cells.set_aside("subtotal", row, title)
        elif not employed or share is None:
            cells.set_aside("withheld", row, title)
        elif not (jobs := jobs_in(title, section, cells.given.lexicon)):
            cells.set_aside("title", row, title)
        else:
            for job, whole in jobs:
                linked[job.isco, job.id][whole].append((1000 * employed, share))
    figures, year = [], cells.given.year or year
    for (isco, occupation), titles in linked.items():
        parts = titles[True] or titles[False]
        workers = sum(count for count, _ in parts)
        female = round(sum(count * share for count, share in parts) / workers, 10)
        flags: tuple[Flag, ...] = () if titles[True] else ("by-title",)
        figures.append(
            Figure(isco=isco, occupation=occupation, year=year, female=female, workers=workers, flags=flags)
        )
    cells.warnings.append(notice("figures-bls-titles", len(figures)))
    title = cells.given.name or "US Bureau of Labor Statistics"
    about = "Current Population Survey, table 11"
    return [Source(kind="labour", title=title, place="USA", description=about, figures=tuple(figures))]
