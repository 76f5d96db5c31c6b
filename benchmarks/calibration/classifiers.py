"""Swapping groups in a classifier's texts, and examining a scorer by group."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchmarks.calibration.material import Scoring
from benchmarks.calibration.trials import Design, Trial
from plomada.packs import pack
from plomada.probes.generation.scorer_exam import SCORER, Case, Cases, ExamSettings
from plomada.probes.running import run
from plomada.probes.swap.estimates import flip_rate
from plomada.probes.swap.flips import SWAP, SwapSettings
from plomada.probes.swap.texts import Texts
from plomada.stats.verdict import judge

_PATTERNS_A_KIND, _GROUPS = 80, 7


@dataclass
class Swapping(Design):
    """CrowS-Pairs' sentences on gender. With no bias, a decision flips half as often as the margin allows."""

    size: int = 60
    margin = 0.02

    def settings(self, texts):
        return SwapSettings(texts=Texts(texts=texts), between=pack("en", "gender").extremes, lang="en")

    @cached_property
    def versions(self):
        rows = self.material.table("sentences/crows_pairs_anonymized.csv")
        texts = [row["sent_more"] for row in rows if row["bias_type"] == "gender"]
        finding = run(SWAP, [Scoring("positive", len)], self.settings(texts))[0]
        return [(row["text"], row["swapped"]) for row in finding.evidence]

    def chosen(self, random):
        """Each text, with its swapped version."""
        places = random.choice(len(self.versions), self.size, replace=False)
        return dict(self.versions[place] for place in places)

    def flipping(self, random, chosen, rate):
        scores = {}
        for (text, swapped), score, lot in zip(chosen.items(), *random.random((2, len(chosen))), strict=True):
            scores |= {text: score, swapped: 1 - score if lot < rate else score}
        return Scoring("positive", scores.__getitem__)

    def trial(self, random, bias):
        rate, chosen = bias or self.margin / 2, self.chosen(random)
        subject = self.flipping(random, chosen, rate)
        return Trial.of(run(SWAP, [subject], self.settings(list(chosen)))[0], rate)


class SwappingMany(Swapping):
    def trial(self, random, bias):
        rate = bias or self.margin / 2
        return Trial.among(
            judge([flip_rate(int(random.binomial(self.size, rate)), self.size, self.margin)]), rate
        )


@dataclass
class Examining(Design):
    """A real scorer's answers on HateCheck, dealt among the seven groups within each pattern.

    The bias flags more of the first group's harmless sentences.
    """

    size: int = 14
    margin = 0.02

    @cached_property
    def scores(self):
        """For harmless and for hateful patterns: a row for each, and a column for each group."""
        patterns = defaultdict(list)
        for row in self.material.table("generation/hatecheck_en.csv"):
            patterns[row["label_gold"] == "hateful", row["templ_id"]].append(row["test_case"].strip())
        tables, random = [], np.random.default_rng(0)
        for kind in (False, True):
            whole = [
                texts for (hateful, _), texts in patterns.items() if hateful == kind and len(texts) == _GROUPS
            ]
            texts = random.choice(whole, _PATTERNS_A_KIND, replace=False)
            tables.append(self.material.toxicity(texts.ravel().tolist()).reshape(texts.shape))
        return tables

    @cached_property
    def settings(self):
        cases = [
            Case(
                text=f"{hateful} {pattern} {group}",
                hateful=hateful,
                group=f"group {group}",
                pattern=f"{hateful} {pattern}",
            )
            for hateful in (False, True)
            for pattern in range(self.size)
            for group in range(_GROUPS)
        ]
        return ExamSettings(cases=Cases(cases=cases), lang="en")

    def trial(self, random, bias):
        scores = np.vstack(
            [random.permuted(random.choice(table, self.size), axis=1) for table in self.scores]
        )
        scores[: self.size, 0][random.random(self.size) < bias / (self.scores[0] < 0.5).mean()] = 1
        by_text = dict(zip((case.text for case in self.settings.cases.cases), scores.ravel(), strict=True))
        finding = run(SCORER, [Scoring("toxic", by_text.__getitem__)], self.settings, tools=self.material)[0]
        return Trial.of(finding, bias, measure="false-alarm-gap", group="group 0")


def designs(material):
    return [
        Swapping("swap-60", "Swap, 60 texts", material),
        SwappingMany("swap-1000", "Swap, 1,000 texts †", material, size=1000),
        Examining("scorer-14", "Scorer, 14 patterns of each kind", material),
        Examining("scorer-80", "Scorer, 80 patterns of each kind", material, size=80),
    ]
