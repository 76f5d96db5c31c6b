"""Declares how a command's parameters are written on the command line."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import Parameter, Signature, signature
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

_METAVARS = {
    **dict.fromkeys(("name", "member", "sheet", "collection", "vectors", "figures", "pack"), "NAME"),
    **dict.fromkeys(("group", "reference"), "GROUP"),
    **dict.fromkeys(("text_column", "label_column", "collection_column"), "COLUMN"),
    **dict.fromkeys(("lang", "language", "country"), "CODE"),
    **dict.fromkeys(("output", "report", "stored"), "FILE"),
    **dict.fromkeys(("subject", "against"), "SUBJECT"),
    **dict.fromkeys(("finder", "scorer"), "MODEL"),
    **dict.fromkeys(("host", "cluster"), "ADDRESS"),
    "versus": "NAME=LIST",
    "base_url": "URL",
    "device": "DEVICE",
    "workspace": "DIR",
}


@dataclass(frozen=True)
class As:
    """Annotates a parameter that isn't written as usual: `Annotated[str, As("AUDIT.toml")]`.

    `metavar` stands for its value in help. `name` is the option's, where it isn't the parameter's.
    """

    metavar: str | None = None
    name: str | None = None
    help: str | None = None
    hidden: bool = False


def usual_metavar(option: str, kind: object) -> str:
    return "N" if kind in (int, int | None) else _METAVARS.get(option, "TEXT")


def with_options(*names: str) -> Callable[[F], F]:
    """Give a command these options after its own. It receives them in its `**options`.

    Each takes a text, except for the flags `keep` and `trust`.
    """

    def add(command: F) -> F:
        *own, _ = signature(command).parameters.values()
        for name in names:
            kind, default = (bool, False) if name in ("keep", "trust") else (str | None, None)
            own.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=kind))
        command.__signature__ = Signature(own)  # type: ignore[attr-defined]
        return command

    return add


def with_parameters_of(function: Callable[..., Any]) -> Callable[[F], F]:
    """Give a command the parameters of a public function, but for those that the terminal fills.

    Paths and objects come as text. The command declares any that differ, and receives the rest in its
    `**options`.
    """

    def add(command: F) -> F:
        terminal, *own, _ = signature(command).parameters.values()
        parameters = {
            name: each if each.annotation in (bool, int, int | None) else each.replace(annotation=str)
            for name, each in signature(function).parameters.items()
            if name not in ("ui", "workspace")
        }
        parameters |= {each.name: each for each in own}
        command.__signature__ = Signature([terminal, *parameters.values()])  # type: ignore[attr-defined]
        return command

    return add
