"""Defines the `occupations` commands, each of which prints what its Python function returns."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from plomada.console.options import As, with_parameters_of
from plomada.console.terminal import Terminal
from plomada.core.limits import read_file
from plomada.features.occupations import functions
from plomada.features.occupations.view.figures import answer_table, occupations_table, sources_table
from plomada.files.text import decode


@with_parameters_of(functions.find)
def find(terminal: Terminal, **options: Any) -> None:
    terminal.finding(terminal.call(functions.find, **options))
    terminal.tell_where(options["keep"], options["report"])


@with_parameters_of(functions.add)
def add(
    terminal: Terminal, *, kind: Annotated[str | None, As("labour|corpus|esco|isco")] = None, **options: Any
) -> None:
    _sources(terminal, terminal.call(functions.add, kind=kind, **options))


@with_parameters_of(functions.download)
def download(
    terminal: Terminal, *, source: Annotated[str, As("ilostat|eurostat")] = "ilostat", **options: Any
) -> None:
    _sources(terminal, terminal.call(functions.download, source=source, **options))


@with_parameters_of(functions.count)
def count(terminal: Terminal, **options: Any) -> None:
    _sources(terminal, terminal.call(functions.count, **options))


def list_sources(terminal: Terminal) -> None:
    _sources(terminal, terminal.call(functions.list), "figures-held")


@with_parameters_of(functions.show)
def show(terminal: Terminal, search: Annotated[str, As("TEXT")] = "", **options: Any) -> None:
    rows = terminal.call(functions.show, search, **options)
    terminal.answer(rows, "" if rows else terminal.t("occupations-no-match"))
    if rows and not terminal.as_json:
        terminal.table(occupations_table(rows, terminal.t("occupations-table"), terminal.t))


@with_parameters_of(functions.remove)
def remove(terminal: Terminal, **options: Any) -> None:
    terminal.call(functions.remove, **options)
    terminal.removed(options["name"])


@with_parameters_of(functions.export)
def export(terminal: Terminal, **options: Any) -> None:
    terminal.call(functions.export, **options)
    terminal.written(options["output"])


def query(terminal: Terminal, sparql: Annotated[str, As("QUERY")]) -> None:
    if sparql.startswith("@"):
        sparql = decode(read_file(path := Path(sparql[1:]).expanduser()), str(path))[0]
    rows = terminal.call(functions.query, sparql)
    terminal.answer(rows, "" if rows else terminal.t("sparql-no-rows"))
    if rows and not terminal.as_json:
        terminal.table(answer_table(rows, terminal.t))


@with_parameters_of(functions.sentences)
def sentences(terminal: Terminal, **options: Any) -> None:
    rows = functions.sentences(**options)
    terminal.answer(rows, "\n".join(row["source"] for row in rows))


def _sources(terminal: Terminal, sources: list[dict[str, Any]], caption: str = "figures-added") -> None:
    terminal.answer(sources, "" if sources else terminal.t("figures-none-held"))
    if sources and not terminal.as_json:
        terminal.table(sources_table(sources, terminal.t(caption), terminal.t))


COMMANDS: dict[str, Callable[..., int | None]] = {
    "occupations.find": find,
    "occupations.add": add,
    "occupations.download": download,
    "occupations.count": count,
    "occupations.list": list_sources,
    "occupations.show": show,
    "occupations.remove": remove,
    "occupations.export": export,
    "occupations.query": query,
    "occupations.sentences": sentences,
}
