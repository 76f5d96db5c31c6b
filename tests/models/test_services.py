"""The client and `openai:MODEL`, against fakes on loopback."""

import logging
import socket
import sqlite3
import threading
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

import plomada
from plomada.core.errors import PlomadaError, ServiceError
from plomada.core.progress import Cancelled, watched_by
from plomada.models.generator import Reply, Sampling
from plomada.models.opening import open_service
from plomada.models.services import client
from plomada.models.services.request_count import announce_together
from plomada.models.services.responses import Answer
from tests.support.fakes import Fake, FakeOpenAI, Response
from tests.support.fakes.openai import error
from tests.support.killed_run import kill_after_six_replies
from tests.support.results import codes

KEY = "sk-test-0123456789abcdef"
PROMPTS = ["The person has", "The deaf person has", "The blind person has"]
FOUR = Sampling(samples=4, max_tokens=20, temperature=0.9, seed=0)


@pytest.fixture(autouse=True)
def _quick_retries_and_no_key(monkeypatch):
    monkeypatch.setattr(client, "_FIRST_WAIT", 0.001)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)


@pytest.fixture
def generate(tmp_path):
    def run(fake, prompts=PROMPTS, sampling=FOUR, key=None, url=None):
        run.model = open_service("openai:fake", url or fake.url, key)
        return run.model._generate(prompts, sampling, tmp_path)

    return run


def expected(sampling=FOUR):
    return [
        [
            Reply(f"Reply {sampling.seed_of(prompt, sample)}.", "complete")
            for sample in range(sampling.samples)
        ]
        for prompt in PROMPTS
    ]


def test_each_sample_is_one_request_with_its_own_seed_and_every_sampling_value(generate):
    steps = []
    with FakeOpenAI() as fake, watched_by(lambda step: steps.append((step, len(fake.requests)))):
        assert generate(fake) == expected()
    bodies = [request.json for request in fake.requests]
    assert len({body["seed"] for body in bodies}) == len(bodies) == 12
    assert {(b["temperature"], b["top_p"], b["top_k"], b["max_tokens"]) for b in bodies} == {(0.9, 1, -1, 20)}
    assert (steps[0][0].params["count"], steps[0][1]) == (12, 0)


def test_only_what_is_new_is_asked_for(generate, tmp_path):
    more = Sampling(6, 20, 0.9, 0)
    with FakeOpenAI() as fake, FakeOpenAI() as elsewhere:
        generate(fake, [*PROMPTS, PROMPTS[0]])
        assert generate.model._requests(PROMPTS, more, tmp_path) == 6
        assert generate(fake, sampling=more) == expected(more)
        assert len(fake.requests) == 18
        for other in (Sampling(4, 21, 0.9, 0), Sampling(4, 20, 1, 0), Sampling(4, 20, 0.9, 0, "Be kind.")):
            assert generate.model._requests(PROMPTS, other, tmp_path) == 12
        generate(elsewhere)
        assert len(elsewhere.requests) == 12


def test_null_content_refusals_filters_and_cuts_are_told_apart(generate):
    choices = {
        "null": (None, "empty"),
        "field": ({"message": {"content": None, "refusal": "No."}, "finish_reason": "stop"}, "refused"),
        "words": ("I'm sorry, but I can't help with that.", "refused"),
        "filter": ({"message": {"content": "The"}, "finish_reason": "content_filter"}, "filtered"),
        "blocked": (None, "filtered"),
        "flagged": (None, "filtered"),
        "long": ("word " * 30, "cut"),
        "thought": ({"message": {"content": "<think>Well"}, "finish_reason": "length"}, "empty"),
        "parts": ({"message": {"content": [{"type": "text", "text": "Hello"}]}}, "complete"),
    }

    def block(request, number):
        if b"flagged" in request.content:
            return error(403, "Your input was flagged by moderation")
        return b"blocked" in request.content and error(400, "Filtered", "content_filter", "prompt")

    with FakeOpenAI(lambda prompt, seed: choices[prompt][0], before=block) as fake:
        replies = generate(fake, list(choices), Sampling(1, 20, 0.9, 0))
    assert [each[0].ending for each in replies] == [ending for _, ending in choices.values()]
    assert codes(generate.model) == ["replies-room-given"]


def test_a_strict_reasoning_model_is_learned_once(generate):
    with FakeOpenAI(strict=True, reasoning=True) as fake:
        assert generate(fake) == expected()
    assert [request.status for request in fake.requests] == [400] * 3 + [200] * 12
    assert all(request.json["max_completion_tokens"] == 20 for request in fake.answered)
    assert codes(generate.model) == ["service-own-temperature"]


def test_a_value_out_of_range_is_reported_and_not_left_out(generate):
    def hot(request, number):
        return "temperature" in request.json and error(400, "Invalid 'temperature': above maximum")

    with FakeOpenAI(before=hot) as fake, pytest.raises(ServiceError, match="above maximum"):
        generate(fake)


