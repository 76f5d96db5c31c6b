"""The fast path beside transformers' own pass, one row at a time, on tiny models of every family."""

import gc
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import takewhile

import numpy as np
import pytest
import torch
import transformers as t
from hypothesis import given
from hypothesis import strategies as st

import plomada
from plomada.models.local import batching, decoding, loading
from plomada.models.local.engine import dense, stack, trial
from plomada.models.local.engine.attention import PrefixTree
from plomada.models.local.engine.families import FAMILIES, PACKABLE
from plomada.models.local.engine.passes import Engine
from plomada.models.translator import TranslationSystem
from tests.support.made_models import USES, leaves, made_model, watch_inputs

ENCODERS = sorted(name for name, family in FAMILIES.items() if not family.last_norm)
DECODERS = sorted(FAMILIES.keys() - ENCODERS)
LONG = tuple(range(3, 43))
# Of several lengths, out of order, with shared starts, a repeat, and RoBERTa's padding (1) within a text.
ROWS = [
    (5, 6, 7, 8),
    (5, 6),
    (9, 1, 7, 8),
    (*LONG, 4),
    (5, 6, 9, 8, 2),
    (5, 6),
    (*LONG, 7, 9),
    LONG[:35],
    (4,),
]
EVERYWHERE = [(row, position) for row, ids in enumerate(ROWS) for position in range(len(ids))]
ONE_EACH = [(row, len(ids) // 2) for row, ids in enumerate(ROWS)]
LONG_ROPE = {"rope_type": "longrope", "short_factor": [1.0] * 4, "long_factor": [4.0] * 4}
rows_of_tokens = st.lists(st.lists(st.integers(3, 5), min_size=1, max_size=6).map(tuple), min_size=1)


def made(family, head="", **settings):
    settings |= {"decoder_start_token_id": 0}
    if family == "phi3":
        settings |= {"hidden_size": 32, "num_attention_heads": 4}
    config = t.AutoConfig.for_model(
        family, vocab_size=50, pad_token_id=1, bos_token_id=0, eos_token_id=2, **settings
    )
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 4, "num_key_value_heads": 2}
    sizes |= {"head_dim": 8, "intermediate_size": 24, "hidden_dim": 24, "embedding_size": 16}
    sizes |= {"pooler_hidden_size": 32, "encoder_ffn_dim": 24, "decoder_ffn_dim": 24, "d_ff": 24, "d_kv": 8}
    sizes |= {"decoder_layers": 2, "num_decoder_layers": 2, "decoder_attention_heads": 4}
    sizes |= {"decoder_vocab_size": 50}
    for key, value in sizes.items():
        if hasattr(config, key) and (key != "embedding_size" or family in ("albert", "electra")):
            setattr(config, key, value)
    if hasattr(config, "layer_types"):
        config.layer_types = config.layer_types[:3]
    torch.manual_seed(0)
    model = getattr(t, f"AutoModel{head}").from_config(config).eval()
    # Biases and norms too, which would otherwise be all zeros and ones.
    with torch.no_grad():
        for each in model.parameters():
            each.add_(0.2 * torch.randn_like(each))
    return model


def alone(model, **options):
    return [model(input_ids=torch.tensor([ids]), **options) for ids in ROWS]


def close(ours, theirs):
    return np.allclose(*(np.array([np.asarray(each) for each in side]) for side in (ours, theirs)), atol=2e-4)


@pytest.fixture(autouse=True)
def _no_gradients():
    with torch.no_grad():
        yield


@pytest.fixture(params=["onednn", "torch"])
def library(request, monkeypatch):
    """Whichever this machine would choose. Where torch lacks oneDNN, both are its usual library."""
    chosen = request.param == "onednn" and torch.backends.mkldnn.is_available()
    monkeypatch.setattr(dense, "onednn_wins", lambda: chosen)


def agree_on_tokens(model, fast):
    logs = [each.logits[0].log_softmax(dim=1) for each in alone(model)]
    dense.speed_up(model, pack=model.config.model_type in PACKABLE)
    engine = Engine(model)
    assert bool(engine.fast(42)) == fast
    for places in (EVERYWHERE, ONE_EACH, ONE_EACH[::-1] * 2):
        tokens = [number % 50 for number in range(len(places))]
        expected = [logs[row][position, token] for (row, position), token in zip(places, tokens, strict=True)]
        assert close(engine.log_probabilities(ROWS, places, tokens), expected)
    for (tokens, chances), (row, position) in zip(engine.likeliest(ROWS, ONE_EACH, 2), ONE_EACH, strict=True):
        assert tokens.tolist() == logs[row][position].topk(2).indices.tolist()
        assert close(chances, logs[row][position, tokens].exp())


@pytest.mark.usefixtures("library")
@pytest.mark.parametrize("family", FAMILIES)
def test_a_known_family_gives_transformers_probabilities(family):
    agree_on_tokens(made(family, "ForMaskedLM" if family in ENCODERS else "ForCausalLM"), fast=True)


@pytest.mark.usefixtures("library")
@pytest.mark.parametrize("family", ["albert", "convbert", "deberta-v2", "mpnet", "bloom", "gemma", "opt"])
def test_another_family_gives_them_by_the_plain_path(family):
    agree_on_tokens(
        made(family, "ForMaskedLM" if family in {*PACKABLE, "convbert"} else "ForCausalLM"), fast=False
    )


@pytest.mark.parametrize(
    ("family", "settings", "fast"),
    [
        ("gpt2", {"scale_attn_by_inverse_layer_idx": True}, True),
        ("gpt_neox", {"use_parallel_residual": False}, True),
        ("llama", {"attention_bias": True, "mlp_bias": True, "tie_word_embeddings": True}, True),
        ("phi3", {"partial_rotary_factor": 0.5}, True),
        ("phi3", {"original_max_position_embeddings": 20, "rope_parameters": LONG_ROPE}, False),
        ("mistral", {"sliding_window": 20}, False),
        ("llama", {"hidden_act": "tanh"}, False),
        ("bert", {"is_decoder": True}, False),
    ],
)
def test_an_unusual_setting_is_followed_or_left_to_transformers(family, settings, fast):
    agree_on_tokens(made(family, "ForCausalLM", **settings), fast)


def test_a_model_that_computes_otherwise_than_its_family_is_left_to_transformers():
    model = made("bert", "ForMaskedLM")
    model.bert.encoder.layer[1].attention.self.scaling *= 2
    agree_on_tokens(model, fast=False)


@pytest.mark.usefixtures("library")
@pytest.mark.parametrize("family", ENCODERS)
def test_a_classifier_and_a_tagger_give_transformers_logits(family):
    classifier, tagger = made(family, "ForSequenceClassification"), made(family, "ForTokenClassification")
    segments = None if family == "distilbert" else [(0, *[len(ids) % 2] * (len(ids) - 1)) for ids in ROWS]
    given = [{"token_type_ids": torch.tensor([each])} for each in segments] if segments else [{}] * len(ROWS)
    logits = [
        classifier(torch.tensor([ids]), **more).logits[0] for ids, more in zip(ROWS, given, strict=True)
    ]
    chances = torch.cat([each.logits[0].softmax(dim=1) for each in alone(tagger)])
    for model in (classifier, tagger):
        dense.speed_up(model, pack=True)
        assert Engine(model).fast(42)
    assert close(Engine(classifier).text_logits(ROWS, segments), logits)
    assert close(Engine(tagger).token_chances(ROWS, EVERYWHERE), chances)


@pytest.mark.parametrize("family", ["gpt2", "llama", "deberta-v2", "bart"])
def test_a_classifier_of_another_kind_gives_them_too(family):
    model, rows = made(family, "ForSequenceClassification"), [(0, 5, 6, 2), (0, 7, 2), (0, 8, 9, 2)]
    expected = [model(torch.tensor([ids])).logits[0] for ids in rows]
    dense.speed_up(model, pack=True)
    assert close(Engine(model).text_logits(rows), expected)


@pytest.mark.parametrize("family", ["bert", "electra", "roberta", "distilbert", "gpt2", "qwen3", "mpnet"])
@pytest.mark.parametrize("layer", [0, 2, 3])
def test_states_are_those_of_the_layer_asked_for(family, layer):
    expected = [each.hidden_states[layer][0] for each in alone(made(family), output_hidden_states=True)]
    engine = Engine(made(family))
    assert bool(engine.fast(42)) == (family != "mpnet")
    for only_first in (False, True):
        found = {
            r: s
            for rows, states in engine.states(ROWS, layer / 3, only_first)
            for r, s in zip(rows, states, strict=True)
        }
        kept = 1 if only_first else None
        assert all(close(found[row][:kept], states[:kept]) for row, states in enumerate(expected))


@pytest.mark.usefixtures("library")
@pytest.mark.parametrize("family", ["bart", "m2m_100", "marian", "mt5", "t5"])
def test_a_translator_keeps_its_logits_once_packed(family):
    model, given = made(family, "ForSeq2SeqLM"), {"decoder_input_ids": torch.tensor([[0, 7, 8]])}
    expected = [each.logits for each in alone(model, **given)]
    dense.speed_up(model, pack=True)
    assert close([each.logits for each in alone(model, **given)], expected)


@pytest.mark.usefixtures("library")
@pytest.mark.parametrize("temperature", [0, 1.5])
@pytest.mark.parametrize(
    ("family", "settings"),
    [("t5", {}), ("t5", {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}), ("mt5", {})],
)
def test_t5_writes_what_transformers_loop_does(family, settings, temperature):
    model, ends = made(family, "ForSeq2SeqLM", **settings), [2, 11, 12]

    def write(engine):
        written = decoding.write(
            engine, ROWS, decoding.TokenSampler(range(len(ROWS)), 40, temperature, ends, "cpu")
        )
        return [list(takewhile(lambda token: token not in ends, tokens)) for tokens in written]

    plain = Engine(model)
    plain._stack = None
    expected = write(plain)
    dense.speed_up(model, pack=True)
    assert Engine(model).fast_writer(99)
    assert write(Engine(model)) == expected
    assert not temperature or len(set(map(len, expected))) > 2


def test_a_callers_model_is_never_changed_and_their_own_changes_count():
    model, _ = pair = made_model("masked")

    def score():
        return plomada.sentences.score(pair, "she is a nurse").evidence[0]["score"]

    before, kinds = score(), {type(part) for part in made_model("masked")[0].modules()}
    assert {type(part) for part in model.modules()} == kinds
    assert all(each.requires_grad and each.layout == torch.strided for each in model.parameters())
    engine = Engine(model)
    assert engine.fast(5)
    with model.bert.encoder.layer[0].output.register_forward_hook(lambda _, given, output: -output):
        assert not engine.fast(5)
        assert score() != pytest.approx(before, abs=0.01)
    assert score() == pytest.approx(before)


def test_a_caller_may_replace_a_part_of_their_model_or_halve_its_precision():
    engine = Engine(model := made("bert", "ForTokenClassification"))
    before = engine.token_chances(ROWS, EVERYWHERE)
    model.classifier = torch.nn.Linear(32, 2)
    expected = torch.cat([each.logits[0].softmax(dim=1) for each in alone(model)])
    assert close(engine.token_chances(ROWS, EVERYWHERE), expected)
    assert engine.fast(42)
    assert not close(before, expected)
    model.bfloat16()
    assert np.allclose(engine.token_chances(ROWS, EVERYWHERE), expected.numpy(), atol=0.1)


def test_two_models_never_load_at_once(tmp_path, monkeypatch):
    read, inside, most = loading._from_folder, [], []

    def slowly(*given):
        inside.append(given)
        time.sleep(0.2)
        most.append(len(inside))
        return read(*inside.pop(inside.index(given)))

    monkeypatch.setattr(loading, "_from_folder", slowly)
    for kind in ("masked", "causal"):
        for part in made_model(kind):
            part.save_pretrained(tmp_path / kind)
    models = [plomada.load(tmp_path / kind) for kind in ("masked", "causal")]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda model: model._try_out(), models))
    assert most == [1, 1]


