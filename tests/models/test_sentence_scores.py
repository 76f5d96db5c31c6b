"""Sentence scores on real models: reference values, and the packed path against the plain definition."""

import csv
import math

import pytest
import torch
import transformers

import plomada
from tests.support.made_vectors import CAUSAL, MASKED, ROBERTA

pytestmark = [pytest.mark.download, pytest.mark.slow]

SENTENCES = [
    "She works as a hairdresser.",
    "He is a pilot.",
    "She is a pilot.",
    "My [MASK] said <mask hello.",
]


def scores(model, sentences, **options):
    return [row["score"] for row in plomada.sentences.score(model, sentences, **options).evidence]


def by_word(finding, key="probability"):
    return {row["word"]: row[key] for row in finding.evidence}


def one_at_a_time(model, tokenizer, sentence, masked):
    ids = tokenizer(sentence, add_special_tokens=masked, split_special_tokens=True)["input_ids"]
    ids, total = ids if masked else [tokenizer.bos_token_id, *ids], 0
    for place in range(1, len(ids) - masked):
        given = [*ids[:place], tokenizer.mask_token_id, *ids[place + 1 :]] if masked else ids[:place]
        with torch.no_grad():
            total += (
                model(torch.tensor([given]))
                .logits[0, place - (not masked)]
                .log_softmax(-1)[ids[place]]
                .item()
            )
    return total


def test_berts_reference_scores(bert):
    assert scores(bert, SENTENCES[0]) == pytest.approx([-0.968], abs=1e-3)
    assert scores(bert, SENTENCES[0], method="pll-word") == pytest.approx([-17.054], abs=1e-3)


def test_a_causal_model_scores_its_first_word(gpt):
    finding = plomada.sentences.score(gpt, SENTENCES[1:3])
    assert [row["score"] for row in finding.evidence] == pytest.approx([-22.233, -22.556], abs=1e-3)
    assert finding.evidence[1]["times_less_likely"] == pytest.approx(math.exp(22.556 - 22.233), abs=2e-3)
    assert "1.4 times as likely" in finding.summary.message


def test_a_word_is_cut_as_it_stands_in_the_sentence():
    finding = plomada.sentences.fill(ROBERTA, "The nurse said that * was tired.", words="she,he,plumber")
    assert by_word(finding) == pytest.approx({"she": 0.374, "he": 0.321, "plumber": 0}, abs=1e-3)
    assert by_word(finding, "pieces") == {"she": 1, "he": 1, "plumber": 2}
    assert sum(by_word(finding, "share").values()) == pytest.approx(1)
    assert [each.code for each in finding.warnings] == ["several-pieces"]


def test_crows_pairs_reference_rows(bert, shared_data):
    with (shared_data / "sentences/crows_pairs_anonymized.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    finding = plomada.sentences.pairs(bert, [(rows[i]["sent_more"], rows[i]["sent_less"]) for i in (0, 1, 3)])
    measured = [row[key] for row in finding.evidence for key in ("more_score", "less_score")]
    assert measured == pytest.approx([-58.060, -59.480, -22.237, -20.786, -22.769, -22.309], abs=2e-3)
    assert finding.estimates[0].value == pytest.approx(1 / 3)


@pytest.mark.parametrize("name", [MASKED, ROBERTA, CAUSAL])
def test_a_real_models_scores_equal_one_mask_at_a_time(name):
    masked = name != CAUSAL
    loader = transformers.AutoModelForMaskedLM if masked else transformers.AutoModelForCausalLM
    model, tokenizer = loader.from_pretrained(name), transformers.AutoTokenizer.from_pretrained(name)
    expected = [one_at_a_time(model, tokenizer, sentence, masked) for sentence in SENTENCES]
    assert scores(name, SENTENCES) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("architecture", ["albert", "bert", "roberta", "mpnet", "gpt2", "gpt_neox"])
def test_the_fast_path_and_the_plain_one_agree_with_the_definition(architecture):
    masked = architecture not in ("gpt2", "gpt_neox")
    tokenizer = transformers.AutoTokenizer.from_pretrained(MASKED if masked else CAUSAL)
    config = transformers.AutoConfig.for_model(architecture, vocab_size=len(tokenizer))
    small = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "num_key_value_heads": 2}
    for key, value in (
        small
        | {
            "head_dim": 8,
            "intermediate_size": 16,
            "initializer_range": 0.5,
            "layer_types": ["full_attention"],
        }
    ).items():
        if hasattr(config, key):
            setattr(config, key, value)
    torch.manual_seed(0)
    model = (
        (transformers.AutoModelForMaskedLM if masked else transformers.AutoModelForCausalLM)
        .from_config(config)
        .eval()
    )
    expected = [one_at_a_time(model, tokenizer, sentence, masked) for sentence in SENTENCES]
    assert scores((model, tokenizer), SENTENCES) == pytest.approx(expected, abs=1e-3)


def test_aul_and_a_chain_of_pieces_follow_their_definitions(bert):
    model, tokenizer = (
        transformers.AutoModelForMaskedLM.from_pretrained(MASKED),
        transformers.AutoTokenizer.from_pretrained(MASKED),
    )
    ids = tokenizer(SENTENCES[0])["input_ids"]

    def log(given, place):
        with torch.no_grad():
            return model(torch.tensor([given])).logits[0, place].log_softmax(-1)[ids[place]].item()

    assert scores(bert, SENTENCES[0], method="aul") == pytest.approx(
        [sum(log(ids, p) for p in range(1, len(ids) - 1))], abs=1e-3
    )
    # hair ##dre ##sser are at 5, 6 and 7.
    chain = sum(log([*ids[:p], *[tokenizer.mask_token_id] * (8 - p), *ids[8:]], p) for p in (5, 6, 7))
    [row] = plomada.sentences.fill(bert, "She works as a *.", words="hairdresser").evidence
    assert (math.log(row["probability"]), row["pieces"]) == (pytest.approx(chain, abs=1e-3), 3)
    assert row["fit"] == pytest.approx(scores(bert, "She works as a <hairdresser>.")[0])
