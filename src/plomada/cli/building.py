"""Makes a command of a function: its help from the catalogue, and the options that all commands take."""

import inspect
from collections.abc import Callable
from inspect import Parameter
from typing import Annotated, Any, get_args, get_origin

import typer
from typer.core import TyperCommand, TyperGroup

from plomada.cli.help import translated
from plomada.console.options import As, usual_metavar
from plomada.console.terminal import Terminal
from plomada.core.errors import PlomadaError, require_choice
from plomada.core.i18n import LANGUAGES, Translator, option_help

_SHARED = (
    Parameter("json", Parameter.KEYWORD_ONLY, default=False, annotation=bool),
    Parameter("workspace", Parameter.KEYWORD_ONLY, default=None, annotation=str | None),
    Parameter("ui", Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[str | None, As("es|en")]),
)


class _Strict(TyperCommand):
    """The parser alone keeps the last of a repeated option, and takes the next for a missing value."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options = args[: args.index("--")] if "--" in args else args
        flags = {flag for parameter in self.params for flag in parameter.opts if flag.startswith("-")}
        for parameter in self.params:
            places = [
                i for i, given in enumerate(options) if given.partition("=")[0] in flags & set(parameter.opts)
            ]
            if getattr(parameter, "is_flag", False) or not places:
                continue
            where = {"name": parameter.opts[-1], "command": ctx.command_path}
            if len(places) > 1 and not parameter.multiple:
                raise PlomadaError("usage-repeated", **where)
            values = (options[i + 1 : i + 1 + parameter.nargs] for i in places if "=" not in options[i])
            if any(flags & set(each) for each in values):
                raise PlomadaError("usage-values", **where)
        return super().parse_args(ctx, args)


class Commands:
    """Adds commands and groups of commands to the parser."""

    def __init__(self, app: typer.Typer, t: Translator) -> None:
        self._t = t
        self._groups = {"": app}
        self._command_class, self._group_class = translated(_Strict, t), translated(TyperGroup, t)

    def group(self, name: str) -> typer.Typer:
        if name not in self._groups:
            self._groups[name] = typer.Typer(cls=self._group_class, help=self._text(f"command-{name}"))
            self._groups[""].add_typer(self._groups[name], name=name)
        return self._groups[name]

    def add(self, name: str, function: Callable[..., int | None]) -> None:
        """Add a function as the command `group.command` or `command`.

        Its first parameter is the terminal. Those before `*` are arguments, and the rest are options.
        """

        def command(json: bool, workspace: str | None, ui: str | None, **given: Any) -> int | None:
            if ui is not None:
                require_choice("ui", ui, LANGUAGES)
            with Terminal(self._t, json, workspace) as terminal:
                return function(terminal, **given)

        _, *own = inspect.signature(function).parameters.values()
        parameters = [self._declared(name, each) for each in (*own, *_SHARED)]
        command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {each.name: each.annotation for each in parameters}
        group, _, last = name.rpartition(".")
        self.group(group).command(
            last, cls=self._command_class, help=self._text(f"command-{name}") or function.__doc__
        )(command)

    def _declared(self, command: str, parameter: Parameter) -> Parameter:
        annotated = get_origin(parameter.annotation) is Annotated
        kind, written = get_args(parameter.annotation) if annotated else (parameter.annotation, As())
        text = option_help(command, parameter.name, self._t.language) or written.help
        if parameter.kind is Parameter.KEYWORD_ONLY:
            name, is_flag = written.name or parameter.name, kind in (bool, bool | None)
            declared = typer.Option(
                *_flags(name, negatable=is_flag and parameter.default is not False),
                metavar=None if is_flag else written.metavar or usual_metavar(name, kind),
                help=text,
                show_default=not is_flag,
                hidden=written.hidden,
            )
        else:
            metavar = written.metavar or parameter.name.upper()
            declared = typer.Argument(metavar=metavar, help=text, show_default=False)
        return parameter.replace(kind=Parameter.KEYWORD_ONLY, annotation=Annotated[kind, declared])

    def _text(self, code: str) -> str | None:
        return self._t(code) if self._t.knows(code) else None


def _flags(option: str, negatable: bool) -> list[str]:
    name = option.replace("_", "-")
    if negatable:
        return [f"--{name}/--no-{name}"]
    return ["-o", "--output"] if name == "output" else [f"--{name}"]