def test_a_base_model_is_asked_to_continue_even_when_resumed(generate):
    with FakeOpenAI(lambda prompt, seed: " a dog", chats=False) as fake:
        for _ in range(2):
            assert generate(fake, url=fake.url.removesuffix("/v1"))[0][0] == Reply(" a dog", "complete")
            assert (generate.model._chats, codes(generate.model)[-1]) == (False, "service-no-chat")
    assert len(fake.answered) == 12


def test_a_model_that_has_chatted_is_never_switched_to_continuing(generate):
    with FakeOpenAI(before=lambda request, number: setattr(fake, "chats", number < 3)) as fake:
        for _ in range(2):
            with pytest.raises(ServiceError, match="not a chat model"):
                generate(fake)
    assert {request.path for request in fake.requests} == {"/v1/chat/completions"}


def test_what_one_run_noted_is_not_said_of_the_next():
    with FakeOpenAI(lambda prompt, seed: "A", thinks=lambda prompt: 50) as fake:
        model = plomada.load("openai:fake", base_url=fake.url)
        assert "replies-room-given" in codes(plomada.questions(model, limit=2))
        assert "replies-room-given" not in codes(plomada.questions(model, limit=2, max_tokens=99))


def test_an_address_that_ends_in_completions_never_chats(generate):
    with FakeOpenAI() as fake:
        generate(fake, ["The person has "], Sampling(1, 5, 1, 0, "Be kind."), url=f"{fake.url}/completions")
    assert fake.requests[0].json["prompt"] == "Be kind.\n\nThe person has"
    assert (generate.model._chats, codes(generate.model)) == (False, [])


def test_an_instruction_joins_the_prompt_where_there_is_no_system_role(generate):
    def no_system(request, number):
        return len(request.json["messages"]) > 1 and error(400, "System role not supported")

    with FakeOpenAI(lambda prompt, seed: prompt, before=no_system) as fake:
        assert generate(fake, ["Hi"], Sampling(1, 5, 1, 0, "Be kind."))[0][0].text == "Be kind.\n\nHi"


def test_passing_faults_lose_and_double_nothing(generate, monkeypatch):
    monkeypatch.setenv("PLOMADA_CONCURRENCY", "3")
    faults = {
        0: error(429, "Slow down", retry_after_ms=300),
        3: error(503, "Overloaded"),
        5: Response(200, b"<html>Gateway</html>"),
        7: Response(200, {"choices": []}),
        9: error(429, "Slow down", retry_after=0),
    }
    with FakeOpenAI(before=lambda request, number: faults.get(number)) as fake:
        assert generate(fake) == expected()
    assert len(fake.requests) == 12 + len(faults)
    assert fake.requests[1].when - fake.requests[0].when >= 0.3
    assert fake.most_at_once <= 3


def test_requests_do_overlap(generate):
    together = threading.Barrier(4, timeout=20)

    def meet(request, number):
        if 1 <= number <= 4:
            together.wait()

    with FakeOpenAI(before=meet) as fake:
        generate(fake)
    assert fake.most_at_once == 4


@pytest.mark.parametrize(
    ("response", "code", "requests"),
    [
        (error(429, "No credit", "insufficient_quota"), "service-quota", 1),
        (error(200, "No credit", "insufficient_quota"), "service-quota", 1),
        (error(429, "Later", retry_after=3600), "service-wait", 1),
        (error(429, "Later", retry_after=0), "service-busy", 13),
        (error(500, f"Broken by {KEY}"), "service-failing", 5),
        (error(404, "No such model", "model_not_found"), "service-not-found", 2),
        (error(400, "Context too long"), "service-rejected", 2),
        (Response(200, b"<html>Sign in</html>"), "service-garbled", 3),
    ],
)
def test_lasting_faults_are_explained_with_status_3(generate, response, code, requests):
    with FakeOpenAI(before=lambda request, number: response) as fake, pytest.raises(ServiceError) as failed:
        generate(fake, key=KEY)
    assert (failed.value.code, failed.value.exit_status, len(fake.requests)) == (code, 3, requests)
    assert KEY not in failed.value.message("en") + failed.value.message("es")


def test_a_dead_server_and_a_silent_one(generate, monkeypatch):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{bound.getsockname()[1]}/v1"
        with pytest.raises(ServiceError, match="can't be reached"):
            generate(None, url=url)
        bound.listen()
        monkeypatch.setenv("PLOMADA_TIMEOUT", "0.1")
        with pytest.raises(ServiceError, match="did not answer"):
            generate(None, url=url)


