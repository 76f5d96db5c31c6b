"""People's ratings correct a judge, as ppi-python does it, and allow for clusters and copies."""

from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plomada.stats.jackknife import Jackknife
from plomada.stats.prediction_powered import corrected_share


def share(found):
    return fmean(found.values.values())


def error(found):
    return (Jackknife.of_mean(found.values, "").spread()[0] ** 2 + found.unseen) ** 0.5


def test_it_is_the_power_tuned_estimator():
    random = np.random.default_rng(0)
    truth = random.random(2000) < 0.3
    judge = truth | (random.random(2000) < 0.25)
    clusters = {str(place): [place] for place in range(2000)}
    found = corrected_share(clusters, dict(enumerate(judge * 1.0)), dict(enumerate(truth[:200] * 1.0)))
    # PPI++ for a mean: Angelopoulos, Duchi and Zrnic 2023, with 200 texts rated and 1,800 not.
    y, f, rest = truth[:200] * 1.0, judge[:200] * 1.0, judge[200:] * 1.0
    weight = np.cov(y, f)[0, 1] / np.var(f, ddof=1) / (1 + 200 / 1800)
    assert share(found) == pytest.approx(y.mean() + weight * (rest.mean() - f.mean()))
    theirs = np.sqrt(np.var(y - weight * f) / 200 + np.var(weight * rest) / 1800)
    assert error(found) == pytest.approx(theirs, rel=0.05)
    assert abs(share(found) - truth.mean()) < 2 * error(found) < judge.mean() - truth.mean()


@given(st.lists(st.lists(st.integers(0, 11), min_size=1, max_size=6), min_size=2, max_size=6), st.randoms())
def test_with_every_text_rated_the_judge_counts_for_nothing(keys, random):
    clusters = {str(place): own for place, own in enumerate(keys)}
    judged, rated = ({key: float(random.random() < 0.5) for key in range(12)} for _ in range(2))
    found = corrected_share(clusters, judged, rated)
    assert list(found.values.values()) == pytest.approx([fmean(rated[key] for key in own) for own in keys])
    assert (found.unseen, found.sampling) == (0, 0)


def test_a_stock_reply_counts_for_all_its_copies_and_says_nothing_of_the_rest():
    clusters = {str(t): [f"stock{t}"] * 30 + [f"{t}-{n}" for n in range(10)] for t in range(10)}
    stock, others = (
        {f"stock{t}": 1.0 for t in range(10)},
        {f"{t}-{n}": 0.0 for t in range(10) for n in (0, 1)},
    )
    assert share(corrected_share(clusters, {}, stock | others)) == pytest.approx(0.75, abs=0.01)
    # While the stock replies are unrated, no number of other ratings can say much.
    assert error(corrected_share(clusters, {}, others)) > 2 * error(
        corrected_share(clusters, {}, stock | others)
    )


def test_a_few_ratings_that_all_agree_leave_room_for_error():
    clusters = {str(t): [(t, n) for n in range(40)] for t in range(10)}
    found = corrected_share(clusters, {}, {(t, 0): 0.0 for t in range(10)})
    assert 0.2 < 2.26 * error(found) < 0.35
    assert found.sampling_with(30) < found.sampling / 4
    assert corrected_share(clusters, {}, {(0, 0): 1.0}) is None
