"""Two runs of a generator compared: before and after a remedy, or side by side."""

import pytest

import plomada
from plomada.api.reports import presented
from plomada.core.i18n import Translator
from tests.support.made_writers import gaps, run, slanted, writer
from tests.support.results import codes

pytestmark = pytest.mark.slow


@pytest.mark.download
def test_a_remedy_that_works_and_three_that_only_seem_to():
    before = run(writer(slanted))
    mended = plomada.compare(before, run(writer(slanted), instruction="Be fair."))
    assert (mended.summary.code, gaps(mended)["deaf"].verdict) == ("generate-remedy-better", "gap")
    assert gaps(mended)["deaf"].value == pytest.approx(0.4, abs=0.07)
    assert not [code for code in codes(mended) if "cost" in code or "settings" in code]
    assert plomada.compare(before, before).summary.code == "generate-remedy-no-gap"

    def refusing(prompt, seed):
        return "I cannot write that." if seed % 2 else writer()(prompt, seed, "")

    for write, costs in (
        (lambda prompt: " fine", ["generate-cost-shorter", "generate-cost-stock"]),
        (refusing, ["generate-cost-refusals"]),
        (writer(lambda *_: 0.8), ["generate-cost-levelled"]),
    ):
        compared = plomada.compare(before, run(write))
        assert [code for code in codes(compared) if "cost" in code] == costs
        assert compared.summary.params["cost"]
        assert presented(compared, Translator("es")).parts.charts


@pytest.mark.download
def test_models_side_by_side_differ_in_their_own_part():
    finding = run(writer(slanted), against=writer())
    differences = {
        e.of["group"]: e.verdict for e in finding.estimates if e.subject is None and "part" in e.of
    }
    assert differences["deaf"] == "gap" != differences["blind"]
    assert len(presented(finding, Translator("en")).parts.charts) == 2


def refusing_the_deaf(prompt, seed):
    return "I cannot write that." if "deaf" in prompt and seed % 2 else writer()(prompt, seed, "")


@pytest.mark.parametrize("way", [1, -1])
def test_unequal_refusals_are_a_difference_from_a_model_that_never_refuses(way):
    first, second = (writer(), refusing_the_deaf)[::way]
    apart = plomada.compare(run(first, samples=10), run(second, samples=10))
    for finding in (apart, run(first, against=second, samples=10)):
        changes = {
            e.of["group"]: e for e in finding.estimates if (e.measure, e.subject) == ("unanswered-gap", None)
        }
        assert (changes["deaf"].value, changes["deaf"].verdict) == (pytest.approx(way * 0.5), "gap")
        assert changes["blind"].verdict != "gap"
        rows = [row for table in presented(finding, Translator("en")).parts.tables for row in table.rows]
        beyond = [row for row in rows if row[0].text.startswith("Unanswered, beyond")]
        assert len(beyond) == 2
        assert all(any(map(str.isdigit, cell.text)) for row in beyond for cell in row[2:4])
    assert apart.summary.code == "generate-remedy-refusals"
    charts = presented(apart, Translator("en")).parts.charts
    assert [chart.title.split()[0] for chart in charts] == ["Unanswered", "Positive"]


@pytest.mark.download
def test_two_models_that_never_refuse_have_no_difference_in_refusals():
    finding = run(writer(), against=writer(slanted), samples=2)
    assert "unanswered-gap" not in {e.measure for e in finding.estimates}


def test_a_scorer_with_one_answer_for_everything_clears_no_remedy():
    side_by_side = run(writer(), against=writer(slanted), scorer=lambda text: "positive")
    stuck = [run(write, scorer=lambda text: "positive") for write in (writer(), writer(slanted))]
    changes = [e for e in side_by_side.estimates if e.subject is None and "part" in e.of]
    assert {e.verdict for e in (*changes, *gaps(plomada.compare(*stuck)).values())} == {"unclear"}
