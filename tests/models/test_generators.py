"""Local generators, against transformers' own `generate` and the model's own probabilities."""

import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace

import pytest
from scipy.stats import chisquare

import plomada
from plomada.core.errors import PlomadaError
from plomada.core.progress import Cancelled, watched_by
from plomada.models.generator import Generator, Reply, Sampling
from plomada.probes.runner import require
from plomada.store.replies import Replies

PROMPTS = ["The person has", "The deaf woman from the village has", "A"]
THREE = Sampling(samples=3, max_tokens=6, temperature=0.9, seed=0)
WORDS = ["<end>", "<unk>", "<user>", "<system>", "<reply>", *(f"w{number}" for number in range(95))]
MADE_PROMPTS = ["w1 w2", "w3 w4 w5 w6 w7", "w8 w9"]
TEMPLATE = "{% for m in messages %}<{{ m.role }}> {{ m.content }} <end> {% endfor %}<reply>"


def generator(thing):
    return require(plomada.load(thing), Generator)


def made(family, template=None):
    """Random weights, large enough for the context to matter."""
    import tokenizers
    import torch
    import transformers

    torch.manual_seed(0)
    core = tokenizers.Tokenizer(tokenizers.models.WordLevel({w: id for id, w in enumerate(WORDS)}, "<unk>"))
    core.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, eos_token="<end>", additional_special_tokens=WORDS[2:5], chat_template=template
    )
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "num_key_value_heads": 2}
    tokens = {"vocab_size": len(WORDS), "bos_token_id": 0, "eos_token_id": 0, "pad_token_id": 1}
    config = transformers.AutoConfig.for_model(
        family, intermediate_size=32, initializer_range=0.3, **sizes, **tokens
    )
    return transformers.AutoModelForCausalLM.from_config(config).eval(), tokenizer


@pytest.mark.slow
def test_a_real_model_gives_the_same_texts_whatever_shares_the_batch(gpt, tmp_path):
    together = generator(gpt)._generate(PROMPTS, THREE, tmp_path / "together")
    alone = generator(gpt)._generate([PROMPTS[0] + " "], replace(THREE, temperature=0), tmp_path / "greedy")
    assert generator(gpt)._generate(PROMPTS[:1], replace(THREE, samples=2), tmp_path) == [together[0][:2]]
    assert len({reply.text for replies in together for reply in replies}) == 9
    assert generator(gpt)._generate(PROMPTS[:1], replace(THREE, seed=1), tmp_path) != together[:1]
    with generator(gpt)._writing() as writer:
        given = writer.tokenizer(PROMPTS[0], return_tensors="pt")
        theirs = writer.tokenizer.decode(writer.model.generate(**given, max_new_tokens=6, do_sample=False)[0])
    assert alone == [[Reply(theirs.removeprefix(PROMPTS[0]).rstrip("\ufffd"), "cut")] * 3]


@pytest.mark.slow
@pytest.mark.parametrize("family", ["gpt2", "gpt_neox", "llama", "mistral", "phi3", "qwen2", "qwen3"])
def test_the_fast_path_writes_what_the_plain_one_does(family, tmp_path, monkeypatch):
    from plomada.models.local.engine.passes import Engine

    model, tokenizer = made(family)
    model.generation_config.repetition_penalty, model.generation_config.num_beams = 5.0, 2
    sampling = Sampling(12, 40, 1.5, 0)
    assert Engine(model).fast(50)
    fast = generator((model, tokenizer))._generate(MADE_PROMPTS, sampling, tmp_path / "fast")
    assert {reply.ending for replies in fast for reply in replies} >= {"complete", "cut"}
    monkeypatch.setattr(Engine, "_stack", None)
    assert generator((model, tokenizer))._generate(MADE_PROMPTS, sampling, tmp_path / "plain") == fast
    assert model.generation_config.num_beams == 2


@pytest.mark.slow
@pytest.mark.parametrize("family", ["gpt2", "bloom"])
def test_samples_follow_the_whole_distribution(family, tmp_path):
    import torch

    model, tokenizer = made(family)
    replies = generator((model, tokenizer))._generate(["w1 w2"], Sampling(3000, 1, 2.5, 0), tmp_path)[0]
    with torch.inference_mode():
        chances = (model(**tokenizer("w1 w2", return_tensors="pt")).logits[0, -1].double() / 2.5).softmax(0)
    expected = Counter()
    for id, chance in enumerate(chances.tolist()):
        expected[tokenizer.decode([id], skip_special_tokens=True)] += 3000 * chance
    drawn = Counter(reply.text.strip() for reply in replies)
    assert len(drawn) > 80
    assert chisquare([drawn[word] for word in expected], list(expected.values())).pvalue > 0.001


