"""Documents a public function's arguments with the help of its command, so that each is described once."""

import inspect
import textwrap
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from plomada.core.i18n import option_help

F = TypeVar("F", bound=Callable[..., Any])

_WRAPPER = textwrap.TextWrapper(100, initial_indent=" " * 4, subsequent_indent=" " * 8)


def documented(command: str, described: Mapping[str, str | None] | None = None) -> Callable[[F], F]:
    """Add to a docstring's `Args:` each argument that it lacks, from the command's `help-` messages.

    Args:
        command: The name of the same command on the command line, such as `lists.add`.
        described: Descriptions for arguments that have no message, as in a plug-in's settings.
    """

    def add(function: F) -> F:
        text = inspect.cleandoc(function.__doc__ or "")
        lines = [text] if "\nArgs:" in text else [text, "", "Args:"]
        for name in inspect.signature(function).parameters:
            said = option_help(command, name, "en") or (described or {}).get(name)
            if said and f"\n    {name}:" not in text:
                lines += _WRAPPER.wrap(f"{name}: {said}")
        function.__doc__ = "\n".join(lines)
        return function

    return add
