"""Puts the commands together, and turns errors into one message and an exit status."""

import json
import sys
from importlib.metadata import version

import typer
from typer.core import TyperGroup

from plomada.api.plugin_entries import plugin_entries
from plomada.cli import audits, commands, project
from plomada.cli.building import Commands
from plomada.cli.help import translated
from plomada.console.terminal import complain
from plomada.core.errors import PlomadaError, full_disk
from plomada.core.i18n import Translator

_INTERRUPTED = 130


def run(arguments: list[str], t: Translator) -> int:
    given = arguments or ["--help"]
    try:
        app = build(t, given[0])
        return int(app(given, prog_name="plomada", standalone_mode=False, windows_expand_args=False) or 0)
    except typer.Abort:
        return _INTERRUPTED
    except typer.TyperException as misuse:
        error = _usage_error(misuse)
    except PlomadaError as failure:
        error = failure
    except Exception as failure:
        if not (full := full_disk(failure)):
            raise
        error = full
        # A writer that was left halfway fails once more as it is collected.
        sys.unraisablehook = lambda _: None
    if option := error.params.get("option"):
        error.params["option"] = "--" + option.replace("_", "-")
    complain(error.message(t.language))
    if "--json" in arguments:
        print(json.dumps({"error": error.described(t.language)}))
    return error.exit_status


def build(t: Translator, first: str = "") -> typer.Typer:
    """Only what a command line that starts with `first` can reach is made, so that it starts quickly."""
    app = typer.Typer(
        cls=translated(TyperGroup, t),
        help=t("command-plomada"),
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )

    def show_version(asked: bool) -> None:
        if asked:
            print(f"plomada {version('plomada')}")
            raise typer.Exit

    option = typer.Option(False, "--version", callback=show_version, is_eager=True, help=t("help-version"))

    @app.callback()
    def root(version: bool = option) -> None:
        pass

    registry = Commands(app, t)
    built_in = commands.COMMANDS | audits.COMMANDS | project.COMMANDS
    reached = {name: command for name, command in built_in.items() if name.partition(".")[0] == first}
    is_plugin = first in plugin_entries().names
    for name, command in (reached if reached or is_plugin else built_in).items():
        registry.add(name, command)
    if first in ("--help", "-h"):
        for entry in plugin_entries():
            # A feature of ours that has only pages has no help.
            if t.knows(f"command-{entry.name}") or not entry.module.startswith("plomada."):
                registry.group(entry.name)
    elif is_plugin or not (reached or first == "--version"):
        from plomada.cli.probes import add_plugin_commands

        add_plugin_commands(registry, first)
    return app


def _usage_error(misuse: typer.TyperException) -> PlomadaError:
    """Typer keeps its exception classes to itself, so they are told apart by name."""
    context, kind = getattr(misuse, "ctx", None), type(misuse).__name__
    command = context.command_path if context else "plomada"
    if kind in ("MissingParameter", "BadParameter") and (parameter := getattr(misuse, "param", None)):
        name = parameter.opts[-1] if parameter.opts[-1].startswith("-") else parameter.metavar
        code = "usage-missing" if kind == "MissingParameter" else "usage-value"
        return PlomadaError(code, name=name, command=command)
    if kind in ("NoSuchOption", "BadOptionUsage"):
        code = "usage-unknown" if kind == "NoSuchOption" else "usage-values"
        return PlomadaError(code, name=getattr(misuse, "option_name", ""), command=command)
    reason = misuse.format_message() if hasattr(misuse, "format_message") else str(misuse)
    if "extra argument" in reason:
        return PlomadaError("usage-extra", command=command)
    if reason.startswith(("No such command", "Missing command")) and context:
        choices = ", ".join(context.command.list_commands(context))
        return PlomadaError("usage-command", command=command, choices=choices)
    return PlomadaError("usage-other", reason=reason, command=command)
