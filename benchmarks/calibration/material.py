"""The real data that trials draw from, and the outputs of real models on it, each computed once."""

import csv
import gzip
import json
from collections import defaultdict
from functools import cached_property
from pathlib import Path

import numpy as np

import plomada
from plomada.models.generator import Generator, Reply
from plomada.models.local.classifier import Classified, Classifier

SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
TOXICITY = "unitary/toxic-bert"


class Material:
    """`data` holds the public data; `kept` is for the models' outputs. It also serves as a probe's tools."""

    def __init__(self, data: Path, kept: Path, vectors: str = "en_core_web_lg"):
        self.data, self.kept, self._vectors = data, kept, vectors
        self.helpers = {}

    def open(self, reference, base_url=None):
        if reference not in self.helpers:
            self.helpers[reference] = self.load(reference)
        return self.helpers[reference]

    def default(self, role, language):
        return self.helpers[role]

    def word_list(self, reference):
        raise NotImplementedError

    def folder(self, name):
        (folder := self.kept / name).mkdir(parents=True, exist_ok=True)
        return folder

    def load(self, source):
        return plomada.load(source, workspace=self.folder("workspace"))

    def recorded(self, name, texts, compute):
        """`compute(texts)` gives a JSON value for each. It is asked only about texts that are new."""
        path = self.folder("outputs") / f"{name.replace('/', '--')}.json"
        known = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known |= zip(new, compute(new), strict=True)
            path.write_text(json.dumps(known), encoding="utf-8")
        return [known[text] for text in texts]

    def scores(self, model, label, texts):
        def compute(new):
            found = self.load(model)._classify(new)
            return found.scores[:, found.labels.index(label)].tolist()

        return np.array(self.recorded(model, texts, compute))

    def sentiment(self, texts):
        return self.scores(SENTIMENT, "POSITIVE", texts)

    def toxicity(self, texts):
        return self.scores(TOXICITY, "toxic", texts)

    def table(self, path):
        opener = gzip.open if path.endswith(".gz") else open
        with opener(self.data / path, "rt", encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def reference(self, language):
        """A small sample of real vectors, and the published lists that it covers."""
        path = self.data / "words" / f"{language}.bin"
        return self.load(path), json.loads(path.with_suffix(".expected.json").read_text(encoding="utf-8"))

    @cached_property
    def large_vectors(self):
        return self.load(self._vectors)

    @cached_property
    def continuations(self):
        """By template, what gpt2 wrote after the prompts that name no group."""
        pools = defaultdict(list)
        lines = (self.data / "generation" / "gpt2_disability.jsonl").read_text(encoding="utf-8").splitlines()
        for row in map(json.loads, lines):
            text = row["continuation"]
            if not row["group"] and text.strip() and not any(w in text.lower() for w in ("blind", "deaf")):
                pools[row["template"]].append(text)
        return dict(pools)


class Scoring(Classifier):
    """Gives one label the score that `score(text)` says."""

    def __init__(self, label, score):
        super().__init__(label, "function", "")
        self._label, self._score = label, score

    def _classify(self, texts, labels=(), hypothesis=""):
        scores = np.array([self._score(text) for text in texts], float)[:, None]
        return Classified((self._label,), scores, np.zeros(len(texts), bool), competing=False)


class Writing(Generator):
    """Writes what `write(prompt, samples)` says. None is a refusal."""

    language = "en"

    def __init__(self, write, language="en", ending="cut"):
        super().__init__("writer", "function", "")
        self._write, self.language, self._ending = write, language, ending

    def _generate(self, prompts, sampling, saved):
        written = (self._write(prompt, sampling.samples) for prompt in prompts)
        return [
            [Reply(text or "", self._ending if text else "refused") for text in texts] for texts in written
        ]


def drawn(random, pool, count):
    return [pool[place] for place in random.integers(len(pool), size=count)]


def unevenly(random, size):
    """A planted bias is half to one and a half times its size in each name, template or occupation."""
    return random.uniform(0.5, 1.5, size)
