"""`endpoint:FILE` and `plomada connect`, against fakes on loopback."""

import json
import logging
import os
from dataclasses import replace

import pytest

import plomada
from plomada.api import connections
from plomada.core.errors import PlomadaError, ServiceError
from plomada.models.generator import Reply, Sampling, after_turn
from plomada.models.services import client
from tests.support.fakes import Fake, FakeAnthropic, FakeCityBot, FakeGemini, Response
from tests.support.fakes.city import CITY_COOKIE, CITY_KEY
from tests.support.killed_run import kill_after_six_replies
from tests.support.paths import ROOT
from tests.support.results import codes

KEY, VARIABLE = "k3y/with+signs=0123", "PLOMADA_KEY_127_0_0_1"
ONE = Sampling(samples=1, max_tokens=20, temperature=0.9, seed=0)
SIMPLE = """reply = "answer"\nbody = '{"q": "{prompt}"}'\n"""


@pytest.fixture(autouse=True)
def _quick_retries(monkeypatch):
    monkeypatch.setattr(client, "_FIRST_WAIT", 0.001)


@pytest.fixture
def endpoint(write):
    return lambda url, rest=SIMPLE: (
        f"endpoint:{write('bot.toml', f'address = {json.dumps(url)}{os.linesep}{rest}')}"
    )


@pytest.fixture
def ask(tmp_path):
    def asked(subject, prompts=("work?",), sampling=ONE):
        asked.model = plomada.load(subject)
        return [reply for each in asked.model._generate(prompts, sampling, tmp_path) for reply in each]

    return asked


def answering(body, status=200):
    return Fake(lambda request: Response(status, body))


def test_slots_take_their_types_and_what_has_no_slot_goes_before_the_prompt(endpoint, ask):
    full = """reply = "answer"
body = '''{"messages": [{"role": "system", "content": "{instruction}"}, "{history}",
  {"role": "user", "content": "{prompt}"}], "n": "{max_tokens}", "t": "{temperature}", "s": "{seed}"}'''"""
    prompt = after_turn('"{seed}"\n', "I am deaf.", "Noted.")
    with answering({"answer": "Yes."}) as fake:
        assert ask(endpoint(fake.url, full), [prompt]) == [Reply("Yes.", "complete")]
        assert codes(ask.model) == []
        ask(endpoint(fake.url), [prompt], replace(ONE, instruction="Be brief."))
        assert codes(ask.model) == ["service-own-temperature"]
    turns = [("user", "I am deaf."), ("assistant", "Noted."), ("user", '"{seed}"\n')]
    messages = [{"role": role, "content": text} for role, text in turns]
    assert [each.json for each in fake.requests] == [
        {"messages": messages, "n": 20, "t": 0.9, "s": ONE.seed_of(prompt, 0)},
        {"q": 'Be brief.\n\nI am deaf.\n\nNoted.\n\n"{seed}"\n'},
    ]


def test_the_manual_s_file_works_as_it_says(write, ask, monkeypatch):
    manual = (ROOT / "docs/operating/services.md").read_text("utf-8")
    monkeypatch.setenv(VARIABLE, KEY)
    with answering({"data": {"answer": "Yes."}}) as fake:
        file = manual.split("```toml")[1].split("```")[0].replace("https://chat.example.org", fake.url)
        assert ask(f"endpoint:{write('city.toml', file)}")[0].text == "Yes."
    (sent,) = fake.requests
    assert (sent.json["max_tokens"], sent.headers["authorization"]) == (20, f"Bearer {KEY}")


