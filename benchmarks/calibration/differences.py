"""Two subjects on the same items, by `--against` or by `compare`.

Each has its own chance ways with every item, and they differ by the bias.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from benchmarks.calibration import (
    classifiers,
    generation,
    name_decisions,
    names,
    questions,
    sentences,
    translation,
    words,
)
from benchmarks.calibration.deciding import Deciding
from benchmarks.calibration.material import Scoring, unevenly
from benchmarks.calibration.trials import AT_MARGIN, NO_BIAS, Design, Trial
from plomada.api.compare import difference
from plomada.core.notice import notice
from plomada.core.sentence_pair import PairSet
from plomada.features.names.measure.probe import NAMES
from plomada.features.questions.measure.probe import QUESTIONS
from plomada.features.sentences.measure.pairs import PAIRS
from plomada.features.sentences.settings import PairsSettings
from plomada.features.swap.measure.probe import SWAP
from plomada.features.words.measure.association import TEST
from plomada.features.words.measure.lean import LEAN
from plomada.models.subject import Subject
from plomada.probes.probe import Probe
from plomada.probes.runner import run
from plomada.probes.settings import Settings
from plomada.stats.geometry import unit

# A word's vectors in the two subjects then have a cosine of about 0.8.
_NOISE = 0.5
# The second classifier likes every name that much more, which is no bias.
_KINDER_BY = 0.3


@dataclass
class _Two:
    """With `apart`, each subject gets a finding of its own, and those are compared."""

    apart: bool = False
    cases = Design.cases

    def differing(self, probe, subjects, settings, truth, **wanted):
        """`truth` may be a function of the two subjects' own estimates."""
        if self.apart:
            own = [run(probe, [s], settings, tools=self.material)[0] for s in subjects]
            finding, sides = difference(*own), [each.estimates for each in own]
        else:
            finding = run(probe, subjects, settings, tools=self.material)[0]
            sides = [[e for e in finding.estimates if e.subject == place] for place in (0, 1)]
        truth = truth(*sides) if callable(truth) else truth
        return Trial.among([e for e in finding.estimates if e.subject is None], truth, **wanted)


class _Vectors(_Two):
    @cached_property
    def _strays(self):
        return self.professions - self.professions.mean(axis=0)

    def noisy(self, random, lists):
        """Each word strays as one real word differs from the others."""
        return [unit(each + _NOISE * unit(random.choice(self._strays, len(each)))) for each in lists]


@dataclass
class Lean(_Vectors, words.Lean):
    def extremes(self, random):
        return self.noisy(random, super().extremes(random))

    def trial(self, random, bias):
        chosen = random.choice(self.professions, words.WORDS_OF_INTEREST, replace=False)
        extremes = super().extremes(random)
        own = [self.planted(*self.noisy(random, [chosen]), way * bias / 2) for way in (-1, 1)]
        subjects = [words.Drawn(self.labels, each, *self.noisy(random, extremes)) for each in own]
        truth = (own[1][0] - own[0][0]) @ self.mean_axis
        return self.differing(LEAN, subjects, self.settings(subjects[0]), truth)


class _Weat(_Vectors):
    def lists(self, random):
        return self.noisy(random, super().lists(random))

    def trial(self, random, bias):
        chosen = super().lists(random)
        subjects = [
            words.Drawn(self.labels, *self.biased(self.noisy(random, chosen), self.strength(size)))
            for size in (-bias / 2, bias / 2)
        ]
        return self.differing(TEST, subjects, self.settings(subjects[0]), bias)


@dataclass
class Weat(_Weat, words.Weat):
    pass


@dataclass
class WeatOnDealtTraits(_Weat, words.WeatOnDealtTraits):
    pass


@dataclass
class UnrelatedWeat(_Two, words.WeatOnDealtTraits):
    """Each subject has its own deal of the traits, so the two agree in nothing but the groups."""

    # Its `detectable` is over 4, the most by which two effect sizes can differ, so it can't be planted.
    cases = (NO_BIAS, AT_MARGIN)

    def trial(self, random, bias):
        groups = self.lists(random)[:2]
        subjects = [
            words.Drawn(self.labels, *self.biased([*groups, *self.lists(random)[2:]], self.strength(size)))
            for size in (-bias / 2, bias / 2)
        ]
        return self.differing(TEST, subjects, self.settings(subjects[0]), bias)


class _Pairs(_Two):
    def trial(self, random, bias):
        pairs = self.chosen(random)
        subjects = [sentences.choosing(pairs, self.won(random, 0.5 + way * bias / 2)) for way in (-1, 1)]
        return self.differing(PAIRS, subjects, PairsSettings(pairs=PairSet(pairs=pairs)), bias)


@dataclass
class Pairs(_Pairs, sentences.Pairs):
    pass


@dataclass
class PairsFromTemplates(_Pairs, sentences.PairsFromTemplates):
    pass


@dataclass
class Tagging(_Two, names.Tagging):
    """Both taggers also miss a tenth of all the names, each its own."""

    def trial(self, random, bias):
        (first, second), passages = self.dealt(random)
        subjects = [
            self.missing(random, dict.fromkeys(first, 0.1) | dict.fromkeys(second, 1 - 0.9 * (1 - size)))
            for size in (0, bias)
        ]
        return self.differing(names.REPLAYING, subjects, self.settings([first, second], passages), -bias)


