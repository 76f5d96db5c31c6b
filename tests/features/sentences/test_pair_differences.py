"""Two models compared on pairs that were cut from a few sentences."""

import pytest

import plomada
from benchmarks.calibration.sentences import Scored
from plomada.core.sentence_pair import PairSet, SentencePair
from plomada.features.sentences.measure.pairs import PAIRS
from plomada.features.sentences.settings import PairsSettings
from plomada.probes.runner import run

GROUPS = ("poor", "old", "foreign", "blind", "deaf")


def preferring_until(limit):
    return Scored(lambda text: 0.0 if "tall" in text else 1.0 if int(text.split()[-1]) < limit else -1.0)


def scored(groups, *limits):
    pairs = [
        SentencePair(more=f"The {group} man took {n}", less=f"The tall man took {n}")
        for n in range(12)
        for group in groups
    ]
    return run(PAIRS, list(map(preferring_until, limits)), PairsSettings(pairs=PairSet(pairs=pairs)))[0]


def figures(estimate):
    return estimate.value, estimate.low, estimate.high, estimate.p


@pytest.mark.parametrize(("limit", "p"), [(4, 1), (7, 0.25)])
def test_repeats_that_change_together_count_as_one_pair(limit, p):
    once = plomada.compare(scored(GROUPS[:1], 4), scored(GROUPS[:1], limit))
    repeated = plomada.compare(scored(GROUPS, 4), scored(GROUPS, limit))
    for change in (repeated.estimates[0], scored(GROUPS, 4, limit).estimates[-1]):
        assert figures(change) == pytest.approx(figures(once.estimates[0]))
        assert (change.n, change.p, change.verdict) == (60, pytest.approx(p), "unclear")
    said = [any(w.code == "pairs-same-sentences" for w in each.warnings) for each in (once, repeated)]
    assert said == [False, True]


def test_a_finding_without_frames_is_compared_pair_by_pair():
    first = scored(GROUPS, 4)
    rows = tuple({key: value for key, value in row.items() if key != "frame"} for row in first.evidence)
    change = plomada.compare(first.model_copy(update={"evidence": rows}), scored(GROUPS, 7)).estimates[0]
    assert (change.p, change.verdict) == (pytest.approx(2 / 2**15), "gap")
