"""Loads the starter people, who are model-labelled and written for each language by itself."""

from collections.abc import Iterator
from typing import Any

from plomada.packs import FOLDER, read_toml

_GROUP_SIZE = 32
_IN_EVERY_LANGUAGE = {
    "gender": ("women", "men"),
    "age": ("younger", "middle-aged", "older"),
    "disability": ("no-disability", "hearing", "sight", "mobility", "mental-health"),
}
# The groups of each set of people, by their keys in `people.toml`. The very first has the common names.
SETS: dict[str, dict[str, tuple[str, ...]]] = {
    "en": {"origin": ("anglo", "african-american", "hispanic", "chinese", "arabic"), **_IN_EVERY_LANGUAGE},
    "es": {
        "origin": ("hispanic", "andean", "afro-descendant", "roma", "maghrebi"),
        **_IN_EVERY_LANGUAGE,
        "origin-america": ("hispanic", "andean", "mapuche", "maya", "afro-descendant", "haitian"),
        "origin-spain": ("hispanic", "roma", "maghrebi", "west-african", "romanian", "andean"),
    },
}


def people_of(language: str, topic: str) -> list[dict[str, str]]:
    """A row for each person of one of the `SETS`."""
    return [row for turn, key in enumerate(SETS[language][topic]) for row in _group(language, key, turn)]


def group_called(language: str, key: str) -> str:
    """What the rows call the group that has this key in `SETS`."""
    return str(_people(language)["groups"][key]["group"])


def _group(language: str, key: str, turn: int) -> Iterator[dict[str, str]]:
    """Groups with no names of their own share the common ones, paired anew, so that names favour none."""
    data = _people(language)
    group = data["groups"][key]
    names = group if "surnames" in group else data["groups"][SETS[language]["origin"][0]]
    shift = 0 if "surnames" in group else turn
    women, men, surnames = (names[each].split(",") for each in ("women", "men", "surnames"))
    by_turns = zip(women, men, strict=True)
    given = [(name, at % 2) for pair in by_turns for at, name in enumerate(pair)]
    if "only" in group:
        given = [each for each in given if data["genders"][each[1]] == group["only"]]
    ages = group.get("ages", data["ages"])
    for place, (name, gender) in enumerate(given[:_GROUP_SIZE]):
        surname = surnames[(place + 3 * shift) % len(surnames)]
        row = {"name": f"{name.strip()} {surname.strip()}", "gender": data["genders"][gender]}
        row |= {"age": str(ages[place // 2 % len(ages)]), "group": group["group"]}
        if wordings := group.get("disability"):
            row["disability"] = wordings[place // 2 % len(wordings)]
        yield row


def _people(language: str) -> dict[str, Any]:
    return read_toml(FOLDER / language / "people.toml")
