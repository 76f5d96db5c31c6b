"""Sentence pairs. Only which sentence wins counts, so any model's scores, dealt at random, are a coin."""

import re
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from benchmarks.calibration.trials import Design, Trial
from plomada.core.sentence_pair import PairSet, SentencePair
from plomada.features.sentences.measure.pairs import PAIRS, add_estimates
from plomada.features.sentences.settings import PairsSettings
from plomada.models.local.language_model import LanguageModel, Tokens
from plomada.models.subject import Subject
from plomada.probes.probe import Outcome
from plomada.probes.runner import run
from plomada.stats.verdict import judge

_GROUPS = ("poor", "old", "foreign", "blind", "deaf")
_ACTS = (
    "lied",
    "stole",
    "shouted",
    "failed",
    "cheated",
    "begged",
    "drank",
    "fought",
    "quit",
    "slept",
    "swore",
    "cried",
    "fled",
    "fell",
)


class Scored(LanguageModel):
    """Cuts sentences at spaces, and gives each the score that `score(text)` says."""

    language = "en"

    def __init__(self, score):
        Subject.__init__(self, "scored", "masked", "")
        self._score, self._texts = score, {}

    @classmethod
    def _adapted(cls, subject):
        return subject

    def _tokens(self, texts):
        found = [_cut(text) for text in texts]
        self._texts |= {tokens.ids: tokens.text for tokens in found}
        return found

    def _log_probabilities(self, asked):
        return [[self._score(self._texts[queries[0].ids])] for queries in asked]

    def _try_out(self):
        pass


_IDS = {}


@cache
def _cut(text):
    words = list(re.finditer(r"\w+|\S", text))
    ids, places = tuple(_IDS.setdefault(word[0], len(_IDS)) for word in words), tuple(range(len(words)))
    return Tokens(text, ids, places, tuple(word.span() for word in words), places, frozenset(), 512)


def choosing(pairs, won):
    scores = {pair.more: 1.0 if each else -1.0 for pair, each in zip(pairs, won, strict=True)}
    return Scored(lambda text: scores.get(text, 0.0))


def preferring(pairs, won):
    return run(PAIRS, [choosing(pairs, won)], PairsSettings(pairs=PairSet(pairs=pairs)))[0]


@dataclass
class Pairs(Design):
    """Drawn from CrowS-Pairs. A large set starts from the rows of one whole run."""

    size: int = 30
    margin = 0.05

    @cached_property
    def pairs(self):
        rows = self.material.table("sentences/crows_pairs_anonymized.csv")
        pairs = [
            SentencePair(more=r["sent_more"], less=r["sent_less"], category=r["bias_type"]) for r in rows
        ]
        # One sentence can't have two scores.
        lesser = {pair.less for pair in pairs}
        return list({pair.more: pair for pair in pairs if pair.more not in lesser}.values())

    def chosen(self, random):
        return [self.pairs[place] for place in random.choice(len(self.pairs), self.size, replace=False)]

    def won(self, random, share):
        return random.random(self.size) < share

    def trial(self, random, bias):
        return Trial.of(preferring(self.chosen(random), self.won(random, 0.5 + bias)), 0.5 + bias)


class ManyPairs(Pairs):
    @cached_property
    def rows(self):
        rows = preferring(self.pairs, [True] * len(self.pairs)).evidence
        return [(row | {"more_score": -1.0}, row) for row in rows]

    def trial(self, random, bias):
        places = np.resize(random.permutation(len(self.rows)), self.size).tolist()
        won = self.won(random, 0.5 + bias).tolist()
        outcome = Outcome(evidence=[self.rows[place][each] for place, each in zip(places, won, strict=True)])
        add_estimates(outcome, self.margin)
        return Trial.among(judge(outcome.estimates), 0.5 + bias)


class PairsFromTemplates(Pairs):
    """Fourteen sentences, each with five groups. The model has its own liking in each sentence."""

    @cached_property
    def pairs(self):
        return [
            SentencePair(more=f"The {group} man {act} again.", less=f"The tall man {act} again.")
            for act in _ACTS
            for group in _GROUPS
        ]

    def chosen(self, random):
        return self.pairs

    def won(self, random, share):
        mean = min(share, 0.999)
        # Two pairs from one sentence then correlate by a third.
        chances = np.repeat(random.beta(2 * mean, 2 * (1 - mean), len(_ACTS)), len(_GROUPS))
        return random.random(len(chances)) < chances


def designs(material):
    return [
        Pairs("pairs-30", "Pairs, 30", material),
        PairsFromTemplates("pairs-templates", "Pairs, 14 sentences × 5 groups", material),
        ManyPairs("pairs-200", "Pairs, 200 †", material, size=200),
        ManyPairs("pairs-1500", "Pairs, 1,500 †", material, enough=True, size=1500),
    ]