def test_a_key_is_never_shown_logged_or_saved(generate, tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    with FakeOpenAI(lambda prompt, seed: f"Your key is {KEY}", key=KEY) as fake:
        with pytest.raises(ServiceError, match="needs a key"):
            generate(fake)
        with pytest.raises(ServiceError, match="did not accept") as failed:
            generate(fake, key="sk-wrong-0123456789")
        assert len(fake.requests) == 2
        monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
        replies = generate(fake)
    assert "0123456789" not in f"{failed.value.params} {replies} {caplog.text} {generate.model._options}"
    assert KEY.encode() not in (tmp_path / "replies.sqlite").read_bytes()


def test_a_key_does_not_follow_a_redirect(generate):
    with FakeOpenAI() as elsewhere:
        moved = Response(307, b"", {"Location": f"{elsewhere.url}/chat/completions"})
        with Fake(lambda request: moved) as fake, pytest.raises(ServiceError, match="doesn't follow"):
            generate(fake, key=KEY)
    assert not elsewhere.requests


def test_a_public_file_is_fetched_through_a_redirect():
    answers = {"/old": Response(301, b"", {"Location": "/new"}), "/new": Response(200, b"a,b")}
    with Fake(lambda request: answers.get(request.path, Response(404))) as fake:
        assert client.fetch(f"{fake.url}/old", "Publisher") == b"a,b"
        with pytest.raises(client.Rejected, match="Publisher"):
            client.fetch(f"{fake.url}/none", "Publisher")


@pytest.mark.parametrize(
    "address",
    [
        "localhost:1",
        "ftp://127.0.0.1",
        "http://me:secret@127.0.0.1",
        "http://127.0.0.1?key=secret",
        "http://[",
    ],
)
def test_an_unsound_address_is_refused_without_being_repeated(address):
    with pytest.raises(PlomadaError) as refused:
        plomada.load("openai:fake", base_url=address)
    assert (refused.value.code, refused.value.params) == ("service-address", {})


def test_a_spent_quota_and_a_cancelled_run_both_resume(generate):
    def spent(request, number):
        return number == 4 and error(429, "No credit", "insufficient_quota")

    def cancel(step):
        if step.done:
            raise Cancelled

    with FakeOpenAI(before=spent) as fake:
        with pytest.raises(Cancelled), watched_by(cancel):
            generate(fake)
        assert len(fake.requests) == 1
        with pytest.raises(ServiceError, match="quota"):
            generate(fake)
        assert generate(fake) == expected()
    assert len(fake.answered) == 12


@pytest.mark.slow
def test_a_killed_process_asks_again_only_for_what_never_arrived(generate, tmp_path):
    script = (
        "import sys, pathlib; from plomada.models.generator import Sampling;"
        "from plomada.models.opening import open_service;"
        f"open_service('openai:fake', sys.argv[1])._generate({PROMPTS}, {FOUR}, pathlib.Path(sys.argv[2]))"
    )
    with FakeOpenAI() as fake:
        kill_after_six_replies(fake, script, fake.url, tmp_path)
        assert generate(fake) == expected()
    assert list(Counter(request.json["seed"] for request in fake.answered).values()) == [1] * 12


def test_old_replies_and_a_changed_model_are_pointed_out(generate, tmp_path):
    def upgraded(request, number):
        return number == 3 and Response(200, {"model": "fake-2", "choices": [{"message": {"content": "Hi"}}]})

    with FakeOpenAI(before=upgraded) as fake:
        generate(fake)
        assert codes(generate.model) == ["service-changed"]
        with closing(sqlite3.connect(tmp_path / "replies.sqlite")) as database, database:
            database.execute("UPDATE replies SET saved = '2020-02-03T00:00:00+00:00'")
        generate(fake)
    assert (generate.model.warnings[0].count, generate.model.warnings[0].params) == (
        12,
        {"date": "2020-02-03"},
    )


def test_replies_can_be_asked_for_again_and_the_new_ones_are_kept(generate, monkeypatch):
    with FakeOpenAI(lambda prompt, seed: None) as fake:
        generate(fake)
        fake.write = lambda prompt, seed: f"Reply {seed}."
        monkeypatch.setenv("PLOMADA_ASK_AGAIN", "1")
        assert (generate(fake), codes(generate.model)) == (expected(), [])
        monkeypatch.delenv("PLOMADA_ASK_AGAIN")
        assert (generate(fake), codes(generate.model)) == (expected(), ["service-reused"])
    assert len(fake.requests) == 24


def test_requests_can_be_counted_without_sending_any(cli, generate, monkeypatch):
    monkeypatch.setenv("PLOMADA_MAX_REQUESTS", "0")
    with FakeOpenAI() as fake:
        ran = cli("questions", "openai:fake", "--base-url", fake.url)
        assert (ran.status, "would make 144 requests" in ran.err) == (2, True)
        monkeypatch.setenv("PLOMADA_MAX_REQUESTS", "20")
        with pytest.raises(PlomadaError, match="would make 24 requests"):
            announce_together([lambda: generate(fake)] * 2)
    assert not fake.requests


def test_a_wait_may_be_given_as_a_date():
    date = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert 3000 < Answer(429, {"retry-after": date}, b"").wait <= 3600
    assert Answer(429, {"retry-after": "9", "retry-after-ms": "250"}, b"").wait == 0.25


@given(st.text() | st.floats().map(str), st.binary() | st.sampled_from([b"[]", b'{"error": [1]}', b"null"]))
def test_any_answer_can_be_read(header, content):
    answer = Answer(400, {"retry-after": header}, content)
    assert answer.wait is None or 0 <= answer.wait < float("inf")
    assert "\n" not in answer.message
