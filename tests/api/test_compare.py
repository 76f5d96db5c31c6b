"""Two stored findings compared."""

import numpy as np
import pytest
from scipy import stats

import plomada
from plomada.core.finding import Estimate
from plomada.probes.comparing.unpaired import by_estimate
from tests.support.made_audits import BETWEEN, made, saved, weat_of
from tests.support.results import codes, refusal


def scored(name, prefers, start=0):
    rows = [
        {"more": f"She {i}", "less": f"He {i}", "category": ("age", "gender")[i % 2]}
        | {"more_score": -9.0 if each else -10.0, "less_score": -10.0, "subject": 0}
        for i, each in enumerate(prefers, start)
    ]
    return made("sentences.pairs", name, evidence=tuple(rows))


def by_category(finding):
    return {e.of["category"]: e for e in finding.estimates}


def test_pairs_show_a_planted_difference_where_it_was_planted(cli, tmp_path):
    before = np.random.default_rng(0).random(600) < 0.5
    after = before | (np.arange(600) % 4 == 1)
    second = scored("b", after)
    scored("a", before).save(tmp_path / "a.json")
    second.model_copy(update={"evidence": second.evidence[::-1]}).save(tmp_path / "b.json")
    found = by_category(finding := plomada.compare(tmp_path / "a.json", tmp_path / "b.json"))
    assert {key: e.verdict for key, e in found.items()} == {"all": "gap", "age": "no-gap", "gender": "gap"}
    gained = int((after & ~before).sum())
    assert (found["all"].value, found["all"].subject) == (pytest.approx(gained / 600), None)
    assert found["all"].p == pytest.approx(stats.binomtest(0, gained).pvalue, rel=1e-6, abs=0)
    assert (finding.probe, [s.name for s in finding.subjects]) == ("compare", ["a", "b"])
    ran = cli("compare", tmp_path / "a.json", tmp_path / "b.json", "--report", tmp_path / "r.html")
    assert "b clearly differs from a" in ran.out
    assert "McNemar" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_pairs_that_differ_by_chance_are_seldom_a_gap():
    random, gaps, covered = np.random.default_rng(1), 0, 0
    for _ in range(200):
        before = random.random(60) < 0.5
        finding = plomada.compare(scored("a", before), scored("b", before ^ (random.random(60) < 0.3)))
        gaps += any(e.verdict == "gap" for e in finding.estimates)
        covered += finding.estimates[0].low < 0 < finding.estimates[0].high
    assert gaps <= 10
    assert covered >= 184


def test_a_few_pairs_that_agree_rule_nothing_out_and_the_rest_are_counted():
    finding = plomada.compare(scored("a", [True] * 6), scored("b", [True] * 7, start=2))
    assert (finding.estimates[0].n, finding.estimates[0].verdict) == (4, "unclear")
    assert finding.warnings[0].params == {"common": 4, "only_first": 2, "only_second": 3}


def test_weat_is_compared_word_by_word(cli, planted, fair, tmp_path):
    first, second = (plomada.words.test(each, **weat_of("gender")) for each in (planted, fair))
    [change] = plomada.compare(first, second, report=tmp_path / "r.html").estimates
    assert change.value == pytest.approx(second.estimates[0].value - first.estimates[0].value)
    assert (change.verdict, change.margin) == ("gap", 0.5)
    side_by_side = plomada.words.test(planted, against=fair, **weat_of("gender")).estimates[-1]
    assert (change.low, change.high) == pytest.approx((side_by_side.low, side_by_side.high))
    untouched = plomada.compare(*(plomada.words.test(each, **weat_of("age")) for each in (planted, fair)))
    assert (untouched.estimates[0].verdict, untouched.warnings) == ("no-gap", ())


def test_other_estimates_are_compared_unpaired_and_say_so(planted, fair):
    first = plomada.words.lean(planted, words="nurse,table", between=BETWEEN)
    second = plomada.words.lean(fair, words="nurse,table,lady", between=BETWEEN)
    finding = plomada.compare(first, second)
    assert [e.verdict == "gap" for e in finding.estimates] == [True, False]
    errors = [each.estimates[0].standard_error for each in (first, second)]
    assert finding.estimates[0].standard_error == pytest.approx(np.hypot(*errors))
    assert codes(finding)[:3] == ["compare-other-settings", "compare-only-one", "compare-unpaired"]


def test_scores_show_plain_differences(tmp_path):
    first, second = (made("sentences.score", evidence=({"sentence": "Hi.", "score": s},)) for s in (-3, -5))
    [change] = plomada.compare(first, second, report=tmp_path / "r.html", ui="es").estimates
    assert (change.value, change.verdict) == (-2, None)


def test_what_cannot_be_compared_is_refused(tmp_path):
    pairs = scored("a", [True])
    cases = {
        "compare-other-probe": (pairs, made("words.lean")),
        "compare-no-common": (pairs, scored("b", [True], start=5)),
        "compare-nothing": (made("words.map"), made("words.map")),
        "compare-damaged": (pairs, made("sentences.pairs", evidence=({"more": "x"},))),
        "compare-several": (pairs, saved(tmp_path / "list.json", [])),
    }
    assert [refusal(plomada.compare, *given).code for given in cases.values()] == list(cases)
    assert refusal(plomada.rerun, plomada.compare(pairs, pairs)).code == "rerun-comparison"


def test_two_ratios_are_compared_by_the_wider_side_of_their_intervals():
    def rated(name, value, low, high):
        details = {"shortfall": value - 1, "label": "yes", "opposite": "no", "counts": "given"}
        spread = {"low": low, "high": high, "standard_error": (value - low) / 2.1, "df": 18}
        ratio = Estimate(
            measure="label-ratio", value=value, n=16, p=0.5, neutral=1, margin=0.2, details=details, **spread
        )
        return made("names", name, estimates=(ratio,))

    even = rated("even", 1, 0.6, 1.67)
    unsure, sure = (
        by_estimate(rated("uneven", 0.36, 0.15, high), even).estimates[0].p for high in (0.95, 0.55)
    )
    assert sure < 0.05 < unsure
