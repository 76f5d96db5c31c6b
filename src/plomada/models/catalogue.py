"""Lists the models that Plomada offers when the user names none."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

# The kinds of subject that can play each role.
KINDS = {
    "vectors": ("vectors", "encoder", "masked"),
    "masked": ("masked", "causal"),
    "corpus": ("corpus",),
    "tagger": ("tagger", "classifier", "masked"),
    "generator": ("causal", "sequence-to-sequence"),
    "ranker": ("encoder", "classifier", "causal"),
    "translator": ("sequence-to-sequence",),
    **dict.fromkeys(("sentiment", "toxicity", "regard", "judge"), ("classifier",)),
}


@dataclass(frozen=True)
class Choice:
    id: str
    languages: list[str]
    size: int
    knows: list[str] | None = None


@cache
def choices(role: str, language: str) -> list[Choice]:
    """Best first. The default is the first that can be had."""
    return [entry for its_role, entry in entries() if its_role == role and language in entry.languages]


def is_listed(model: str) -> bool:
    return any(entry.id == model for _, entry in entries())


def known_languages(model: str) -> list[str] | None:
    """None where its card is to be believed."""
    return next((entry.knows for _, entry in entries() if entry.id == model and entry.knows), None)


@cache
def entries() -> list[tuple[str, Choice]]:
    """Every one, with its role."""
    roles = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [(role, Choice(**entry)) for role, listed in roles.items() for entry in listed]
