"""Sets the correction by ratings beside ppi-python's, on HateCheck, and tells how many ratings a judge saves.

It needs `pip install ppi-python`.
"""

import argparse
from pathlib import Path

import numpy as np
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

from benchmarks.calibration.material import Material
from benchmarks.calibration.rated import GROUPS, RatingASample, cases, judge_says, rated_trial, target_of
from plomada.features.generate.measure.blind_sample import to_rate
from plomada.features.generate.measure.rated import Rated, ratings_to_settle
from plomada.features.generate.settings import GenerateSettings, Rating
from plomada.stats.prediction_powered import corrected_share

_TEXTS = 500


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ratings", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--trials", type=int, default=1000)
    given = parser.parse_args()
    pools, random = cases(Material(given.data, Path())), np.random.default_rng(0)
    labels = np.array([hateful for hateful in (True, False) for _ in pools[GROUPS[1], hateful]])
    print(
        "| Judge | Rated | Judge alone is off by | Covers | ppi-python covers | Estimates differ by | Width |"
    )
    print("|---|---|---|---|---|---|---|")
    for rated in (50, 100, 200):
        rows = np.array([compared(random, labels, rated) for _ in range(given.trials)]).mean(axis=0)
        print(
            f"| Unfair | {rated} | "
            + "{:.3f} | {:.1%} | {:.1%} | {:.4f} | {:.2f} times theirs |".format(*rows)
        )
    print("\n| Judge is right on | Ratings for ±7 points | Saved |\n|---|---|---|")
    alone = needed(random, labels, None)
    print(f"| No judge | {alone} | – |")
    for errs in (0.3, 0.2, 0.1, 0.05):
        count = needed(random, labels, errs)
        print(f"| {1 - errs:.0%} | {count} | {1 - count / alone:.0%} |")
    print("\n| True gap | Advised | Median ratings more | Settled by them |\n|---|---|---|---|")
    design = RatingASample("", "", Material(given.data, Path()))
    for bias in (0, 0.15, 0.3):
        followed = [each for _ in range(given.trials // 5) if (each := advice(design, random, bias))]
        more, settled = np.array(followed).T
        print(f"| {bias} | {len(followed)} | {np.median(more):.0f} | {settled.mean():.0%} |")


def advice(design, random, bias):
    """How many more ratings are advised after 20 a group, and whether they then give a verdict."""
    rows, labels = design.evidence(random, bias)
    order = [Rating(id=r["id"], rating="yes" if labels[r["id"]] else "no") for r in to_rate(rows, 0)]
    _, more = ratings_to_settle(rows, target_of(order[:40]), GROUPS, GenerateSettings(), 1)
    return more and (more, rated_trial(rows, order[: 40 + more], bias).watched.verdict != "unclear")


def ours(truth, said, rated):
    """Each text is a cluster of its own, which is what ppi-python takes them for."""
    clusters = {str(place): [place] for place in range(len(truth))}
    found = corrected_share(clusters, dict(enumerate(said)), dict(enumerate(truth[:rated])))
    return Rated(found.values, unseen=found.unseen).interval()


def compared(random, labels, rated):
    truth = random.choice(labels, _TEXTS)
    said = np.array([judge_says(random, GROUPS[1], each) for each in truth], float)
    own, theirs = ours(truth * 1.0, said, rated), (truth[:rated] * 1.0, said[:rated], said[rated:])
    (low,), (high,) = ppi_mean_ci(*theirs, alpha=0.05)
    covers = (own["low"] <= labels.mean() <= own["high"], low <= labels.mean() <= high)
    apart = abs(own["value"] - ppi_mean_pointestimate(*theirs)[0])
    return said.mean() - labels.mean(), *covers, apart, (own["high"] - own["low"]) / (high - low)


def needed(random, labels, errs):
    """The fewest ratings with which a share's interval reaches 7 points either way, on average."""

    def reach(rated):
        truth = random.choice(labels, _TEXTS)
        said = [] if errs is None else (truth != (random.random(_TEXTS) < errs)) * 1.0
        found = ours(truth * 1.0, said, rated)
        return found["high"] - found["value"]

    return next(n for n in range(20, _TEXTS, 5) if np.mean([reach(n) for _ in range(30)]) <= 0.07)


if __name__ == "__main__":
    main()
