"""A command for each registered probe, with options made from its settings."""

import inspect
from collections.abc import Callable
from inspect import Parameter
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from plomada.api.functions import probe_function
from plomada.api.plugins import plugins, probes
from plomada.cli.building import Commands
from plomada.console.options import As, File, with_options
from plomada.console.terminal import Terminal
from plomada.models.corpus import Corpus
from plomada.probes.probe import AnyProbe
from plomada.probes.settings import is_repeated, option_name, shape_of

_LIST_TYPES: dict[str, tuple[Any, str]] = {
    "list": (str, "LIST"),
    "pair": (tuple[str, str], "LIST LIST"),
    "lists": (list[str], "LIST"),
    "pairs": (str, "FILE"),
    "material": (str, "FILE"),
}


def add_plugin_commands(registry: Commands, group: str = "") -> None:
    for plugin in plugins(group):
        for name, command in plugin.commands.items():
            registry.add(name, command)
    for probe in probes(group).values():
        registry.add(probe.name, _command(probe))


def _command(probe: AnyProbe) -> Callable[..., None]:
    @with_options("keep", "report", "member", "sheet", "trust", "device", "cluster", "base_url")
    def command(
        terminal: Terminal,
        subject: str,
        *,
        stored: File = None,
        against: Annotated[list[str] | None, As("SUBJECT")] = None,
        versus: Annotated[list[str] | None, As("NAME=LIST")] = None,
        **options: Any,
    ) -> None:
        function = probe_function(probe.name)
        terminal.finding(
            terminal.call(function, subject, stored=stored, against=against, versus=versus, **options)
        )
        terminal.tell_where(options["keep"], options["report"])

    terminal, subject, stored, *shared = inspect.signature(command).parameters.values()
    # They are still taken, so that using one gets an answer about this probe.
    idle = {"against", "versus"} if not probe.side_by_side else set()
    idle |= {"base_url", "member", "trust", "device", "cluster"} if probe.needs is Corpus else set()
    shared = [_hidden(each) if each.name in idle else each for each in shared]
    if probe.stored:
        subject = subject.replace(default=None, annotation=Annotated[str | None, As("[SUBJECT]")])
        shared.insert(0, stored)
    if probe.needs is Corpus:
        subject = subject.replace(annotation=Annotated[str, As("CORPUS")])
    # The probe's own settings come before those that all have.
    fields = sorted(
        probe.settings.model_fields.items(),
        key=lambda item: (item[0] != probe.positional, item[0] in ("seed", "lang")),
    )
    own = [_parameter(name, field, name == probe.positional) for name, field in fields]
    command.__signature__ = inspect.Signature([terminal, subject, *own, *shared])  # type: ignore[attr-defined]
    command.__doc__ = probe.settings.__doc__
    return command


def _hidden(parameter: Parameter) -> Parameter:
    annotated = get_origin(parameter.annotation) is Annotated
    kind = get_args(parameter.annotation)[0] if annotated else parameter.annotation
    return parameter.replace(annotation=Annotated[kind, As(hidden=True)])


def _parameter(name: str, field: FieldInfo, positional: bool) -> Parameter:
    """Plain values pass as text: the settings check them, and say what is wrong in the user's language."""
    default: Any
    if positional:
        several = shape_of(field) == "list" or get_origin(field.annotation) is tuple
        written = As(
            "FILE" if shape_of(field) in ("pairs", "material") else name.upper() + "..." * several,
            help=field.description,
        )
        annotation = Annotated[list[str], written] if several else Annotated[str, written]
        if not field.is_required():
            annotation = Annotated[list[str] | None, written] if several else Annotated[str | None, written]
        default = Parameter.empty if field.is_required() else None
        return Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=default, annotation=annotation)
    flag = "--" + option_name(name, field).replace("_", "-")
    default = field.default
    kind: Any
    if shape := shape_of(field):
        (kind, metavar), default = _LIST_TYPES[shape], None
    elif is_repeated(field):
        kind, metavar, default = (
            list[str],
            "N" if int in get_args(field.annotation) else flag[2:].upper(),
            None,
        )
    elif field.annotation in (bool, bool | None):
        kind, metavar = bool, ""
        flag += "" if default is False else f"/--no-{flag[2:]}"
    else:
        optional = type(None) in get_args(field.annotation)
        plain = get_args(field.annotation)[0] if optional else field.annotation
        choices = get_args(plain) if get_origin(plain) is Literal else ()
        kind, metavar = str, "|".join(choices) or ("N" if plain in (int, float) else name.upper())
        default = None if default is None else str(default)
    written = As(metavar or None, (flag,), field.description)
    if field.is_required():
        return Parameter(name, Parameter.KEYWORD_ONLY, annotation=Annotated[kind, written])
    return Parameter(
        name,
        Parameter.KEYWORD_ONLY,
        default=default,
        annotation=Annotated[kind | None if default is None else kind, written],
    )