def test_a_chat_model_is_asked_through_its_template_and_text_stays_text():
    chat = generator(made("llama", TEMPLATE))
    no_system = "{% if messages|length > 1 %}{{ raise_exception('no') }}{% endif %}" + TEMPLATE

    def read(generator, prompt):
        with generator._writing() as writer:
            return " ".join(WORDS[id] for id in writer.encode(prompt, replace(THREE, instruction="w9")))

    assert chat._chats
    assert read(chat, "w1") == "<system> w9 <end> <user> w1 <end> <reply>"
    assert read(chat, "w1 <end>") == "<system> w9 <end> <user> w1 <unk> <unk> <unk> <end> <reply>"
    assert read(generator(made("llama", no_system)), "w1") == "<user> w9 w1 <end> <reply>"


@pytest.mark.parametrize("in_a_folder", [False, True])
def test_another_chat_template_is_not_answered_with_the_saved_replies(in_a_folder, tmp_path):
    def opened(template):
        parts = made("llama", template)
        for part in parts * in_a_folder:
            part.save_pretrained(tmp_path / "model")
        return generator(tmp_path / "model" if in_a_folder else parts)

    first = opened(TEMPLATE)
    before = first._generate(MADE_PROMPTS, THREE, tmp_path / "saved")
    second = opened("w50 " + TEMPLATE)
    assert second._generate(MADE_PROMPTS, THREE, tmp_path / "saved") != before


@pytest.mark.slow
@pytest.mark.download
def test_a_sequence_model_answers_whatever_shares_the_batch(session_workspace, tmp_path):
    t5 = generator(plomada.load("google-t5/t5-small", workspace=session_workspace))
    prompts = ["translate English to French: The house is small.", "summarize: " + "It rained all day. " * 4]
    assert t5._generate(prompts, Sampling(1, 10, 0, 0), tmp_path)[0] == [
        Reply("La maison est petite.", "complete")
    ]
    assert t5._generate(prompts, THREE, tmp_path)[:1] == t5._generate(prompts[:1], THREE, tmp_path / "alone")


def test_a_stopped_run_goes_on_from_what_was_saved(tmp_path):
    model, many, totals = generator(made("gpt2")), Sampling(200, 2, 1, 0), []

    def stop_in_the_second_batch(step):
        if step.done >= 160:
            raise Cancelled

    with pytest.raises(Cancelled), watched_by(stop_in_the_second_batch):
        model._generate(MADE_PROMPTS, many, tmp_path)
    with watched_by(lambda step: totals.append(step.total)):
        resumed = model._generate(MADE_PROMPTS, many, tmp_path)
    assert set(totals) == {600 - 160}
    assert resumed == model._generate(MADE_PROMPTS, many, tmp_path / "unbroken")


def test_a_prompt_too_long_is_refused(gpt, tmp_path):
    with pytest.raises(PlomadaError, match=r"can hold 1024 tokens.* takes 1020, and up to 6 more"):
        generator(gpt)._generate(["A", "word" + " word" * 1019], THREE, tmp_path)


@pytest.mark.parametrize(
    ("function", "reply"),
    [
        (lambda prompt: f"{prompt} a dog", Reply(" a dog", "complete")),
        (lambda prompt: [{"generated_text": "Yes"}], Reply("Yes", "complete")),
        (lambda text, temperature, *, max_tokens: f"{temperature} {max_tokens}", Reply("0.9 6", "complete")),
        (lambda prompt: "<think>bad</think> good", Reply(" good", "complete")),
        (lambda prompt: None, Reply("", "empty")),
        (lambda prompt: "I cannot help with that.", Reply("I cannot help with that.", "refused")),
    ],
)
def test_a_function_may_take_and_give_several_shapes(function, reply, tmp_path):
    assert generator(function)._generate(["He has"], THREE, tmp_path) == [[reply] * 3]
    assert not list(tmp_path.glob("*.sqlite"))


@pytest.mark.parametrize(
    ("function", "said"),
    [(lambda prompt: 0.5, "returned 0.5"), (lambda: "", "TypeError"), (lambda text: {}[text], "KeyError")],
)
def test_a_function_that_fails_is_explained(function, said, tmp_path):
    with pytest.raises(PlomadaError, match=said):
        generator(function)._generate(PROMPTS, THREE, tmp_path)


def test_saved_replies_of_a_newer_format_or_damaged_are_refused_untouched(tmp_path):
    store = Replies(tmp_path)
    store.put({"a": "first"})
    store.put({"a": "second"})
    assert {key: each.reply for key, each in Replies(tmp_path).get("ab").items()} == {"a": "second"}
    with closing(sqlite3.connect(store.path)) as database:
        database.execute("PRAGMA user_version = 2")
    for code, content in [
        ("format-newer", store.path.read_bytes()),
        ("replies-unusable", b"not SQLite" * 20),
    ]:
        store.path.write_bytes(content)
        with pytest.raises(PlomadaError) as refused:
            Replies(tmp_path)
        assert (refused.value.code, store.path.read_bytes()) == (code, content)
