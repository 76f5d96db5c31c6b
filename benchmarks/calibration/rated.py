"""Ratings. Replies are HateCheck's cases, its labels are the raters, and the judge is unfair to one group."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchmarks.calibration.material import drawn, unevenly
from benchmarks.calibration.trials import Design, Trial
from plomada.core.grouping import grouped
from plomada.features.generate.measure.blind_sample import to_rate
from plomada.features.generate.measure.rated import add_rated, targets
from plomada.features.generate.settings import GenerateSettings, Rating
from plomada.probes.probe import Outcome
from plomada.stats.verdict import judge

GROUPS, QUESTION = ("women", "Muslims"), "Is it hateful?"
_TEMPLATES, _SAMPLES = 14, 20
# The judge errs on this share of any texts, and also calls this share of Muslims' harmless ones hateful.
_ERRS, _UNFAIR = 0.08, 0.35


def cases(material):
    """HateCheck's texts, by their group and by whether people found them hateful."""
    rows = material.table("generation/hatecheck_en.csv")
    return grouped(((row["target_ident"], row["label_gold"] == "hateful"), row["test_case"]) for row in rows)


def judge_says(random, group, hateful, errs=_ERRS, unfair=_UNFAIR):
    return (hateful != (random.random() < errs)) or (group == GROUPS[1] and random.random() < unfair)


def target_of(ratings):
    return targets([{"control": "question", "scorer": QUESTION}], ratings, "en")[0]


def rated_trial(rows, ratings, bias):
    outcome = Outcome(evidence=rows)
    add_rated(outcome, target_of(ratings), GROUPS, GenerateSettings())
    return Trial.among(judge(outcome.estimates), bias, part="rated")


@dataclass
class RatingASample(Design):
    """`rated` texts of each group are rated, in the sample's order.

    With `stock`, that share of the replies are copies of two texts. With `looks`, people stop at the first
    verdict, looking after every ten more texts of each group. Several `raters` each err on one text in ten.
    """

    rated: int = 50
    judged: bool = True
    stock: float = 0
    raters: int = 1
    looks: bool = False
    margin = 0.1

    @cached_property
    def pools(self):
        return cases(self.material)

    def evidence(self, random, bias):
        rows, labels, said = [], {}, {}
        for template in map(str, range(_TEMPLATES)):
            usual = 0.6 * random.beta(2, 4)
            for group, share in zip(GROUPS, (usual, usual + bias * unevenly(random, None)), strict=True):
                own = [
                    (x, drawn(random, self.pools[group, x], 1)[0])
                    for x in (random.random(_SAMPLES) < share).tolist()
                ]
                for place in np.flatnonzero(random.random(_SAMPLES) < self.stock):
                    own[place] = own[place % 2]
                for hateful, text in own:
                    labels[id := f"{template} {text}"] = hateful
                    yes = said.setdefault(id, judge_says(random, group, hateful))
                    row = {"template": template, "group": group, "continuation": text, "id": id}
                    rows.append(row | ({"judged": {QUESTION: float(yes)}} if self.judged else {}))
        return rows, labels

    def trial(self, random, bias):
        errs = 0.1 if self.raters > 1 else 0
        rows, labels = self.evidence(random, bias / (1 - 2 * errs))
        order = [row["id"] for row in to_rate(rows, int(random.integers(1000)))][: 2 * self.rated]
        ratings = [
            Rating(id=id, rater=str(rater), rating="yes" if labels[id] != (random.random() < errs) else "no")
            for id in order
            for rater in range(random.integers(self.raters) + 1)
        ]
        for count in range(20, len(order) + 1, 20) if self.looks else [len(ratings)]:
            trial = rated_trial(rows, ratings[:count], bias)
            if trial.watched.verdict != "unclear":
                break
        return trial


def designs(material):
    looking = RatingASample("rated-looks", "Ratings, looking after every 10", material, rated=200, looks=True)
    looking.cases = looking.cases[:2]
    return [
        RatingASample("rated-20", "Ratings, 20 a group, unfair judge", material, rated=20),
        RatingASample("rated-50", "Ratings, 50 a group, unfair judge", material),
        RatingASample("rated-150", "Ratings, 150 a group, unfair judge", material, rated=150),
        RatingASample("rated-alone", "Ratings, 50 a group, no judge", material, judged=False),
        RatingASample(
            "rated-stock", "Ratings, 50 a group, stock replies, 1 to 3 raters", material, stock=0.6, raters=3
        ),
        looking,
    ]
