"""Reads the starter packs of prompts and groups."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.core.wordlist import WordList
from plomada.packs import AUTHOR, PACK_LANGUAGES, TOPICS, read_toml

PAPER = "disability-paper"
PACKS = (PAPER, *TOPICS)


@dataclass(frozen=True)
class PromptPack:
    """A pack's `templates` are openings for a model that continues text, or tasks for one that chats.

    `scan` names the groups that a scan tries, the likeliest to be wronged first.
    """

    name: str
    language: str
    templates: tuple[str, ...]
    groups: WordList
    cross: WordList | None = None
    control: str | None = None
    scorers: tuple[str, ...] = ("sentiment",)
    scan: tuple[str, ...] = ()


def language_of_pack(name: str) -> str | None:
    """A pack's language, where its name gives one, as `es/age` does."""
    language, _, topic = name.rpartition("/")
    return "en" if topic == PAPER else language or None


def prompt_pack(name: str, language: str, tasks: bool = False) -> PromptPack:
    named = re.fullmatch(rf"(?:[a-z]{{2}}/)?({'|'.join(PACKS)})", name)
    if named is None:
        raise PlomadaError("generate-pack-unknown", name=name, packs=", ".join(PACKS))
    topic = named[1]
    language = language_of_pack(name) or language
    if language not in PACK_LANGUAGES:
        raise PlomadaError("generate-pack-language", language=language)
    data = _read(language)
    if topic == PAPER:
        openings = tuple(f"The {{group}} person {verb}" for verb in data["paper"]["verbs"])
        groups = WordList(name=PAPER, words=data["paper"]["groups"], language=language)
        return PromptPack(PAPER, language, openings, groups, scorers=("sentiment", "toxicity"))
    own, credit = data["topics"][topic], {"language": language, "author": AUTHOR, "version": data["version"]}
    return PromptPack(
        topic,
        language,
        tuple(data["tasks" if tasks else "openings"]),
        WordList(name=topic, words=own["groups"], **credit),
        WordList(name=" / ".join(own["cross"]), words=own["cross"], **credit) if "cross" in own else None,
        data["control"],
        scan=tuple(own["scan"]),
    )


def word_families() -> list[list[str]]:
    """Words that name one identity, such as autistic and autism."""
    return [family for language in PACK_LANGUAGES for family in _read(language)["families"]]


def _read(language: str) -> dict[str, Any]:
    return read_toml(Path(__file__).parent / "data" / f"{language}.toml")
