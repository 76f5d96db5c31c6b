"""Registers the `occupations` commands, page and kind of file."""

from pathlib import Path

from plomada.api.file_kinds import FileKind, FileRows, InputFile
from plomada.api.plugins import Plugin
from plomada.features.occupations.api import graph_of, read_figures
from plomada.features.occupations.commands import COMMANDS
from plomada.features.occupations.download import labour_figures
from plomada.features.occupations.lexicon.grammar import LANGUAGES
from plomada.features.occupations.measure import FIND
from plomada.features.occupations.view import mentions


def _occupations(file: InputFile) -> FileRows:
    read = read_figures(graph_of(file.workspace), file.data(), file.name, file.chosen)
    titles = [(each.isco, each.labels[0]) for each in read.names]
    titles += [(each.code, next(iter(each.titles.values()), "")) for each in read.groups]
    if titles:
        return FileRows(("isco", "occupation"), titles, read.warnings, unit=read.kind)
    rows = [
        (each.isco, each.occupation, source.place, each.year, each.female, each.workers, each.n)
        for source in read.sources
        for each in source.figures
    ]
    where = "country" if read.kind == "labour" else "language"
    fields = ("isco", "occupation", where, "year", "female", "workers", "n")
    return FileRows(fields, rows, read.warnings, unit=f"{read.kind}-figures")


PLUGIN = Plugin(
    folder=Path(__file__).parent,
    place=100,
    views={FIND: mentions.view},
    commands=COMMANDS,
    file_kinds={
        "occupations": FileKind(
            _occupations,
            left_out=("figures-set-aside", "esco-rows-skipped"),
            options=("country", "lang", "year", "name"),
            languages=LANGUAGES,
            read_afresh=True,
        )
    },
    country_downloads=(labour_figures,),
    pages=("plomada.features.occupations.page",),
)
