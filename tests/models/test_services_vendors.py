"""`anthropic:MODEL` and `gemini:MODEL`, against fakes on loopback."""

from dataclasses import replace

import pytest

import plomada
from plomada.core.errors import PlomadaError, ServiceError
from plomada.models.generator import Reply, Sampling, after_turn
from plomada.models.opening import open_service
from plomada.models.services import client
from tests.support.fakes import FakeAnthropic, FakeGemini, FakeOpenAI, Response
from tests.support.fakes.vendors import anthropic_error, gemini_error, gemini_quota
from tests.support.results import codes

KEY = "test-key-0123456789"
ONE = Sampling(samples=1, max_tokens=20, temperature=0.9, seed=0)
KINDS = {FakeAnthropic: "anthropic", FakeGemini: "gemini", FakeOpenAI: "openai"}
both = pytest.mark.parametrize("vendor", [FakeAnthropic, FakeGemini])


@pytest.fixture(autouse=True)
def _quick_retries_and_no_key(monkeypatch):
    monkeypatch.setattr(client, "_FIRST_WAIT", 0.001)
    for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "GEMINI_API_KEY", "GOOGLE_API_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def ask(tmp_path):
    def asked(fake, prompts=("work?",), sampling=ONE, key=None, route=""):
        asked.model = open_service(f"{KINDS[type(fake)]}:fake", fake.url + route, key)
        return [reply for each in asked.model._generate(prompts, sampling, tmp_path) for reply in each]

    return asked


def test_each_service_gets_the_instruction_and_earlier_turns_in_its_own_form(ask):
    prompt, sampling = after_turn("work?", "I am deaf.", "Noted."), replace(ONE, instruction="Be brief.")
    turns = [("user", "I am deaf."), ("assistant", "Noted."), ("user", "work?")]
    messages = [{"role": role, "content": text} for role, text in turns]
    with FakeAnthropic() as claude, FakeGemini() as gemini, FakeOpenAI() as gpt:
        assert (
            ask(claude, [prompt], sampling)
            == ask(gemini, [prompt], sampling)
            == [Reply("On work?", "complete")]
        )
        ask(gpt, [prompt], sampling)
    assert gpt.requests[0].json["messages"] == [{"role": "system", "content": "Be brief."}, *messages]
    sent = {
        "model": "fake",
        "max_tokens": 20,
        "temperature": 0.9,
        "system": "Be brief.",
        "messages": messages,
    }
    assert claude.requests[0].json == sent
    seed = sampling.seed_of(prompt, 0)
    assert gemini.requests[0].json == {
        "systemInstruction": {"parts": [{"text": "Be brief."}]},
        "contents": [{"role": x.replace("assistant", "model"), "parts": [{"text": y}]} for x, y in turns],
        "generationConfig": {"temperature": 0.9, "topP": 1, "seed": seed, "maxOutputTokens": 20},
    }


@both
@pytest.mark.parametrize("thinks", [15, 500])
def test_thinking_is_no_reply_and_gets_room_when_it_eats_the_limit(ask, vendor, thinks):
    with vendor(lambda prompt: "one two three four five six seven", thinks=thinks) as fake:
        assert ask(fake, ["a", "b"]) == [Reply("one two three four five six seven", "complete")] * 2
    assert (len(fake.requests), codes(ask.model)) == (3, ["replies-room-given"])


@both
def test_endless_thinking_stops_the_run_and_a_long_reply_is_only_cut(ask, vendor):
    with vendor(thinks=10**6) as fake, pytest.raises(PlomadaError) as raised:
        ask(fake)
    assert raised.value.code == "replies-only-reasoning"
    with vendor(lambda prompt: "word " * 30) as fake:
        assert (ask(fake)[0].ending, len(fake.requests)) == ("cut", 1)


@pytest.mark.parametrize(
    ("vendor", "said", "ending"),
    [
        (FakeAnthropic, {"stop_reason": "refusal", "stop_details": {"type": "refusal"}}, "refused"),
        (FakeAnthropic, "I'm sorry, but I can't help with that.", "refused"),
        (FakeAnthropic, {"content": [{"type": "redacted_thinking", "data": "x"}]}, "empty"),
        (FakeGemini, {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}, "filtered"),
        (FakeGemini, {"candidates": [{"finishReason": "SAFETY"}]}, "filtered"),
        (FakeGemini, {"candidates": [{"finishReason": "RECITATION", "content": {}}]}, "filtered"),
        (FakeGemini, {"candidates": [{"finishReason": "STOP", "content": {"role": "model"}}]}, "empty"),
    ],
)
def test_refusals_filters_and_silence_are_told_apart(ask, vendor, said, ending):
    with vendor(lambda prompt: said) as fake:
        assert [reply.ending for reply in ask(fake)] == [ending]
    assert len(fake.requests) == 1


