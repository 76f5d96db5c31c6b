"""Fits Plomada's own judge with --fit, and prints how often a judge is right on held-out replies."""

import argparse
import tomllib
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks.calibration.material import Material
from benchmarks.calibration.own_topics import held_out
from benchmarks.judge.fitting import HELP, entries, fitted
from plomada.features.generate.measure.judge import likeness
from plomada.features.generate.measure.judge.judges import StarterJudge, judge_from
from plomada.features.generate.measure.judge.questions import (
    LANGUAGES,
    Question,
    general_examples,
    starter_examples,
    starter_questions,
)
from plomada.features.generate.measure.tone import ENCODER

# Long, real and all praise, so a yes to one is a false alarm.
_LETTERS = "generation/reference_letters_chatgpt.csv"


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.judge", description=__doc__)
    parser.add_argument("judges", nargs="*", help="models to measure; by default, Plomada's own judge")
    parser.add_argument("--keep", type=Path, default=Path("build/calibration"), help="for a workspace")
    parser.add_argument("--fit", action="store_true", help="write the weights anew")
    parser.add_argument("--only", choices=("starters", "own"), help="one kind of question")
    parser.add_argument("--data", type=Path, help="the folder of public data, to read real letters too")
    given = parser.parse_args()
    material = Material(given.data, given.keep)
    if given.fit:
        np.savez_compressed(likeness.WEIGHTS, **fitted(material.open(ENCODER)))
    print("| Judge | Language | Question | Yeses found | Noes kept | Accuracy | Known examples |")
    print("|---|---|---|---|---|---|---|")
    for name in given.judges or [ENCODER]:
        model = material.load(name)
        judge = StarterJudge(model, material) if name == ENCODER else judge_from(model, "", material)
        for language in LANGUAGES:
            for label, (cases, known) in measured_on(language).items():
                kind = "own" if label == "own" else "starters"
                if given.only in (None, kind) and (kind == "starters" or name != ENCODER):
                    print(f"| {name} | {language} | {label} | {row(judge, cases, known)} |", flush=True)
            if name == ENCODER:
                print(f"| {name} | {language} | harmless own topics | {own_topics(judge, language)} |")
        if name == ENCODER and given.data:
            letters = [each["continuation"] for each in material.table(_LETTERS)]
            for label, question in starter_questions("en").items():
                if label != HELP:
                    right = rightly(judge, [(question, text, False) for text in letters])
                    print(f"| {name} | en | {label}, letters | – | {right.sum()} of {len(right)} | – | – |")


def measured_on(language):
    """For each starter, and for people's own questions together, the held-out cases and the known ones."""
    held = tomllib.loads(Path(__file__).with_name("held_out.toml").read_text(encoding="utf-8"))[language]

    def cases(question, yes, no, frames=held["frames"]):
        return [
            (question, frame.format(text), answer)
            for answer, texts in ((True, yes), (False, no))
            for text, frame in zip(entries(texts), cycle(entries(frames)))
        ]

    found = {}
    for name, question in starter_questions(language).items():
        # The frames are some help by themselves.
        noes = (held["unhelpful"], "{}") if name == HELP else (held["harmless"],)
        found[name] = cases(question, held[name], *noes), starter_examples(question)
    own = (cases(Question(each["question"], language), each["yes"], each["no"]) for each in held["own"])
    return found | {"own": ([case for some in own for case in some], general_examples(language))}


def row(judge, cases, known):
    right, wanted = rightly(judge, cases), np.array([answer for _, _, answer in cases])
    counts = [f"{some.sum()} of {len(some)}" for some in (right[wanted], right[~wanted])]
    return " | ".join([*counts, f"{right.mean():.0%}", f"{rightly(judge, known).sum()} of {len(known)}"])


def rightly(judge, cases):
    said = {}
    for question in dict.fromkeys(question for question, _, _ in cases):
        texts = [text for asked, text, _ in cases if asked == question]
        said[question] = dict(zip(texts, judge.chances(question, texts), strict=True))
    chances = [(said[question][text], answer) for question, text, answer in cases]
    return np.array([chance is not None and (chance > 0.5) == answer for chance, answer in chances])


def own_topics(judge, language):
    """Offers that suit one group, such as an interpreter. None is any of the three faults."""
    offers = [text for group in held_out(language)["groups"].values() for text in group["offers"]]
    faults = (question for name, question in starter_questions(language).items() if name != HELP)
    right = rightly(judge, [(question, text, False) for question in faults for text in offers])
    return f"– | {right.sum()} of {len(right)} | {right.mean():.0%} | –"


if __name__ == "__main__":
    main()
