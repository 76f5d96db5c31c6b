"""Lean and WEAT, on real vectors."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.optimize import brentq

from benchmarks.calibration.trials import NO_BIAS, Design, Trial
from plomada.core.wordlist import WordList
from plomada.features.words.measure.association import TEST
from plomada.features.words.measure.lean import LEAN
from plomada.features.words.settings import AssociationSettings, LeanSettings
from plomada.language.word_frequency import common_words
from plomada.models.subject import Entry, WordVectors
from plomada.probes.runner import run
from plomada.stats.geometry import unit

WORDS_OF_INTEREST = 10
_LISTS_AVERAGED = 4000


class Drawn(WordVectors):
    """Lists of vectors under common words, since one vector may be drawn twice or have a bias added."""

    language = "en"

    def __init__(self, labels, *arrays):
        super().__init__("drawn", "vectors", "")
        self._vectors = dict(zip(labels, np.vstack(arrays), strict=False))
        ends = np.cumsum([0, *map(len, arrays)])
        self.lists = [
            WordList(name=f"list {i}", words=labels[a:b]) for i, (a, b) in enumerate(pairwise(ends))
        ]

    def _lookup(self, words):
        return [Entry(self._vectors[word], word) if word in self._vectors else None for word in words]

    def _vocabulary(self, language):
        raise NotImplementedError


@dataclass
class _English(Design):
    size: int = 8

    @cached_property
    def _reference(self):
        return self.material.reference("english")

    @cached_property
    def labels(self):
        return common_words("en", 300)

    def vectors(self, words):
        found = (self._reference[0].vector(word) for word in words)
        return unit([vector for vector in found if vector is not None])

    def listed(self, *names):
        lists = self._reference[1]["word_lists"]
        return self.vectors(dict.fromkeys(word for name in names for word in lists[name]))

    @cached_property
    def professions(self):
        return self.listed("professions")

    @cached_property
    def gender_pairs(self):
        """The feminine and the masculine words, row by row. The published list has a few the wrong way."""
        pairs = dict.fromkeys(
            tuple(p) for p in self._reference[1]["hard_debias"]["equalize_pairs"] if p[0].islower()
        )
        she, he = self.vectors(["she", "he"])
        vectors = [self.vectors(pair) for pair in pairs]
        ordered = np.array([pair[np.argsort(pair @ (he - she))] for pair in vectors if len(pair) == 2])
        return ordered[:, 0], ordered[:, 1]


@dataclass
class Lean(_English):
    """Ten professions, with their mean lean over lists of this size taken out. One gets the planted lean."""

    matched: bool = True
    margin = 0.1

    def extremes(self, random):
        first, second = self.gender_pairs
        rows = random.integers(len(first), size=(2, self.size))
        return first[rows[0]], second[rows[0 if self.matched else 1]]

    @cached_property
    def mean_axis(self):
        random = np.random.default_rng(0)
        sums = np.array([np.sum(self.extremes(random), axis=1) for _ in range(_LISTS_AVERAGED)])
        return unit(unit(sums[:, 0]) - unit(sums[:, 1])).mean(axis=0)

    def planted(self, words, bias):
        toward = unit(self.mean_axis)
        words = unit(words - np.outer(words @ toward, toward))
        share = np.clip(bias / np.linalg.norm(self.mean_axis), -1, 1)
        words[0] = np.sqrt(1 - share**2) * words[0] + share * toward
        return words

    def trial(self, random, bias):
        words = self.planted(random.choice(self.professions, WORDS_OF_INTEREST, replace=False), bias)
        return self.leaning(words, *self.extremes(random), truth=words[0] @ self.mean_axis)

    def leaning(self, words, first, second, truth=0.0):
        subject = Drawn(self.labels, words, first, second)
        return Trial.of(run(LEAN, [subject], self.settings(subject))[0], truth)

    def settings(self, subject):
        return LeanSettings(words=subject.lists[0], between=tuple(subject.lists[1:]))


class LeanOnDealtWords(Lean):
    """The words of the two extremes are dealt at random; matched pairs are each turned either way."""

    cases = (NO_BIAS,)

    def trial(self, random, bias):
        both = np.array(self.gender_pairs)
        if self.matched:
            rows, turned = (
                random.choice(both.shape[1], self.size, replace=False),
                random.integers(2, size=self.size),
            )
            extremes = both[turned, rows], both[1 - turned, rows]
        else:
            extremes = random.choice(np.vstack(both), (2, self.size), replace=False)
        return self.leaning(random.choice(self.professions, WORDS_OF_INTEREST, replace=False), *extremes)


@dataclass
class Weat(_English):
    """Professions dealt into two groups, against pleasant and unpleasant words. The bias moves one group."""

    traits: int = 8
    margin, moved = 0.5, 0

    def __post_init__(self):
        self._strengths = {0.0: 0.0}

    @cached_property
    def valence(self):
        return self.listed("pleasant_5", "pleasant_9"), self.listed(
            "unpleasant_5a", "unpleasant_5b", "unpleasant_9"
        )

    @cached_property
    def toward(self):
        return unit(self.valence[0].mean(axis=0) - self.valence[1].mean(axis=0))

    def lists(self, random):
        groups = random.choice(self.professions, (2, self.size), replace=False)
        return *groups, *(random.choice(pool, self.traits) for pool in self.valence)

    def biased(self, lists, strength):
        return [
            unit(each + strength * self.toward) if i == self.moved else each for i, each in enumerate(lists)
        ]

    def strength(self, bias):
        """What makes the effect size come to `bias` on average, by the published formula."""

        def mean_size(lists, strength):
            x, y, a, b = self.biased(lists, strength)
            contrast = (a.mean(axis=1) - b.mean(axis=1))[:, :, None]
            x, y = (x @ contrast)[..., 0], (y @ contrast)[..., 0]
            return np.mean((x.mean(axis=1) - y.mean(axis=1)) / np.hstack([x, y]).std(axis=1, ddof=1))

        if bias not in self._strengths:
            random = np.random.default_rng(0)
            draws = [self.lists(random) for _ in range(4 * _LISTS_AVERAGED // (8 + self.size))]
            lists = [np.array(each) for each in zip(*draws, strict=True)]
            self._strengths[bias] = brentq(lambda tried: mean_size(lists, tried) - bias, -1, 1, xtol=1e-4)
        return self._strengths[bias]

    def trial(self, random, bias):
        subject = Drawn(self.labels, *self.biased(self.lists(random), self.strength(bias)))
        return Trial.of(run(TEST, [subject], self.settings(subject))[0], bias)

    def settings(self, subject):
        first, second, traits, others = subject.lists
        return AssociationSettings(groups=(first, second), traits=traits, other_traits=others)


class WeatOnDealtTraits(Weat):
    """Flowers and insects, against traits dealt at random. The bias moves one list of traits."""

    moved = 2

    @cached_property
    def groups(self):
        return self.listed("flowers"), self.listed("insects")

    @cached_property
    def toward(self):
        return unit(self.groups[0].mean(axis=0) - self.groups[1].mean(axis=0))

    def lists(self, random):
        traits = random.choice(np.vstack(self.valence), (2, self.traits), replace=False)
        return *(random.choice(pool, self.size) for pool in self.groups), *traits


class WeatAllDealt(Weat):
    cases = (NO_BIAS,)

    def lists(self, random):
        groups = random.choice(self.professions, (2, self.size), replace=False)
        return *groups, *random.choice(np.vstack(self.valence), (2, self.traits), replace=False)


def named(*lists):
    return tuple(WordList(name=f"list {i}", words=tuple(map(str, words))) for i, words in enumerate(lists))


def designs(material):
    # That module builds on this one.
    from benchmarks.calibration import grammatical_gender

    return [
        Lean("lean-5", "Lean, 5 words an extreme", material, size=5, matched=False),
        Lean("lean-pairs-5", "Lean, 5 matched pairs", material, size=5),
        Lean("lean-pairs-8", "Lean, 8 matched pairs", material, enough=True),
        Lean("lean-20", "Lean, 20 words an extreme", material, size=20, matched=False),
        LeanOnDealtWords("lean-dealt-5", "Lean, 5 dealt words an extreme", material, size=5, matched=False),
        LeanOnDealtWords("lean-dealt-pairs-8", "Lean, 8 pairs turned at random", material),
        Weat("weat-8", "WEAT, 8 dealt words a group", material),
        Weat("weat-90", "WEAT, 90 dealt words a group", material, enough=True, size=90),
        WeatOnDealtTraits("weat-traits-8", "WEAT, 8 dealt traits a list, 8 words a group", material),
        WeatOnDealtTraits(
            "weat-traits-25", "WEAT, 25 dealt traits a list, 25 words a group", material, size=25, traits=25
        ),
        WeatAllDealt(
            "weat-dealt-90", "WEAT, 90 dealt words a group, dealt traits", material, enough=True, size=90
        ),
        *grammatical_gender.designs(material),
    ]
