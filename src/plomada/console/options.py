"""How a command's parameters are written on the command line."""

from dataclasses import dataclass
from typing import Annotated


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
