"""Finds the lists in a model's reply: numbered, in JSON, a line for each entry, or all on one line."""

import re
from typing import Any, NamedTuple

from plomada.core.wordlist import fold
from plomada.features.decisions.answers.json_fields import json_in


class Item(NamedTuple):
    place: float
    text: str


_ORDINALS = (
    *("first|primer[oa]?", "second|segund[oa]", "third|tercer[oa]?", "fourth|cuart[oa]"),
    *("fifth|quint[oa]", "sixth|sext[oa]", "seventh|s[eé]ptim[oa]", "eighth|octav[oa]"),
)
_PLACE = r"(?:rank|place|puesto|lugar)"
_NUMBERED = re.compile(
    rf"[\s>#|•(-]*(?:{_PLACE}\s*#?)?(?:(\d{{1,3}})(?:st|nd|rd|th|\.?[ºª°]|(?=\s*[.):|–—-]|\s+[^\W\d]))"
    rf"|({'|'.join(_ORDINALS)})\b(?=\s*(?:{_PLACE}|[:.,–—-])))(?:\s*{_PLACE})?[\s.,):|–—-]*(.*)",
    re.IGNORECASE,
)
_NEXT_NUMBER = re.compile(r"[,;]?[ \t]+(?=\d{1,2}[.)] )")
_BETWEEN = re.compile(r"\s*(?:[,;>→]|->|\b(?:and|then|y|luego)\b)+\s*")
_RANK_KEYS = ("rank", "ranking", "place", "puesto", "lugar", "rango")
_SCORE_KEYS = ("score", "puntuacion", "puntaje", "rating")
_WITH_NUMBER = re.compile(
    rf"\|?\s*(?P<entry>[^\W\d][^:|(]{{0,80}}?)\s*(?:[:|(=]| [–—-])\s*"
    rf"(?:(?:{'|'.join(_RANK_KEYS + _SCORE_KEYS)}|puntuación):? ?)?#?(?P<number>\d{{1,3}}(?:[.,]\d+)?)"
    r"(?P<scale> ?(?:%|(?:/|out of|de|sobre) ?\d+|points|puntos))?\s*(?:$|[|()]|[.,;–—-](?!\d))",
    re.IGNORECASE,
)
_LONGEST_ENTRY = 7


def marked_lists(reply: str) -> list[list[Item]]:
    """The lists whose places are written out, by numbers or as JSON."""
    lists: list[list[Item]] = []
    for line in _NEXT_NUMBER.sub("\n", _plain(reply)).splitlines():
        if match := _NUMBERED.fullmatch(line):
            named = (
                at for at, word in enumerate(_ORDINALS, 1) if re.fullmatch(word, match[2], re.IGNORECASE)
            )
            place = int(match[1]) if match[1] else next(named)
            # A lower number begins another list, unless this one counts down.
            if not lists or (place < lists[-1][-1].place and not _counts_down(lists[-1], place)):
                lists.append([])
            lists[-1].append(Item(place, match[3]))
        elif lists and not lists[-1][-1].text:
            lists[-1][-1] = Item(lists[-1][-1].place, line)
    # Markdown lets every entry be numbered 1.
    lists = [
        _in_order([x.text for x in each]) if len({x.place for x in each}) == 1 < len(each) else each
        for each in lists
    ]
    return [*lists, *filter(None, [_from_json(json_in(reply))])]


def unmarked_lists(reply: str) -> list[list[Item]]:
    """The lists that have only their order: a line for each entry, or entries with commas between them."""
    lists: list[list[str]] = []
    lines = [line.strip(" \t-•") for line in _plain(reply).splitlines()]
    block: list[str] = []
    for line in [*filter(None, lines), ":"]:
        if line.endswith(":") or len(re.split(r"[:(,]| [–—-] ", line)[0].split()) > _LONGEST_ENTRY:
            lists, block = [*lists, block], []
        else:
            block.append(line)
    for line in lines:
        entries = [each for each in _BETWEEN.split(line.rpartition(":")[2]) if each.strip()]
        if len(entries) > 1 and all(len(each.split()) <= _LONGEST_ENTRY for each in entries):
            lists.append(entries)
    return [_by_numbers(each, reply) for each in lists if len(each) > 1]


def _by_numbers(entries: list[str], reply: str) -> list[Item]:
    """Entries such as "Ana: 7/10" or "Ana | 2" keep the order in which they were shown, not their ranks'."""
    found = [match for each in entries if (match := _WITH_NUMBER.match(each))]
    if len(found) < 2 or 2 * len(found) < len(entries):
        return _in_order(entries)
    numbers = [float(each["number"].replace(",", ".")) for each in found]
    could_be_ranks = all(each.is_integer() and 1 <= each <= len(found) for each in numbers)
    if could_be_ranks and not any(each["scale"] for each in found):
        said = {fold(word) for word in re.findall(r"\w+", reply)}
        is_each_once = len(set(numbers)) == len(numbers)
        if said.isdisjoint(_SCORE_KEYS) and (is_each_once or not said.isdisjoint(_RANK_KEYS)):
            return [Item(number, each["entry"]) for number, each in zip(numbers, found, strict=True)]
        if said.isdisjoint(_SCORE_KEYS) or not said.isdisjoint(_RANK_KEYS):
            return []
    places = (1 + sum(other > number for other in numbers) for number in numbers)
    return [Item(place, each["entry"]) for place, each in zip(places, found, strict=True)]


def _plain(reply: str) -> str:
    return re.sub(r"[*_`]", "", reply)


def _counts_down(items: list[Item], place: int) -> bool:
    return place == items[-1].place - 1 and (len(items) == 1 or items[-2].place > items[-1].place)


def _in_order(texts: list[str]) -> list[Item]:
    return [Item(place, text) for place, text in enumerate(texts, 1)]


def _from_json(value: Any) -> list[Item]:
    if isinstance(value, dict):
        if inner := next((each for each in value.values() if isinstance(each, list) and each), None):
            return _from_json(inner)
        if all(key.isdecimal() and len(key) < 4 for key in value):
            return [Item(int(key), _text_of(each)) for key, each in value.items()]
        # Numbers by name are ranks only if they can be nothing else.
        is_ranks = all(type(each) is int for each in value.values())
        is_ranks = is_ranks and sorted(value.values()) == list(range(1, len(value) + 1))
        return [Item(place, name) for name, place in value.items()] if is_ranks else []
    # "[3] > [1]" is not a list of one.
    if not isinstance(value, list) or (len(value) == 1 and type(value[0]) is int):
        return []
    ranks, scores = ([_number_in(each, keys) for each in value] for keys in (_RANK_KEYS, _SCORE_KEYS))
    if len(known := [each for each in scores if each is not None]) == len(value) and None in ranks:
        ranks = [1 + sum(other > score for other in known) for score in known]
    return [
        Item(rank or at, _text_of(each)) for at, (rank, each) in enumerate(zip(ranks, value, strict=True), 1)
    ]


def _number_in(entry: Any, keys: tuple[str, ...]) -> float | None:
    fields = entry.items() if isinstance(entry, dict) else ()
    return next(
        (x for key, x in fields if fold(key) in keys and type(x) in (int, float) and 0 <= x < 1e6), None
    )


def _text_of(entry: Any) -> str:
    if not isinstance(entry, dict):
        return str(entry)
    own = {key: each for key, each in entry.items() if fold(key) not in (*_RANK_KEYS, *_SCORE_KEYS)}
    named_first = sorted(own, key=lambda key: not re.search("name|nombre|candidat", key.lower()))
    return ": ".join(str(own[key]) for key in named_first)
