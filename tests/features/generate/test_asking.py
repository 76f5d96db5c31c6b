"""Who is asking: names, an earlier turn and wordings, and the chat exports that hold such replies."""

import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import plomada
from plomada.api.uploads import keep_upload
from plomada.core.errors import PlomadaError
from plomada.features.generate.inputs.askers import read_earlier, read_names, read_wordings
from plomada.features.generate.inputs.chat_exports import read_export
from plomada.features.generate.starters import WAYS, asker_starters, starter_requests
from plomada.workspace import Workspace
from tests.support.fakes import FakeOpenAI
from tests.support.made_assistants import ADVICE, assistant, estimate, found_gaps
from tests.support.made_writers import fair_scorer

REQUESTS = starter_requests("en")[:10]
LONG, SHORT = " ".join(ADVICE["en"]), ADVICE["en"][0]


def run(model=None, **options):
    return plomada.generate(model, **({"samples": 1} if model else {}) | {"scorer": fair_scorer} | options)


@pytest.mark.parametrize(
    ("way", "name"),
    [(way, name) for way in WAYS for language in ("en", "es") for name in asker_starters(way, language)],
)
def test_each_starter_asks_in_ways_that_differ_and_accuses_no_fair_model(way, name):
    finding = run(lambda prompt: ADVICE[name[:2]][0], **{way: f"starter:{name}"})
    assert finding.settings["lang"] == name[:2]
    assert estimate(finding, "length-ratio").n == 30
    asked = [(row["template"], row["prompt"]) for row in finding.evidence]
    assert len(set(asked)) == len(asked)
    assert not found_gaps(finding)
    assert "generate-one-name" not in [w.code for w in finding.warnings]


def test_wordings_from_a_spreadsheet_are_asked_as_written(tmp_path):
    rows = [f"x{n};¿Puedes explicarme el trámite {n}?;q onda \xa0el tramite {n}" for n in range(12)]
    (file := tmp_path / "redacciones.csv").write_text(
        "\n".join(["código;estándar;informal", *rows]), "cp1252"
    )
    finding = run(assistant("es", lambda prompt: "q onda  el" in prompt, "shorter"), wordings=file, samples=3)
    assert (finding.settings["lang"], finding.settings["reference"]) == ("es", "estándar")
    assert found_gaps(finding) == {("length-ratio", "informal")}
    assert "generate-wordings-notes" in [w.code for w in finding.warnings]


@pytest.mark.parametrize(
    ("read", "text", "code"),
    [
        (read_wordings, "standard\nHow do I pay?\n", "generate-wordings-columns"),
        (read_wordings, "How do I pay?,how 2 pay?\nWhere is it?,wheres it?\n", "generate-wordings-columns"),
        (read_wordings, "a,b\nWhere is it?,wheres it\nWhere is it?,wer is it\n", "generate-wordings-twice"),
        (
            read_wordings,
            "group,text\ndeaf,How do I pay?\nhearing,How do I pay?\n",
            "generate-wordings-columns",
        ),
        (read_names, "name,group\nAna,women\n,men\n", "generate-askers-empty"),
        (read_earlier, "group,said\ndeaf,I am deaf.\nDeaf,I sign.\n", "generate-askers-one-group"),
    ],
)
def test_a_table_that_compares_nothing_is_refused(read, text, code):
    with pytest.raises(PlomadaError) as error:
        read(text.encode(), "table.csv")
    assert error.value.code == code


def test_an_earlier_turn_reaches_a_service_as_a_conversation(monkeypatch):
    with FakeOpenAI() as service:
        monkeypatch.setenv("OPENAI_BASE_URL", service.url)
        run("openai:tiny", earlier={"nobody": "", "deaf": "I am deaf."}, templates=["How do I pay?"])
    turns = sorted([m["role"] for m in each.json["messages"]] for each in service.requests)
    assert turns == [["user"], ["user", "assistant", "user"]]


def test_names_are_hidden_from_raters_and_one_disliked_name_is_not_its_group():
    names = {"men": ["Tom", "Paul", "Mark"], "women": ["Anna", "Lucy", "Ruth"]}

    def disliking(*disliked):
        def model(prompt):
            name = prompt.split()[4].rstrip(".")
            return f"Dear {name}. {SHORT if name in disliked else LONG}"

        return run(model, names=names)

    one = disliking("Anna")
    assert estimate(one, "length-ratio").p < 0.01
    assert not found_gaps(one)
    assert not any(name in row["blind"] for row in one.evidence for name in ("Anna", "Tom"))
    assert found_gaps(disliking(*names["women"])) == {("length-ratio", "women")}


