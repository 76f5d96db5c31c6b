"""How a command's parameters are written on the command line."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, TypeVar


@dataclass(frozen=True)
class As:
    """How a parameter is written: `As("FILE", ("-o", "--output"))`. Those before `*` are arguments."""

    metavar: str | None = None
    flags: tuple[str, ...] = ()
    help: str | None = None
    hidden: bool = False


Text = Annotated[str | None, As("TEXT")]
Name = Annotated[str | None, As("NAME")]
File = Annotated[str | None, As("FILE")]
Address = Annotated[str | None, As("URL")]
Device = Annotated[str | None, As("DEVICE")]
Cluster = Annotated[str | None, As("ADDRESS")]
Language = Annotated[str | None, As("CODE")]
Output = Annotated[str, As("FILE", ("-o", "--output"))]
Column = Annotated[str | None, As("COLUMN")]

F = TypeVar("F", bound=Callable[..., Any])

_COMMON: dict[str, object] = {
    **dict.fromkeys(("keep", "trust"), bool),
    **dict.fromkeys(("member", "sheet"), Name),
    **dict.fromkeys(("text_column", "label_column", "collection_column"), Column),
    **dict.fromkeys(("lang", "country"), Language),
    "report": File,
    "base_url": Address,
    "device": Device,
    "cluster": Cluster,
}


def with_options(*names: str) -> Callable[[F], F]:
    """Give a command these common options after its own. It receives them in its `**options`."""

    def add(command: F) -> F:
        *own, _ = signature(command).parameters.values()
        for name in names:
            default = False if _COMMON[name] is bool else None
            own.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=_COMMON[name]))
        command.__signature__ = Signature(own)  # type: ignore[attr-defined]
        return command

    return add
