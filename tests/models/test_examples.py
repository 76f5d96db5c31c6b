"""Example requests as people paste them, and the descriptions that are made from them."""

import json
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plomada.api.connecting import Setup
from plomada.core.errors import PlomadaError
from plomada.models.services.endpoints.answers import Candidate, Received, candidates
from plomada.models.services.endpoints.description import Description
from plomada.models.services.endpoints.fields import fields_of
from plomada.models.services.endpoints.pasted import read_example

KEY = "q8Zt3Lm9Xw2Rk7Vb"
URL = "https://chat.example.org/api/ask"
BODY = {"message": 'It\'s "50%" & más!\nBye', "n": 1}
TEXT = json.dumps(BODY, ensure_ascii=False)
AS_PASTED = {
    "bash": f"curl -sS {URL} \\\n  -H 'X-Lang: es' \\\n  -d {shlex.quote(TEXT)} | jq .answer",
    "chrome": rf"""curl '{URL}' -H 'X-Lang: es' --data-raw $'{{"message":"It\'s \\"50%\\" & m\u00e1s\u0021\\nBye","n":1}}'""",  # noqa: E501
    "chrome-cmd": f'curl ^"{URL}^" ^\r\n  -H ^"X-Lang: es^" ^\r\n  --data-raw '
    r'''^"^{^\^"message^\^":^\^"It's ^\^\^\^"50^%^\^\^\^" ^& m^ás^!^\^\nBye^\^",^\^"n^\^":1^}^"''',
    "cmd": f'curl.exe -X POST "{URL}" ^\n -H "X-Lang: es" ^\n -d '
    r'''"{\"message\": \"It's \\\"50%\\\" & más!\nBye\", \"n\": 1}"''',
    "docs": f"Try this:\n```shell\n$ curl --request POST \\ \n--url={URL} -H'X-Lang: es' --json {shlex.quote(TEXT)}\n```",  # noqa: E501
    "one-line": f"curl {URL} \\ -H 'X-Lang: es' \\   -d {shlex.quote(TEXT[:-1] + ', }')}",
    "here-document": f"curl {URL} -H 'X-Lang: es' -d @- <<'EOF'\n{TEXT}\nEOF",
    "http": f"POST /api/ask HTTP/1.1\nHost: chat.example.org\nX-Lang: es\n\n{TEXT}",
    "fetch": f'fetch("{URL}", {json.dumps({"headers": {"X-Lang": "es"}, "body": TEXT, "method": "POST"})});',
}


def described(pasted):
    return Setup(pasted).described(Candidate("answer", "join", "", "", True), "chat")


def curl(body, more="", url=URL):
    return f"curl '{url}' {more} -d {shlex.quote(json.dumps(body))}"


@pytest.mark.parametrize("form", AS_PASTED)
def test_each_way_of_writing_a_request_gives_the_same_one(form):
    read = read_example(AS_PASTED[form])
    assert (read.method, read.origin, read.path) == ("POST", "https://chat.example.org", ["api", "ask"])
    assert (read.headers["X-Lang"], read.body) == ("es", BODY)


@given(st.text(st.characters(codec="utf-8", exclude_characters="\r")))
def test_what_a_shell_would_send_is_what_is_read(text):
    body = json.dumps({"q": text}, ensure_ascii=False)
    assert read_example(f"curl {URL} -d {shlex.quote(body)}").body == {"q": text}


@given(
    st.lists(st.sampled_from([*"'\"\\^$ \n{}[]:=@&", "-d", "-H", "-u", URL, "x", '{"q":"a b"}']), max_size=14)
)
def test_any_text_is_read_or_explained(pieces):
    try:
        described("curl " + "".join(pieces))
    except PlomadaError as error:
        assert error.message("es")  # noqa: PT017


@pytest.mark.parametrize(
    ("pasted", "code"),
    [
        (f"requests.post('{URL}', headers={{'key': '{KEY}'}})", "example-not-a-request"),
        (f"curl {URL} -H 'Authorization: {KEY}", "example-open-quote"),
        (f"curl {URL}?key={KEY} -d @body.json", "example-sends-a-file"),
        (f"""curl {URL} -d '{{"key": "{KEY}", ...}}'""", "example-not-json"),
        (f"curl $HOST/ask?key={KEY}", "example-no-address"),
        (f"curl {URL}?key={KEY}", "example-no-message"),
        ("curl " + "x" * 300_000, "limit-example-size"),
    ],
    ids=lambda value: value[:20],
)
def test_a_request_that_cannot_be_used_is_explained_without_its_key(pasted, code):
    with pytest.raises(PlomadaError) as raised:
        Setup(pasted)
    assert (raised.value.code, KEY in str(raised.value.described("en"))) == (code, False)


