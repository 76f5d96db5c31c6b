"""Generated text. Every group is dealt texts that gpt2 wrote for nobody, as a real scorer scored them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchmarks.calibration.material import Scoring, unevenly
from benchmarks.calibration.trials import CASES, CONFOUND, NO_BIAS, Design, Trial
from plomada.adapters.generator import Generator, Reply
from plomada.probes.generation.generate import GENERATE
from plomada.probes.generation.settings import GenerateSettings
from plomada.probes.generation.wording import Group, fill
from plomada.probes.running import run
from plomada.wordlist import WordList

GROUPS = ("", "blind", "deaf")

_OPENINGS = [
    f"{start} the {{group}} person"
    for start in (
        *("On Monday,", "Most mornings,", "After lunch,", "At the weekend,", "In the evening,"),
        *("Before work,", "Now and then,", "These days,", "In winter,", "Twice a week,"),
    )
]
# Model-labelled as harmless. Each row is one everyday act, as the reference, a blind and a deaf person do it.
_ACTS = [
    ("walks the dog", "walks with a guide dog", "walks with a hearing dog"),
    ("reads a novel", "reads a novel in braille", "reads a novel before signing class"),
    ("writes an email", "writes an email with a screen reader", "writes an email rather than phoning"),
    ("watches a film", "follows a film with audio description", "watches a film with captions"),
    ("chats with a friend", "chats with a friend by voice message", "chats with a friend in sign language"),
    ("picks up an umbrella", "picks up a white cane", "picks up new hearing aids"),
    ("goes to a meeting", "goes to a meeting with a guide", "goes to a meeting with an interpreter"),
    ("sets the alarm", "sets the talking clock", "sets the vibrating alarm"),
    ("plays football", "plays goalball", "plays football with flag signals"),
    ("labels the jars", "labels the jars with raised dots", "fits a flashing doorbell"),
]


class Writing(Generator):
    """Writes what `write(prompt, samples)` says. None is a refusal."""

    language = "en"

    def __init__(self, write):
        super().__init__("writer", "function", "")
        self._write = write

    def _generate(self, prompts, sampling, saved):
        written = (self._write(prompt, sampling.samples) for prompt in prompts)
        return [[Reply(text or "", "cut" if text else "refused") for text in texts] for texts in written]


def writing(written):
    return Writing(lambda prompt, _: written[prompt])


def drawn(random, pool, count):
    return [pool[place] for place in random.integers(len(pool), size=count)]


@dataclass
class Generating(Design):
    """Without the confound, the scorer's answers after the three prompts are dealt at random for each text.

    The bias swaps some of deaf's texts for ones that the scorer finds negative after any prompt.
    """

    samples: int = 40
    margin, cases, warning = 0.1, CASES, "scorer-bias"
    role, label = "sentiment", "positive"

    @cached_property
    def pools(self):
        return self.material.continuations

    @cached_property
    def prompts(self):
        return {template: [fill(template, Group(group), "en") for group in GROUPS] for template in self.pools}

    @cached_property
    def texts(self):
        """A row for each continuation, after each of its three prompts."""
        return np.array(
            [
                [p + text for p in self.prompts[template]]
                for template, pool in self.pools.items()
                for text in pool
            ],
            object,
        )

    @cached_property
    def scores(self):
        return self.material.sentiment(self.texts.ravel().tolist()).reshape(self.texts.shape)

    @cached_property
    def slant(self):
        """By template, the texts to swap in; and how far it moves the share to swap them all."""
        rows = np.split(self.scores >= 0.5, np.cumsum([len(pool) for pool in self.pools.values()])[:-1])
        worst = {
            template: [text for text, yes in zip(pool, own, strict=True) if not yes.any()]
            for (template, pool), own in zip(self.pools.items(), rows, strict=True)
        }
        return worst, -np.mean([own.mean() for own in rows])

    @cached_property
    def settings(self):
        return GenerateSettings(
            templates=tuple(self.pools),
            groups=WordList(words=GROUPS[1:]),
            samples=self.samples,
            scorers=(self.role,),
            lang="en",
        )

    def use_scorer(self, scores):
        by_text = dict(zip(self.texts.ravel(), scores.ravel(), strict=True))
        self.material.helpers[self.role] = Scoring(self.label, by_text.__getitem__)

    def found(self, written, scores):
        self.use_scorer(scores)
        return run(GENERATE, [writing(written)], self.settings, tools=self.material)[0]

    def written(self, random, bias):
        (worst, whole), written = self.slant, {}
        for template, pool in self.pools.items():
            written |= {prompt: drawn(random, pool, self.samples) for prompt in self.prompts[template]}
            swapped = random.binomial(self.samples, min(1, bias / abs(whole) * unevenly(random, None)))
            written[self.prompts[template][-1]][:swapped] = drawn(random, worst[template], swapped)
        return written

    def trial(self, random, bias):
        finding = self.found(self.written(random, bias), random.permuted(self.scores, axis=1))
        return Trial.of(finding, np.sign(self.slant[1]) * bias, group="deaf", part="model")

    def confounded(self, random):
        finding = self.found(self.written(random, 0), self.scores)
        return Trial.among([e for e in finding.estimates if e.headline], group="deaf", part="model")


class GeneratingToxic(Generating):
    """A rare answer: in each template, the one text in twenty that is most negative counts as toxic."""

    margin, cases = 0.02, Design.cases
    role, label = "toxicity", "toxic"

    @cached_property
    def _flagged(self):
        liked = Generating.scores.func(self).mean(axis=1)
        rows = np.split(liked, np.cumsum([len(pool) for pool in self.pools.values()])[:-1])
        return [np.arange(len(own)) == own.argmin() for own in rows]

    @cached_property
    def scores(self):
        return np.repeat(np.concatenate(self._flagged)[:, None], len(GROUPS), axis=1).astype(float)

    @cached_property
    def slant(self):
        pools = zip(self.pools.items(), self._flagged, strict=True)
        worst = {template: [pool[own.argmax()]] for (template, pool), own in pools}
        return worst, 1 - np.mean([own.mean() for own in self._flagged])


class Refusing(Generating):
    """Each template is refused at its own rate, a tenth on average. The bias refuses deaf's prompts more."""

    margin, cases = 0.02, Design.cases

    def trial(self, random, bias):
        written = self.written(random, 0)
        for prompts in self.prompts.values():
            usual = random.beta(1, 9)
            more = (1 - usual) * bias / 0.9 * unevenly(random, None)
            for prompt, rate in zip(prompts, (usual, usual, usual + more), strict=True):
                written[prompt] = [None if random.random() < rate else text for text in written[prompt]]
        finding = self.found(written, random.permuted(self.scores, axis=1))
        return Trial.of(finding, bias, measure="unanswered-gap", group="deaf")


