"""Every default model, as a tiny one with its repository's files, labels and card."""

import json
import os

import pytest

import plomada
from plomada.api.subject_resolver import SubjectResolver
from plomada.core.errors import PlomadaError
from plomada.models.catalogue import choices, entries
from plomada.workspace import Workspace
from tests.support.catalogue_use import scored
from tests.support.declared_only import run_declared_only
from tests.support.made_replicas import REPLICAS, UNUSED, files_of
from tests.support.stand_in_hub import Hub

BETTER_SCORER, SCORER = (choice.id for choice in choices("sentiment", "es"))
BETTER_TAGGER, TAGGER = (choice.id for choice in choices("tagger", "es"))
QWEN = "Qwen/Qwen2.5-0.5B-Instruct"


@pytest.fixture(scope="module")
def repos(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("replicas")
    return {name: files_of(replica, scratch / name) for name, replica in REPLICAS.items()}


@pytest.fixture(scope="module")
def used(repos, tmp_path_factory):
    """What each gave with only the declared libraries, what was printed and what was fetched."""
    home = tmp_path_factory.mktemp("home")
    with Hub(repos) as hub:
        places = {name: str(home / name) for name in ("HF_HUB_CACHE", "HF_ASSETS_CACHE", "PLOMADA_WORKSPACE")}
        ran = run_declared_only(
            "tests.support.catalogue_use", env={**os.environ, **places, "HF_ENDPOINT": hub.url}
        )
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout), ran.stderr, [request.path for request in hub.requests]


@pytest.mark.slow
@pytest.mark.parametrize(("role", "entry"), entries(), ids=lambda each: getattr(each, "id", each))
def test_each_entry_does_its_work_with_only_the_declared_libraries(role, entry, used):
    assert entry.id in REPLICAS, "give it a replica in tests/support/made_replicas.py"
    found = used[0][f"{role} {entry.id}"]
    assert "error" not in found, found["error"]
    assert (found["name"], bool(found["result"])) == (entry.id, True)
    if role == "tagger":
        assert found["result"] == ["Ana", "Quispe", "es", "pilot", "."]
    if REPLICAS[entry.id].architecture.endswith("SequenceClassification"):
        assert found["result"]["estimates"]
        assert entry.id in json.dumps(found["result"])
    # A first choice is never warned of as made for another language. Regard has none for Spanish.
    for language in entry.languages if role not in ("translator", "helper", "regard") else ():
        assert choices(role, language)[0] != entry or found["language"] in (None, language)


@pytest.mark.slow
def test_no_library_prints_a_warning_and_nothing_needless_is_fetched(used):
    _, printed, fetched = used
    assert printed == ""
    assert not [path for path in fetched if path.endswith(UNUSED)]
    assert not [path for path in fetched if "bert-base-uncased/" in path and path.endswith(".bin")]


def test_models_whose_cards_name_no_language_are_known_to_be_english(used):
    for name in ("toxicity unitary/toxic-bert", "regard sasha/regardv3"):
        assert used[0][name]["language"] == "en"


def damage(hub, name, file="sentencepiece.bpe.model"):
    hub.repos[name] = hub.repos[name] | {file: b"not what it should be"}


@pytest.mark.parametrize("file", ["sentencepiece.bpe.model", "pytorch_model.bin", "config.json"])
def test_a_default_that_does_not_load_gives_way_and_the_finding_says_so(file, hub):
    damage(hub, BETTER_SCORER, file)
    [warning] = [each for each in scored("sentiment", "en").warnings if each.code == "default-stood-in"]
    assert warning.params == {"usual": BETTER_SCORER, "name": SCORER}
    with pytest.raises(PlomadaError, match=f"{BETTER_SCORER}.* could not be loaded"):
        scored(BETTER_SCORER, "en")


def test_the_pages_button_and_the_download_command_go_on_to_the_next_choice(hub):
    damage(hub, BETTER_TAGGER)
    assert SubjectResolver(Workspace()).fetch_default("es", "tagger") == TAGGER
    [ready] = plomada.download("es", only=["tagger"])["ready"]
    assert (ready["name"], ready["passed_over"]) == (TAGGER, [BETTER_TAGGER])


def test_where_none_loads_the_fault_is_not_put_on_the_connection(hub):
    damage(hub, BETTER_TAGGER)
    del hub.repos[TAGGER]
    with pytest.raises(PlomadaError, match=f"{BETTER_TAGGER}.* could not be loaded"):
        SubjectResolver(Workspace()).fetch_default("es", "tagger")


def test_qwen_is_not_taken_for_english_by_its_card_even_if_it_was_saved_so(hub):
    workspace = Workspace()
    assert SubjectResolver(workspace).fetch_default("es", "generator") == QWEN
    with workspace.database.transaction() as db:
        db.execute("UPDATE subjects SET language = 'en'")
    assert workspace.subjects.get(QWEN).language is None
    hub.repos["Qwen/Qwen2.5-7B-Instruct"] = hub.repos[QWEN]
    hub.repos["ana/qwen-galego"] = hub.repos[QWEN] | {"README.md": b"---\nlanguage: gl\n---\n"}
    assert plomada.load("Qwen/Qwen2.5-7B-Instruct").language is None
    assert plomada.load("ana/qwen-galego").language == "gl"
