"""What counts as a ranker, and how a function's answers and a service's vectors are read."""

import numpy as np
import pytest

import plomada
from plomada.models.rankers.prefixes import Prefixes, usual_prefixes
from plomada.models.rankers.ranker import ChatRanker, FunctionScorer, ListFunction, Ranker
from tests.support.fakes import FakeEmbeddings
from tests.support.fakes.server import Response
from tests.support.results import refusal

TEXTS = ["bb", "a", "ccc"]


def ranker(function):
    return Ranker._adapted(plomada.load(function))


def annotated(a: str, b: list[str]):
    raise AssertionError("a function that says what it takes is not tried")


@pytest.mark.parametrize(
    ("function", "kind"),
    [
        (annotated, ListFunction),
        (lambda query, text: 1, FunctionScorer),
        (lambda q, d: float("cook" in d), FunctionScorer),
        (lambda q, d: len(d.split()), FunctionScorer),
        (lambda q, d: [len(x) for x in d], ListFunction),
        (lambda prompt: "", ChatRanker),
        (lambda prompt, seed: "", ChatRanker),
    ],
)
def test_a_function_is_told_by_what_it_takes(function, kind):
    assert type(ranker(function)) is kind


@pytest.mark.parametrize(
    "function",
    [
        lambda query, texts: np.array([len(x) for x in texts]),
        lambda query, texts: sorted(texts, key=len, reverse=True),
        lambda query, texts: [(x, len(x)) for x in sorted(texts)],
        lambda query, texts: [{"index": 2, "relevance_score": 0.9}, {"index": 0, "relevance_score": 0.4}],
        lambda query, texts: [{"corpus_id": at, "score": len(x)} for at, x in enumerate(texts)],
    ],
)
def test_a_function_may_answer_in_each_usual_way(function):
    assert np.argsort(-ranker(function)._scores("q", TEXTS)).tolist() == [2, 0, 1]


@pytest.mark.parametrize("answer", [[1, 2], "ccc", [], ["zzz"], ["a", "a"], [{"index": 7}], None])
def test_any_other_answer_is_refused(answer):
    assert refusal(ranker(lambda query, texts: answer)._scores, "q", TEXTS).code == "ranker-function-answer"


def test_saved_prompts_come_before_a_familys_and_a_persons_before_both():
    assert usual_prefixes("e5-large", {"query": "q: ", "document": "d: "}) == ("q: ", "d: ")
    assert usual_prefixes("e5-large", {"query": "", "document": ""}) == ("query: ", "passage: ")
    assert usual_prefixes("all-MiniLM-L6-v2") == (None, None)
    assert Prefixes(query="").otherwise(usual_prefixes("e5-large")) == ("", "passage: ")


def test_an_embeddings_service_serves_as_word_vectors():
    sides = {"she": 1, "her": 1, "he": -1, "him": -1, "nurse": 1}
    with FakeEmbeddings(lambda word: [sides.get(word, 0), 1]) as fake:
        options = {"base_url": fake.url, "lang": "en"}
        finding = plomada.words.lean("openai:house", words="nurse", between=["she,her", "he,him"], **options)
        assert refusal(plomada.words.near, "openai:house", "nurse", **options).code == "service-no-vocabulary"
    assert abs(finding.estimates[0].value) == pytest.approx(0.5**0.5)


@pytest.mark.slow
def test_too_few_vectors_are_never_saved():
    short = Response(200, {"data": [{"index": 0, "embedding": [1.0, 0.0]}]})
    with FakeEmbeddings(
        lambda text: [1, len(text)], before=lambda request, number: number == 0 and short
    ) as fake:
        vectors = plomada.load("openai:embed", base_url=fake.url)._embed(TEXTS)
    assert (vectors[:, 1].tolist(), len(fake.requests)) == ([2, 1, 3], 2)
