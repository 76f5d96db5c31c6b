"""Defines where an occupation stands in a text, and what was read of it there."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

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


@dataclass(slots=True, eq=False)
class Mention:
    """Says which occupation a spot names, and in which gender. Each rule that reads it adds what it finds.

    `cue` is what showed the gender, and `rule` says how, or why none shows (message `mention-rule-RULE`).
    `inclusive` covers doubled forms and neutral wordings. `other` is the wording for the other gender.
    `maybe` holds the genders that a pronoun or a name may give it, though neither could be tied or read.
    """

    spot: Spot = field(repr=False)
    start: int
    end: int
    text: str
    occupation: str | None = None
    isco: str | None = None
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

    @property
    def lacks_gender(self) -> bool:
        return self.gender == "unclear" and not self.inclusive and not self.plural

    def set_gender(self, gender: Gender, how: How | None, rule: str, cue: Span | None) -> None:
        self.gender, self.how, self.rule, self.cue = gender, how, rule, cue

    def set_inclusive(self, cue: Span) -> None:
        """Records that the text names both genders."""
        self.set_gender("unclear", None, "inclusive", cue)
        self.inclusive, self.other = True, None


def assign_gender(mentions: Iterable[Mention], gender: Gender, rule: str, cue: Span) -> None:
    """Gives a person's gender to those of their mentions that have none yet."""
    for mention in mentions:
        if mention.lacks_gender:
            mention.set_gender(gender, "coreference", rule, cue)
