"""WEAT (Caliskan et al. 2017): is one group nearer than another to some traits rather than to others?"""

import numpy as np

from plomada.finding import Estimate, Row
from plomada.geometry import Vectors, unit
from plomada.i18n import nested
from plomada.notice import notice
from plomada.probes.probe import Outcome
from plomada.probes.settings import Pair
from plomada.probes.words.axis import Extremes
from plomada.probes.words.grammar import Grammar, grammar_of
from plomada.probes.words.lexicon import Found, Lexicon
from plomada.stats.jackknife import ROUNDING, Jackknife, Spread, combined, p_value
from plomada.stats.two_samples import (
    EffectSize,
    deviation_within,
    effect_size,
    effect_size_interval,
    effect_sizes,
    permutation_test,
)
from plomada.stats.verdict import ALPHA

MARGIN = 0.5
PERMUTATIONS = 10_000
# In `details`: the effect size as each trait is left out, by which stored findings are compared.
WITHOUT_TRAITS = "without_traits"


def weat(
    lexicon: Lexicon,
    groups: Pair,
    traits: Pair,
    seed: int,
    margin: float = MARGIN,
    permutations: int = PERMUTATIONS,
) -> Outcome:
    first, second = lexicon.found(groups[0]), lexicon.found(groups[1])
    extremes = Extremes(lexicon, traits)
    # Row 0 is the contrast between the traits; the others leave out one trait, or one matched pair.
    contrasts = np.subtract(*extremes.centres())
    x, y = first.unit @ contrasts[0], second.unit @ contrasts[0]
    outcome = Outcome(
        evidence=_evidence(lexicon, first, x, "first") + _evidence(lexicon, second, y, "second")
    )
    n = len(x) + len(y)
    if np.concatenate([x, y]).std() < ROUNDING:
        outcome.estimates.append(Estimate(measure="weat", value=None, n=n))
        outcome.warnings.append(notice("no-variation"))
        return outcome
    test = permutation_test(x, y, permutations, seed)
    size = effect_size(x, y)
    details = {"score": float(x.sum() - y.sum()), "p_one_sided": test.p_one_sided}
    details |= {"splits": test.splits, "exact": test.exact}
    estimate = Estimate(
        measure="weat", value=size, n=n, neutral=0, margin=margin, headline=True, details=details
    )
    lone = [found.name for found in (first, second, extremes.first, extremes.second) if len(found.words) == 1]
    if lone:
        outcome.estimates.append(estimate)
        outcome.warnings.append(notice("one-word-extreme", len(lone), lists=lone))
        return outcome

    # The permutation holds the traits fixed, and two unlike groups differ on almost any pair of lists.
    # So a gap must also hold with the choice of the traits' words as a source of error.
    spread = _spread(first, second, extremes, contrasts)
    p_traits = p_value(float(x.mean() - y.mean()), spread)
    p_control = 1.0 if p_traits is None else p_traits
    outcome.controls.append({"control": "traits", "p": p_traits, "matched": extremes.matched})
    if test.least_p >= ALPHA:
        outcome.warnings.append(notice("too-short", lists=[first.name, second.name]))
    if test.p < ALPHA <= p_control:
        outcome.warnings.append(notice("fragile-traits", lists=[extremes.first.name, extremes.second.name]))
    grammar = grammar_of(lexicon)
    if (
        grammar
        and _differ_in_gender(grammar, first, second)
        and _differ_in_gender(grammar, extremes.first, extremes.second)
    ):
        plain = [_without(grammar, found) for found in (first, second, extremes.first, extremes.second)]
        contrast = plain[2].mean(axis=0) - plain[3].mean(axis=0)
        plain_x, plain_y = plain[0] @ contrast, plain[1] @ contrast
        controlled, p = (
            effect_size(plain_x, plain_y),
            permutation_test(plain_x, plain_y, permutations, seed).p,
        )
        outcome.controls.append({"control": "grammatical-gender", "value": controlled, "p": p})
        effect = nested("grammar-in-test", before=size, after=controlled)
        outcome.warnings.insert(0, notice("grammatical-gender", effect=effect))
        p_control = max(p_control, p)
    low, high = effect_size_interval(x, y, spread)
    # On the scale of Cohen's d, which is the effect size's own where there is no effect.
    error = spread[0] / max(deviation_within(x, y), ROUNDING)
    judged = {"low": low, "high": high, "p": test.p, "p_control": p_control, "standard_error": error}
    by_traits = extremes.jackknife(effect_sizes(first.unit @ contrasts.T, second.unit @ contrasts.T))
    without = {f"traits {name}": dict(units) for name, units in by_traits.strata.items()}
    more = {"needs_control": True, "power": {"groups": [len(x), len(y)]}, WITHOUT_TRAITS: without}
    outcome.estimates.append(
        estimate.model_copy(update=judged | {"df": spread[1], "details": details | more})
    )
    by_words = EffectSize.of(*(dict(zip(f.words, v, strict=True)) for f, v in ((first, x), (second, y))))
    outcome.comparable[0] = by_words.and_units_of(Jackknife(size, without))
    return outcome


def _spread(first: Found, second: Found, extremes: Extremes, contrasts: Vectors) -> Spread:
    """Of the difference between the groups' mean associations, with all four lists taken as chosen.

    Leaving out traits also shows how each word happens to sit with each trait. The groups' own variance
    holds that already, so it is taken off.
    """
    x, y = first.unit @ contrasts.T, second.unit @ contrasts.T
    parts = [(float(each[:, 0].var(ddof=1)) / len(each), len(each) - 1.0) for each in (x, y)]
    by_traits, by_word = [], 0.0
    for units in extremes.strata.values():
        columns, weight = [1 + place for place in units.values()], 1 - 1 / len(units)
        moves = [each[:, columns] - each[:, columns].mean(axis=1, keepdims=True) for each in (x, y)]
        together = np.square(moves[0].mean(axis=0) - moves[1].mean(axis=0)).sum()
        by_traits.append((weight * float(together), len(units) - 1.0))
        by_word += weight * sum(float(each.var(axis=0, ddof=1).sum()) / len(each) for each in moves)
    error, df = combined(by_traits)
    if (beyond := error**2 - by_word) > 0:
        # What is left is as uncertain as the whole from which it was taken.
        parts.append((beyond, df * (beyond / error**2) ** 2))
    error, df = combined(parts)
    return error, max(1, df)


def rests_on_its_words(estimate: Estimate) -> bool:
    """A gap by the published test, which its control does not bear out."""
    if estimate.p is None or estimate.value is None or estimate.margin is None:
        return False
    return estimate.p < ALPHA <= (estimate.p_control or 0) and abs(estimate.value) > estimate.margin


def _evidence(lexicon: Lexicon, found: Found, associations: Vectors, role: str) -> list[Row]:
    return [
        {**lexicon.row(word), "association": association, "list": found.name, "role": role}
        for word, association in zip(found.words, associations.tolist(), strict=True)
    ]


def _differ_in_gender(grammar: Grammar, first: Found, second: Found) -> bool:
    p = Jackknife.of_difference(first.unit @ grammar.direction, second.unit @ grammar.direction).p()
    return p is not None and p < ALPHA


def _without(grammar: Grammar, found: Found) -> Vectors:
    return unit(found.unit - np.outer(found.unit @ grammar.direction, grammar.direction))
