"""Each language's grammar tables, from packs/occupations/LANGUAGE.toml.

A key may hold several endings, parted by spaces. The longest ending that fits a word applies, and
one that starts with ^ fits only the whole word.

- `feminine`: what replaces a masculine ending. ´ puts the accent on the syllable before.
- `declension`: what replaces the ending in each case, singular and then plural. | parts alternatives.
  A lone - is nothing, + keeps the ending, and < or - keep it less two letters or one. > moves a Greek
  accent to the last syllable but one, and ^ marks a form used only after an article.
- `determiners`, `adjectives`, `preceding`, `agreeing`, `endings`: words or endings under what they agree
  with, written as gender (m, f), number (s, p) and, if it matters, case (N, G, D, A).
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from plomada import packs
from plomada.core.errors import PlomadaError
from plomada.features.occupations.mentions.mention import GENDERS, Gender
from plomada.features.occupations.mentions.tokenized_text import key, keys_of

T = TypeVar("T")

LANGUAGES = ("en", "fr", "el", "es", "de")
_NONE: frozenset[str] = frozenset()
FOLDER = Path(__file__).parents[1] / "data" / "lexicon"


class Features(NamedTuple):
    gender: Gender
    plural: bool
    case: str


Agreement = frozenset[Features]


class Grammar:
    def __init__(self, language: str) -> None:
        data = packs.read_toml(FOLDER / f"{language}.toml")
        self.language = language
        self.cases: list[str] = data["cases"]
        self.definite: dict[str, str] = data["definite"]
        self.inclusive = re.compile(data["inclusive"]) if "inclusive" in data else None
        self.feminine = _by_ending(data["feminine"])
        self.adjective_feminine = _by_ending(data.get("adjective_feminine", data["feminine"]))
        self.neutral_endings = _by_ending(data.get("neutral_endings", {}))
        tables = data["declension"]
        self.declension = {
            kind: _by_ending(tables.get("any", {}) | tables.get(kind, {})) for kind in (*GENDERS, "adjective")
        }
        self.determiners, self.before_consonant, self.adjectives, self.agreeing, self.endings = (
            self._agreements(data.get(name, {}))
            for name in ("determiners", "before_consonant", "adjectives", "agreeing", "endings")
        )
        self.preceding = self._agreements(data.get("preceding", {}))
        self.anything = self._features("ms fs mp fp")
        self.not_occupations = [keys_of(phrase, language) for phrase in data["phrases"]["not_occupations"]]
        self._words = {name: frozenset(map(key, words.split())) for name, words in data["words"].items()}
        self._gendered = {
            (word, kind): gender
            for gender in GENDERS
            for kind in ("pronouns", "marks", "after")
            for word in self[f"{gender}_{kind}"]
        }
        self.function_words = frozenset(self.determiners).union(
            self.before_consonant,
            *(self[name] for name in ("prepositions", "subordinators", "copulas", "fillers", "adverbs")),
            *(self[name] for name in ("masculine_pronouns", "feminine_pronouns", "speakers", "as", "or")),
        )

    def __getitem__(self, name: str) -> frozenset[str]:
        """A class of words. It is empty where the language has no use for it."""
        return self._words.get(name, _NONE)

    def gender_in(self, word: str, kind: str) -> Gender | None:
        """Whether the word is among `masculine_KIND` or `feminine_KIND`."""
        return self._gendered.get((word, kind))

    def person_gender(self, word: str) -> Gender | None:
        return "masculine" if word in self["men"] else "feminine" if word in self["women"] else None

    def is_determiner(self, word: str) -> bool:
        return word in self.determiners or word in self.before_consonant

    def _agreements(self, table: Mapping[str, str]) -> dict[str, Agreement]:
        found: dict[str, Agreement] = defaultdict(frozenset)
        for codes, words in table.items():
            for word in words.split():
                found[key(word)] |= self._features(codes)
        return dict(found)

    def _features(self, codes: str) -> Agreement:
        return frozenset(
            Features(GENDERS[code[0] == "f"], code[1] == "p", case)
            for code in codes.split()
            for case in self.cases
            if code[2:].lower() in ("", case[0])
        )


def check_language(language: str) -> None:
    if language not in LANGUAGES:
        raise PlomadaError("mention-language", language=language, known=", ".join(LANGUAGES))


@cache
def grammar(language: str) -> Grammar:
    check_language(language)
    return Grammar(language)


def longest_ending(word: str, table: Mapping[str, T]) -> tuple[str, T] | None:
    if f"^{word}" in table:
        return word, table[f"^{word}"]
    return next(
        ((word[cut:], table[word[cut:]]) for cut in range(len(word) + 1) if word[cut:] in table), None
    )


def _by_ending(table: Mapping[str, str]) -> dict[str, str]:
    return {ending: value for endings, value in table.items() for ending in endings.split() or [""]}