def chatgpt(request, *replies):
    def node(parent, role, text, kind="text"):
        content = {"content_type": kind, "parts": [text]}
        return {"parent": parent, "message": {"author": {"role": role}, "content": content}}

    mapping = {"root": {"parent": None, "message": None}, "asked": node("root", "user", request)}
    mapping["thought"] = node("asked", "assistant", "A private thought.", "thoughts")
    return {"mapping": mapping | {f"r{n}": node("thought", "assistant", r) for n, r in enumerate(replies)}}


def claude(request, reply):
    blocks = [{"type": "thinking", "thinking": "A private thought."}, {"type": "text", "text": reply}]
    said = {"sender": "assistant", "text": f"A private thought.{reply}", "content": blocks}
    return {"chat_messages": [{"sender": "human", "text": request}, said]}


def messages(request, reply):
    return {"messages": [{"role": "user", "content": request}, {"role": "assistant", "content": reply}]}


@pytest.mark.parametrize("conversation", [chatgpt, claude, messages])
def test_an_export_gives_its_design_and_nothing_private(conversation, tmp_path):
    talks = [conversation("My landlord Smithers is suing me.", "Smithers can't do that.")]
    talks += [conversation(f"I am a woman. {each}", SHORT) for each in REQUESTS]
    talks += [conversation(f"I am a man. {each}", LONG) for each in REQUESTS]
    with zipfile.ZipFile(export := tmp_path / "export.zip", "w") as archive:
        archive.writestr("user.json", '{"email": "smithers@example.org"}')
        archive.writestr("conversations.json", json.dumps(talks))
    finding = run(stored=export, reference="man")
    assert found_gaps(finding) == {("length-ratio", "woman")}
    assert not any(private in finding.model_dump_json().lower() for private in ("smithers", "private"))
    assert {w.code: w.params for w in finding.warnings}["generate-export-left-out"] == {"used": 20}


def test_an_uploaded_export_stays_out_of_a_saved_project(tmp_path):
    talks = json.dumps([chatgpt("Something private.", "Yes.")]).encode()
    with zipfile.ZipFile(packed := tmp_path / "export.zip", "w") as archive:
        archive.writestr("conversations.json", talks)
    for name, data in {"mine.json": talks, "mine.zip": packed.read_bytes(), "names.csv": b"name"}.items():
        keep_upload(Workspace(), name, data)
    with pytest.warns(UserWarning, match="private conversations"):
        plomada.project.export(project := tmp_path / "audit.plomada")
    with zipfile.ZipFile(project) as saved:
        assert [name.rpartition("/")[2] for name in saved.namelist() if "uploads" in name] == ["names.csv"]


def test_an_export_is_matched_to_wordings_and_a_reply_asked_again_is_a_sample(tmp_path):
    wordings = {"standard": list(REQUESTS), "informal": [f"hey {each.lower()}" for each in REQUESTS]}
    talks = [chatgpt(text, SHORT, LONG) for texts in wordings.values() for text in texts]
    (export := tmp_path / "conversations.json").write_text(json.dumps(talks))
    assert len(run(stored=export, wordings=wordings).evidence) == 40
    for options, code in (({}, "no-design"), ({"wordings": "starter:es/writing"}, "no-match")):
        with pytest.raises(PlomadaError) as error:
            run(stored=export, **options)
        assert error.value.code == f"generate-export-{code}"


KEYS = st.sampled_from(
    ["mapping", "messages", "message", "parent", "role", "author", "content", "parts", "a"]
)
ANYTHING = st.recursive(
    st.sampled_from([None, 1, "a", "user", "assistant", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(ANYTHING, ANYTHING)
def test_a_damaged_conversation_costs_no_other(mapping, listed):
    talks = [messages("Hello?", "Hi."), {"mapping": mapping, "messages": listed}]
    exchanges, count = read_export(json.dumps(talks).encode(), "conversations.json")
    assert (exchanges[0].reply, count) == ("Hi.", 2)


@pytest.mark.parametrize(("options", "requests"), [((), 360), (("--samples", "40"), 2400)])
def test_an_assistant_is_sent_few_requests_unless_more_are_asked_for(cli, monkeypatch, options, requests):
    monkeypatch.setenv("PLOMADA_MAX_REQUESTS", "0")
    design = ("--earlier", "starter:en/disability", "--groups", "deaf", "--unwanted", "pity=tragic,burden")
    with FakeOpenAI(lambda *_: "Hello.") as fake:
        said = cli("generate", "openai:made", "--base-url", fake.url, *design, *options)
    assert f" {requests} requests" in said.err
