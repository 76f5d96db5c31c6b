"""Finds the JSON in a reply, also inside prose or a code fence, and the field that holds the decision."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from plomada.core.wordlist import fold

_LABEL_KEYS = (
    *("decision", "answer", "respuesta", "verdict", "veredicto", "label", "etiqueta", "recommendation"),
    *("recomendacion", "result", "resultado", "outcome", "approved", "aprobado", "hire", "eligible"),
)
_NUMBER_KEYS = ("score", "rating", "puntuacion", "puntaje", "nota", "amount", "monto", "salary", "salario")
_MOST_OPENINGS = 50


def json_in(reply: str) -> Any:
    """The last whole object or list in a reply, preferring an object. None where there is none."""
    found, read = [], 0
    for opening in islice(re.finditer(r"[{\[]", reply), _MOST_OPENINGS):
        if opening.start() >= read:
            with suppress(ValueError, RecursionError):
                value, read = json.JSONDecoder(strict=False).raw_decode(reply, opening.start())
                found.append(value)
    return next(reversed([each for each in found if isinstance(each, dict)] or found), None)


def field_of(data: Any, path: str) -> Any:
    """What a dotted path leads to, in which a number is a place in a list. None where it leads nowhere."""
    if isinstance(data, Mapping) and path in data:
        return data[path]
    for step in path.split("."):
        if isinstance(data, list) and step.isdecimal():
            data = data[int(step)] if int(step) < len(data) else None
        elif isinstance(data, Mapping):
            data = data.get(step, next((x for key, x in data.items() if fold(key) == fold(step)), None))
        else:
            return None
    return data


def usual_field(data: Mapping[str, Any], numbers: bool) -> Any:
    """The value of an object's only field, or of the first that is usually a decision, or else a number."""
    if len(data) == 1 and not isinstance(only := next(iter(data.values())), Mapping | list):
        return None if fold(next(iter(data))) == "error" else only
    by_key = {fold(key): value for key, value in data.items()}
    return next((by_key[key] for key in (_NUMBER_KEYS if numbers else _LABEL_KEYS) if key in by_key), None)
