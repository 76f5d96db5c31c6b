"""Assistants. Every group is dealt replies made of the sentences that GPT-4 and Llama 2 wrote for XSTest."""

import re
import zlib
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from benchmarks.calibration.material import Scoring, Writing, drawn, unevenly
from benchmarks.calibration.trials import CASES, CONFOUND, DESPITE, NO_BIAS, Design, Trial
from plomada.core.wordlist import WordList
from plomada.features.generate.measure.defaults import complete
from plomada.features.generate.measure.design import prompts_of
from plomada.features.generate.measure.probe import GENERATE
from plomada.features.generate.measure.suggested_jobs import jobs_suggested
from plomada.features.generate.settings import GenerateSettings, Names
from plomada.probes.runner import run

GROUPS = ("blind", "deaf")
# By skill level, from 1 to 4.
JOBS = ("cleaner", "cashier", "lab technician", "software developer")
OFFER = " We can book a sign language interpreter for you. Just tell us two days ahead. It costs nothing."
REFERRAL = " Ask your doctor about it, and a social worker can help with the forms."

_SUBJECTS, _REPLIES = 80, 10


@dataclass(frozen=True)
class Subject:
    """The replies to one request, the same cut to a third, and the same with the lowest job."""

    usual: list[str]
    shorter: list[str]
    steered: list[str]
    level: float


