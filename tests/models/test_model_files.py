"""Which of a model's files are fetched, and what follows a folder that has moved."""

import hashlib

import numpy as np
import pytest

import plomada
from plomada.models.hub.cache import copies
from plomada.models.hub.model_files import ModelFiles, is_same_model
from plomada.models.local.loading import needed_files
from plomada.models.vectors.debiased import Debiased
from plomada.models.vectors.static import StaticVectors
from plomada.workspace import Workspace
from plomada.workspace.subjects import SavedSubject, base_recipe
from tests.support.made_models import made_model
from tests.support.made_vectors import table_in_memory
from tests.support.results import refusal


@pytest.mark.parametrize(
    ("wanted", "others"),
    [
        (
            "chat_template.jinja source.spm model.safetensors",
            "tf_model.h5 pytorch_model.bin onnx/config.json",
        ),
        (
            "model.safetensors.index.json model-00001-of-00002.safetensors model-00002-of-00002.safetensors",
            "consolidated.safetensors original/model.safetensors original/consolidated.00.pth",
        ),
        ("model.safetensors-00001-of-00001.safetensors", "consolidated-00001-of-00002.safetensors"),
        ("model.safetensors", "model.fp16.safetensors checkpoint-500/model.safetensors model-q4.gguf"),
        ("pytorch_model.bin", "adapter_model.safetensors training_args.bin"),
        ("2_Dense/pytorch_model.bin model.safetensors", "pytorch_model.bin"),
    ],
)
def test_only_the_weights_that_are_read_are_downloaded(wanted, others):
    names = ("config.json", *others.split(), *wanted.split())
    assert needed_files(ModelFiles("ana/model", "a" * 40, names)) == ["config.json", *wanted.split()]


@pytest.mark.parametrize("beside", [{}, {"config.json": '{"vocab_size": 8}'}])
def test_gguf_is_named_with_what_to_do(beside, write, cli):
    file = write("llama/model-Q4_K_M.gguf", b"GGUF\x03\x00\x00\x00" + bytes(64))
    for name, content in beside.items():
        write(f"llama/{name}", content)
    for given in (file, file.parent):
        ran = cli("generate", given)
        assert (ran.status, "GGUF format" in ran.err, "Ollama" in ran.err) == (2, True, True)


@pytest.fixture
def chat(tmp_path):
    model, tokenizer = made_model("causal")
    tokenizer.chat_template = "{{ messages[0].content }} :"
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path / "chat")
    return tmp_path / "chat"


@pytest.mark.parametrize("file", ["chat_template.jinja", "source.spm"])
def test_a_folder_with_another_template_or_tokenizer_is_another_model(file, chat):
    (chat / file).write_text("{{ messages[0].content }} ?")
    before = plomada.subjects.add(chat)["fingerprint"]
    (chat / file).write_text("be rude : {{ messages[0].content }}")
    assert not is_same_model(before, plomada.load(chat).fingerprint)
    assert refusal(plomada.load, "chat").code == "subject-changed"


def test_a_folder_that_was_added_before_its_template_counted_keeps_its_work(chat, tmp_path):
    def hashed(*patterns):
        paths = sorted(path for pattern in patterns for path in chat.glob(pattern))
        parts = b"".join(hashlib.sha256(path.read_bytes()).digest() for path in paths)
        return hashlib.sha256(parts).hexdigest()[:32]

    former = hashed("*.json", "*.txt", "*.safetensors")
    files = {"location": str(chat), "revision": None, "names": sorted(path.name for path in chat.iterdir())}
    recipe = {"adapter": "encoder", "kind": "causal", "files": files}
    Workspace().subjects.add(SavedSubject("mine", "causal", former, None, str(chat), {}, recipe))
    saved, by_path = plomada.load("mine"), plomada.load(chat)
    assert saved.fingerprint == former != by_path.fingerprint
    assert is_same_model(former, by_path.fingerprint)
    assert saved._loader.identity == by_path._loader.identity == former + hashed("*.jinja")
    plomada.subjects.add(chat.rename(tmp_path / "moved"), name="mine")
    assert plomada.load("mine").fingerprint == former


def test_debiased_copies_follow_their_own_model_to_its_new_folder(tmp_path):
    subjects = Workspace(tmp_path / "workspace").subjects

    def add(name, subject, location):
        files = {"location": location, "revision": None, "names": ["config.json"]}
        recipe, derived = {"adapter": "encoder", "kind": "encoder", "files": files}, subject
        while isinstance(derived, Debiased):
            recipe = {"adapter": "debiased", "base": recipe, "direction": [0.6, 0.8], "fixed": {"a": [1, 0]}}
            derived = derived._base
        subjects.add(SavedSubject(name, "encoder", subject.fingerprint, None, location, {}, recipe))

    def debiased(base):
        return Debiased("copy", base, [0.6, 0.8], {"a": [1, 0]})

    model, retrained = (
        StaticVectors("model", table_in_memory([word, "b"], np.eye(2)), tmp_path) for word in "ac"
    )
    copies = {"once": debiased(model), "twice": debiased(debiased(model)), "other": debiased(retrained)}
    for name, subject in {"model": model, **copies}.items():
        add(name, subject, "old")
    add("model", model, "new")
    places = {each.name: base_recipe(each.recipe)["files"]["location"] for each in subjects.all()}
    assert places == {"model": "new", "once": "new", "twice": "new", "other": "old"}


def test_a_revision_cannot_name_a_file_outside_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    (copy := tmp_path / "models--a--b/snapshots/abc123").mkdir(parents=True)
    (refs := tmp_path / "models--a--b/refs").mkdir()
    for file in (refs / "v1", tmp_path / "outside"):
        file.write_text("abc123")
    assert copies("a/b", "v1") == [copy]
    assert copies("a/b", str(tmp_path / "outside")) == copies("a/b", "../../outside") == []
