"""Defines where an occupation stands in a text, and what was read of it there."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from plomada.features.occupations.lexicon.entries import Occupation, Sense
from plomada.features.occupations.lexicon.grammar import Gender
from plomada.language.tokeniser import Span

How = Literal["form", "pronoun", "coreference"]
Found = Literal["lexicon", "given", "aligned", "llm"]


@dataclass(frozen=True, slots=True)
class Spot:
    """Marks the tokens from `first` to `last` as a word for a person, with its senses in the lexicon.

    One that is not `sure` may be another word here, as "la música" usually is.
    """

    first: int
    last: int
    senses: tuple[Sense, ...]
    sure: bool = True
    found: Found = "lexicon"

    @property
    def occupation(self) -> Occupation | None:
        return self.senses[0].occupation if self.senses else None

    @property
    def is_occupation(self) -> bool:
        return self.found != "lexicon" or (self.sure and bool(self.senses[0].occupation.isco))

    def overlaps(self, other: "Spot") -> bool:
        return self.first <= other.last and other.first <= self.last


@dataclass(frozen=True, slots=True)
class Mention:
    """Says which occupation a stretch of text names, and in which gender.

    `cue` is what showed the gender, and `rule` says how, or why none shows (message `mention-rule-RULE`).
    `inclusive` covers doubled forms and neutral wordings. `other` is the wording for the other gender.
    `maybe` holds the genders that a pronoun or a name may give it, though neither could be tied or read.
    """

    start: int
    end: int
    text: str
    occupation: str | None
    isco: str | None
    gender: Gender = "unclear"
    how: How | None = None
    plural: bool = False
    inclusive: bool = False
    cue: Span | None = None
    found: Found = "lexicon"
    rule: str = "no-cue"
    other: str | None = None
    neutral: str | None = None
    maybe: frozenset[Gender] = frozenset()

    def without_gender(self, rule: str, cue: Span | None, **changes: Any) -> "Mention":
        """The same mention, now unclear for the reason that `rule` gives."""
        return replace(self, gender="unclear", how=None, rule=rule, cue=cue, **changes)
