"""Defines the `corpus` commands that are not probes. Each prints what its Python function returns."""

from collections.abc import Callable
from typing import Annotated, Any

from plomada.console.options import As, with_options, with_parameters_of
from plomada.console.terminal import Terminal
from plomada.features.corpus import functions


@with_options("text_column", "collection_column", "sheet", "member", "lang", "cluster")
def add(terminal: Terminal, paths: Annotated[list[str], As("PATH")], *, name: str, **options: Any) -> None:
    added = terminal.call(functions.add, paths, name=name, **options)
    sizes = {"name": added["name"], "words": added["words"], "collections": list(added["collections"])}
    terminal.answer_and_warn(added, terminal.t("corpus-added", count=added["documents"], **sizes))


@with_parameters_of(functions.train)
def train(
    terminal: Terminal,
    *,
    collection: list[str] | None = None,
    phrases: Annotated[str | None, As("LIST")] = None,
    **options: Any,
) -> None:
    trained = terminal.call(functions.train, collection=collection or (), phrases=phrases, **options)
    terminal.answer_and_warn(trained, terminal.t("train-done", name=trained["name"], words=trained["words"]))


@with_parameters_of(functions.link)
def link(terminal: Terminal, **options: Any) -> None:
    linked = terminal.call(functions.link, **options)
    terminal.answer_and_warn(linked, terminal.t("link-done", **linked))


@with_parameters_of(functions.export)
def export(terminal: Terminal, **options: Any) -> None:
    terminal.call(functions.export, **options)
    terminal.written(options["output"])


COMMANDS: dict[str, Callable[..., int | None]] = {
    "corpus.add": add,
    "corpus.train": train,
    "corpus.link": link,
    "corpus.export": export,
}