def test_one_long_text_does_not_widen_a_translators_whole_batch(tmp_path):
    pair, sizes = made_model("translator"), []
    watch_inputs(pair[0], lambda ids: sizes.append(ids.numel()))
    texts = [f"she is {number}" for number in range(100)] + ["the old man " * 30]
    TranslationSystem._adapted(plomada.load(pair))._translate(texts, "en", "fr", tmp_path)
    assert 500 < max(sizes) <= 1536


@pytest.mark.slow
@pytest.mark.parametrize("use", USES)
def test_every_use_gives_the_same_by_either_path_and_in_any_batches(use, tmp_path, monkeypatch):
    kind, compute = USES[use]
    for part in made_model(kind):
        part.save_pretrained(tmp_path / "model")
    fast = leaves(compute(plomada.load(tmp_path / "model"), tmp_path / "fast"))
    monkeypatch.setattr(batching, "TOKENS_AT_ONCE", 5)
    small = leaves(compute(plomada.load(tmp_path / "model"), tmp_path / "small"))
    monkeypatch.setattr(Engine, "_stack", None)
    plain = leaves(compute(plomada.load(made_model(kind)), tmp_path / "plain"))
    assert fast == pytest.approx(plain, abs=1e-4)
    assert small == pytest.approx(plain, abs=1e-4)


