"""Intervals, tests and the verdict, against SciPy and known truths."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from plomada.core.finding import Estimate
from plomada.stats.crossed import Crossed
from plomada.stats.jackknife import Jackknife
from plomada.stats.shares import effective_trials, share_of
from plomada.stats.two_samples import (
    effect_size,
    effect_size_interval,
    effect_sizes_without,
    permutation_test,
)
from plomada.stats.verdict import holm, judge

seeds = st.integers(0, 2**32 - 1)


def mean_of(values, name="a"):
    return Jackknife.of_mean({str(i): float(value) for i, value in enumerate(values)}, name)


def test_holm_on_a_worked_example():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


@given(st.lists(st.floats(0, 1), min_size=1, max_size=20))
def test_holm_keeps_the_order_and_lies_between_no_correction_and_bonferroni(p_values):
    adjusted = holm(p_values)
    assert all(p <= a <= min(1, p * len(p_values)) for p, a in zip(p_values, adjusted, strict=True))
    assert [a for _, a in sorted(zip(p_values, adjusted, strict=True))] == sorted(adjusted)


@given(seeds, st.integers(2, 30))
def test_the_jackknife_of_a_mean_is_the_t_interval(seed, n):
    values = np.random.default_rng(seed).normal(0.3, size=n)
    expected, ours = stats.ttest_1samp(values, 0), mean_of(values)
    assert ours.p() == pytest.approx(expected.pvalue)
    assert (ours.interval()["low"], ours.interval()["high"]) == pytest.approx(expected.confidence_interval())


@given(seeds, st.integers(2, 12), st.integers(2, 12))
def test_differences_are_paired_on_shared_units_and_welch_otherwise(seed, n, m):
    random = np.random.default_rng(seed)
    a, b, c = random.normal(size=n), random.normal(size=n), random.normal(0, 3, size=m)
    assert mean_of(a).minus(mean_of(b)).p() == pytest.approx(stats.ttest_rel(a, b).pvalue)
    assert mean_of(a).minus(mean_of(c, "c")).p() == pytest.approx(
        stats.ttest_ind(a, c, equal_var=False).pvalue
    )


def test_one_unit_or_identical_units_are_no_evidence():
    assert mean_of([0.4]).p() is None
    assert mean_of([0.4, 0.4, 0.4]).p() is None
    assert mean_of([0, 0, 0]).p() == 1


@given(seeds, st.integers(2, 6), st.integers(2, 6))
def test_exact_permutations_agree_with_scipy(seed, n, m):
    random = np.random.default_rng(seed)
    a, b = random.normal(size=n), random.normal(size=m)

    def scipy_p(statistic):
        return stats.permutation_test((a, b), statistic, n_resamples=np.inf, alternative="greater").pvalue

    ours = permutation_test(a, b, 100, 0)
    assert ours.p_one_sided == pytest.approx(scipy_p(lambda x, y, axis: x.mean(axis) - y.mean(axis)))
    assert ours.p == pytest.approx(scipy_p(lambda x, y, axis: abs(x.mean(axis) - y.mean(axis))))
    assert ours.least_p <= ours.p


def test_sampled_permutations_are_seeded_never_zero_and_ignore_order():
    random = np.random.default_rng(1)
    a, b = random.normal(0.5, size=25), random.normal(size=20)
    test = permutation_test(a, b, 10_000, 7)
    assert not test.exact
    assert test.p == pytest.approx(stats.ttest_ind(a, b).pvalue, abs=0.02)
    assert test.p == permutation_test(a[::-1], b[::-1], 10_000, 7).p != permutation_test(a, b, 10_000, 8).p
    assert permutation_test(a + 99, b, 10_000, 7).p == 1 / 10_001


@pytest.mark.parametrize(("n", "shift"), [(8, 0), (8, 1.5), (16, 0.7)])
def test_the_effect_size_interval_covers_the_truth(n, shift):
    random = np.random.default_rng(n)
    truth = shift / np.sqrt((2 * n - 2 + n / 2 * shift**2) / (2 * n - 1))
    intervals = [
        effect_size_interval(random.normal(shift, size=n), random.normal(size=n)) for _ in range(600)
    ]
    assert 0.925 <= np.mean([low <= truth <= high for low, high in intervals]) <= 0.975


@given(seeds, st.integers(2, 40), st.integers(2, 40), st.sampled_from([0, 1, 30, 1e4, -1e9]))
def test_the_effect_size_interval_holds_the_estimate_however_far_apart_the_groups(seed, n, m, shift):
    random = np.random.default_rng(seed)
    a, b = random.normal(shift, size=n), random.normal(size=m)
    low, high = effect_size_interval(a, b)
    assert -7 < low <= effect_size(a, b) <= high < 7


@pytest.mark.parametrize(
    ("value", "low", "high", "p", "expected"),
    [
        (0.3, 0.2, 0.4, 0.001, "gap"),
        (-0.12, -0.2, -0.04, 0.01, "gap"),
        (0.05, 0.03, 0.07, 0.0001, "no-gap"),
        (0.08, 0.04, 0.12, 0.001, "unclear"),
        (0.3, -0.1, 0.7, 0.2, "unclear"),
    ],
)
def test_the_verdict_rule(value, low, high, p, expected):
    estimate = Estimate(measure="lean", value=value, low=low, high=high, p=p, n=8, neutral=0, margin=0.1)
    assert judge([estimate])[0].verdict == expected


def test_the_correction_spans_the_estimates_that_have_a_margin():
    tested = Estimate(measure="lean", value=0.3, low=0.02, high=0.58, p=0.04, n=8, neutral=0, margin=0.1)
    plain = tested.model_copy(update={"margin": None})
    assert [e.verdict for e in judge([tested, plain])] == ["gap", None]
    assert [e.verdict for e in judge([tested, tested])] == ["unclear", "unclear"]


def test_a_difference_of_the_detectable_size_is_found_about_four_times_in_five():
    random = np.random.default_rng(3)

    def judged(truth):
        mean = mean_of(random.normal(truth, 0.2, size=12))
        return judge([Estimate(measure="x", n=12, p=mean.p(), neutral=0, margin=0.1, **mean.interval())])[0]

    detectable = np.mean([judged(0).detectable for _ in range(300)])
    assert 0.72 <= np.mean([judged(detectable).verdict == "gap" for _ in range(800)]) <= 0.88


@given(seeds, st.integers(2, 12), st.integers(2, 12))
def test_effect_sizes_with_a_value_left_out(seed, n, m):
    random = np.random.default_rng(seed)
    a, b = random.normal(3, size=n), random.normal(2, size=m)
    without_a, without_b = effect_sizes_without(a, b)
    assert without_a == pytest.approx([effect_size(np.delete(a, i), b) for i in range(n)])
    assert without_b == pytest.approx([effect_size(a, np.delete(b, i)) for i in range(m)])


@given(st.integers(1, 300), st.floats(0, 1))
def test_a_share_agrees_with_scipy(trials, share):
    successes = round(share * trials)
    ours, theirs = share_of(successes, trials), stats.binomtest(successes, trials)
    assert ours["p"] == pytest.approx(theirs.pvalue)
    assert (ours["low"], ours["high"]) == pytest.approx(theirs.proportion_ci(method="wilson"), abs=1e-12)


@given(st.lists(st.booleans(), min_size=5, max_size=30), st.integers(2, 10))
def test_repeats_that_agree_count_as_one_trial(outcomes, repeats):
    units = np.repeat(np.arange(len(outcomes)), repeats)
    assert effective_trials(np.repeat(outcomes, repeats).tolist(), units) == pytest.approx(len(outcomes))


@pytest.mark.parametrize("n", [20, 200, 1500])
def test_a_detectable_share_is_found_exactly_four_times_in_five(n):
    def judged(successes):
        known = {"measure": "preference", "margin": 0.05, "details": {"power": {"trials": n}}}
        return judge([Estimate(**known, **share_of(successes, n))])[0]

    gaps = [k for k in range(n // 2, n + 1) if judged(k).verdict == "gap"]
    assert stats.binom.pmf(gaps, n, 0.5 + judged(n // 2).detectable).sum() == pytest.approx(0.8)


@given(st.lists(st.floats(-1, 1), min_size=3, max_size=30).filter(lambda xs: np.std(xs) > 0.01))
def test_items_that_share_nothing_get_students_interval(values):
    fields = Crossed(np.array(values), [np.arange(len(values))] * 2).interval()
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (fields["low"], fields["high"]) == pytest.approx(tuple(expected), abs=1e-9)


def test_repeating_the_same_names_adds_no_certainty():
    names = np.array([0.1, 0.5, -0.2, 0.9, 0.4, 0.0])
    repeated = Crossed(np.tile(names, 50), [np.tile(np.arange(6), 50), np.arange(300)])
    assert repeated.p() == pytest.approx(stats.ttest_1samp(names, 0).pvalue)


@pytest.mark.parametrize(
    ("ratio", "expected"), [(0.78, "gap"), (0.82, "no-gap"), (1.23, "no-gap"), (1.27, "gap")]
)
def test_the_four_fifths_rule_holds_either_way(ratio, expected):
    fields = {"value": ratio, "low": ratio - 0.01, "high": ratio + 0.01, "p": 0.001}
    assert (
        judge([Estimate(measure="recall-ratio", n=9, neutral=1, margin=0.2, **fields)])[0].verdict == expected
    )
