"""Defines the `occupations` commands, each of which prints what its Python function returns."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import plomada
from plomada.console.options import Address, As, Cluster, Device, File, Language, Name, Output
from plomada.console.terminal import Terminal
from plomada.core.limits import read_file
from plomada.features.occupations.view.figures import answer_table, occupations_table, sources_table
from plomada.files.text import decode

Country = Annotated[str | None, As("CODE")]


def find(
    terminal: Terminal,
    text: str,
    *,
    lang: Annotated[str, As("CODE")] = "en",
    finder: Annotated[str | None, As("MODEL")] = None,
    base_url: Address = None,
    rules_only: bool = False,
    seed: Annotated[int, As("N")] = 0,
    keep: bool = False,
    report: File = None,
    device: Device = None,
) -> None:
    terminal.finding(
        plomada.occupations.find(
            text,
            lang=lang,
            finder=finder,
            base_url=base_url,
            rules_only=rules_only,
            seed=seed,
            keep=keep,
            report=report,
            device=device,
            ui=terminal.t.language,
            workspace=terminal.workspace,
        )
    )
    terminal.tell_where(keep, report)


def add(
    terminal: Terminal,
    file: str,
    *,
    kind: Annotated[str | None, As("labour|corpus|esco|isco")] = None,
    name: Name = None,
    country: Country = None,
    lang: Language = None,
    year: Annotated[int | None, As("N")] = None,
    sheet: Name = None,
) -> None:
    about = {"kind": kind, "name": name, "country": country, "lang": lang, "sheet": sheet}
    added = plomada.occupations.add(file, year=year, workspace=terminal.workspace, **about)
    _sources(terminal, added, "figures-added")


def download(
    terminal: Terminal,
    country: str,
    *,
    source: Annotated[str, As("ilostat|eurostat")] = "ilostat",
    base_url: Address = None,
) -> None:
    added = plomada.occupations.download(
        country, source=source, base_url=base_url, workspace=terminal.workspace
    )
    _sources(terminal, added, "figures-added")


def count(terminal: Terminal, corpus: str, *, lang: Language = None, cluster: Cluster = None) -> None:
    added = plomada.occupations.count(corpus, lang=lang, cluster=cluster, workspace=terminal.workspace)
    _sources(terminal, added, "figures-added")


def list_sources(terminal: Terminal) -> None:
    _sources(terminal, plomada.occupations.list(workspace=terminal.workspace), "figures-held")


def show(
    terminal: Terminal,
    search: Annotated[str | None, As("[TEXT]")] = None,
    *,
    country: Country = None,
    lang: Annotated[str, As("CODE")] = "en",
) -> None:
    rows = plomada.occupations.show(search or "", country=country, lang=lang, workspace=terminal.workspace)
    terminal.answer(rows, "" if rows else terminal.t("occupations-no-match"))
    if rows and not terminal.as_json:
        terminal.table(occupations_table(rows, terminal.t("occupations-table"), terminal.t))


def remove(terminal: Terminal, name: str, *, country: Country = None, lang: Language = None) -> None:
    plomada.occupations.remove(name, country=country, lang=lang, workspace=terminal.workspace)
    terminal.answer({"removed": name}, terminal.t("removed", name=name))


def export(terminal: Terminal, *, output: Output) -> None:
    plomada.occupations.export(output=output, workspace=terminal.workspace)
    terminal.answer({"file": output}, terminal.t("file-written", file=output))


def query(terminal: Terminal, sparql: Annotated[str, As("QUERY")]) -> None:
    if sparql.startswith("@"):
        sparql = decode(read_file(path := Path(sparql[1:]).expanduser()), str(path))[0]
    rows = plomada.occupations.query(sparql, workspace=terminal.workspace)
    terminal.answer(rows, "" if rows else terminal.t("sparql-no-rows"))
    if rows and not terminal.as_json:
        terminal.table(answer_table(rows, terminal.t))


def sentences(
    terminal: Terminal,
    *,
    lang: Annotated[str, As("CODE")] = "en",
    sample: Annotated[int | None, As("N")] = None,
    seed: Annotated[int, As("N")] = 0,
) -> None:
    rows = plomada.occupations.sentences(lang=lang, sample=sample, seed=seed)
    terminal.answer(rows, "\n".join(row["source"] for row in rows))


def _sources(terminal: Terminal, sources: list[dict[str, Any]], caption: str) -> None:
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
