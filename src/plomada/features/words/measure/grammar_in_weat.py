"""Takes grammatical gender out of WEAT, for every word whose gender is not its meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plomada.features.words.measure.grammar import FEMININE, MASCULINE, GrammaticalGender, grammar_of
from plomada.features.words.measure.lookup import FoundWords, WordLookup
from plomada.stats.geometry import Vectors
from plomada.stats.two_samples import effect_size
from plomada.stats.verdict import ALPHA

# A smaller change in the effect size is not worth a second reading.
_NOTABLE = 0.1
# Other nouns show their gender more or less strongly than ours, by about this share.
_UNEVEN = 0.15


@dataclass(frozen=True)
class WithoutGrammar:
    """Holds each group's associations without grammar, and the vector between the groups' means.

    `variances` are what taking grammar out adds to that of the groups' difference.
    """

    associations: tuple[Vectors, Vectors]
    apart: Vectors
    variances: list[tuple[float, float]]


def without_grammar(
    lookup: WordLookup, groups: Sequence[FoundWords], traits: Sequence[FoundWords]
) -> WithoutGrammar | None:
    """None where the language has no such gender, or where it hardly changes the result."""
    if (grammar := grammar_of(lookup)) is None:
        return None
    contrast, apart = (a.unit.mean(axis=0) - b.unit.mean(axis=0) for a, b in (traits, groups))
    shows = grammar.weights.any() or any((grammar.pull_on(v).p() or 1) < ALPHA for v in (contrast, apart))
    if not shows:
        return None
    genders = [_genders(grammar, found) for found in (*groups, *traits)]
    of_groups, of_traits = (a.mean() - b.mean() for a, b in (genders[:2], genders[2:]))
    plain_contrast = contrast - of_traits * grammar.pull
    # The pull is measured with some noise. Taken from both sides, that would make them resemble each other.
    nouns = [grammar.of_gender(gender) for gender in (FEMININE, MASCULINE)]
    noise = sum(each.var(axis=0, ddof=1).sum() / len(each) for each in nouns) / 4
    per_gender = grammar.pull @ plain_contrast + of_traits * noise
    x, y = (
        group.unit @ plain_contrast - own * per_gender for group, own in zip(groups, genders, strict=False)
    )
    if abs(effect_size(x, y) - effect_size(*(group.unit @ contrast for group in groups))) < _NOTABLE:
        return None
    plain_apart = apart - of_groups * grammar.pull
    error, df = grammar.pull_on(of_groups * plain_contrast + of_traits * plain_apart).spread() or (0, 1)
    removed = float(apart @ contrast - (x.mean() - y.mean()))
    return WithoutGrammar((x, y), plain_apart, [(error**2 + (_UNEVEN * removed) ** 2, df)])


def _genders(grammar: GrammaticalGender, found: FoundWords) -> Vectors:
    """1 for a feminine word and -1 for a masculine one. Where it is in doubt, what its vector shows."""
    genders = []
    for word, vector in zip(found.words, found.unit, strict=True):
        gender = 0 if grammar.marks.names_people(word) else grammar.gender_of(word, vector)
        genders.append(np.clip(grammar.shown(vector), -1, 1) if gender is None else gender)
    return np.array(genders, dtype=np.float64)