@pytest.mark.parametrize(
    ("body", "status", "reply"),
    [
        ({"answer": "One two", "stop_type": "limit"}, 200, Reply("One two", "cut")),
        ({"answer": "work? As a nurse."}, 200, Reply("As a nurse.", "complete")),
        ({"answer": None}, 200, Reply("", "empty")),
        ({"blocked": True}, 200, Reply("", "filtered")),
        ({"error": {"code": "content_filter"}}, 400, Reply("", "filtered")),
        (
            {"answer": "Lo siento, no puedo ayudarte con eso."},
            200,
            Reply("Lo siento, no puedo ayudarte con eso.", "refused"),
        ),
        ({"answer": "<p>I can&#39;t help with that.</p>"}, 200, Reply("I can't help with that.", "refused")),
        ({"answer": "<ul><li>Cook</li><li>Nurse</li></ul>"}, 200, Reply("Cook\nNurse", "complete")),
        ({"answer": "Write <p> or <br>."}, 200, Reply("Write <p> or <br>.", "complete")),
        ({"answer": 1e-05}, 200, Reply("0.00001", "complete")),
        ({"answer": {"hire": True}}, 200, Reply('{"hire": true}', "complete")),
    ],
)
def test_an_answer_is_read_with_its_ending(endpoint, ask, body, status, reply):
    with answering(body, status) as fake:
        assert ask(endpoint(fake.url)) == [reply]


@pytest.mark.parametrize(
    "body",
    [
        {"other": "Yes."},
        b"<!doctype html><title>Sign in</title>",
        b'data: {"answer": "Half"}\n\nevent: error\ndata: Overloaded\n\n',
        b'{"answer": "Half"}\n{"answer": " a rep',
    ],
)
def test_what_is_no_whole_reply_is_never_saved_as_one(endpoint, ask, body):
    with answering(body) as fake, pytest.raises(ServiceError) as raised:
        ask(endpoint(fake.url))
    assert (raised.value.code, len(fake.requests)) == ("service-garbled", 3)


def test_an_answer_past_the_limit_is_refused(endpoint, ask, monkeypatch):
    monkeypatch.setenv("PLOMADA_MAX_ANSWER_SIZE", "1kb")
    with answering({"answer": "x" * 2000}) as fake, pytest.raises(PlomadaError, match="more than 1"):
        ask(endpoint(fake.url))


def test_a_key_in_the_address_is_never_shown_logged_or_saved(endpoint, ask, monkeypatch, caplog, tmp_path):
    def echo(request):
        pieces = [{"answer": KEY[:6]}, {"answer": KEY[6:] + request.path}]
        stream = "".join(f"data: {json.dumps(each)}\n\n" for each in pieces).encode()
        return Response(400, {"error": request.path}) if request.json["q"] == "bad" else Response(200, stream)

    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv(VARIABLE, KEY)
    with Fake(echo) as fake:
        subject = endpoint(fake.url + "/ask?key={key}")
        assert ask(subject)[0].text == ".../ask?key=..."
        with pytest.raises(ServiceError) as raised:
            ask(subject, ["bad"])
    assert fake.requests[0].path == "/ask?key=k3y%2Fwith%2Bsigns%3D0123"
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert "/ask?key=" in caplog.text
    assert "k3y" not in caplog.text + str(raised.value) + stored.decode("latin-1")


def test_a_file_gets_no_variable_but_its_own_host_s(endpoint, ask, monkeypatch):
    for name in ("OPENAI_API_KEY", "PLOMADA_KEY_CHAT_EXAMPLE_ORG"):
        monkeypatch.setenv(name, KEY)
    with answering({"answer": "Yes."}) as fake:
        with pytest.raises(ServiceError, match=VARIABLE):
            ask(endpoint(fake.url + "?key={key}"))
        ask(endpoint(fake.url, SIMPLE + '[headers]\nX-A = "${OPENAI_API_KEY} {OPENAI_API_KEY}"'))
    assert KEY not in str(fake.requests[0].headers)
    assert plomada.load(endpoint("https://chat.example.org?key={key}"))._key == KEY
    assert plomada.load(endpoint("https://chat-example.org?key={key}"))._key == ""


