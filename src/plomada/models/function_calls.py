"""Calls a person's own Python function for a text, and explains what goes wrong."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from plomada.core.errors import PlomadaError, first_line
from plomada.models.subject import Function

_TEXT_KEYS = ("generated_text", "translation_text", "translation", "text", "content")
_SHOWN = 80


def parameters(call: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(call).parameters
    except (TypeError, ValueError):
        return {}


def text_from(function: Function, text: str, *more: str, **offered: Any) -> str | None:
    """Of the keywords `offered`, it gets those that it names after its positional arguments."""
    named = list(parameters(function.call).values())[1 + len(more) :]
    wanted = {p.name: offered[p.name] for p in named if p.name in offered and p.kind != p.POSITIONAL_ONLY}
    try:
        given = function.call(text, *more, **wanted)
    except Exception as error:
        reason = f"{type(error).__name__}: {first_line(error)}"
        raise PlomadaError("writer-failed", name=function.name, text=text[:_SHOWN], reason=reason) from error
    found = _unwrapped(given)
    if found is not None and not isinstance(found, str):
        if inspect.iscoroutine(given):
            given.close()
        raise PlomadaError("writer-not-text", name=function.name, value=repr(given)[:_SHOWN])
    return found


def _unwrapped(value: Any) -> Any:
    """Pipelines and client libraries put the text inside a list, a dictionary or an object."""
    if isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    for key in () if isinstance(value, str) else _TEXT_KEYS:
        if isinstance(value, Mapping) and key in value:
            return value[key]
        if isinstance(getattr(value, key, None), str):
            return getattr(value, key)
    return value
