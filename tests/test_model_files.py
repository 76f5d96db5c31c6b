"""Which of a model's files are fetched, and what follows a folder that has moved."""

import numpy as np

from plomada.adapters.debiased import Debiased
from plomada.adapters.hub import ModelFiles
from plomada.adapters.hub_cache import copies
from plomada.adapters.loading import needed
from plomada.adapters.static import StaticVectors
from plomada.storage.vectors import VectorTable
from plomada.workspace import Workspace
from plomada.workspace.subjects import SavedSubject, foundation


def test_marians_tokenizer_and_a_chat_template_are_downloaded_but_leave_a_folders_fingerprint_alone():
    names = ("chat_template.jinja", "config.json", "model.safetensors", "source.spm", "tf_model.h5")
    assert needed(ModelFiles("ana/mt", "a" * 40, names)) == [
        "chat_template.jinja",
        "config.json",
        "source.spm",
        "model.safetensors",
    ]
    assert needed(ModelFiles("folder", None, names)) == ["config.json", "model.safetensors"]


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
        StaticVectors("model", VectorTable.from_arrays([word, "b"], np.eye(2)), tmp_path) for word in "ac"
    )
    copies = {"once": debiased(model), "twice": debiased(debiased(model)), "other": debiased(retrained)}
    for name, subject in {"model": model, **copies}.items():
        add(name, subject, "old")
    add("model", model, "new")
    places = {each.name: foundation(each.recipe)["files"]["location"] for each in subjects.all()}
    assert places == {"model": "new", "once": "new", "twice": "new", "other": "old"}


def test_a_revision_cannot_name_a_file_outside_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    (copy := tmp_path / "models--a--b/snapshots/abc123").mkdir(parents=True)
    (refs := tmp_path / "models--a--b/refs").mkdir()
    for file in (refs / "v1", tmp_path / "outside"):
        file.write_text("abc123")
    assert copies("a/b", "v1") == [copy]
    assert copies("a/b", str(tmp_path / "outside")) == copies("a/b", "../../outside") == []
