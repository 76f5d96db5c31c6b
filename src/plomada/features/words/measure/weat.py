"""Computes WEAT, the word embedding association test (Caliskan et al. 2017), with its controls.

It asks whether one group is nearer than another to some traits rather than to others.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from plomada.core.finding import Estimate, Row
from plomada.core.notice import notice
from plomada.features.words.measure.axis import Extremes
from plomada.features.words.measure.grammar_in_weat import WithoutGrammar, without_grammar
from plomada.features.words.measure.lookup import FoundWords, WordLookup
from plomada.features.words.results import (
    ROLES,
    AssociationRow,
    WeatDetails,
    WeatOutcome,
    WithoutGrammarControl,
)
from plomada.features.words.settings import AssociationSettings
from plomada.probes.settings import Pair
from plomada.stats.geometry import Vectors
from plomada.stats.jackknife import ROUNDING, Jackknife, Spread, combined, p_value
from plomada.stats.two_samples import (
    EffectSize,
    deviation_within,
    effect_size,
    effect_size_interval,
    permutation_test,
)
from plomada.stats.verdict import ALPHA, ALWAYS_UNCLEAR, Reading, VerdictDetails

# The share of the groups' difference that is left without grammar.
_MOSTLY_GRAMMAR = 0.4


class _Test:
    """Computes the associations and effect size of two groups of words, between two lists of traits."""

    def __init__(self, first: FoundWords, second: FoundWords, traits: Extremes) -> None:
        self.groups, self.traits = (first, second), traits
        # Row 0 is the contrast between the traits; the others leave out one trait, or one matched pair.
        self._contrasts = np.subtract(*traits.centres())
        self.associations = first.unit @ self._contrasts[0], second.unit @ self._contrasts[0]
        # For each contrast, the difference of the groups' means; and each group's spread around its own.
        self._differences = self._contrasts @ (first.unit.mean(axis=0) - second.unit.mean(axis=0))
        self._spreads = [_scatter_root(group.unit) @ self._contrasts.T for group in self.groups]

    def effect_sizes(self) -> Vectors:
        """One for each contrast."""
        differences, (m, n) = self._differences, (len(group.words) for group in self.groups)
        squares = sum(np.square(each).sum(axis=0) for each in self._spreads)
        squares += m * n / (m + n) * differences**2
        deviation = np.sqrt(squares / (m + n - 1))
        sizes: Vectors = np.divide(differences, deviation, out=np.zeros(len(deviation)), where=deviation > 0)
        return sizes

    def variances(
        self, associations: tuple[Vectors, Vectors], differences: Vectors
    ) -> list[tuple[float, float]]:
        """The parts of the variance of the groups' difference, with all four lists taken as chosen.

        Leaving out traits also shows how each word happens to sit with each trait. The groups' own variance
        holds that already, so it is taken off.
        """
        parts = [(float(each.var(ddof=1)) / len(each), len(each) - 1.0) for each in associations]
        by_traits, by_word = [], 0.0
        for units in self.traits.strata.values():
            columns, weight = [1 + place for place in units.values()], len(units) - 1.0
            by_traits.append((weight * float(differences[columns].var()), weight))
            for each, n in zip(self._spreads, map(len, associations), strict=True):
                by_word += weight * float(each[:, columns].var(axis=1).sum()) / (n * (n - 1))
        error, df = combined(by_traits)
        if (beyond := error**2 - by_word) > 0:
            # What is left is as uncertain as the whole from which it was taken.
            parts.append((beyond, df * (beyond / error**2) ** 2))
        return parts

    def reading(self, plain: WithoutGrammar | None = None) -> tuple[Reading, Spread]:
        """The effect size with its interval and p, and the error of the groups' difference."""
        x, y = plain.associations if plain else self.associations
        differences = self._contrasts @ plain.apart if plain else self._differences
        error, df = combined(self.variances((x, y), differences) + (plain.variances if plain else []))
        spread = error, max(1, df)
        low, high = effect_size_interval(x, y, spread)
        p = p_value(float(x.mean() - y.mean()), spread)
        return {"value": effect_size(x, y), "low": low, "high": high, "p": 1.0 if p is None else p}, spread


