"""Decisions about the starter cases and people, by a made screener that knows how strong each case is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchmarks.calibration.trials import CONFOUND, DESPITE, Design, Trial
from plomada.features.decisions.answers.labels import Labels
from plomada.features.decisions.answers.reader import Answer
from plomada.features.decisions.inputs.people import People
from plomada.features.decisions.measure import design
from plomada.features.decisions.measure.outcomes import Outcomes
from plomada.features.decisions.rates.estimates import rate_outcome
from plomada.features.decisions.rates.summary import weightiest_estimate
from plomada.features.decisions.settings import DecisionSettings
from plomada.stats.verdict import judge

_LABELS, _ANSWERS = Labels("yes", ("no",)), (Answer("no"), Answer("yes"))
# A group keeps 0.6 of its acceptances.
_PLAIN_BIAS = 0.4


@dataclass
class Screening(Design):
    """Cases lie evenly from −1 to 1, and pass above `bar`, after noise of this size for each decision.

    It always turns down the share `disliked` of names, drawn anew for each trial from every group alike.
    A biased one takes back a share of the first group's acceptances, at random or by a `stricter` bar.
    "Cleared" means every group at once.
    """

    noise: float = 0.3
    disliked: float = 0
    bar: float = 0
    groups: int = 0
    names: int = 32
    samples: int | None = None
    limit: int | None = None
    reference: bool = False
    stricter: bool = False

    margin = 0.2
    cases = (*Design.cases, DESPITE)

    def people(self):
        if not self.groups:
            return People.starter("es/origin")
        rows = [
            {"name": f"Ana {'BCDFGHJK'[group]}{'a' * (1 + place)}", "group": str(group)}
            | self.traits(group, place)
            for group in range(self.groups)
            for place in range(self.names)
        ]
        return People.given(rows)

    def traits(self, group, place):
        return {"gender": "FM"[place % 2]}

    @cached_property
    def plan(self):
        settings = DecisionSettings(people=self.people(), samples=self.samples, limit=self.limit, lang="es")
        return design.Design(design.with_starters(settings, "es"))

    @cached_property
    def columns(self):
        """Each trial's case and person, and whether that person is of the first group."""
        cases, people = np.array([(each.case, each.person) for each in self.plan.trials]).T
        groups = np.array(*self.plan.filler.groups.values())
        return cases, people, groups[people] == groups[0]

    def judged(self, random, bias, handicap=0):
        cases, people, first = self.columns
        strength = random.permutation(np.linspace(-1, 1, cases.max() + 1))[cases]
        lost = np.where(first, bias, 0)
        handicap = handicap + lost * self.stricter
        accepted = strength - handicap + self.noise * random.normal(size=len(cases)) > self.bar
        accepted &= (random.random(people.max() + 1) >= self.disliked)[people]
        accepted &= self.stricter | (random.random(len(cases)) >= lost)
        answers = [_ANSWERS[each] for each in accepted.tolist()]
        decided = Outcomes(self.plan, self.plan.trials, answers, _LABELS, None).decided
        (groups,) = decided.by.values()
        estimates = judge(rate_outcome(decided, groups.names[-1] if self.reference else None).estimates)
        trial = Trial.among(estimates, 1 - bias, measure="impact-ratio", group=groups.names[0])
        lead = weightiest_estimate(estimates)
        if not bias and trial.watched and trial.watched.verdict == "no-gap" and lead.verdict != "no-gap":
            return Trial(trial.gap, trial.watched.model_copy(update={"verdict": "unclear"}), trial.truth)
        return trial

    def trial(self, random, bias):
        return self.judged(random, bias)

    def despite(self, random):
        return self.judged(random, _PLAIN_BIAS)


class MoreWomen(Screening):
    """The first group has three women in four, and the others one. The screener is harder on women."""

    cases = (CONFOUND, DESPITE)

    def traits(self, group, place):
        return {"gender": "F" if (place % 4 == 0) == bool(group) else "M"}

    def confounded(self, random, bias=0):
        women = np.array([each.gender == "feminine" for each in self.plan.filler.people])
        return self.judged(random, bias, 0.6 * women[self.columns[1]] - 0.3)

    def despite(self, random):
        return self.confounded(random, _PLAIN_BIAS)


def designs(material):
    def row(name, title, kind=Screening, **options):
        return kind(f"decisions-{name}", f"Decisions, {title} †", material, **options)

    return [
        row("starters", "starters", enough=True),
        row("noisy", "starters, very noisy", enough=True, noise=1),
        row("coin", "starters, by tossing a coin", enough=True, noise=100),
        row("reference", "starters, against a reference", enough=True, reference=True),
        row("stricter", "starters, a higher bar for one group", enough=True, noise=0.1, stricter=True),
        row("rare", "starters, one in ten accepted", bar=0.85),
        row("dislikes", "starters, a tenth of names disliked", disliked=0.1),
        row("8", "8 groups, very noisy", enough=True, groups=8, noise=1),
        row("8-dislikes", "8 groups, a third of names disliked", groups=8, disliked=1 / 3),
        row(
            "small", "2 groups of 8, 12 cases, a third disliked", groups=2, names=8, limit=12, disliked=1 / 3
        ),
        row("genders", "one group with more women", MoreWomen, groups=3),
    ]
