"""Finds and fills the slots, such as `{prompt}`, in an endpoint's address, headers and body."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

_NAMES = "prompt|instruction|history|seed|max_tokens|temperature|source|target|id|id_number|key[0-9]{0,2}"
# With its braces doubled, a slot's name is only text.
_SLOT = re.compile(rf"\{{(\{{(?:{_NAMES})\}})\}}|\{{({_NAMES})\}}")

# The keys and places that lead to a value inside JSON.
Place = tuple[str | int, ...]


def leaves(value: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """Every value inside JSON that holds no other."""
    if isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*place, step))
    else:
        yield place, value


def slots_in(value: Any) -> list[str]:
    texts = (leaf for _, leaf in leaves(value) if isinstance(leaf, str))
    return list(dict.fromkeys(found[2] for text in texts for found in _SLOT.finditer(text) if found[2]))


def is_key(slot: str) -> bool:
    return slot.startswith("key")


def as_text(text: str) -> str:
    """So that nothing in it is taken for a slot."""
    return re.sub(rf"\{{(?:{_NAMES})\}}", r"{\g<0>}", text)


def fill_text(text: str, values: Mapping[str, Any], written: Callable[[str], str] = str) -> str:
    """In one pass, so that a prompt which spells `{key}` stays as it is."""
    return _SLOT.sub(lambda found: found[1] or written(str(values[found[2]])), text)


def fill(value: Any, values: Mapping[str, Any]) -> Any:
    """JSON with its slots filled. One that is a whole string keeps its value's type, as a number does."""
    if isinstance(value, dict):
        return {name: fill(inner, values) for name, inner in value.items()}
    if isinstance(value, list):
        return [item for each in value for item in _items(each, values)]
    if not isinstance(value, str):
        return value
    whole = _SLOT.fullmatch(value)
    return values[whole[2]] if whole and whole[2] else fill_text(value, values)


def _items(item: Any, values: Mapping[str, Any]) -> list[Any]:
    """In a list of messages, the earlier turns are spread out, and an empty instruction has no message."""
    if item == "{history}":
        return list(values["history"])
    is_idle = isinstance(item, dict) and "{instruction}" in item.values() and not values["instruction"]
    return [] if is_idle and "prompt" not in slots_in(item) else [fill(item, values)]