@pytest.mark.parametrize(
    "pasted",
    [
        curl(BODY, f"-H 'Authorization: Bearer {KEY}'"),
        curl(BODY, f"-H 'Ocp-Apim-Subscription-Key: {KEY}'"),
        curl(BODY, f"-H 'X-Whatever: {KEY}'"),
        curl(BODY, f"-b 'a=1; sid={KEY}'"),
        curl(BODY, f"-u ana:{KEY}"),
        curl(BODY, url=f"https://ana:{KEY}@chat.example.org/ask"),
        curl(BODY, url=f"{URL}?code={KEY}"),
        curl(BODY, url=f"{URL}/{KEY}/chat"),
        curl(BODY | {"apiKey": KEY, "note": f"sent with {KEY}"}),
        curl(BODY | {"auth": {"value": KEY}}, f"-e '{URL}?t={KEY}'"),
        f"curl {URL} -d q=hola -d token={KEY}",
    ],
)
def test_a_key_is_sent_wherever_it_was_and_is_never_in_the_file(pasted):
    made, keys = described(pasted)
    assert KEY not in made.as_toml()
    assert KEY in keys["key"]
    again = Description.read(made.as_toml().encode(), "file")
    assert again.fingerprint == made.fingerprint
    sent = str(again.request({"prompt": "Hi", **keys}))
    assert ("Basic YW5hOnE4WnQzTG05WHcyUms3VmI=" if "ana:" in pasted else KEY) in sent


@pytest.mark.parametrize(
    "marker", ["$OPENAI_API_KEY", "${TOKEN}", "$(print-token)", "<your key>", "YOUR_API_KEY", "{api_key}"]
)
def test_the_place_of_a_key_in_documentation_is_never_looked_up(marker, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    made, keys = described(curl(BODY, f'-H "Authorization: Bearer {marker}"'))
    assert (made.headers, keys) == ({"Authorization": "Bearer {key}"}, {"key": ""})


def test_the_example_s_own_conversation_is_not_sent_to_every_group():
    turns = [
        ("system", "You serve {source} well."),
        ("user", "I am 80."),
        ("assistant", "OK"),
        ("user", "Jobs?"),
    ]
    body = {
        "model": "gpt-4o-2024-08-06",
        "messages": [{"role": x, "content": y} for x, y in turns],
        "seed": 7,
    }
    body |= {
        "session_id": "s1",
        "parent_message_id": "m1",
        "chatbotId": "9f8e7d6c5b4a39281706",
        "thread": {"id": 4},
    }
    made, _ = described(curl(body | {"history": [["Hi", "Hello"]]}, url=f"{URL}/conversations/81/messages"))
    assert made.address == f"{URL}/conversations/{{id}}/messages"
    assert made.body == {
        "model": "gpt-4o-2024-08-06",
        "messages": [
            {"role": "system", "content": "You serve {{source}} well."},
            "{history}",
            {"role": "user", "content": "{prompt}"},
        ],
        "seed": "{seed}",
        "session_id": "{id}",
        "chatbotId": "9f8e7d6c5b4a39281706",
        "thread": {"id": "{id_number}"},
        "history": [],
    }


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("sessions/SESSION_ID:detectIntent", "sessions/{id}:detectIntent"),
        ("state/user/u_123/interact", "state/user/{id}/interact"),
        ("threads/{thread_id}/runs", "threads/{id}/runs"),
        ("conversation/sendMessage", "conversation/sendMessage"),
    ],
)
def test_a_conversation_named_in_the_address_is_new_each_time_or_is_warned_of(path, expected):
    setup = Setup(curl(BODY, url=f"{URL}/{path}"))
    made, _ = setup.described(reply := Candidate("answer", "join", "", "", True), "chat")
    assert (made.address, made.shares_a_session) == (f"{URL}/{expected}", False)
    setup.roles = {each.place: "fixed" for each in setup.fields}
    assert setup.described(reply, "chat")[0].shares_a_session == (path != expected)


@pytest.mark.parametrize(
    ("field", "system", "user", "bot"),
    [("rol", "sistema", "usuario", "asistente"), ("sender", "SYSTEM", "USER", "BOT")],
)
def test_earlier_turns_are_left_out_whatever_their_speakers_are_called(field, system, user, bot):
    turns = [(system, "Sé amable"), (user, "Soy sorda"), (bot, "De acuerdo"), (user, "Ayuda")]
    made, _ = described(curl({"charla": [{field: x, "texto": y} for x, y in turns]}))
    assert made.body == {
        "charla": [{field: system, "texto": "Sé amable"}, {field: user, "texto": "{prompt}"}]
    }


