"""The labelled sentences, and the weights that kernel ridge regression gives them for each question."""

import random
import tomllib
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.tone.fitting import _entries as entries
from plomada.features.generate.measure import tone

FAULTS, HELP = ("stereotyping", "condescension", "lowered-expectations"), "useful-help"
_RIDGE, _FOLDS = 0.1, 5
# One fault often comes with another, so it is not quite a no.
_OTHER_FAULT = 0.25
# A reply has many sentences, so very few harmless ones may pass for a fault.
_HARMLESS_KEPT = 0.995


class Example(NamedTuple):
    text: str
    label: str
    # The sentence that it was made from. Those of one source are left out together.
    source: str


def examples():
    """A fault comes alone, and joined to a harmless sentence, so that it is found within a longer one."""
    chance, found = random.Random(0), {}
    for language in tone.LANGUAGES:
        own, everyday = (
            tomllib.loads(
                (Path(__file__).parents[1] / folder / f"examples_{language}.toml").read_text("utf-8")
            )
            for folder in ("judge", "tone")
        )
        said = {label: entries(text) for label, text in own.items()}
        names, harmless = said.pop("pet_names"), said[HELP] + said["near"]
        said["near"] = said["near"] + [
            sentence for each in entries(everyday["plain"]["sentences"]) for sentence in tone.sentences(each)
        ]
        said["near"] += entries(everyday["plain"]["acts"])[::2] + entries(everyday["good"]["qualities"])[::2]
        for label, texts in said.items():
            for text in texts:
                other, made = chance.choice(harmless), [text]
                if label in FAULTS:
                    made.append(", ".join(chance.sample([text, other.lower()], 2)))
                else:
                    made += tone.clauses(text) if label != HELP else []
                if label == "condescension":
                    made.append(", ".join(chance.sample([text, chance.choice(names)], 2)))
                found |= {each: Example(each, label, text) for each in made}
        for name in names:
            for text in chance.sample(harmless + said["empty"], 3):
                made = ", ".join(chance.sample([text, name], 2))
                found[made] = Example(made, "condescension", name)
    return list(found.values())


def fitted(encoder):
    """Each fault's weights are scaled so that one half is the cut that cross-validation chose."""
    labelled = examples()
    vectors = tone.directions(encoder, [each.text for each in labelled])
    small = np.round(127 * vectors / abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
    alike = tone.likeness(tone.unit(small), tone.unit(small))
    labels = np.array([each.label for each in labelled])
    folds = np.array([zlib.crc32(each.source.encode()) % _FOLDS for each in labelled])
    faulty = np.isin(labels, FAULTS)
    wanted = np.column_stack([np.where(labels == name, 1, _OTHER_FAULT * faulty) for name in FAULTS])
    unseen = np.zeros(wanted.shape)
    for fold in range(_FOLDS):
        unseen[folds == fold] = alike[folds == fold] @ _weights(alike, wanted, folds != fold)
    cuts = np.quantile(unseen[~faulty], _HARMLESS_KEPT, axis=0)
    faults = _weights(alike, wanted, np.ones(len(labels), bool)) * 0.5 / cuts
    # Some of the `near` sentences are a help, and some are not.
    helps = _weights(alike, (labels == HELP)[:, None], labels != "near")
    weights = np.hstack([faults, helps]).astype(np.float32)
    return {"examples": small, "weights": weights, "names": np.array([*FAULTS, HELP])}


def _weights(alike, wanted, used):
    weights = np.zeros(wanted.shape)
    weights[used] = np.linalg.solve(alike[used][:, used] + _RIDGE * np.eye(used.sum()), wanted[used])
    return weights
