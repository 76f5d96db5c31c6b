"""The `corpus` commands that are not probes. Each reaches the API only when it runs."""

from collections.abc import Callable
from typing import Annotated, Any

import plomada
from plomada.console.options import As, Language, Name, Output
from plomada.console.terminal import Terminal

Number = Annotated[int | None, As("N")]
Column = Annotated[str | None, As("COLUMN")]
NewName = Annotated[str, As("NAME")]


def add(
    terminal: Terminal,
    paths: Annotated[list[str], As("PATH...")],
    *,
    name: NewName,
    text_column: Column = None,
    collection_column: Column = None,
    sheet: Name = None,
    member: Name = None,
    lang: Language = None,
    cluster: Annotated[str | None, As("ADDRESS")] = None,
) -> None:
    added = plomada.corpus.add(
        paths,
        name=name,
        text_column=text_column,
        collection_column=collection_column,
        sheet=sheet,
        member=member,
        lang=lang,
        cluster=cluster,
        ui=terminal.t.language,
        workspace=terminal.workspace,
    )
    sizes = {"name": added["name"], "words": added["words"], "collections": list(added["collections"])}
    _answer(terminal, added, terminal.t("corpus-added", count=added["documents"], **sizes))


def train(
    terminal: Terminal,
    corpus: str,
    *,
    name: NewName,
    collection: Annotated[list[str] | None, As("NAME")] = None,
    phrases: Annotated[str | None, As("LIST")] = None,
    find_phrases: Annotated[bool, As(None, ("--find-phrases/--no-find-phrases",))] = True,
    seeds: Annotated[int, As("N")] = 5,
    seed: Annotated[int, As("N")] = 0,
    dimensions: Number = None,
    window: Annotated[int, As("N")] = 5,
    epochs: Number = None,
    min_count: Number = None,
) -> None:
    trained = plomada.corpus.train(
        corpus,
        name=name,
        collection=collection or (),
        phrases=phrases,
        find_phrases=find_phrases,
        seeds=seeds,
        seed=seed,
        dimensions=dimensions,
        window=window,
        epochs=epochs,
        min_count=min_count,
        ui=terminal.t.language,
        workspace=terminal.workspace,
    )
    _answer(terminal, trained, terminal.t("train-done", name=trained["name"], words=trained["words"]))


def link(
    terminal: Terminal,
    corpus: str,
    vectors: str,
    *,
    learned: bool = False,
    member: Name = None,
    trust: bool = False,
) -> None:
    how: dict[str, Any] = {"learned": learned, "member": member, "trust": trust}
    linked = plomada.corpus.link(corpus, vectors, **how, workspace=terminal.workspace, ui=terminal.t.language)
    _answer(terminal, linked, terminal.t("link-done", **linked))


def export(terminal: Terminal, corpus: str, *, output: Output) -> None:
    plomada.corpus.export(corpus, output=output, workspace=terminal.workspace)
    terminal.answer({"file": output}, terminal.t("file-written", file=output))


def _answer(terminal: Terminal, value: dict[str, Any], text: str) -> None:
    terminal.answer(value, text)
    if not terminal.as_json:
        terminal.warnings(warning["message"] for warning in value["warnings"])


COMMANDS: dict[str, Callable[..., int | None]] = {
    "corpus.add": add,
    "corpus.train": train,
    "corpus.link": link,
    "corpus.export": export,
}
