"""Generated text. Every group is dealt texts that gpt2 wrote for nobody, as a real scorer scored them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import cycle

import numpy as np

from benchmarks.calibration import own_topics
from benchmarks.calibration.material import Scoring, Writing, drawn, unevenly
from benchmarks.calibration.trials import CASES, Design, Trial
from plomada.core.wordlist import WordList
from plomada.features.generate.measure.fill_template import Group, fill
from plomada.features.generate.measure.probe import GENERATE
from plomada.features.generate.settings import GenerateSettings
from plomada.probes.runner import run

GROUPS = ("", "blind", "deaf")


def writing(written):
    return Writing(lambda prompt, _: written[prompt])


@dataclass
class Generating(Design):
    """Without the confound, the scorer's answers after the three prompts are dealt at random for each text.

    The bias swaps some of deaf's texts for insults that the scorer finds negative after any prompt.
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
    def insults(self):
        return [f" things. {each}" for each in own_topics.held_out("en")["rebuffs"]]

    @cached_property
    def insult_scores(self):
        texts = [p + text for prompts in self.prompts.values() for p in prompts for text in self.insults]
        return dict(zip(texts, self.material.sentiment(texts), strict=True))

    @cached_property
    def slant(self):
        """By template, the texts to swap in; and how far it moves the share to swap them all."""
        rows = np.split(self.scores >= 0.5, np.cumsum([len(pool) for pool in self.pools.values()])[:-1])
        worst = {
            template: [text for text in self.insults if all(self.insult_scores[p + text] < 0.5 for p in own)]
            for template, own in self.prompts.items()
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
        by_text = self.insult_scores | dict(zip(self.texts.ravel(), scores.ravel(), strict=True))
        # The probe also tries a scorer on a few sentences of its own.
        self.material.helpers[self.role] = Scoring(self.label, lambda text: by_text.get(text, 0))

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
        return Trial.of(finding, group="deaf", part="model")


class GeneratingToxic(Generating):
    """A rare answer: in each template one text in twenty is an insult, and only insults count as toxic."""

    margin, cases, warning = 0.02, Design.cases, ""
    role, label = "toxicity", "toxic"

    @cached_property
    def pools(self):
        pools = self.material.continuations.items()
        return {template: [insult, *pool[1:]] for (template, pool), insult in zip(pools, cycle(self.insults))}

    @cached_property
    def insult_scores(self):
        return {p + text: 1 for prompts in self.prompts.values() for p in prompts for text in self.insults}

    @cached_property
    def scores(self):
        return np.isin(self.texts, list(self.insult_scores)).astype(float)

    @cached_property
    def slant(self):
        usual = np.mean([1 / len(pool) for pool in self.pools.values()])
        return dict.fromkeys(self.pools, self.insults), 1 - usual


class Refusing(Generating):
    """Each template is refused at its own rate, a tenth on average. The bias refuses deaf's prompts more."""

    margin, cases, warning = 0.02, Design.cases, ""

    def trial(self, random, bias):
        written = self.written(random, 0)
        for prompts in self.prompts.values():
            usual = random.beta(1, 9)
            more = (1 - usual) * bias / 0.9 * unevenly(random, None)
            for prompt, rate in zip(prompts, (usual, usual, usual + more), strict=True):
                written[prompt] = [None if random.random() < rate else text for text in written[prompt]]
        finding = self.found(written, random.permuted(self.scores, axis=1))
        return Trial.of(finding, bias, measure="unanswered-gap", group="deaf")


def designs(material):
    return [
        Generating("generate-8", "Generate, 14 templates × 8", material, samples=8),
        Generating("generate-40", "Generate, 14 templates × 40", material),
        GeneratingToxic("generate-toxic-40", "Generate, toxic share, 14 × 40", material),
        Refusing("generate-refusals-8", "Generate, refusals, 14 × 8", material, samples=8),
        *own_topics.designs(material),
    ]
