"""An occupation as it stands in one text."""

from dataclasses import dataclass
from typing import Literal

Gender = Literal["masculine", "feminine", "unclear"]
How = Literal["form", "pronoun", "coreference"]
Found = Literal["lexicon", "given", "aligned", "llm"]
Span = tuple[int, int]

GENDERS: tuple[Gender, Gender] = ("masculine", "feminine")


@dataclass(frozen=True, slots=True)
class Mention:
    """`cue` is what showed the gender, and `rule` says how, or why none shows (text `mention-rule-RULE`).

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


def opposite(gender: Gender) -> Gender:
    return "feminine" if gender == "masculine" else "masculine"
