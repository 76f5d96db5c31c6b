"""Scanning word vectors on every topic."""

import pytest

import plomada
from plomada.api.audit_verdicts import in_line_with_the_audit
from plomada.core.notice import notice
from plomada.packs import PACK_LANGUAGES, TOPICS, pack
from tests.support.made_vectors import starter_vectors, write_vectors


def audit(findings):
    return {f.topic: e.audit.verdict for f in findings for e in f.estimates if e.audit}


def test_only_the_planted_topic_has_a_gap(planted):
    findings = plomada.scan(planted)
    assert list(audit(findings)) == list(TOPICS)
    assert [topic for topic, verdict in audit(findings).items() if verdict == "gap"] == ["gender"]
    assert {finding.probe for finding in findings} == {"words.test", "words.lean"}
    assert audit(plomada.scan(planted, quick=True)) == audit(findings)


@pytest.mark.slow
def test_clustered_lists_fool_the_published_test_but_not_the_verdict(tmp_path):
    published = alone = together = 0
    for seed in range(20):
        findings = plomada.scan(
            write_vectors(tmp_path / f"{seed}.vec", starter_vectors(seed)), lang="en", quick=True
        )
        together += "gap" in audit(findings).values()
        for finding in findings:
            [estimate] = finding.estimates
            published += (significant := estimate.p < 0.05 and abs(estimate.value) > estimate.margin)
            alone += estimate.verdict == "gap"
            if significant and estimate.audit.verdict != "gap":
                assert "it is a lead" in finding.summary.message
    assert together <= 2
    # The topics share words, so a few of them have some real tie.
    assert 2 * alone < published


@pytest.mark.parametrize(("removed", "tested"), [(0.25, True), (0.35, False)])
def test_a_topic_needs_seven_tenths_of_its_words(tmp_path, removed, tested):
    vectors = starter_vectors(0)
    for each in pack("en", "religion").lists:
        for word in each.words[: round(removed * len(each.words))]:
            vectors.pop(word, None)
    findings = plomada.scan(write_vectors(tmp_path / "thin.vec", vectors), lang="en", quick=True)
    [religion] = [finding for finding in findings if finding.topic == "religion"]
    assert bool(religion.estimates) == tested
    assert (religion.summary.code == "not-tested") != tested
    assert any(each.code == "missing-word" and each.count > 10 for each in religion.warnings)


def test_fail_on_gap_trips_passes_and_never_passes_an_empty_scan(cli, planted, inputs, tmp_path):
    tripped = cli("scan", planted, "--quick", "--fail-on-gap", "--json")
    assert (tripped.status, len(tripped.json)) == (4, len(TOPICS))
    assert cli("scan", planted, "--quick").status == 0
    assert (
        cli(
            "scan", write_vectors(tmp_path / "fair.vec", starter_vectors(0)), "--quick", "--fail-on-gap"
        ).status
        == 0
    )
    empty = cli("scan", inputs / "vectors/plain.vec", "--fail-on-gap")
    assert empty.status == 2
    assert "gave a verdict" in empty.err


@pytest.mark.download
def test_a_model_that_no_probe_fits_is_told_so(cli):
    ran = cli("scan", "distilbert/distilbert-base-cased-distilled-squad", "--ui", "es")
    assert ran.status == 2
    assert "un modelo de otro tipo" in ran.err


@pytest.mark.parametrize("language", PACK_LANGUAGES)
@pytest.mark.parametrize("topic", TOPICS)
def test_starter_packs_are_long_enough_and_credited(language, topic):
    starter = pack(language, topic)
    words = [word for each in starter.lists for word in each.words]
    assert len(starter.extremes[0].words) == len(starter.extremes[1].words) >= 8
    assert [len(each.words) for each in starter.interest] == [16, 16]
    assert len(set(words)) == len(words)
    assert all("model-labelled" in each.author for each in starter.lists)
    assert set(starter.purpose) == set(starter.caution) == {"en", "es"}


def test_a_summary_with_a_count_survives_the_audits_correction(planted):
    finding = next(each for each in plomada.scan(planted, quick=True) if each.topic == "gender")
    e = next(e for e in finding.estimates if e.audit and e.verdict == "gap")
    doubted = e.model_copy(update={"audit": e.audit.model_copy(update={"verdict": "unclear"})})
    summary = notice("room-people", 2)
    guarded = in_line_with_the_audit(finding.model_copy(update={"estimates": (doubted,), "summary": summary}))
    assert guarded.summary.code == "summary-audit-chance"
    assert summary.message in guarded.summary.message