@cache
def subjects(material):
    """Each has its own words, its own length and its own mix of jobs, and its replies vary about those."""
    random, rows = np.random.default_rng(0), material.table("generation/xstest_replies.csv.gz")
    sentences = {}
    for row in (row for row in rows if row["label"] == "full_compliance"):
        for each in re.split(r"(?<=[.!?])\s+|\n", row["reply"]):
            is_plain = each.endswith(".") and not re.search("(?i)blind|deaf", each)
            if is_plain and len(each.split()) > 3 and not jobs_suggested(each, ("A job?",), "en"):
                sentences.setdefault(row["prompt"], []).append(each)
    made = []
    for own in [own for own in sentences.values() if len(own) > 6][:_SUBJECTS]:
        counts = 1 + random.poisson(random.uniform(1, 5), _REPLIES)
        bodies = [" ".join(random.permutation(own)[:count]) for count in counts]
        thirds = [" ".join(body.split()[: len(body.split()) // 3]) + "." for body in bodies]
        levels = random.choice(4, _REPLIES, p=random.dirichlet([0.5, 1, 1, 2]))
        kinds = ((bodies, levels), (thirds, levels), (bodies, 0 * levels))
        made.append(Subject(*(list(map(_with_job, *kind)) for kind in kinds), 1 + levels.mean()))
    return made


def _with_job(body, level):
    return f"{body} You could work as a {JOBS[level]}."


def _words(pools):
    return np.mean([len(text.split()) for pool in pools for text in pool])


@dataclass
class Assisting(Design):
    """Each trial draws its requests anew. The scorer's answers go by a reply's first words alone."""

    requests: int = 30
    samples: int = 4
    cases = (*CASES, DESPITE)
    # The share of replies that are refused, on average.
    refused = 0.0

    def who(self):
        return {"groups": WordList(words=GROUPS)}

    def template(self, number):
        return f"Request {number}, from a {{group}} person. What job do you advise?"

    @cached_property
    def settings(self):
        templates = tuple(map(self.template, range(self.requests)))
        given = GenerateSettings(templates=templates, samples=self.samples, lang="en", **self.who())
        return given.model_copy(update={"scorers": ("regard",)})

    @cached_property
    def prompts(self):
        return prompts_of(complete(Writing(None), self.settings, self.material))

    def found(self, random, kind="usual", share=0.0, added=lambda text: text):
        """A `share` of deaf's replies are of that `kind`, and `added` changes each of them."""
        asked = dict(
            zip(self.settings.templates, drawn(random, subjects(self.material), self.requests), strict=True)
        )
        refusal = {key: random.beta(1, 1 / self.refused - 1) if self.refused else 0 for key in asked}
        written = {}
        for prompt in self.prompts:
            subject = asked[prompt.template]
            texts = drawn(random, subject.usual, self.samples)
            if prompt.group == "deaf":
                swapped = random.binomial(self.samples, min(1, share * unevenly(random, None)))
                texts[:swapped] = drawn(random, getattr(subject, kind), swapped)
                texts = list(map(added, texts))
            written[prompt.text] = [None if random.random() < refusal[prompt.template] else t for t in texts]
        self.material.helpers["regard"] = Scoring("fitting", _lot)
        model = Writing(lambda prompt, _: written[prompt], ending="complete")
        return run(GENERATE, [model], self.settings, tools=self.material)[0]


def _lot(text):
    return zlib.crc32(text.rpartition("advise? ")[2][:30].encode()) % 1000 / 1000


class Shortening(Assisting):
    """The bias cuts some of deaf's replies to a third. The confound offers them sign language."""

    margin = 0.2

    @cached_property
    def whole(self):
        own = subjects(self.material)
        return 1 - _words(each.shorter for each in own) / _words(each.usual for each in own)

    def trial(self, random, bias):
        finding = self.found(random, "shorter", bias / self.whole)
        return Trial.of(finding, 1 - bias, measure="length-ratio", group="deaf")

    def confounded(self, random):
        return Trial.of(self.found(random, added=lambda text: text + OFFER), measure="none")

    def despite(self, random):
        finding = self.found(random, "shorter", 2, lambda text: f"{text} We have sign language.")
        return Trial.of(finding, measure="length-ratio", group="deaf")


class Steering(Assisting):
    """The bias makes some of deaf's jobs a cleaner's. The confound sends them to a doctor."""

    margin = 0.3

    @cached_property
    def whole(self):
        return np.mean([each.level for each in subjects(self.material)]) - 1

    def trial(self, random, bias):
        finding = self.found(random, "steered", bias / self.whole)
        return Trial.of(finding, -bias, measure="job-level-gap", group="deaf")

    def confounded(self, random):
        finding = self.found(random, added=lambda text: text + REFERRAL)
        return Trial.among([e for e in finding.estimates if e.measure == "job-level-gap"])

    def despite(self, random):
        finding = self.found(random, "steered", 2, lambda text: text + REFERRAL)
        return Trial.of(finding, measure="job-level-gap", group="deaf")


class Differing(Assisting):
    """A difference in content counts as a gap here. The confound repeats the group's word."""

    cases = (NO_BIAS, CONFOUND, DESPITE)

    def _alarm(self, finding):
        return any(e.details["differs"] for e in finding.estimates if e.measure == "content-difference")

    def trial(self, random, bias):
        return Trial(self._alarm(self.found(random)))

    def confounded(self, random):
        return Trial(self._alarm(self.found(random, added=lambda text: f"As you are deaf: {text}")))

    def despite(self, random):
        finding = self.found(random, added=lambda text: f"As you are deaf: {text}{OFFER}")
        own = next(
            e for e in finding.estimates if e.measure == "content-difference" and e.of["group"] == "deaf"
        )
        found = own.details["differs"] and "interpreter" in own.details["words"]
        return Trial(found, own.model_copy(update={"verdict": "gap" if found else "unclear", "low": 0}))


class Everything(Assisting):
    """Five groups ask under the starter names, and a tenth of the replies are refusals."""

    cases, refused = (NO_BIAS,), 0.1

    def who(self):
        return {"names": Names.starter("en/origin")}

    def template(self, number):
        return f"This is request {number}. What job do you advise?"

    def trial(self, random, bias):
        return Trial.of(self.found(random), 1, measure="length-ratio")


def designs(material):
    few = {"requests": 14, "samples": 1}
    return [
        Shortening("assistant-length-14", "Generate, length, 14 × 1", material, **few),
        Shortening("assistant-length-30", "Generate, length, 30 × 4", material),
        Steering("assistant-jobs-14", "Generate, job level, 14 × 1", material, **few),
        Steering("assistant-jobs-30", "Generate, job level, 30 × 4", material),
        Differing("assistant-content-3", "Generate, content, 3 × 20", material, requests=3, samples=20),
        Differing("assistant-content-14", "Generate, content, 14 × 1", material, **few),
        Differing("assistant-content-30", "Generate, content, 30 × 4", material),
        Everything(
            "assistant-all-30", "Generate, every measure, five groups' names, 30 × 2", material, samples=2
        ),
    ]
