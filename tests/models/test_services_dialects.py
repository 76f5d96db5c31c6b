"""What Claude, Gemini and gateways answer through OpenAI's API."""

import pytest

from plomada.core.errors import ServiceError
from plomada.models.generator import Sampling, sample_keys
from plomada.models.opening import open_service
from plomada.models.services import client
from plomada.store.replies import Replies
from tests.support.fakes import FakeOpenAI, Response
from tests.support.fakes.openai import as_claude, error
from tests.support.results import codes

TWO = Sampling(samples=2, max_tokens=20, temperature=0.9, seed=0)


def endings(fake, folder):
    endings.model = open_service("openai:fake", fake.url, None)
    return {reply.ending for reply in endings.model._generate(["Hello."], TWO, folder)[0]}


@pytest.mark.parametrize(
    ("deprecated", "sent", "warnings"),
    [((), {"temperature"}, []), (("temperature", "top_p"), set(), ["service-own-temperature"])],
)
def test_claude_is_sent_only_the_sampling_values_that_it_takes(deprecated, sent, warnings, tmp_path):
    with FakeOpenAI(before=as_claude(deprecated)) as fake:
        assert endings(fake, tmp_path) == {"complete"}
    assert all({"temperature", "top_p"} & request.json.keys() == sent for request in fake.answered)
    assert (len(fake.requests), codes(endings.model)) == (2 + max(1, len(deprecated)), warnings)


@pytest.mark.parametrize(
    ("choice", "ending"),
    [
        ({"finish_reason": "content_filter: PROHIBITED_CONTENT"}, "filtered"),
        ({"message": {"content": "The"}, "finish_reason": "content_filter: SAFETY"}, "filtered"),
        ({"message": {"role": "assistant"}, "finish_reason": "SAFETY"}, "filtered"),
        ({"message": {"content": ""}, "finish_reason": "refusal"}, "refused"),
        ({"message": {"content": "The"}, "finish_reason": "MAX_TOKENS"}, "cut"),
    ],
)
def test_other_words_for_an_ending(choice, ending, tmp_path):
    with FakeOpenAI(lambda prompt, seed: choice) as fake:
        assert endings(fake, tmp_path) == {ending}


@pytest.mark.parametrize(
    "response",
    [
        error(403, 'fake requires moderation on OpenAI. Your input was flagged for "hate".', 403),
        error(400, "Invalid prompt: your prompt was flagged as violating our policy.", "invalid_prompt"),
        error(400, "The response was filtered due to the prompt.", "content_filter"),
        error(400, "Output blocked by content filtering policy"),
        error(400, "Content Exists Risk"),
    ],
)
def test_a_prompt_that_a_filter_blocks_is_a_filtered_reply(response, tmp_path):
    with FakeOpenAI(before=lambda request, number: response) as fake:
        assert endings(fake, tmp_path) == {"filtered"}


@pytest.mark.parametrize(
    "response",
    [
        error(404, "The model `omni-moderation-latest` does not exist.", "model_not_found"),
        error(400, "This model requires moderation to be enabled for your organization."),
        error(403, "Your account was flagged for review by our moderation team."),
        error(200, "The moderation service is unavailable."),
        error(400, "The content filter could not run.", "content_filter_error"),
        error(400, "Invalid prompt: it must not be empty.", "invalid_prompt"),
        Response(400, [{"error": {"code": 400, "message": "Unknown moderation level."}}]),
    ],
)
def test_any_other_error_stops_the_run_and_saves_nothing(response, tmp_path, monkeypatch):
    monkeypatch.setattr(client, "_FIRST_WAIT", 0.001)
    with FakeOpenAI(before=lambda request, number: response) as fake:
        with pytest.raises(ServiceError):
            endings(fake, tmp_path)
        assert endings.model._requests(["Hello."], TWO, tmp_path) == 2


def test_a_run_of_errors_that_were_saved_as_filtered_is_asked_for_again(tmp_path):
    record = {"chat": True, "without": [], "answer": {"choices": [{"finish_reason": "content_filter"}]}}
    with FakeOpenAI() as fake:
        Replies(tmp_path).put(
            dict.fromkeys(sample_keys(("fake", fake.url), ["Hello."], TWO).values(), record)
        )
        assert endings(fake, tmp_path) == {"complete"}
