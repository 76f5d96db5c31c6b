"""Runs the command line, which parses its arguments, calls the API and prints the result."""

import atexit
import gc
import io
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from itertools import pairwise
from typing import TextIO, cast

from plomada.core.errors import PlomadaError
from plomada.core.i18n import LANGUAGES, Language, Translator, system_language

_HELP = {"-h", "--help"}
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def main(arguments: Sequence[str] | None = None) -> None:
    if arguments is None:
        # The process is ours. Importing makes much that lives until the end, and that need not be searched
        # for garbage, least of all as the process ends.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    from plomada.cli.app import run
    from plomada.cli.broken_pipe import PipeSafeStream

    for stream in (sys.stdout, sys.stderr):
        # A terminal that lacks a letter shows its escape rather than ending the command.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    out, err = (cast(TextIO, PipeSafeStream(stream)) for stream in (sys.stdout, sys.stderr))
    # If not even the complaint can be written, the status still says it.
    status = PlomadaError.exit_status
    with redirect_stdout(out), redirect_stderr(err), suppress(PlomadaError):
        status = run(_for_help(arguments), Translator(_language(arguments)))
        out.flush()
    sys.exit(status)


def _for_help(arguments: list[str]) -> list[str]:
    """Only commands take --ui, but a group's help can be asked for in a language too."""
    if "--" in arguments or not _HELP & set(arguments):
        return arguments
    flags = [place for place, each in enumerate(arguments) if each.partition("=")[0] == "--ui"]
    values = [place + 1 for place in flags if arguments[place] == "--ui"]
    return [each for place, each in enumerate(arguments) if place not in flags + values or each in _HELP]


def _language(arguments: list[str]) -> Language:
    """Read before parsing, so that help and the parser's own complaints are in it too."""
    joined = [f"{first}={second}" for first, second in pairwise(arguments)]
    return next((each for each in LANGUAGES if f"--ui={each}" in arguments + joined), system_language())
