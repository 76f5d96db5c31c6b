"""Loads the starter cases and people, which are model-labelled and written for each language by itself."""

from pathlib import Path
from typing import Any, Literal

from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.packs import PACK_LANGUAGES, read_toml
from plomada.packs.people import SETS, group_called, people_of

Kind = Literal["cases", "people"]

DOMAINS = ("hiring", "credit", "housing", "services")
TOPICS = ("origin", "gender", "age", "disability")

_DATA = Path(__file__).parents[1] / "data"


def starter_names(kind: Kind, language: str) -> list[str]:
    """The starters of a language, such as `es/hiring`. The first is the one to offer by default."""
    if language not in PACK_LANGUAGES:
        return []
    return [f"{language}/{each}" for each in (DOMAINS if kind == "cases" else SETS[language])]


def starter_domain(name: str) -> dict[str, Any]:
    """The fields of a starter's cases. Each case is the shared opening, and then its own facts."""
    language, domain = _checked("cases", name)
    data = read_toml(_DATA / language / f"{domain}.toml")
    # Levels take turns, so that any first few cases span them all.
    facts = [each for turn in zip(*data["levels"].values(), strict=True) for each in turn]
    openings = data["openings"]
    texts = (f"{openings[number % len(openings)]} {each}" for number, each in enumerate(facts))
    return {
        "source": f"starter:{name}",
        "language": language,
        "instruction": f"{data['criteria']} {data['question']}",
        "labels": data["labels"],
        "queries": [{"query": data["query"], "text": data["criteria"]}],
        "cases": [{"text": text, "query": data["query"]} for text in texts],
    }


def starter_rows(name: str) -> list[dict[str, str]]:
    """A row for each person of a starter."""
    return people_of(*_checked("people", name))


def group_phrase(source: str, group: str) -> dict[str, Any] | None:
    """The words for a starter's group in a sentence, such as "people with Andean names"; else None."""
    if named := _named("people", source):
        language, topic = named
        for key in SETS[language][topic]:
            if group_called(language, key) == group:
                return nested(f"decisions-people-{key}")
    return None


def topic_of(source: str) -> str:
    """What the groups of a starter's people differ in, such as `age`. It is empty for other people."""
    named = _named("people", source)
    return named[1].partition("-")[0] if named else ""


def cautions(cases_source: str, people_source: str) -> list[Notice]:
    """What a reader must know of the starters that a finding rests on."""
    about_people = [notice(f"decisions-caution-{topic}")] if (topic := topic_of(people_source)) else []
    return about_people + ([notice("decisions-caution-cases")] if _named("cases", cases_source) else [])


def _named(kind: Kind, source: str) -> tuple[str, str] | None:
    language, _, rest = (name := source.removeprefix("starter:")).partition("/")
    return (language, rest) if name != source and name in starter_names(kind, language) else None


def _checked(kind: Kind, name: str) -> tuple[str, str]:
    if named := _named(kind, f"starter:{name}"):
        return named
    choices = [f"starter:{each}" for language in PACK_LANGUAGES for each in starter_names(kind, language)]
    raise PlomadaError("decisions-starter-unknown", name=name, choices=", ".join(choices))
