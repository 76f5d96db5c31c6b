"""Tells which kind of figures a file holds and in which layout, and reads it."""

from dataclasses import dataclass, field

from plomada.core.errors import PlomadaError, require_choice
from plomada.core.i18n import nested
from plomada.core.notice import Notice
from plomada.features.occupations.figures import by_occupation, by_sex
from plomada.features.occupations.figures.bls import bls_table, read_bls
from plomada.features.occupations.figures.by_occupation import FEMININE, LANGUAGE, MEN, MENTIONS, WOMEN
from plomada.features.occupations.figures.cells import CODE, COUNTRY, SEX, TITLE, YEAR, Cells, Given
from plomada.features.occupations.figures.survey import read_survey
from plomada.features.occupations.lexicon.esco import HEADINGS, read_esco
from plomada.files.contents import open_contents
from plomada.files.tables import Table, to_table
from plomada.store.figures import Group, Imported, Source

KINDS = ("labour", "corpus", "esco", "isco")
_KNOWN = (CODE, TITLE, COUNTRY, YEAR, SEX, by_sex.COUNT, LANGUAGE, WOMEN, MEN, *HEADINGS)


@dataclass(frozen=True)
class FiguresFile:
    """What a file adds to the graph."""

    kind: str
    warnings: list[Notice]
    sources: list[Source] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    names: list[Imported] = field(default_factory=list)


def read_any(
    data: bytes, file: str, given: Given, kind: str | None = None, sheet: str | None = None
) -> FiguresFile:
    if kind is not None:
        require_choice("kind", kind, KINDS)
    grid = open_contents(data, file, sheet, _KNOWN).grid()
    if kind in (None, "labour") and (bls := bls_table(grid)):
        cells = Cells(bls[0], given)
        return _checked("labour", read_bls(cells, bls[1]), cells)
    table = to_table(grid, _KNOWN)
    cells = Cells(by_sex.unfolded(table) if by_sex.is_eurostat_tsv(table) else table, given)
    match kind or _kind_of(cells.table, given):
        case "esco":
            names, warnings = read_esco(data, file, given.lang, sheet)
            return FiguresFile("esco", warnings, names=names)
        case "isco":
            if not (groups := by_occupation.read_groups(cells)):
                raise _nothing(cells)
            return FiguresFile("isco", cells.notices(), groups=groups)
        case "corpus":
            return _checked("corpus", by_occupation.read_mentions(cells), cells)
    if cells.table.find(*SEX) is None:
        return _checked("labour", by_occupation.read_workers(cells), cells)
    of_people = cells.table.find("gndr") is not None or cells.table.find(*by_sex.COUNT) is None
    return _checked("labour", read_survey(cells) if of_people else by_sex.read_by_sex(cells), cells)


def _kind_of(table: Table, given: Given) -> str:
    if table.find("iscoGroup") is not None:
        return "esco"
    if table.find(*COUNTRY, *SEX) is not None:
        return "labour"
    if by_occupation.wide_sets(table) or table.find(*LANGUAGE, *MENTIONS, *FEMININE) is not None:
        return "corpus"
    has_share = by_occupation.share_column(table) is not None
    if has_share or table.find("women", "female", "mujeres") is not None:
        return "corpus" if given.lang and not given.country else "labour"
    return "isco" if by_occupation.title_columns(table, None) else "labour"


def _checked(kind: str, sources: list[Source], cells: Cells) -> FiguresFile:
    usable = [source for source in sources if any(figure.female is not None for figure in source.figures)]
    if not usable:
        raise _nothing(cells)
    return FiguresFile(kind, cells.notices(), usable)


def _nothing(cells: Cells) -> PlomadaError:
    aside = (each for each in cells.notices() if each.code == "figures-set-aside")
    reasons = [nested(each.code, count=each.count, **each.params) for each in aside]
    return PlomadaError("figures-none", file=cells.table.file, reasons=reasons)