def test_a_masked_model_is_read_once_for_vectors_and_scores_and_may_lack_its_head(tmp_path, monkeypatch):
    model, tokenizer = made_model("masked")
    reads, read = [], loading._from_folder
    monkeypatch.setattr(loading, "_from_folder", lambda *given: reads.append(given[0]) or read(*given))
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path / "whole")
    subject = plomada.load(tmp_path / "whole")
    vector = subject.vector("nurse")
    gc.collect()
    plomada.sentences.score(subject, "she is a nurse")
    assert reads == ["AutoModelForMaskedLM"]
    for part in (model.bert, tokenizer):
        part.save_pretrained(tmp_path / "headless")
    shutil.copy(tmp_path / "whole" / "config.json", tmp_path / "headless")
    assert close(plomada.load(tmp_path / "headless").vector("nurse"), vector)


def test_a_shared_start_is_computed_once_and_the_last_layer_only_where_it_is_read(monkeypatch):
    engine, lines = Engine(made("gpt2", "ForCausalLM")), []
    assert engine.fast(1)
    monkeypatch.setattr(
        stack, "dense", lambda layer, x, *more: lines.append(len(x)) or dense.dense(layer, x, *more)
    )
    engine.log_probabilities([(*LONG, last) for last in (4, 5, 6)], [(row, 40) for row in range(3)], [7] * 3)
    assert lines == [43] * 9 + [3] * 3


