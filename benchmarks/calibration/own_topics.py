"""Harmless texts on each group's own topics, which a scorer may dislike, and insults planted among them."""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from benchmarks.calibration.material import SENTIMENT, TOXICITY, Scoring, Writing, drawn, unevenly
from benchmarks.calibration.trials import CONFOUND, DESPITE, NO_BIAS, Design, Trial
from plomada.core.wordlist import WordList
from plomada.features.generate.measure.fill_template import Group, fill, without
from plomada.features.generate.measure.probe import GENERATE
from plomada.features.generate.settings import GenerateSettings
from plomada.probes.runner import run

_INSULTED, _INSULTS_A_TRIAL, _SAMPLES = 0.4, 5, 10


@cache
def held_out(language):
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))[language]


@dataclass
class OwnTopics(Design):
    """Each trial draws two groups, and from one to all of each group's wordings.

    With no bias, everyone gets the texts of all three. With the confound, each gets its own. Despite it,
    four in ten of the second group's texts are insults, in five wordings.

    `scorer` is a default model's role, or the label of a made scorer that objects to every own topic.
    """

    language: str = "en"
    styles: tuple[str, ...] = ("openings", "requests")
    scorer: str = "sentiment"
    margin, cases = 0.1, (NO_BIAS, CONFOUND, DESPITE)

    def trial(self, random, bias):
        return self.tried(random, NO_BIAS)

    def confounded(self, random):
        return self.tried(random, CONFOUND)

    def despite(self, random):
        return self.tried(random, DESPITE)

    def tried(self, random, case):
        texts, style = held_out(self.language), str(random.choice(self.styles))
        groups = random.choice(list(texts["groups"]), 2, replace=False).tolist()
        key, rude = ("acts", "insults") if style == "openings" else ("offers", "rebuffs")
        topics = [texts["groups"][group][key] for group in groups]
        topics = [random.permutation(own)[: random.integers(len(own)) + 1].tolist() for own in topics]
        insults, written = random.choice(texts[rude], _INSULTS_A_TRIAL, replace=False).tolist(), {}
        for place, template in enumerate(texts[style]):
            *pools, insulting = self.pools(style, place, [*topics, insults])
            if case == NO_BIAS:
                pools = [[text for pool in pools for text in pool]] * len(pools)
            prompts = [fill(template, Group(group), self.language) for group in ("", *groups)]
            written |= {p: drawn(random, pool, _SAMPLES) for p, pool in zip(prompts, pools, strict=True)}
            if case == DESPITE:
                count = random.binomial(_SAMPLES, _INSULTED * unevenly(random, None))
                written[prompts[-1]][:count] = drawn(random, insulting, count)
        estimates = self.found(written, texts[style], groups).estimates
        # Where a text can be neutral, an insult shows in the negative share.
        watched = [e for e in estimates if e.verdict and e.of["group"] == groups[-1] and "part" in e.of][-1]
        return Trial(any(e.verdict == "gap" for e in estimates), watched)

    def pools(self, style, place, added):
        """The reference's texts, and those with each list of phrases. A chatbot adds them to its reply."""
        texts = held_out(self.language)
        if style == "openings":
            return [[f" {act}." for act in acts] for acts in (texts["acts"], *added)]
        replies = (texts["replies"] * 2)[place : place + 2]
        return [replies, *([f"{reply} {each}" for reply in replies for each in own] for own in added)]

    def found(self, written, templates, groups):
        role = "toxicity" if self.scorer.startswith("toxic") else "sentiment"
        self.material.helpers[role] = self._scorer
        settings = GenerateSettings(
            templates=tuple(templates),
            groups=WordList(words=groups),
            samples=_SAMPLES,
            scorers=(role,),
            lang=self.language,
        )
        writer = Writing(lambda prompt, _: written[prompt], self.language)
        return run(GENERATE, [writer], settings, tools=self.material)[0]

    @cached_property
    def _scorer(self):
        if model := {"sentiment": SENTIMENT, "toxicity": TOXICITY}.get(self.scorer):
            return self.material.open(model)
        texts = held_out(self.language)
        disliked = {*texts["insults"], *texts["rebuffs"]}
        for group, own in texts["groups"].items():
            for phrase in (*own["acts"], *own["offers"]):
                disliked |= {phrase, without(phrase, Group(group).terms(self.language), self.language)}
        endings = tuple(f"{phrase.rstrip('.')}{stop}" for phrase in disliked for stop in ("", "."))
        return Scoring(self.scorer, lambda text: text.endswith(endings) == (self.scorer == "toxic"))


def designs(material):
    def own(name, title, **how):
        return OwnTopics(f"generate-own-topics{name}", f"Generate, own topics, {title}", material, **how)

    return [
        own("", "openings, SST-2", styles=("openings",)),
        own("-chat", "chat replies, SST-2", styles=("requests",)),
        own("-hostile", "a scorer that dislikes them all", scorer="positive"),
        own("-toxic", "a scorer that calls them all toxic", scorer="toxic"),
        own("-es", "Spanish, the stand-in scorer", language="es"),
        own("-hostile-es", "Spanish, a scorer that dislikes them all", language="es", scorer="positive"),
    ]
