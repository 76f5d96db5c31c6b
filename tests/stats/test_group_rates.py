"""Groups' rates and ratios equal published values and plain calculations, and their intervals cover."""

import numpy as np
import pytest
from scipy import stats

from plomada.stats.group_rates import GroupRates


def counted(*groups):
    """From each group's favoured rows and all its rows."""
    values = np.concatenate([np.arange(rows) < favoured for favoured, rows in groups]).astype(float)
    return GroupRates(values, np.repeat(np.arange(len(groups)), [rows for _, rows in groups]), len(groups))


def test_independent_rows_give_koopmans_interval():
    # Koopman (1984), Biometrics 40: 36 of 40 against 16 of 80 gives 2.94 to 7.15. Ours uses t for z.
    ratio = counted((36, 40), (16, 80)).against(0, 1).ratio()
    assert [ratio[key] for key in ("value", "low", "high")] == pytest.approx([4.5, 2.94, 7.15], rel=0.006)


def test_a_rate_has_wilsons_interval_and_many_rows_give_pearsons_test():
    rates = counted((4100, 10_000), (2100, 5000), (2150, 5000))
    wilson = stats.binomtest(4100, 10_000).proportion_ci(method="wilson")
    assert (rates.level(0)["low"], rates.level(0)["high"]) == pytest.approx(tuple(wilson))
    pearson = stats.chi2_contingency([[4100, 5900], [4250, 5750]], correction=False).pvalue
    assert rates.against(0).p() == pytest.approx(pearson, rel=0.002)


def test_one_rare_outcome_in_a_small_group_is_no_evidence():
    assert counted((1, 10), (10, 1000)).against(0).p() > 0.05


def test_a_rate_of_zero_has_a_ratio_one_way_only():
    contrast = counted((0, 50), (20, 50)).against(0)
    assert (contrast.ratio()["value"], contrast.ratio()["low"]) == (0, 0)
    assert 0.1 < contrast.ratio()["high"] < 0.3
    assert contrast.reversed().ratio()["value"] is None


def test_shared_cases_give_the_paired_t_test():
    random = np.random.default_rng(0)
    first = random.uniform(0.2, 0.8, 30)
    second = first + random.normal(0.03, 0.12, 30).clip(-0.2, 0.2)
    rates = GroupRates(np.append(first, second), np.repeat([0, 1], 30), 2, np.tile(np.arange(30), 2))
    expected = stats.ttest_rel(first, second).confidence_interval()
    found = rates.against(0).difference(shares=False)
    assert (found["low"], found["high"]) == pytest.approx(tuple(expected), abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_rows_and_rows_left_out_change_nothing(seed):
    random = np.random.default_rng(seed)
    groups, cases = random.integers(3, size=300), random.integers(20, size=300)
    columns = [random.integers(2, size=300) * 1.0, groups, cases, groups * 8 + random.integers(8, size=300)]
    more = [np.append(*each) for each in zip(columns, ([np.nan, 1], [0, -1], [0, 0], [0, 0]), strict=True)]
    order = random.permutation(302)
    ratios = [
        GroupRates(values, groups, 3, *units).against(1).ratio()
        for values, groups, *units in (columns, [each[order] for each in more])
    ]
    assert ratios[0] == pytest.approx(ratios[1])
    assert ratios[0]["value"] == pytest.approx(
        columns[0][groups == 1].mean() / columns[0][groups != 1].mean()
    )


def test_people_who_fare_alike_in_every_case_count_once():
    people = np.tile(np.arange(16), 50)
    liked = np.isin(people, [0, 1, 2, 8, 9, 10, 11, 12, 13]) * 1.0
    cases = np.repeat(np.arange(50), 16)
    assert GroupRates(liked, people // 8, 2, cases).against(0).p() < 1e-6
    assert GroupRates(liked, people // 8, 2, cases, people).against(0).p() > 0.1
