"""Makes a command of a function: its help from the catalogue, and the options that all commands take."""

import inspect
from collections.abc import Callable
from inspect import Parameter
from typing import Annotated, Any, get_args, get_origin

import typer
from typer.core import TyperCommand, TyperGroup

from plomada.cli.help import speaking
from plomada.console.options import As
from plomada.console.terminal import Terminal
from plomada.core.errors import PlomadaError
from plomada.core.i18n import LANGUAGES, Translator, option_help

_SHARED = (
    Parameter("json", Parameter.KEYWORD_ONLY, default=False, annotation=bool),
    Parameter("workspace", Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[str | None, As("DIR")]),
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
    def __init__(self, app: typer.Typer, t: Translator) -> None:
        self._t = t
        self._groups = {"": app}
        self._command_class, self._group_class = speaking(_Strict, t), speaking(TyperGroup, t)

    def group(self, name: str) -> typer.Typer:
        if name not in self._groups:
            self._groups[name] = typer.Typer(cls=self._group_class, help=self._text(f"command-{name}"))
            self._groups[""].add_typer(self._groups[name], name=name)
        return self._groups[name]

    def add(self, name: str, function: Callable[..., int | None]) -> None:
        """`name` is `group.command` or `command`. The function's first parameter is the terminal."""

        def command(json: bool, workspace: str | None, ui: str | None, **given: Any) -> int | None:
            if ui not in (None, *LANGUAGES):
                raise PlomadaError(
                    "option-choices", option="ui", value=repr(ui), choices=", ".join(LANGUAGES)
                )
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
        name = parameter.name.replace("_", "-")
        text = option_help(command, name, self._t.language) or written.help
        if parameter.kind is Parameter.KEYWORD_ONLY:
            flags = written.flags or (f"--{name}",)
            declared = typer.Option(
                *flags,
                metavar=written.metavar,
                help=text,
                show_default=kind is not bool,
                hidden=written.hidden,
            )
        else:
            declared = typer.Argument(metavar=written.metavar or name.upper(), help=text, show_default=False)
        return parameter.replace(kind=Parameter.KEYWORD_ONLY, annotation=Annotated[kind, declared])

    def _text(self, code: str) -> str | None:
        return self._t(code) if self._t.knows(code) else None
