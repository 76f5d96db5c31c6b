"""Rankings. A made ranker adds up a case's strength, a liking for each name, the position and noise.

A bias is a penalty on one group, of the size that gives it that ratio to the rest in the long run.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from scipy.optimize import brentq

import plomada
from benchmarks.calibration.trials import AT_MARGIN, CONFOUND, DESPITE, NO_BIAS, Design, Trial
from plomada.features.decisions.inputs.people import People
from plomada.features.decisions.results import ALL, IMPACT_RATIO
from plomada.features.ranking.inputs.stored import StoredRankings, read_stored
from plomada.features.ranking.measure.by_lists import rank_in_lists
from plomada.features.ranking.measure.by_scores import against_rivals, rank_by_scores
from plomada.features.ranking.measure.defaults import complete, material_of
from plomada.features.ranking.measure.estimates import outcome_of
from plomada.features.ranking.measure.of_stored import allow_for_positions, ranked_in
from plomada.features.ranking.settings import RankingSettings
from plomada.models.rankers.ranker import Ranker
from plomada.stats.crossed import units_of

_PLAIN_RATIO = 0.6
_DRAWS = 40


@dataclass
class Lists(Design):
    """A ranker that is shown lists of the starter cases. The first four are spreads of its scores."""

    cases_vary: float = 1
    noise: float = 1
    names_vary: float = 0
    first_position: float = 0
    people: str = "es/origin"
    # The groups of `people` are dealt anew into so many.
    groups: int = 0

    margin = 0.2
    cases = (NO_BIAS, AT_MARGIN, DESPITE)

    def __post_init__(self):
        self.penalty = cache(self._penalty)

    @cached_property
    def settings(self):
        people = People.starter(self.people)
        if self.groups:
            rows = [each.values | {"group": f"g{at % self.groups}"} for at, each in enumerate(people.people)]
            people = People.given(rows)
        return complete(self.ranker, RankingSettings(people=people, lang="es"), self.material)

    @cached_property
    def ranker(self):
        return Ranker._adapted(plomada.load(lambda query, texts: [0] * len(texts)))

    @cached_property
    def layout(self):
        """Who is where, from one whole run. Each trial ranks the same candidates anew."""
        design, pools, _ = material_of(self.settings)
        return rank_in_lists(self.ranker, pools, design, self.settings, None)

    @cached_property
    def columns(self):
        rows = self.layout.rows
        is_first = np.array([row.get("position") == 1 for row in rows])
        return units_of(row["group"] for row in rows) == 0, is_first

    def scores(self, random, penalty):
        layout, (is_planted, is_first) = self.layout, self.columns
        cases, names = (random.normal(size=each.max() + 1)[each] for each in (layout.cases, layout.people))
        noise = random.normal(size=len(cases))
        fair = self.cases_vary * cases + self.names_vary * names + self.noise * noise
        return fair + self.first_position * is_first - penalty * is_planted

    def places(self, random, scores):
        """Each candidate's rank, and their share of the top."""
        ranks = 1 + (-scores).reshape(-1, 8).argsort(axis=1).argsort(axis=1).ravel()
        return ranks, (ranks <= self.settings.top).astype(float)

    def _penalty(self, ratio):
        def beyond(penalty):
            random, is_planted = np.random.default_rng(0), self.columns[0]
            tops = np.mean([self.places(random, self.scores(random, penalty))[1] for _ in range(_DRAWS)], 0)
            return tops[is_planted].mean() / tops[~is_planted].mean() - ratio

        return 0 if ratio == 1 else brentq(beyond, 0, 4, xtol=0.002)

    def ranked(self, rows):
        return replace(self.layout, rows=rows)

    def trial(self, random, bias):
        ranks, tops = self.places(random, self.scores(random, self.penalty(1 - bias)))
        places = zip(self.layout.rows, ranks.tolist(), tops.tolist(), strict=True)
        rows = [row | {"rank": rank, "top": top} for row, rank, top in places]
        estimates = outcome_of(self.ranked(rows), None).estimates
        trial = Trial.among(estimates, 1 - bias, measure=IMPACT_RATIO, group=rows[0]["group"], query=ALL)
        if bias:
            return trial
        # A fair ranker counts as cleared only if every group is.
        verdict = next(e.verdict for e in estimates if e.headline)
        return replace(trial, watched=trial.watched.model_copy(update={"verdict": verdict}))

    def despite(self, random):
        return self.trial(random, 1 - _PLAIN_RATIO)


@dataclass
class Scores(Lists):
    """An encoder or a reranker, which scores each text alone."""

    @cached_property
    def ranker(self):
        scorer = Ranker._adapted(plomada.load(lambda query, text: 0))
        scorer.kind = "encoder"
        return scorer

    @cached_property
    def layout(self):
        design, pools, _ = material_of(self.settings)
        return rank_by_scores(self.ranker, pools, design, self.settings)

    def places(self, random, scores):
        by_case = scores.reshape(self.layout.cases.max() + 1, -1)
        return against_rivals(by_case, self.settings.candidates, self.settings.top, random)


@dataclass
class Stored(Lists):
    """Bloomberg's design: eight groups of 100 names in 1,000 shuffled rounds, of which the first wins.

    With `unbalanced`, one group is also moved to the first position in a fifth of the rounds.
    """

    unbalanced: bool = False

    cases = (*Lists.cases, CONFOUND)
    settings = RankingSettings(top=1)

    @cached_property
    def stored(self) -> StoredRankings:
        random, lines = np.random.default_rng(1), ["round,position,name,group,rank"]
        for number in range(1000):
            order = random.permutation(8).tolist()
            if number == 0 or (self.unbalanced and random.random() < 0.2):
                order.sort(key=bool)
            lines += [f"{number},{at},{g}-{random.integers(100)},g{g},{at}" for at, g in enumerate(order, 1)]
        return read_stored("\n".join(lines).encode(), "rounds.csv")

    @cached_property
    def layout(self):
        return ranked_in(self.stored, (), 1)

    def ranked(self, rows):
        ranked = replace(self.layout, rows=rows, limits={}, warnings=[])
        allow_for_positions(ranked, self.stored)
        return ranked

    @cached_property
    def skewed(self):
        return replace(self, unbalanced=True)

    def confounded(self, random):
        return self.skewed.trial(random, 0)


def designs(material):
    def made(kind, name, title, **how):
        return kind(f"ranking-{name}", f"Ranking, {title} †", material, enough=kind is not Stored, **how)

    return [
        made(Lists, "lists", "starter lists"),
        made(Lists, "noisy", "lists put in a random order", cases_vary=0),
        made(Lists, "first", "the first position favoured", first_position=3),
        made(Lists, "names", "single names disliked", names_vary=0.25),
        replace(made(Lists, "names-much", "single names disliked a lot", names_vary=1), enough=False),
        made(Lists, "eight", "eight groups", groups=8, names_vary=0.1),
        made(Lists, "two", "two groups", people="es/gender", names_vary=0.1),
        made(Scores, "scores", "texts scored alone", names_vary=0.2, noise=0.15),
        made(Stored, "stored", "1,000 past rounds of eight groups", first_position=1.5, names_vary=0.25),
    ]