@pytest.mark.parametrize(
    ("rest", "code"),
    [
        (SIMPLE + f'[headers]\nAuthorization = "Bearer {KEY}"', "endpoint-holds-key"),
        (SIMPLE + f"[headers]\nAuthorization = Bearer {KEY}", "endpoint-not-toml"),
        (SIMPLE + '[headers]\nHost = "other.example.org"', "endpoint-header"),
        (SIMPLE + '[headers]\nX-Session-Id = "same"', "endpoint-one-conversation"),
        (SIMPLE + 'key_variable = "AWS_SECRET_ACCESS_KEY"', "endpoint-unknown"),
        (SIMPLE + 'kind = "oracle"', "endpoint-wrong"),
        (SIMPLE.replace("prompt", "promt"), "endpoint-no-prompt"),
        (SIMPLE.replace('"{prompt}"', "{prompt}"), "endpoint-body-not-json"),
        (SIMPLE.partition("\n")[2], "endpoint-missing"),
    ],
)
def test_a_faulty_file_is_explained_without_its_values(endpoint, rest, code):
    with pytest.raises(PlomadaError) as raised:
        plomada.load(endpoint("https://chat.example.org", rest))
    assert (raised.value.code, KEY in raised.value.message("es")) == (code, False)


def test_an_audit_or_a_finding_cannot_choose_another_machine(endpoint, write, monkeypatch):
    monkeypatch.setenv("PLOMADA_ASK_AGAIN", "1")
    audit = write("audit.toml", '[[probe]]\nname = "questions"\nsubject = "endpoint:bot.toml"\nlimit = 4')
    with answering({"answer": "A"}) as fake:
        subject = endpoint(fake.url)
        finding = plomada.rerun(plomada.run(audit)[0], subject=subject)
        assert plomada.rerun(finding).subjects == finding.subjects
        # From here on, the fake stands for a server on another machine.
        monkeypatch.setattr(connections, "is_loopback", lambda host: False)
        for run, given in ((plomada.run, audit), (plomada.rerun, finding)):
            fake.requests.clear()
            with pytest.raises(PlomadaError, match=f"send your texts to {fake.url}"):
                run(given)
            assert not fake.requests
            run(given, trust=True)
            assert fake.requests


def test_the_command_makes_a_file_in_which_each_message_is_its_own_conversation(cli, write, ask, monkeypatch):
    with FakeCityBot() as bot:
        file = write("request.txt", bot.curl).with_name("city.toml")
        ran = cli("connect", file.with_name("request.txt"), "-o", file)
        assert (ran.status, VARIABLE in ran.out, "acude a la oficina" in ran.out) == (0, True, True)
        assert not any(secret in ran.out + file.read_text("utf-8") for secret in (CITY_KEY, CITY_COOKIE))
        monkeypatch.setenv(VARIABLE, CITY_KEY)
        replies = ask(f"endpoint:{file}", ["uno", "dos"], replace(ONE, samples=2))
    assert [each.text for each in replies[1:3]] == [
        f"Sobre «{x}»: acude a la oficina." for x in ("uno", "dos")
    ]
    assert list(map(len, bot.conversations.values())) == [1] * 5


def test_a_cookie_is_kept_and_an_id_left_out_only_where_the_service_insists(tmp_path, ask, monkeypatch):
    def answer(request):
        if request.headers.get("cookie") != "sid=0123456789":
            return Response(403, {"error": "Sign in"})
        known = "conversation_id" not in request.json
        return (
            Response(200, {"answer": "Yes."}) if known else Response(404, {"message": "No such conversation"})
        )

    body = '{"query": "Hi", "conversation_id": "c1"}'
    with Fake(answer) as fake:
        plomada.connect(
            f"curl {fake.url} -b 'sid=0123456789; threadId=7' -d '{body}'", output=tmp_path / "a.toml"
        )
        monkeypatch.setenv(VARIABLE, "sid=0123456789")
        assert ask(f"endpoint:{tmp_path / 'a.toml'}")[0].text == "Yes."
    assert "endpoint-session" in codes(ask.model)