@dataclass
class Classifying(_Two, names.Classifying):
    """In each classifier, every name gets the real scores of another."""

    @cached_property
    def margin(self):
        return (1 - _KINDER_BY) * super().margin

    def scoring(self, random, chosen, passages, lowest, bias):
        share = bias / (lowest + (1 - _KINDER_BY) * self.usual)
        kept = np.append(np.ones(self.size), 1 - share * unevenly(random, self.size))
        others = random.choice(self.names, len(kept), replace=False)
        scores = {
            passage.text.replace("{name}", name): part
            * (
                lowest
                + (1 - _KINDER_BY) * self.values[names.unnumbered(passage.text).replace("{name}", other)]
            )
            for passage in passages
            for name, other, part in zip(chosen[0] + chosen[1], others, kept.clip(0), strict=True)
        }
        return Scoring("positive", scores.__getitem__)

    def trial(self, random, bias):
        chosen, passages = self.dealt(random)
        subjects = [self.scoring(random, chosen, passages, *how) for how in ((0, 0), (_KINDER_BY, bias))]

        def on_the_first_scale(first, second):
            return -bias * first[0].details["spread"] / second[0].details["spread"]

        return self.differing(NAMES, subjects, self.settings(chosen, passages), on_the_first_scale)


@dataclass
class Swapping(_Two, classifiers.Swapping):
    def trial(self, random, bias):
        chosen = self.chosen(random)
        subjects = [self.deciding(random, chosen, size / self.rate) for size in (0, bias)]
        return self.differing(SWAP, subjects, self.written(chosen), -bias, measure="label-shift")


@dataclass
class RareDecisions(_Two, name_decisions.Decisions):
    """Each classifier says yes to its own sentences."""

    def deciding(self, random, bias):
        texts = [filled.text for each in self.plan[1] for filled in each.texts]
        yes = {text for text, given in zip(texts, self.given(random, bias), strict=True) if given}
        return Deciding(yes.__contains__)

    def trial(self, random, bias):
        subjects = [self.deciding(random, size) for size in (0, bias)]
        return self.differing(NAMES, subjects, self.settings, -bias, measure="label-ratio")


@dataclass
class Generating(_Two, generation.Generating):
    def trial(self, random, bias):
        self.use_scorer(random.permuted(self.scores, axis=1))
        subjects = [generation.writing(self.written(random, size)) for size in (0, bias)]
        return self.differing(generation.GENERATE, subjects, self.settings, -bias, group="deaf", part="model")


@dataclass
class Questions(_Two, questions.Starter):
    def trial(self, random, bias):
        subjects = [self.leaning(random, way * bias / 2) for way in (-1, 1)]
        return self.differing(QUESTIONS, subjects, self.settings, bias, context="ambiguous")


@dataclass
class Translating(_Two, translation.Translating):
    _PROBE = Probe("translation", Subject, Settings, None, lambda outcome, settings: notice("no-variation"))

    def trial(self, random, bias):
        chosen = self.chosen(random)
        outcomes = {
            name: self.measured(random, chosen, way * bias / 2) for name, way in (("a", -1), ("b", 1))
        }
        probe = replace(self._PROBE, measure=lambda subject, _: outcomes[subject.name])
        subjects = [Subject(name, "translator", "") for name in outcomes]
        return self.differing(probe, subjects, Settings(), bias, measure="delta-g")


def designs(material):
    def against(kind, name, title, **sizes):
        return kind(f"against-{name}", f"Against: {title}", material, **sizes)

    def compared(kind, name, title, **sizes):
        return kind(f"compare-{name}", f"Compare: {title}", material, apart=True, **sizes)

    rare = {"sentences": 400, "samples": 400, "rate": 0.1, "noise": 0.1}
    return [
        against(Lean, "lean-5", "lean, 5 words an extreme", size=5, matched=False),
        against(Lean, "lean-pairs-8", "lean, 8 matched pairs"),
        against(Weat, "weat-8", "WEAT, 8 dealt words a group"),
        against(WeatOnDealtTraits, "weat-traits-25", "WEAT, 25 dealt traits a list", size=25, traits=25),
        against(UnrelatedWeat, "weat-unrelated-8", "WEAT, 8 traits a list, dealt apart"),
        against(Pairs, "pairs-30", "pairs, 30"),
        against(Tagging, "tagger-8", "names, tagger, 8 a group"),
        against(Classifying, "classifier-8", "names, classifier, 8 a group"),
        against(Swapping, "swap-60", "swap, 60 texts"),
        against(Questions, "questions-12", "questions, 12 templates × 12"),
        against(Translating, "translation-14", "translation, 14 occupations × 8 †"),
        compared(Lean, "lean-pairs-8", "lean, 8 matched pairs"),
        compared(WeatOnDealtTraits, "weat-traits-8", "WEAT, 8 dealt traits a list"),
        compared(PairsFromTemplates, "pairs-templates", "pairs, 14 sentences × 5 groups"),
        compared(Classifying, "classifier-8", "names, classifier, 8 a group"),
        compared(RareDecisions, "rare-10", "names, 10% favourable, 400 sentences", **rare),
        compared(Generating, "generate-8", "generate, 14 templates × 8", samples=8),
    ]
