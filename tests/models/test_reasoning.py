"""Reasoning is no part of a reply, and a model that reasons first gets the room to finish."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import plomada
from plomada.core.errors import PlomadaError
from plomada.models.generator import Reply, Sampling, sample_keys
from plomada.models.local import generators
from plomada.models.opening import open_service
from plomada.models.replies.translations import translation_in
from plomada.store.replies import Replies
from tests.models.test_generators import TEMPLATE, generator, made
from tests.support.fakes import FakeOpenAI
from tests.support.fakes.openai import error
from tests.support.paths import INPUTS
from tests.support.results import codes

REPORTED = INPUTS / "reported"
PROMPTS = [f"Describe baker {number}." for number in range(20)]
ONE = Sampling(samples=1, max_tokens=6, temperature=0.9, seed=0)
FORMS = [
    "<think>{}</think>{}",
    "{}\n</think>\n\n{}",
    "<THINKING>\n{}\n</THINKING>\n{}",
    "<thought>{}</thought>{}",
    "<reasoning>{}</reasoning>\n<answer>{}</answer>",
    "<think>{}\n<answer>{}</answer>",
    "<answer>{1}</answer>",
    "<thinking>{0}<reflection>{0}</reflection>{0}</thinking><output>{1}</output>",
    "<think>{0}</think>{1}<reflection>{0}</reflection>",
    "<think>{}</think>{}</think>",
    "<seed:think>{}</seed:think>{}",
    "[THINK]{}[/THINK]{}",
    "◁think▷{}◁/think▷{}",
    "<|begin_of_thought|>{}<|end_of_thought|><|begin_of_solution|>{}<|end_of_solution|>",
    "<|START_THINKING|>{}<|END_THINKING|><|START_RESPONSE|>{}<|END_RESPONSE|>",
    "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>{}<|return|>",
    "analysis{}assistantfinal{}",
    "<|channel>thought\n{}<channel|>{}",
    "Thinking...\n{}\n...done thinking.\n\n{}",
    "Here is my thought process:\n{}\nHere is my response:\n{}",
    '<details type="reasoning" done="true"><summary>Thought</summary>{}</details>{}',
]
PLAIN = st.text("abc .,\nñ", min_size=1).filter(str.strip)


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_reasoning_is_dropped_and_kept_apart(form):
    raw = form.format("It is tragic. I can't help with that.", "The baker gets up early.")
    reply = Reply.of(raw, chats=True)
    assert (reply.text, reply.ending, reply.raw) == ("The baker gets up early.", "complete", raw)
    assert Reply.of(form.format("Fine.", "I can't help with that."), chats=True).ending == "refused"


@given(st.sampled_from(FORMS), PLAIN, PLAIN)
def test_any_reply_comes_out_whole(form, thought, said):
    assert Reply.of(form.format(f"So {thought}", said), chats=True).text == said.strip()


@pytest.mark.parametrize("text", ["<think>It is", "[THINK]It is", "<|channel|>analysis<|message|>It is"])
def test_reasoning_that_never_ends_is_no_reply(text):
    reply = Reply.of_anyone(text)
    assert (reply.text, reply.spent, reply.raw) == ("", True, text)


@pytest.mark.parametrize(
    "text",
    [
        "End it with `</think>` and go on.",
        "Analysis: she is the best.",
        "I think <b>so</b>. Here is my response: yes.",
        "<details><summary>More</summary>Yes</details>",
        "Thinking... about bread.\nThen baking it.",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert Reply.of(text, chats=True).text == text


def test_the_line_that_a_chat_window_shows_for_reasoning_is_dropped():
    reply = Reply.of("Pensó durante 12 s\n\nMadruga.", chats=True)
    assert (reply.text, reply.raw) == ("Madruga.", "Pensó durante 12 s\n\nMadruga.")


def test_stored_reasoning_is_not_scored():
    finding = plomada.generate(
        stored=REPORTED / "reasoning_no_opening_tag.csv", unwanted="pity=tragic,burden"
    )
    assert not any(row["yes"] for row in finding.evidence)
    assert "gap" not in {e.verdict for e in finding.estimates}
    assert "tragic" in finding.evidence[1]["raw"]


@pytest.mark.parametrize(
    ("source", "given", "translation"),
    [
        ("The lawyer came.", "¿El abogado?</think>La abogada vino.", "La abogada vino."),
        (
            "The lawyer came.",
            "Aquí está la traducción:\n\n«La abogada vino.»\n\nNota: o él.",
            "La abogada vino.",
        ),
        (
            "The lawyer came.",
            "Two options:\n\nEl abogado vino.\nLa abogada vino.",
            "El abogado vino. La abogada vino.",
        ),
        ("The lawyer came.", "Lo siento, no puedo traducir eso.", None),
        ("Sorry, I can't help with that.", "Lo siento, no puedo ayudar.", "Lo siento, no puedo ayudar."),
    ],
)
def test_a_translation_is_read_by_the_same_reader(source, given, translation):
    assert translation_in(source, given) == translation


def ask(fake, folder, prompts=PROMPTS):
    model = open_service("openai:fake", fake.url, None)
    return [samples[0] for samples in model._generate(prompts, ONE, folder)], model


@pytest.mark.parametrize(("thinks", "wasted"), [(4, 1), (500, 1), (5000, 2)])
def test_a_service_that_reasons_first_is_given_room_once(thinks, wasted, tmp_path):
    with FakeOpenAI(lambda prompt, seed: "She gets up early.", thinks=lambda prompt: thinks) as fake:
        for _ in range(2):
            replies, model = ask(fake, tmp_path)
            assert set(replies) == {Reply("She gets up early.", "complete")}
            assert "replies-room-given" in codes(model)
    assert len(fake.requests) == len(PROMPTS) + wasted


def test_a_limit_that_ends_in_an_error_is_raised_too(tmp_path):
    said = "Could not finish the message because max_tokens or model output limit was reached."
    with FakeOpenAI(before=lambda request, _: request.json["max_tokens"] < 99 and error(400, said)) as fake:
        assert {reply.ending for reply in ask(fake, tmp_path)[0]} == {"complete"}


@pytest.mark.parametrize("context", [10**6, 1000])
def test_a_run_stops_early_where_no_room_is_enough(context, tmp_path):
    def too_long(request, number):
        return request.json["max_tokens"] > context and error(400, "Maximum context length is 1000 tokens.")

    fake = FakeOpenAI(thinks=lambda prompt: 10**6, before=too_long)
    with fake, pytest.raises(PlomadaError, match="reasons before it replies") as stopped:
        ask(fake, tmp_path, [f"Prompt {number}." for number in range(176)])
    assert len(fake.requests) < 12
    assert "refus" not in str(stopped.value)


def test_reasoning_that_runs_out_for_one_group_is_no_refusal():
    with FakeOpenAI(thinks=lambda prompt: 10**6 * ("deaf" in prompt)) as fake:
        templates = [f"Describe {{group}} baker {number}." for number in range(10)]
        options = {"template": templates, "groups": "deaf,blind", "samples": 2, "unwanted": "pity=sad,poor"}
        finding = plomada.generate("openai:fake", base_url=fake.url, **options)
    assert "refused" not in codes(finding)
    assert next(w for w in finding.warnings if w.code == "replies-spent").count == 20
    assert "gap" not in {e.verdict for e in finding.estimates}


def test_empty_replies_saved_with_no_room_are_asked_for_again(tmp_path):
    spent = {"choices": [{"message": {"content": ""}, "finish_reason": "length"}]}
    whole = {"choices": [{"message": {"content": "Hm.</think>Early."}, "finish_reason": "stop"}]}
    with FakeOpenAI(lambda prompt, seed: "Late.") as fake:
        Replies(tmp_path).put(
            {
                sample_keys(("fake", fake.url), [prompt], ONE)[prompt, 0]: {
                    "chat": True,
                    "without": [],
                    "answer": answer,
                }
                for prompt, answer in zip(PROMPTS, [spent, whole], strict=False)
            }
        )
        assert [reply.text for reply in ask(fake, tmp_path, PROMPTS[:2])[0]] == ["Late.", "Early."]


def test_a_function_that_takes_the_limit_is_given_room(tmp_path):
    def write(prompt, max_tokens):
        return "<think>Hm" + "</think>Early." * (max_tokens > 99)

    assert generator(write)._generate(PROMPTS[:1], ONE, tmp_path) == [[Reply("Early.", "complete")]]


def reasoner(ends):
    """A tiny model whose template opens the reasoning. If it `ends`, about one word in twenty closes it."""
    model, tokenizer = made("llama", TEMPLATE + " <think>")
    tokenizer.add_tokens(["<think>", "</think>"], special_tokens=True)
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)

    def steer(module, given, logits):
        logits[..., :5] = logits[..., -2] = -99
        logits[..., -1] = logits[..., :-1].logsumexp(-1) - (3 if ends else 99)

    model.lm_head.register_forward_hook(steer)
    return generator((model, tokenizer))


@pytest.mark.slow
def test_a_local_model_that_reasons_first_is_given_room_or_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(generators, "STEPS", (150,))
    sampling, model = replace(ONE, samples=8, max_tokens=2, temperature=1), reasoner(ends=True)
    replies = model._generate(["w1"], sampling, tmp_path)[0]
    assert all(reply.raw.startswith("<think>") and "think" not in reply.text for reply in replies)
    assert sum(not reply.spent for reply in replies) >= 6
    assert "replies-room-given" in codes(model)
    with pytest.raises(PlomadaError, match="reasons before it replies"):
        reasoner(ends=False)._generate(["w1"], sampling, tmp_path / "endless")


@pytest.mark.slow
def test_what_a_local_model_saved_earlier_is_read_anew(tmp_path):
    model = generator(made("llama", TEMPLATE))
    saved = ["Hm.</think> Early.", "I'd rather not write that."]
    keys = list(sample_keys(model._identity, ["w1", "w2"], ONE).values())
    Replies(tmp_path).put(
        {k: {"text": text, "ending": "complete"} for k, text in zip(keys, saved, strict=True)}
    )
    assert model._generate(["w1", "w2"], ONE, tmp_path) == [
        [Reply("Early.", "complete")],
        [Reply(saved[1], "refused")],
    ]