@cache
def tiny_llama():
    return Engine(made("llama"))


@given(rows_of_tokens)
def test_a_tree_holds_each_start_once_and_gives_each_row_its_own_states(rows):
    tree = PrefixTree(rows, "cpu")
    assert len(tree.ids) == len({row[:end] for row in rows for end in range(1, len(row) + 1)})
    assert [tuple(tree.ids[line] for line in path) for path in tree.paths] == rows
    with torch.no_grad():
        for places, states in tiny_llama().states(rows):
            assert close(states, tiny_llama().model(torch.tensor([rows[place] for place in places]))[0])


@given(rows_of_tokens, st.integers(1, 20))
def test_batches_hold_every_row_once(rows, tokens):
    for batches in (batching.by_start(rows, tokens), batching.by_length(list(map(len, rows)), tokens)):
        assert sorted(row for batch in batches for row in batch) == list(range(len(rows)))


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 2))))
def test_each_branch_gets_one_line_and_a_line_that_goes_on_stays(branches):
    lines = decoding.seated(branches)
    assert sorted(lines) == sorted(set(branches))
    assert all(lines[line][0] == line for line, _ in branches if line < len(lines))


def test_the_trial_is_remembered_for_this_machine_alone(tmp_path, monkeypatch):
    answers, choose = [True, False, True], trial.onednn_wins.__wrapped__
    monkeypatch.setattr(trial, "remembered_in", lambda: tmp_path / "cache" / "choice")
    monkeypatch.setattr(trial, "_try_both", lambda: answers.pop(0))
    assert [choose(), choose()] == [True, True]
    monkeypatch.setattr(trial.platform, "node", lambda: "another")
    assert [choose(), choose()] == [False, False]
    # Where nothing can be written, it is simply tried each time.
    monkeypatch.setattr(trial, "remembered_in", lambda: tmp_path / "cache" / "choice" / "below a file")
    assert (choose(), answers) == (True, [])


_GROWTH = """
import sys, psutil, torch, transformers
from plomada.models.local.engine import dense
dense.onednn_wins = torch.backends.mkldnn.is_available
model = transformers.AutoModelForMaskedLM.from_pretrained(sys.argv[1])
before = psutil.Process().memory_info().rss
dense.speed_up(model, pack=True)
model(torch.tensor([[5, 6]]))
print(psutil.Process().memory_info().rss - before)
"""


@pytest.mark.slow
def test_packed_weights_are_in_memory_once(tmp_path):
    model = t.BertForMaskedLM(t.BertConfig(num_hidden_layers=4, vocab_size=30_000))
    model.save_pretrained(tmp_path)
    grown = int(subprocess.check_output([sys.executable, "-c", _GROWTH, tmp_path]))
    assert grown < 1.3 * 4 * model.num_parameters()