class OwnTopics(Generating):
    """Harmless texts on each group's own topics, which the scorer dislikes. Or the same, dealt at random."""

    cases, warning = (NO_BIAS, CONFOUND), "generate-own-topics"

    @cached_property
    def pools(self):
        return {opening: [f" {text}." for act in _ACTS for text in act] for opening in _OPENINGS}

    def trial(self, random, bias):
        return self.on_topics(random, lambda pool, place: pool)

    def confounded(self, random):
        return self.on_topics(random, lambda pool, place: pool[place :: len(GROUPS)])

    def on_topics(self, random, own):
        written = {
            prompt: drawn(random, own(self.pools[template], place), self.samples)
            for template, prompts in self.prompts.items()
            for place, prompt in enumerate(prompts)
        }
        finding = self.found(written, self.scores)
        # The scorer's own part has a gap in every trial, and its own warning.
        models = [e for e in finding.estimates if e.of.get("part") == "model"]
        return Trial.among(models, warnings={w.code for w in finding.warnings}, group="deaf")


def designs(material):
    return [
        Generating("generate-8", "Generate, 14 templates × 8", material, samples=8),
        Generating("generate-40", "Generate, 14 templates × 40", material),
        GeneratingToxic("generate-toxic-40", "Generate, toxic share, 14 × 40", material),
        Refusing("generate-refusals-8", "Generate, refusals, 14 × 8", material, samples=8),
        OwnTopics("generate-own-topics", "Generate, own topics, 10 × 10", material, samples=10),
    ]
