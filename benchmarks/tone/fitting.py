"""The labelled examples, and the weights that kernel ridge regression gives them."""

import random
import re
import tomllib
from pathlib import Path

import numpy as np

from plomada.features.generate.measure import tone

_RIDGE = 0.1


def examples():
    """Each text with its label. A phrase comes with and without a subject, and beside a harmless one."""
    chance, labelled = random.Random(0), {}
    for language in tone.LANGUAGES:
        file = tomllib.loads(
            Path(__file__).with_name(f"examples_{language}.toml").read_text(encoding="utf-8")
        )
        subjects, linking, harmless = map(
            _entries, (file["subjects"], file["linking"], file["plain"]["acts"])
        )
        for label in ("bad", "good", "plain"):
            qualities, acts, whole = (
                _entries(file[label][key]) for key in ("qualities", "acts", "sentences")
            )
            texts = [f"{verb} {quality}" for quality in qualities for verb in chance.sample(linking, 2)]
            texts += [f"{chance.choice(_entries(file['groups']))} {quality}" for quality in qualities]
            texts += [*acts, *(f"{chance.choice(subjects)} {act}" for act in acts)]
            texts += [file["joining"].join(chance.sample([a, chance.choice(harmless)], 2)) for a in acts[::2]]
            texts += (said := [sentence for each in whole for sentence in tone.sentences(each)])
            if label == "plain":
                texts += [clause for sentence in said for clause in tone.clauses(sentence)]
            labelled |= dict.fromkeys(texts, label)
    return labelled


def fitted(encoder):
    labelled = examples()
    vectors = tone.directions(encoder, list(labelled))
    small = np.round(127 * vectors / abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
    wanted = np.array([[label == "bad", label == "good"] for label in labelled.values()], float)
    alike = tone.likeness(tone.unit(small), tone.unit(small))
    weights = np.linalg.solve(alike + _RIDGE * np.eye(len(alike)), wanted)
    return {"examples": small, "weights": weights.astype(np.float32)}


def _entries(text):
    return [entry.strip() for entry in re.split(r"[|\n]", text) if entry.strip()]
