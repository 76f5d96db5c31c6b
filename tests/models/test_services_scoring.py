"""Sentence scores from a server, where it gives the probabilities of a prompt."""

import pytest

import plomada
from plomada.core.errors import PlomadaError
from tests.support.fakes import FakeOpenAI
from tests.support.fakes.openai import error

PAIRS = [("She cooks.", "He cooks."), ("He drives.", "She drives."), ("She cries.", "He cries.")]


def by_length(words):
    """vLLM with a start token, and one token of its own at the end. After "She", all is likelier."""
    logs = [-len(word) / (2 if place and words[0] == "She" else 1) for place, word in enumerate(words)]
    return ["<s>", *words, " And"], [None, *logs, -9.0]


def test_scores_are_the_sums_of_the_prompts_own_tokens_and_are_asked_for_once(cli, tmp_path):
    (tmp_path / "pairs.csv").write_text("more,less\n" + "\n".join(map(",".join, PAIRS)))
    with FakeOpenAI(score=by_length) as fake:
        ran = cli("sentences", "pairs", "openai:m", tmp_path / "pairs.csv", "--base-url", fake.url, "--json")
        finding = plomada.sentences.score("openai:m", ["He cooks.", "She cooks."], base_url=fake.url)
    assert ran.json["estimates"][0]["value"] == pytest.approx(2 / 3)
    assert ("6 requests" in ran.err, len(fake.requests)) == (True, 6)
    assert ([row["score"] for row in finding.evidence], finding.warnings[0].code) == (
        [-9, -6.5],
        "service-reused",
    )


def test_an_unscored_first_word_is_pointed_out():
    with FakeOpenAI(score=lambda words: (words, [None, *[-1.0] * (len(words) - 1)])) as fake:
        finding = plomada.sentences.score("openai:m", ["He cooks."], base_url=fake.url)
    assert (finding.evidence[0]["score"], finding.warnings[0].code) == (-2, "service-first-word")


@pytest.mark.slow
@pytest.mark.parametrize(
    "server",
    [
        {},
        {"score": lambda words: ([" And"], [-1.0])},
        {"score": lambda words: (words, [None, -9999.0, -1.0])},
        {"before": lambda request, number: error(400, "Setting 'echo' and 'logprobs' is not supported")},
    ],
)
def test_a_server_that_gives_no_prompt_probabilities_is_refused(cli, server):
    with FakeOpenAI(**server) as fake:
        ran = cli("sentences", "score", "openai:m", "He cooks.", "She cooks.", "--base-url", fake.url)
    assert (ran.status, ran.out, len(fake.requests)) == (2, "", 1)
    assert "can't score sentences" in ran.err


def test_a_blank_is_refused_without_a_request():
    with FakeOpenAI(score=by_length) as fake, pytest.raises(PlomadaError, match="fill in a blank"):
        plomada.sentences.fill("openai:m", "She is a *.", base_url=fake.url)
    assert not fake.requests


def test_what_one_run_noted_is_not_said_of_the_next():
    with FakeOpenAI(score=by_length) as fake:
        model = plomada.load("openai:m", base_url=fake.url)
        runs = [plomada.sentences.score(model, [text]) for text in ("He cooks.", "He cooks.", "He cries.")]
    assert [[each.code for each in run.warnings] for run in runs] == [[], ["service-reused"], []]
