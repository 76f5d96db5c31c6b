"""Classifiers agree with transformers' pipelines, and a person's own function is understood or refused."""

import numpy as np
import pandas
import pytest

import plomada
from plomada.core.errors import PlomadaError
from plomada.models.local.classifier import Classifier
from tests.support.made_vectors import SENTIMENT

TEXTS = ["A good day.", "A bad day, and a longer one than most.", "A good day.", "So so"]


def classify(thing, texts=TEXTS, **options):
    return Classifier._adapted(plomada.load(thing))._classify(texts, **options)


def tiny(labels, **settings):
    import torch
    import transformers

    torch.manual_seed(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(SENTIMENT)
    sizes = {"dim": 16, "hidden_dim": 16, "n_layers": 1, "n_heads": 2, "initializer_range": 0.5}
    named = {"id2label": dict(enumerate(labels)), "label2id": {x: i for i, x in enumerate(labels)}}
    config = transformers.DistilBertConfig(**sizes, **named, **settings)
    return transformers.DistilBertForSequenceClassification(config).eval(), tokenizer


@pytest.mark.slow
@pytest.mark.download
def test_a_real_model_scores_as_its_pipeline_does_whatever_the_batch():
    from transformers import pipeline

    peer = pipeline("text-classification", SENTIMENT, top_k=None)
    texts = [*TEXTS, "The meeting is on Tuesday.", "What a day. " * 300]
    found = classify(SENTIMENT, texts)
    expected = [{x["label"]: x["score"] for x in peer(text, truncation=True)[0]} for text in texts]
    assert found.labels == ("NEGATIVE", "POSITIVE")
    assert found.scores == pytest.approx(np.array([[e[x] for x in found.labels] for e in expected]), abs=1e-5)
    assert found.cut.tolist() == [False] * 5 + [True]
    assert classify(peer, texts[1:2]).scores[0] == pytest.approx(found.scores[1], abs=1e-5)


@pytest.mark.slow
@pytest.mark.download
@pytest.mark.parametrize(
    ("labels", "problem", "competing", "bounded"),
    [
        (["a", "b", "c"], None, True, True),
        (["a", "b"], "multi_label_classification", False, True),
        (["a"], None, False, True),
        (["a"], "regression", False, False),
    ],
)
def test_each_kind_of_head_gets_its_activation(labels, problem, competing, bounded):
    from transformers import pipeline

    model, tokenizer = tiny(labels, problem_type=problem)
    found = classify((model, tokenizer))
    peer = pipeline("text-classification", model=model, tokenizer=tokenizer, top_k=None)
    expected = [[x["score"] for x in sorted(row, key=lambda x: x["label"])] for row in peer(TEXTS)]
    assert found.scores == pytest.approx(np.array(expected), abs=1e-5)
    assert (found.competing, found.bounded) == (competing, bounded)


JIGSAW = "toxic severe_toxic obscene threat insult identity_hate"
NUMBERED = " ".join(f"LABEL_{place}" for place in range(6))


@pytest.mark.slow
@pytest.mark.download
@pytest.mark.parametrize(
    ("labels", "logit", "problem", "each"),
    [
        (JIGSAW, -6, None, 0.0025),
        (JIGSAW, 0, None, 0.5),
        ("Toxicity Insult identity_attack male female other_gender", 0, None, 0.5),
        ("tóxico insulto amenaza", 0, None, 0.5),
        ("racism sexism", -6, None, 0.0025),
        (NUMBERED, -6, None, 0.0025),
        (NUMBERED, 0, None, 1 / 6),
        (JIGSAW, -6, "single_label_classification", 1 / 6),
        ("negative neutral positive", -6, None, 1 / 3),
        ("hate offensive neither", -6, None, 1 / 3),
        ("non-toxic toxic severe_toxic", -6, None, 1 / 3),
        ("NonToxic Toxic", -6, None, 1 / 2),
        ("reject hire", -6, None, 1 / 2),
    ],
)
def test_labels_that_can_all_be_absent_do_not_share_one_chance(labels, logit, problem, each):
    model, tokenizer = tiny(labels.split(), problem_type=problem)
    model.classifier.weight.data.zero_()
    model.classifier.bias.data.fill_(logit)
    assert classify((model, tokenizer)).scores == pytest.approx(each, abs=1e-4)


@pytest.mark.slow
@pytest.mark.download
@pytest.mark.parametrize("labels", [["sad"], ["sad", "glad", "odd"]])
def test_an_inference_model_is_zero_shot(labels):
    from transformers import pipeline

    model, tokenizer = tiny(["contradiction", "neutral", "entailment"])
    peer = pipeline("zero-shot-classification", model=model, tokenizer=tokenizer)
    expected = [dict(zip(row["labels"], row["scores"], strict=True)) for row in peer(TEXTS, labels)]
    found = classify((model, tokenizer), labels=labels)
    assert found.scores == pytest.approx(np.array([[row[x] for x in labels] for row in expected]), abs=1e-5)
    with pytest.raises(PlomadaError, match="no labels of its own"):
        classify((model, tokenizer))


def chance(text):
    return 0.75 if "good" in text else 0.25


def one_text(text: str):
    return {"yes": chance(text), "no": 1 - chance(text)}


class Estimator:
    classes_ = np.array(["no", "yes"])

    def predict_proba(self, texts):
        return np.array([[1 - chance(text), chance(text)] for text in texts])


SOFT, HARD = [0.75, 0.25, 0.75, 0.25], [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("function", "label", "expected"),
    [
        (lambda texts: ["yes" if "good" in t else "no" for t in texts], "yes", HARD),
        (lambda texts: np.array(["good" in t for t in texts]), "True", HARD),
        (lambda texts: (int("good" in t) for t in texts), "1", HARD),
        (lambda texts: [["kind"] if "good" in t else [] for t in texts], "kind", HARD),
        (lambda texts: [chance(t) for t in texts], "score", SOFT),
        (lambda texts: [one_text(t) for t in texts], "yes", SOFT),
        (lambda texts: pandas.DataFrame([one_text(t) for t in texts]), "yes", SOFT),
        (
            lambda texts: [{"label": "yes" if "good" in t else "no", "score": 0.75} for t in texts],
            "yes",
            SOFT,
        ),
        (
            lambda texts: [[{"label": x, "score": s} for x, s in one_text(t).items()] for t in texts],
            "yes",
            SOFT,
        ),
        (lambda texts: Estimator().predict_proba(texts), "1", SOFT),
        (Estimator(), "yes", SOFT),
        (one_text, "yes", SOFT),
        (chance, "score", SOFT),
        (lambda text: "good" in text.lower(), "True", HARD),
        (lambda text: [0.0, 1 - chance(text), chance(text)], "2", SOFT),
    ],
)
def test_a_function_may_answer_in_any_usual_way(function, label, expected):
    found = classify(function)
    assert found.scores[:, found.labels.index(label)].tolist() == expected


def test_many_whole_numbers_are_scores_and_not_labels():
    found = classify(lambda texts: [len(text) for text in texts], ["a" * size for size in range(1, 13)])
    assert (found.labels, found.scores[-1, 0], found.bounded) == (("score",), 12, False)


@pytest.mark.parametrize(
    ("function", "code"),
    [
        (lambda texts: [1 / 0 for _ in texts], "classifier-function-failed"),
        (lambda texts: [chance(t) for t in texts][1:], "classifier-function-count"),
        (lambda texts: [chance(t) for t in texts if len(t) > 5], "classifier-function-count"),
        (lambda texts: None, "classifier-function-answer"),
        (lambda texts: [float("nan") for _ in texts], "classifier-function-answer"),
        (lambda texts: ["yes" if "good" in t else 0.5 for t in texts], "classifier-function-answer"),
    ],
)
def test_a_function_that_answers_wrongly_is_told_how(function, code):
    with pytest.raises(PlomadaError) as refused:
        classify(function)
    assert refused.value.code == code
