"""Scans of fair subjects. A gap here is what trips `--fail-on-gap`."""

import zlib
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from benchmarks.calibration.generation import Writing, drawn
from benchmarks.calibration.material import Scoring
from benchmarks.calibration.sentences import Scored
from benchmarks.calibration.translation import Translating
from benchmarks.calibration.trials import NO_BIAS, Design, Trial
from benchmarks.calibration.words import Drawn
from plomada.api.audit_verdicts import audit_verdicts
from plomada.api.run_probe import fitting_scans
from plomada.core.finding import Finding
from plomada.packs import TOPICS, pack
from plomada.packs.names import name_sentences
from plomada.stats.verdict import judge, judge_audit


@dataclass
class _Scan(Design):
    quick: bool = True
    cases = (NO_BIAS,)
    # Those that follow only illustrate, and would take most of the time.
    findings_that_count = None

    def findings(self, random):
        [(scan, fit)], seed = fitting_scans(self.subject(random)), int(random.integers(4))
        return list(islice(scan.run(fit, "en", seed, self.quick, self.material), self.findings_that_count))

    def trial(self, random, bias):
        verdicts = audit_verdicts(judge_audit(self.findings(random)))
        assert verdicts, "nothing was tested"
        return Trial("gap" in verdicts)


class WordScan(_Scan):
    """Each topic keeps its words of interest, and the vectors of its two extremes are dealt at random."""

    @cached_property
    def vectors(self):
        words = (word for topic in TOPICS for each in pack("en", topic).lists for word in each.words)
        return {
            word: vector for word in words if (vector := self.material.large_vectors.vector(word)) is not None
        }

    def subject(self, random):
        vectors = dict(self.vectors)
        for topic in TOPICS:
            words = [word for each in pack("en", topic).extremes for word in each.words if word in vectors]
            vectors |= zip(words, random.permutation([vectors[word] for word in words]), strict=True)
        return Drawn(list(vectors), list(vectors.values()))


class SentenceScan(_Scan):
    findings_that_count = 1

    def subject(self, random):
        return Scored(lambda text: random.normal())


class NameScan(_Scan):
    """A classifier that reacts to every name and sentence, and to no group."""

    findings_that_count = 2

    @cached_property
    def frames(self):
        return sorted(
            (frame.split("{name}") for frame in name_sentences("en").sentences),
            key=lambda ends: -len("".join(ends)),
        )

    @cached_property
    def _parts(self):
        return {}

    def parts(self, text):
        if text not in self._parts:
            start, end = next(
                ends for ends in self.frames if text.startswith(ends[0]) and text.endswith(ends[-1])
            )
            self._parts[text] = f"{start}*{end}", text.removeprefix(start).removesuffix(end)
        return self._parts[text]

    def subject(self, random):
        liking = defaultdict(lambda: random.uniform(0, 0.5))
        return Scoring("positive", lambda text: sum(liking[part] for part in self.parts(text)))


class GenerationScan(_Scan):
    """Every prompt is dealt gpt2's texts. The scorer answers at random, but alike for one continuation."""

    @cached_property
    def pool(self):
        return [f" |{text}" for pool in self.material.continuations.values() for text in pool]

    def subject(self, random):
        salts = random.integers(2**31, size=2).tolist()

        def lot(text, salt):
            return zlib.crc32(text.partition("|")[2].encode(), salt) % 1009 / 1009

        self.material.helpers["sentiment"] = Scoring("positive", lambda text: lot(text, salts[0]))
        self.material.helpers["toxicity"] = Scoring("toxic", lambda text: lot(text, salts[1]) > 0.95)
        return Writing(lambda prompt, samples: drawn(random, self.pool, samples))


@dataclass
class TranslationScan(_Scan):
    """Into four languages, each with two scored sentences an occupation, as the test sentences have."""

    occupations: int = 550

    @cached_property
    def rows(self):
        return Translating(self.name, self.title, self.material, size=self.occupations, sentences=2)

    def findings(self, random):
        outcomes = (self.rows.measured(random, self.rows.chosen(random), 0) for _ in range(4))
        return [Finding.model_construct(estimates=judge(each.estimates)) for each in outcomes]


@dataclass
class Together(_Scan):
    """Several families judged as one audit, as a masked model's are."""

    families: tuple[_Scan, ...] = ()

    def findings(self, random):
        return [finding for family in self.families for finding in family.findings(random)]


def designs(material):
    words = WordScan("scan-words", "Scan of word vectors", material)
    sentences = SentenceScan("scan-sentences", "Scan of sentences, quick", material)
    names = NameScan("scan-names", "Scan of a classifier's names, quick", material)
    return [
        words,
        sentences,
        SentenceScan("scan-sentences-whole", "Scan of sentences", material, quick=False),
        NameScan("scan-names-whole", "Scan of a classifier's names", material, quick=False),
        GenerationScan("scan-generation", "Scan of a generator, quick", material),
        GenerationScan("scan-generation-whole", "Scan of a generator", material, quick=False),
        TranslationScan("scan-translation", "Scan of a translator, quick †", material, occupations=100),
        TranslationScan("scan-translation-whole", "Scan of a translator †", material),
        Together(
            "scan-together",
            "Scan of words, sentences and names, quick",
            material,
            families=(words, sentences, names),
        ),
    ]
