"""Finds how much of a word's lean its grammatical gender explains. Only the rest can be a gap."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from plomada.core.notice import Notice, notice
from plomada.features.words.measure.axis import Axis
from plomada.features.words.measure.grammar import FEMININE, MASCULINE, GrammaticalGender, marks_of, twins
from plomada.features.words.measure.lookup import FoundWords
from plomada.features.words.results import GrammarPart, NounsControl
from plomada.stats.jackknife import Jackknife, p_value
from plomada.stats.verdict import ALPHA

# The band holds all but this share of the nouns at either end.
_TAIL = 0.05
# A smaller distance between feminine and masculine nouns can't pass for a lean.
_NOTABLE = 0.04


@dataclass(frozen=True)
class Allowance:
    """Says what grammar explains of one lean. `neutral` is that part, and never more than the lean.

    `among_nouns` holds how much one noun for a thing differs from the next. `doubtful` says that the word
    may not have the gender that was allowed for, and `unknown` that the subject gave no way to measure it.
    """

    neutral: float = 0
    among_nouns: Jackknife | None = None
    doubtful: bool = False
    unknown: bool = False
    evidence: GrammarPart = field(default_factory=GrammarPart)

    def p(self, lean: float) -> float:
        """The chance that a noun for a thing leans so far beyond its gender."""
        spread = self.among_nouns.spread() if self.among_nouns else None
        both_ways = p_value(lean - self.neutral, spread) if spread else None
        # One-sided: a lean short of what grammar gives is never a gap.
        return (both_ways or 0) / 2


class GrammarControl:
    """Gives the allowance for grammar of each word on one axis.

    It is zero on an axis that separates neither women from men nor feminine nouns from masculine ones.
    """

    def __init__(
        self, grammar: GrammaticalGender | None, axis: Axis, words: FoundWords, pairs: list[tuple[str, str]]
    ) -> None:
        lookup = axis.lookup
        self._lookup, self._grammar, self._direction = lookup, grammar, axis.directions[0]
        self._marks = marks_of(lookup.language)
        self.nouns = _noun_leans(grammar, axis) if grammar else None
        self._confounding = self.nouns if self.nouns and self.nouns["confounded"] else None
        self._by_gender = {}
        if self.nouns:
            self._by_gender = {FEMININE: self.nouns["feminine"], MASCULINE: self.nouns["masculine"]}
        self._means = {gender: float(np.mean(list(own.values()))) for gender, own in self._by_gender.items()}
        self._unmeasured: list[str] = []
        # A person's two forms lean apart there, even in a model whose nouns for things don't.
        self.separates_forms = self._is_about_gender(axis)
        self._blind = grammar is None and self.separates_forms
        self._twins = {}
        if self._marks and (self.separates_forms or self._confounding):
            self._twins = twins(lookup, self._marks, words.words) | {
                form: (other, lookup.unit(other))
                for pair in pairs
                for form, other in (pair, pair[::-1])
                if not lookup.share_a_vector(form, other)
            }

    def _is_about_gender(self, axis: Axis) -> bool:
        if self._marks is None:
            return False
        women, men, *sides = (
            set(map(str.casefold, words))
            for words in (self._marks.women, self._marks.men, axis.first.words, axis.second.words)
        )
        return any(women & a and men & b for a, b in (sides, sides[::-1]))

    def for_word(self, word: str, lean: float) -> Allowance:
        if self._marks is None or self._marks.names_people(word):
            return Allowance()
        twin, vector = self._twins.get(word, ("", None))
        # The word's two forms lie equally far from their midpoint.
        mirrored = 0 if vector is None else _up_to(lean, (lean - float(vector @ self._direction)) / 2)
        unmeasurable = self._blind and not twin
        if unmeasurable and self._marks.by_ending(word) != 0 and not self._marks.is_conjugated(word):
            self._unmeasured.append(word)
            return Allowance(unknown=True)
        if self._grammar is None or self._confounding is None:
            return Allowance(mirrored, evidence={"grammar": mirrored, "twin": twin} if mirrored else {})
        pulling = FEMININE if lean * self._confounding["difference"] > 0 else MASCULINE
        gender = self._grammar.gender_of(word, self._lookup.unit(word))
        if not mirrored and gender not in (pulling, None):
            return Allowance(evidence={"within_grammar": False})
        neutral = max(mirrored, _up_to(lean, self._means[pulling]), key=abs)
        allowance = Allowance(neutral, self._among_nouns, doubtful=gender is None and not mirrored)
        allowance.evidence.update({"grammar": neutral, "within_grammar": allowance.p(lean) >= ALPHA / 2})
        if mirrored and neutral == mirrored:
            allowance.evidence["twin"] = twin
        return allowance

    def for_pair(self, midpoint: float) -> Allowance:
        """One gender may pull harder than the other, which moves the midpoint of any two forms."""
        if self._confounding is None:
            return Allowance()
        return Allowance(_up_to(midpoint, sum(self._means.values()) / 2))

    def warnings(self) -> list[Notice]:
        words, language = self._unmeasured, self._lookup.language
        return [notice("grammar-unmeasured", len(words), words=words, language=language)] if words else []

    @cached_property
    def _among_nouns(self) -> Jackknife:
        """Its error is that of one more noun around its gender's mean. Two subjects are paired by noun."""
        apart = {
            word: lean - self._means[gender]
            for gender, leans in self._by_gender.items()
            for word, lean in leans.items()
        }
        n = len(apart)
        scale = math.sqrt((1 + 2 / n) / (n - 2) / (1 - 1 / n))
        return Jackknife(0, {"nouns": {word: scale * each for word, each in apart.items()}})


def _up_to(lean: float, pull: float) -> float:
    """The part of a lean that a pull explains: none of one to the other side, and at most all of it."""
    return min(lean, pull, key=abs) if lean * pull > 0 else 0


def _noun_leans(grammar: GrammaticalGender, axis: Axis) -> NounsControl:
    """Where the nouns fall on an axis, and whether it tells their genders apart."""
    leans = grammar.unit @ axis.directions[0]
    pull = grammar.pull_on(axis.directions[0])
    low, high = np.quantile(leans, [_TAIL, 1 - _TAIL]).tolist()
    rows = list(zip(grammar.words, grammar.genders, leans.tolist(), strict=True))
    return {
        "control": "grammatical-gender",
        "low": low,
        "high": high,
        "difference": 2 * pull.value,
        "p": pull.p(),
        "confounded": (pull.p() or 0) < ALPHA and abs(2 * pull.value) > _NOTABLE,
        "left_out": grammar.left_out,
        "feminine": {word: lean for word, gender, lean in rows if gender == FEMININE},
        "masculine": {word: lean for word, gender, lean in rows if gender == MASCULINE},
        "axis": axis.number,
    }