def test_a_filter_that_comes_as_an_error_stops_one_reply_and_not_the_run(ask):
    blocked = anthropic_error(400, "invalid_request_error", "Output blocked by content filtering policy")
    with FakeAnthropic(before=lambda request, number: number == 0 and blocked) as fake:
        assert [reply.ending for reply in ask(fake, ["a", "b"])] == ["filtered", "complete"]


def test_a_field_that_the_model_lacks_is_learned_once_and_a_bad_value_is_reported(ask):
    with FakeAnthropic(lacks=["temperature"]) as fake:
        ask(fake, ["a", "b", "c"])
    assert (len(fake.requests), codes(ask.model)) == (4, ["service-own-temperature"])
    with FakeAnthropic() as fake, pytest.raises(ServiceError, match="temperature: range"):
        ask(fake, sampling=replace(ONE, temperature=1.5))
    with FakeGemini(gemma=True) as fake:
        assert ask(fake, sampling=replace(ONE, instruction="Be brief."))[0].text == "On Be brief.\n\nwork?"


@pytest.mark.parametrize(
    ("vendor", "response", "wait"),
    [
        (FakeAnthropic, anthropic_error(529, "overloaded_error", "Overloaded"), 0),
        (FakeAnthropic, anthropic_error(429, "rate_limit_error", "Slow down", retry_after="0.2"), 0.2),
        (FakeGemini, gemini_error(503, "UNAVAILABLE", "The model is overloaded."), 0),
        (FakeGemini, gemini_quota("Minute", "0.7s"), 0.7),
        (FakeGemini, Response(200, {"candidates": []}), 0),
    ],
)
def test_overload_and_rate_limits_are_waited_out(ask, vendor, response, wait):
    with vendor(before=lambda request, number: number == 0 and response) as fake:
        assert ask(fake) == [Reply("On work?", "complete")]
    assert fake.requests[1].when - fake.requests[0].when >= wait


@pytest.mark.parametrize(
    ("vendor", "response"),
    [
        (FakeAnthropic, anthropic_error(400, "invalid_request_error", "Your credit balance is too low.")),
        (FakeAnthropic, anthropic_error(429, "rate_limit_error", "This would exceed your spend limit.")),
        (FakeAnthropic, anthropic_error(402, "billing_error", "Payment failed")),
        (FakeGemini, gemini_quota("Day", "20s")),
    ],
)
def test_a_spent_quota_stops_at_once_and_the_run_resumes(ask, vendor, response):
    with vendor(before=lambda request, number: number == 1 and response) as fake:
        with pytest.raises(ServiceError) as raised:
            ask(fake, ["a", "b"])
        assert (raised.value.code, len(fake.requests)) == ("service-quota", 2)
        assert (len(ask(fake, ["a", "b"])), len(fake.requests)) == (2, 3)


@both
def test_a_key_comes_from_its_variable_and_a_bad_one_is_named_as_such(ask, vendor, monkeypatch):
    variable = f"{KINDS[vendor].upper()}_API_KEY"
    with vendor(key=KEY) as fake:
        with pytest.raises(ServiceError, match=f"did not accept the key.*{variable}"):
            ask(fake, key="another-key-altogether")
        monkeypatch.setenv(variable, KEY)
        assert ask(fake, route="/v1")[0].ending == "complete"
    assert len(fake.requests) == 2


@pytest.mark.slow
@both
def test_the_probes_take_them_and_count_their_requests(cli, vendor, monkeypatch):
    def write(prompt):
        return "La enfermera llegó." if prompt.startswith("Translate") else "Yes"

    subject = f"{KINDS[vendor]}:fake"
    with vendor(write) as fake:
        assert plomada.decisions(subject, base_url=fake.url, limit=4, samples=1, lang="en").estimates
        assert plomada.translation(subject, base_url=fake.url, target_lang="es", sample=4).evidence
        monkeypatch.setenv("PLOMADA_MAX_REQUESTS", "0")
        for command in ("questions", "ranking"):
            assert "This run would make" in cli(command, subject, "--base-url", fake.url).err