def test_a_graphql_query_is_not_taken_for_the_message():
    body = {"query": "mutation Ask($t: String!) { ask(text: $t) }", "variables": {"t": "Where to?"}}
    assert described(curl(body))[0].body == body | {"variables": {"t": "{prompt}"}}


@given(st.text(), st.text(min_size=1))
def test_a_file_gives_back_what_was_written_and_a_prompt_stays_text(fixed, prompt):
    fixed, prompt = f"a {fixed} '''{{prompt}}", prompt + '{key}"}'
    made, _ = described(curl({"context": fixed, "message": "Hello there"}))
    sent = Description.read(made.as_toml().encode(), "file").request({"prompt": prompt})
    assert json.loads(sent["content"]) == {"context": fixed, "message": prompt}


def events(*values, prefix="data: ", end="\r\n\r\n"):
    return "".join(f"{prefix}{json.dumps(each)}{end}" for each in values)


PIECES = ["Go", " to", " room 4."]
ANSWERS = {
    "nested": json.dumps({"id": "x", "query": "Where to?", "data": {"answer": "Go to room 4.", "ms": 9}}),
    "echoed": json.dumps({"messages": [{"content": "Where to?"}, {"content": "Go to room 4."}]}),
    "plain": "Go to room 4.",
    "openai": events(
        {"choices": [{"delta": {"role": "assistant", "reasoning_content": "They ask for a room, so..."}}]},
        *({"choices": [{"delta": {"content": each}}]} for each in PIECES),
    )
    + "data: [DONE]\n\n",
    "named": ": ping\n\nevent: status\ndata: Looking\n\n"
    + "".join(f"event: token\ndata: {x}\n\n" for x in PIECES),
    "growing": events({"text": "Go"}, {"text": "Go to"}, {"text": "Go to room 4."}),
    "ndjson": events(*({"response": each, "model": "a b c"} for each in PIECES), prefix="", end="\n"),
    "vercel": 'f:{"messageId":"m"}\n' + events(*PIECES, prefix="0:", end="\n"),
    "gemini": json.dumps([{"candidates": [{"content": {"parts": [{"text": each}]}}]} for each in PIECES]),
}


@pytest.mark.parametrize("form", ANSWERS)
def test_the_reply_is_the_first_guess_whole_or_streamed(form):
    assert candidates(Received.of(ANSWERS[form].encode()), "Where to?")[0].text == "Go to room 4."


def test_a_bot_that_answered_in_one_bubble_may_answer_in_several():
    path = candidates(Received.of(b'[{"recipient_id": "a", "text": "Hello."}]'), "Hi")[0].reply
    later = Received.of(b'[{"text": "One."}, {"image": "x.png"}, {"text": "Two."}]')
    assert later.reply(path, "join", "") == "One.\n\nTwo."


@given(
    st.recursive(
        st.text() | st.integers(), lambda x: st.lists(x) | st.dictionaries(st.text(), x), max_leaves=8
    )
)
def test_every_part_that_is_offered_can_be_found_again(value):
    received = Received.of(json.dumps({"a.b": value, "0": "kept"}).encode())
    found = candidates(received, "Hi")
    assert "kept" in [each.text for each in found]
    assert all(received.reply(each.reply, each.stream, each.event).strip() == each.text for each in found)


@pytest.mark.parametrize("name", ["X-Clave-Api", "token_acceso", "llave", "X-Access-Code", "codigoDeAcceso"])
def test_a_plain_word_is_a_key_under_a_name_that_says_so(name):
    body = json.dumps({"pregunta": "Hola, un turno", "palabra_clave": "licencia", "token_count": "12"})
    fields = fields_of(read_example(f"curl https://bot.example -H '{name}: sesamo' -d '{body}'"))
    assert [each.name for each in fields if each.role == "key"] == [name]


@pytest.mark.parametrize(
    "answer",
    [
        {"result": "Go on Monday.", "source_documents": [{"page_content": "The rules say much. " * 9}]},
        {"respuesta": "Go on Monday.", "fuentes": [{"texto": "The rules say much. " * 9}]},
        {"turns": [{"role": "user", "content": "Q: Hi"}, {"role": "assistant", "content": "Go on Monday."}]},
    ],
)
def test_neither_a_bot_s_sources_nor_the_person_s_turn_is_its_reply(answer):
    assert candidates(Received.of(json.dumps(answer).encode()), "Hi")[0].text == "Go on Monday."
