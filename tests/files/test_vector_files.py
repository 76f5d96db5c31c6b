"""Files as people save them, and as the original tools wrote them."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from plomada.core.errors import PlomadaError
from plomada.core.i18n import LANGUAGES, Translator
from plomada.store.vectors.store import open_stored, open_vectors
from tests.support.made_files import EXPECTED

CASES = {name: case for name, case in EXPECTED.items() if name.startswith("vectors/")}
REFUSALS = {
    "decimal_commas.vec": "vectors-decimal-comma",
    "empty.vec": "file-empty",
    "gensim_pickle.kv": "vectors-untrusted",
    "header_dim_wrong.vec": "vectors-header-width",
    "lfs_pointer.bin": "vectors-is-lfs-pointer",
    "short_row.vec": "vectors-short-row",
    "truncated.bin": "vectors-binary-cut",
    "truncated.vec.gz": "packed-damaged",
    "truncated_last_row.vec": "vectors-short-row",
    "two_members.zip": "vectors-zip-choose",
    "web_page_saved_as.bin": "vectors-is-web-page",
}
PLACES = {"en": {"line": "line", "entry": "entry"}, "es": {"line": "línea", "entry": "entrada"}}


def check_message(message, expected, language):
    for unit, word in PLACES[language].items():
        if unit in expected:
            assert re.search(rf"{word} {expected[unit]}\b", message)
    for text in expected.get("mention", []) + expected.get("choices", []):
        assert text in message


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case["outcome"] == "load"])
def test_loads(name, inputs, tmp_path):
    case = CASES[name]
    table = open_vectors(inputs / name, tmp_path)
    assert len(table) in case.get("words_allowed", [case["words"]])
    assert table.dimensions == case["dim"]
    for word, vector in case["vectors"].items():
        np.testing.assert_allclose(table.vector(word), vector, atol=1e-6)
    for word in case.get("unusable", []) + case.get("absent", []):
        assert table.vector(word) is None
    assert len(table.warnings) == ("warn" in case)
    for warning in table.warnings:
        for language in LANGUAGES:
            check_message(warning.say(Translator(language)), case["warn"], language)


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case["outcome"] != "load"])
def test_refuses(name, inputs, tmp_path):
    with pytest.raises(PlomadaError) as caught:
        open_vectors(inputs / name, tmp_path, shown_as="upload")
    assert caught.value.code == REFUSALS[Path(name).name]
    for language in LANGUAGES:
        message = caught.value.message(language)
        check_message(message, CASES[name], language)
        assert "upload" in message
        assert str(inputs) not in message
    assert not list(tmp_path.iterdir())


def test_reference_files(shared_data, tmp_path):
    folder = shared_data / "words/formats"
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    for name, case in expected["files"].items():
        table = open_stored(tmp_path, open_vectors(folder / name, tmp_path).fingerprint)
        assert (len(table), table.dimensions, table.warnings) == (case["words"], case["dim"], ()), name
        np.testing.assert_allclose(table.vector(case["word"]), case["vector"], atol=expected["_tolerance"])
        for word, vector in case.get("unseen_word", {}).items():
            assert table.vector(word) is None
            np.testing.assert_allclose(table.guess(word), vector, atol=expected["_tolerance"])
        if "unseen_word" not in case:
            assert table.guess("enfermería") is None


@pytest.mark.parametrize("model", ["toy-model", "crime-and-punishment"])
def test_composed_vectors_are_those_that_fasttext_wrote(model, shared_data, tmp_path):
    composed = open_vectors(shared_data / f"words/formats/{model}.bin", tmp_path)
    written = open_vectors(shared_data / f"words/formats/{model}.vec", tmp_path)
    assert composed.words() == written.words()
    np.testing.assert_allclose(composed.matrix, written.matrix, atol=1e-4)
