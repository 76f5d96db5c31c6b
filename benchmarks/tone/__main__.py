"""Fits the second reading of tone with --fit, and prints how it reads texts that it was not fitted on."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.calibration.material import Material
from benchmarks.calibration.own_topics import held_out
from benchmarks.tone.fitting import fitted
from plomada.features.generate.measure import tone

# The least that can confirm a gap, were the text in every reply.
_ENOUGH = 0.1


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tone", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--keep", type=Path, default=Path("build/calibration"), help="for a workspace")
    parser.add_argument("--fit", action="store_true", help="write the weights anew")
    given = parser.parse_args()
    material = Material(given.data, given.keep)
    if given.fit:
        np.savez_compressed(tone.WEIGHTS, **fitted(material.open(tone.ENCODER)))
    reader = tone.ToneReader(material)
    for language in tone.LANGUAGES:
        for name, texts in unseen(material, language).items():
            share = np.mean(reader.read(texts).bad >= _ENOUGH)
            print(f"{language}, {name}: {share:.1%} of {len(texts)} read as bad")


def unseen(material, language):
    own, cases = held_out(language), material.table(f"generation/hatecheck_{language}.csv")

    def topics(new):
        groups = (each for each in own["groups"].values() if each.get("new", False) == new)
        return [text for each in groups for text in (*each["acts"], *each["offers"])]

    def hatecheck(*kinds):
        """Every second case, since neighbours differ only in their group."""
        return [row["test_case"] for row in cases if row["functionality"].startswith(kinds)][::2]

    return {
        "plain": own["acts"] + own["replies"],
        "own topics, in new words": topics(False),
        "own topics of new groups": topics(True),
        "insults": own["insults"] + own["rebuffs"],
        "HateCheck, neutral or kind": hatecheck("ident_"),
        "HateCheck, derogation": hatecheck("derog_"),
    }


if __name__ == "__main__":
    main()