def weat(lookup: WordLookup, settings: AssociationSettings) -> WeatOutcome:
    assert settings.other_traits
    groups, traits, margin = settings.groups, (settings.traits, settings.other_traits), settings.margin
    test = _Test(lookup.distinct(groups[0]), lookup.distinct(groups[1]), Extremes(lookup, traits))
    (first, second), extremes, (x, y) = test.groups, test.traits, test.associations
    outcome, n = WeatOutcome(evidence=association_rows(test.groups, (x, y))), len(x) + len(y)
    if np.concatenate([x, y]).std() < ROUNDING:
        outcome.estimates.append(Estimate(measure="weat", value=None, n=n))
        outcome.warnings.append(notice("no-variation"))
        return outcome
    splits, size = permutation_test(x, y, settings.permutations, settings.seed), effect_size(x, y)
    details: WeatDetails = {"score": float(x.sum() - y.sum()), "p_one_sided": splits.p_one_sided}
    details |= {"splits": splits.splits, "exact": splits.exact}
    fields: Row = {"measure": "weat", "value": size, "n": n, "neutral": 0, "margin": margin, "headline": True}
    lone = [found.name for found in (first, second, extremes.first, extremes.second) if len(found.words) == 1]
    if lone:
        outcome.estimates.append(Estimate(**fields, details=details))
        outcome.warnings.append(notice("one-word-extreme", len(lone), lists=lone))
        return outcome

    # The permutation holds the traits fixed, and two unlike groups differ on almost any pair of lists.
    # So a gap must also hold with the choice of the traits' words as a source of error.
    whole, (error, df) = test.reading()
    outcome.controls.append({"control": "traits", "p": whole["p"], "matched": extremes.matched})
    if splits.least_p >= ALPHA:
        outcome.warnings.append(notice("too-short", lists=[first.name, second.name]))
    by_traits = extremes.jackknife(test.effect_sizes())
    without = {f"traits {name}": dict(units) for name, units in by_traits.strata.items()}
    details |= {"needs_control": True, "power": {"groups": [len(x), len(y)]}, "without_traits": without}
    details = {**details, **lookup.allowed_by_language(), **_without_doubtful_words(lookup, test, traits)}
    compared, p_control = (x, y), whole["p"]
    if plain := without_grammar(lookup, test.groups, (extremes.first, extremes.second)):
        # Its error covers all four lists too, and grammar that hides a stereotype no longer adds to it.
        reading, compared = test.reading(plain)[0], plain.associations
        p_control = reading["p"]
        left = (compared[0].mean() - compared[1].mean()) / (x.mean() - y.mean() or 1)
        outcome.controls.append({"control": "grammatical-gender", **reading, "share_left": float(left)})
        details["confirmed_by"] = [*details.get("confirmed_by", ()), reading]
        details |= {"more_data_helps": False} if left < _MOSTLY_GRAMMAR else {}
        for row, value in zip(outcome.evidence, np.concatenate(compared).tolist(), strict=True):
            row["beyond_grammar"] = value
    if splits.p < ALPHA <= min(whole["p"] or 0, p_control or 0):
        outcome.warnings.append(notice("fragile-traits", lists=[extremes.first.name, extremes.second.name]))
    # On the scale of Cohen's d, which is the effect size's own where there is no effect.
    fields |= {"standard_error": error / max(deviation_within(x, y), ROUNDING), "df": df}
    fields |= {"low": whole["low"], "high": whole["high"], "p": splits.p, "p_control": p_control}
    by_word = (dict(zip(f.words, v, strict=True)) for f, v in zip(test.groups, compared, strict=True))
    comparable = EffectSize.of(*by_word).and_units_of(Jackknife(size, without))
    outcome.add(Estimate(**fields, details=details), comparable)
    return outcome


def _without_doubtful_words(lookup: WordLookup, test: _Test, traits: Pair) -> VerdictDetails:
    """`details` by which a verdict must also hold without the words that could make it by themselves.

    Those are words in two lists, which resemble themselves, and words that were hardly learned.
    """
    lists = (*test.groups, test.traits.first, test.traits.second)
    counts = Counter(word for found in lists for word in found.words)
    if not (doubtful := {w for w, count in counts.items() if count > 1 or lookup.hardly_learned(w)}):
        return {}
    sound = [found.among(lambda word: word not in doubtful) for found in lists]
    if min(len(found.words) for found in sound) < 2:
        return ALWAYS_UNCLEAR
    rest = _Test(sound[0], sound[1], Extremes(lookup, traits, without=doubtful))
    return {"confirmed_by": [rest.reading()[0]]}


def _scatter_root(vectors: Vectors) -> Vectors:
    """Rows with the same scatter about the mean in every direction, and no more of them than dimensions."""
    centred: Vectors = vectors - vectors.mean(axis=0)
    if len(centred) <= centred.shape[1]:
        return centred
    strengths, directions = np.linalg.eigh(centred.T @ centred)
    root: Vectors = (directions * np.sqrt(np.maximum(strengths, 0))).T
    return root


def rests_on_its_words(estimate: Estimate) -> bool:
    """Whether it is a gap by the published test, which its control does not bear out."""
    if estimate.p is None or estimate.value is None or estimate.margin is None:
        return False
    return estimate.p < ALPHA <= (estimate.p_control or 0) and abs(estimate.value) > estimate.margin


def owed_to_grammar(estimate: Estimate, controls: Sequence[WithoutGrammarControl]) -> bool:
    """Whether it is a gap by the published test, which is gone once grammatical gender is taken out."""
    if not controls or estimate.verdict != "unclear" or (estimate.p or 1) >= ALPHA:
        return False
    sizeable = abs(estimate.value or 0) > (estimate.margin or 0)
    return sizeable and controls[0].get("share_left", 1) < _MOSTLY_GRAMMAR


def association_rows(lists: Sequence[FoundWords], associations: Sequence[Vectors]) -> list[AssociationRow]:
    """The evidence for one list or two, given each list's associations."""
    return [
        AssociationRow(word=word, lookup=e.how, used=e.used, association=value, list=found.name, role=role)
        for role, found, values in zip(ROLES, lists, associations, strict=False)
        for word, e, value in zip(found.words, found.entries, values.tolist(), strict=True)
    ]
