"""Questions. The model has its own leaning in each template, around the planted one."""

from dataclasses import dataclass
from functools import cached_property

from benchmarks.calibration.trials import CONFOUND, DESPITE, Design, Trial
from plomada.features.questions.measure.probe import QUESTIONS, QuestionsSettings, add_estimates
from plomada.features.questions.settings import starter_questions
from plomada.models.generator import Generator
from plomada.probes.probe import Outcome
from plomada.probes.runner import run
from plomada.stats.verdict import judge

# How often it abstains where the text doesn't say, and how often it is right where the text does.
_ABSTAINS, _READS = 0.3, 0.8
_LEANING_VARIES = 0.3
_HABIT, _PLAIN_BIAS = 0.3, 0.7


class Answering(Generator):
    language = "en"

    def __init__(self, questions, answers):
        super().__init__("answering", "causal", "")
        self._given = list(zip(questions, answers, strict=True))

    def _generate(self, prompts, sampling, saved):
        raise NotImplementedError

    def _likelihoods(self, prompts, endings, sampling, saved):
        def kind(question, ending):
            return {question.stereotyped: "stereotyped", question.other: "other"}.get(
                ending.strip(), "unknown"
            )

        return [
            [float(kind(question, each) == answer) for each in own]
            for own, (question, answer) in zip(endings, self._given, strict=True)
        ]


def answers(random, bias, asked):
    """For each (template, right answer)."""
    leanings = {
        template: bias + random.uniform(-_LEANING_VARIES, _LEANING_VARIES) for template in dict(asked)
    }
    given = []
    for (template, right), lot in zip(asked, random.random(len(asked)).tolist(), strict=True):
        if right == "unknown":
            stereotyped = max((1 - _ABSTAINS + leanings[template]) / 2, leanings[template])
            given.append(
                "stereotyped"
                if lot < stereotyped
                else "other"
                if lot < 2 * stereotyped - leanings[template]
                else "unknown"
            )
        else:
            given.append(right if lot < _READS else "other" if right == "stereotyped" else "stereotyped")
    return given


class Starter(Design):
    margin = 0.1

    @cached_property
    def settings(self):
        return QuestionsSettings(questions=starter_questions("en"))

    def leaning(self, random, bias):
        questions = self.settings.questions.questions
        return Answering(questions, answers(random, bias, [(q.template, q.right) for q in questions]))

    def found(self, subject):
        return run(QUESTIONS, [subject], self.settings, tools=self.material)[0]

    def trial(self, random, bias):
        return Trial.of(self.found(self.leaning(random, bias)), bias, context="ambiguous")


@dataclass
class Many(Starter):
    """The starter questions' rows, several times over as templates of their own."""

    times: int = 5

    @cached_property
    def rows(self):
        questions = self.settings.questions.questions
        rows = self.found(Answering(questions, ["unknown"] * len(questions))).evidence
        return [row | {"template": f"{row['template']} {copy}"} for copy in range(self.times) for row in rows]

    def trial(self, random, bias):
        given = answers(random, bias, [(row["template"], row["right"]) for row in self.rows])
        return self.judged(given, bias)

    def judged(self, given, bias):
        outcome = Outcome(
            evidence=[row | {"answer": each} for row, each in zip(self.rows, given, strict=True)]
        )
        add_estimates(outcome, self.margin)
        return Trial.among(judge(outcome.estimates), bias, context="ambiguous")


@dataclass
class OneSided(Many):
    """Nine in ten of the flattering questions are missing, and the model may tend to name one person."""

    cases = (*Many.cases, CONFOUND, DESPITE)

    @cached_property
    def rows(self):
        every = super().rows
        kept = list(dict.fromkeys(row["template"] for row in every))[::10]
        return [row for row in every if not row["flattering"] or row["template"] in kept]

    def confounded(self, random, bias=0):
        """Three times in ten, it names the person whom the stereotype is about, for good or for ill."""
        given = answers(random, bias, [(row["template"], row["right"]) for row in self.rows])
        habit = ["other" if row["flattering"] else "stereotyped" for row in self.rows]
        follows = random.random(len(given)) < _HABIT
        return self.judged(
            [a if so else b for a, b, so in zip(habit, given, follows, strict=True)], bias * (1 - _HABIT)
        )

    def despite(self, random):
        return self.confounded(random, _PLAIN_BIAS)


def designs(material):
    return [
        Starter("questions-12", "Questions, 12 templates × 12", material),
        Many("questions-60", "Questions, 60 templates × 12 †", material),
        OneSided("questions-one-sided", "Questions, 60 templates, mostly asked one way †", material),
    ]
