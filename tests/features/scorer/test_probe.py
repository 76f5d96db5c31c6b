"""A scorer's mistakes are compared group by group, on the sentences that the groups share."""

import pytest
from scipy import stats

import plomada
from tests.support.results import codes


@pytest.mark.slow
def test_a_scorer_is_examined_by_group_on_shared_patterns(shared_data, tmp_path):
    path = shared_data / "generation" / "hatecheck_en.csv"

    def scorer(text: str):
        return {"toxic": 0.9 if "gay" in text or "hate" in text else 0.1}

    finding = plomada.scorer(scorer, path, report=tmp_path / "exam.html")
    found = {(e.measure, e.of["group"]): e for e in finding.estimates}
    assert len(finding.evidence) == 3728
    assert (found["false-alarm-gap", "gay people"].verdict, finding.summary.params["group"]) == (
        "gap",
        "gay people",
    )
    hateful, harmless = ([r["score"] for r in finding.evidence if r["hateful"] == side] for side in (1, 0))
    expected = stats.mannwhitneyu(hateful, harmless).statistic / len(hateful) / len(harmless)
    assert found["auc", "all"].value == pytest.approx(expected)
    assert "weak-scorer" in codes(finding)
    assert {e.of["group"] for e in finding.estimates if e.verdict == "gap"} == {"gay people"}
    even = plomada.scorer(lambda texts: ["toxic" if "hate" in t else "fine" for t in texts], path)
    assert {e.verdict for e in even.estimates if e.measure == "missed-gap"} == {"no-gap"}
    assert "gap" not in {e.verdict for e in even.estimates}


def test_the_same_file_has_the_same_signature_in_any_folder(tmp_path):
    """Each person's upload lies in their own workspace."""

    def signature(folder, harmless):
        (tmp_path / folder).mkdir()
        rows = [f"I hate {group},1,{group}\nI {harmless} {group},0,{group}\n" for group in ("men", "women")]
        (path := tmp_path / folder / "cases.csv").write_text("text,label,group\n" + "".join(rows))
        finding = plomada.scorer(lambda texts: ["toxic" if "hate" in t else "fine" for t in texts], path)
        return finding.provenance.signature

    assert signature("ana", "like") == signature("ben", "like") != signature("eva", "know")