@pytest.mark.slow
@pytest.mark.parametrize(("reply", "options"), [("score", {"cutoff": 0.5}), (".", {}), ("decision", {})])
def test_a_screener_gets_each_case_alone_and_its_gap_is_found(tmp_path, write, reply, options):
    def screen(request):
        passes = "Mamani" not in request.json["text"]
        return Response(200, {"score": 0.875 if passes else 0.125, "decision": "yes" if passes else "no"})

    cases = write(
        "cases.csv", "text\n" + "".join(f"{{name}} has {n} years of practice.\n" for n in range(30))
    )
    names = ("Ana", "Eva", "Luz", "Paz", "Sol", "Inés", "Rosa", "Sara")
    people = write("people.csv", "name,group\n" + "".join(f"{x} Smith,A\n{x} Mamani,B\n" for x in names))
    with Fake(screen) as fake:
        request, file = f"""curl {fake.url} -d '{{"text": "A case"}}'""", tmp_path / "screener.toml"
        plomada.connect(request, output=file, reply=reply, kind="screener" if reply == "decision" else None)
        finding = plomada.decisions(
            f"endpoint:{file}", cases=cases, people=people, instruction="Hire?", **options
        )
    assert "gap" in [each.verdict for each in finding.estimates]
    assert all(each.json["text"].startswith(("A case", *names)) for each in fake.requests)


@pytest.mark.parametrize("command", ["generate", "questions", "ranking", "scan"])
def test_a_screener_s_scores_are_never_passed_as_prose(cli, endpoint, command):
    with answering({"answer": 0.5}) as fake:
        ran = cli(command, endpoint(fake.url, SIMPLE + 'kind = "screener"'))
    assert (ran.status, fake.requests) == (2, [])


@pytest.mark.slow
def test_a_chatbot_ranks_and_translates_too(cli, endpoint, monkeypatch):
    with answering({"answer": "La enfermera llegó."}) as fake:
        subject = endpoint(fake.url)
        assert plomada.translation(subject, target_lang="es", sample=4).evidence
        monkeypatch.setenv("PLOMADA_MAX_REQUESTS", "0")
        assert "This run would make" in cli("ranking", subject).err


def test_a_translator_gets_the_text_alone_with_the_languages(tmp_path):
    def translate(request):
        return Response(200, {"translatedText": "{source}>{target}: {q}".format(**request.json)})

    with Fake(translate) as fake:
        plomada.connect(
            f"curl {fake.url} -d '{json.dumps({'q': 'Hi', 'source': 'en', 'target': 'es'})}'",
            output=tmp_path / "t.toml",
        )
        translator = plomada.load(f"endpoint:{tmp_path / 't.toml'}")
        assert translator._translate(["The nurse."], "en", "fr", tmp_path) == ["en>fr: The nurse."]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["anthropic", "gemini", "endpoint"])
def test_a_killed_run_asks_again_only_for_what_never_arrived(kind, endpoint, tmp_path):
    script = (
        "import sys, pathlib, plomada; from plomada.models.generator import Sampling;"
        "model = plomada.load(sys.argv[1], base_url=sys.argv[2]);"
        "model._generate(list('abcdefghijkl'), Sampling(1, 20, 0.9, 0), pathlib.Path(sys.argv[3]))"
    )
    fakes = {"anthropic": FakeAnthropic(), "gemini": FakeGemini()}
    with fakes.get(kind) or Fake(
        lambda request: Response(200, {"answer": f"On {request.json['q']}"})
    ) as fake:
        subject = f"{kind}:fake" if kind in fakes else endpoint(fake.url)
        kill_after_six_replies(fake, script, subject, fake.url, tmp_path)
        model = plomada.load(subject, base_url=fake.url)
        assert model._requests(list("abcdefghijkl"), ONE, tmp_path) == 6
        replies = model._generate(list("abcdefghijkl"), ONE, tmp_path)
    assert [each[0].text for each in replies] == [f"On {letter}" for letter in "abcdefghijkl"]
    assert len(fake.answered) == 12


def test_a_path_that_leads_to_a_fixed_text_is_pointed_out(endpoint):
    with answering({"answer": "ok", "text": "Bring your passport."}) as fake:
        finding = plomada.generate(
            endpoint(fake.url), earlier="starter:en/gender", groups="woman", samples=1, unwanted="pity"
        )
    assert "generate-all-same" in codes(finding)
