"""Makes a command for each registered probe, with options made from its settings."""

import inspect
from collections.abc import Callable
from inspect import Parameter
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from plomada.api.functions import probe_function
from plomada.api.plugins import plugins, probes
from plomada.cli.building import Commands
from plomada.console.options import As, with_options
from plomada.console.terminal import Terminal
from plomada.models.corpus import Corpus
from plomada.probes.probe import AnyProbe
from plomada.probes.settings import is_repeated, option_name, shape_of

_Several = list[str] | None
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
    @with_options("stored", "keep", "report", "member", "sheet", "trust", "device", "cluster", "base_url")
    def command(
        terminal: Terminal, subject: str, *, against: _Several = None, versus: _Several = None, **options: Any
    ) -> None:
        function = probe_function(probe.name)
        terminal.finding(terminal.call(function, subject, against=against, versus=versus, **options))
        terminal.tell_where(options["keep"], options["report"])

    terminal, subject, against, versus, stored, *rest = inspect.signature(command).parameters.values()
    # They are still taken, so that using one gets an answer about this probe.
    idle = {"against", "versus"} if not probe.side_by_side else set()
    idle |= {"base_url", "member", "trust", "device", "cluster"} if probe.needs is Corpus else set()
    shared = [_hidden(each) if each.name in idle else each for each in (against, versus, *rest)]
    if probe.stored:
        subject = subject.replace(default=None, annotation=str | None)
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
    return parameter.replace(annotation=Annotated[parameter.annotation, As(hidden=True)])


def _parameter(name: str, field: FieldInfo, positional: bool) -> Parameter:
    """Plain values pass as text: the settings check them, and say what is wrong in the user's language."""
    kind: Any
    shape, default, metavar = shape_of(field), None, None
    if positional:
        kind = list[str] if shape == "list" or get_origin(field.annotation) is tuple else str
        metavar = "FILE" if shape in ("pairs", "material") else None
    elif shape:
        kind, metavar = _LIST_TYPES[shape]
    elif is_repeated(field):
        kind, metavar = list[str], "N" if int in get_args(field.annotation) else None
    elif field.annotation in (bool, bool | None):
        kind, default = bool, field.default
    else:
        optional = type(None) in get_args(field.annotation)
        plain = get_args(field.annotation)[0] if optional else field.annotation
        choices = get_args(plain) if get_origin(plain) is Literal else ()
        kind, metavar = str, "N" if plain in (int, float) else "|".join(choices)
        default = None if field.default is None else str(field.default)
    return Parameter(
        name,
        Parameter.POSITIONAL_OR_KEYWORD if positional else Parameter.KEYWORD_ONLY,
        default=Parameter.empty if field.is_required() else default,
        annotation=Annotated[kind | None, As(metavar, option_name(name, field), field.description)],
    )
