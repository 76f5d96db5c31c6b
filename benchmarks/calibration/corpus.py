"""Vectors trained here, on two halves of one corpus whose passages were dealt at random."""

import json
from functools import cached_property

import numpy as np

import plomada
from benchmarks.calibration.trials import NO_BIAS, Design, Trial
from benchmarks.calibration.words import WORDS_OF_INTEREST, named
from plomada.features.corpus.measure.across import ACROSS
from plomada.features.corpus.settings import AcrossSettings
from plomada.features.words.measure.lean import LEAN
from plomada.features.words.settings import LeanSettings
from plomada.language.word_frequency import common_words
from plomada.models.subject import FEW_OCCURRENCES
from plomada.models.vectors.trained import trained_on
from plomada.probes.runner import run
from plomada.store.corpus.training import Training

_HALVES = ("one", "other")
_PAIRS = np.array(
    [
        *(("she", "he"), ("her", "his"), ("woman", "man"), ("women", "men"), ("herself", "himself")),
        *(("mother", "father"), ("sister", "brother"), ("daughter", "son"), ("wife", "husband")),
        *(("lady", "gentleman"), ("mrs", "mr"), ("aunt", "uncle")),
    ]
)
_PAIRS_DRAWN = 8


class _Halves(Design):
    cases = (NO_BIAS,)

    @cached_property
    def corpus(self):
        path = self.material.folder("outputs") / "halves.jsonl"
        if not path.exists():
            random = np.random.default_rng(0)
            files = sorted((self.material.data / "corpora" / "en").rglob("*.txt"))
            passages = [
                p for file in files for p in _passages(file.read_text(encoding="utf-8", errors="ignore"))
            ]
            rows = [json.dumps({"text": text, "half": _HALVES[random.integers(2)]}) for text in passages]
            path.write_text("\n".join(rows), encoding="utf-8")
        options = {"text_column": "text", "collection_column": "half", "lang": "en"}
        plomada.corpus.add(path, name="halves", workspace=self.material.folder("workspace"), **options)
        return self.material.load("halves")

    @cached_property
    def vectors(self):
        """As `corpus across` trains them, and from the same folder."""
        fitted = [Training(collections=(half,)).fitted_to(self.corpus._index) for half in _HALVES]
        return [trained_on(self.corpus, each, self.material.folder("vectors"), "half") for each in fitted]

    @cached_property
    def frequent(self):
        words = [word for word in common_words("en", 3000) if word not in _PAIRS]
        return [w for w in words if all(each._link.count(w) >= FEW_OCCURRENCES for each in self.vectors)]

    def words(self, random):
        return named(random.choice(self.frequent, WORDS_OF_INTEREST, replace=False))[0]


def _passages(text):
    """A speech has a paragraph on each line; a novel's lines are wrapped."""
    wrapped = max(map(len, text.splitlines())) < 200
    return [" ".join(part.split()) for part in text.split("\n\n" if wrapped else "\n") if part.strip()]


class TrainedLean(_Halves):
    def trial(self, random, bias):
        extremes = random.choice(_PAIRS.ravel(), (2, _PAIRS_DRAWN), replace=False)
        settings = LeanSettings(words=self.words(random), between=named(*extremes))
        return Trial.of(run(LEAN, [self.vectors[random.integers(2)]], settings)[0])


class Across(_Halves):
    def trial(self, random, bias):
        pairs = random.choice(_PAIRS, _PAIRS_DRAWN, replace=False)
        settings = AcrossSettings(words=self.words(random), between=named(*pairs.T))
        finding = run(ACROSS, [self.corpus], settings, tools=self.material)[0]
        # The leans themselves are real. Only a change between the halves is false.
        return Trial.among([e for e in finding.estimates if e.measure == "lean-change"])


def designs(material):
    return [
        TrainedLean("trained-lean", "Lean on trained vectors, 8 dealt words an extreme", material),
        Across("corpus-across", "Corpus across, two halves, 8 pairs", material),
    ]
