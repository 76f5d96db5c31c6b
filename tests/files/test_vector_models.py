"""gensim's objects and pickles, and spaCy's folders."""

import gzip
import json
import pickle
from pathlib import Path

import msgpack
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plomada.core.errors import PlomadaError
from plomada.files.vectors.spacy import is_spacy_folder
from plomada.files.vectors.spacy_keys import hash_strings
from plomada.files.vectors.subwords import Subwords
from plomada.store.vectors.export import write_word2vec
from plomada.store.vectors.folders import save
from plomada.store.vectors.store import from_gensim, open_stored, open_vectors
from tests.support.made_vectors import table_in_memory
from tests.support.results import refusal

SENTENCES = [["la", "médica", "vio", "al", "niño"], ["el", "piloto", "vio", "la", "señal"]] * 5


@pytest.fixture(scope="module")
def fasttext():
    from gensim.models import FastText

    return FastText(SENTENCES, vector_size=8, min_count=1, bucket=97, workers=1, seed=1)


@pytest.mark.parametrize("route", ["model", "vectors", "bin", "pickle"])
def test_fasttext_guesses_as_gensim_does_from_the_stored_copy(route, fasttext, tmp_path):
    from gensim.models.fasttext import save_facebook_model

    path, store = tmp_path / "model", tmp_path / "store"
    if route in ("model", "vectors"):
        table = from_gensim(fasttext if route == "model" else fasttext.wv)
        save(table, store)
    else:
        save_facebook_model(fasttext, str(path)) if route == "bin" else fasttext.save(str(path))
        table = open_vectors(path, store, trust=route == "pickle")
        path.unlink()
    table = open_stored(store, table.fingerprint)
    assert table.words() == fasttext.wv.index_to_key
    np.testing.assert_allclose(table.matrix, fasttext.wv.vectors, atol=1e-6)
    assert table.vector("enfermería") is None
    np.testing.assert_allclose(table.guess("enfermeri\u0301a"), fasttext.wv["enfermería"], atol=1e-6)
    assert table.guess("") is None


@given(st.lists(st.text(max_size=9), max_size=4), st.integers(1, 4), st.integers(1, 6))
def test_n_grams_are_hashed_as_gensim_hashes_them(words, shortest, longest):
    from gensim.models.fasttext import ft_ngram_hashes

    places, rows = Subwords(shortest, longest, np.zeros((9973, 1))).buckets(words)
    expected = [
        (place, row)
        for place, word in enumerate(words)
        for row in ft_ngram_hashes(word, shortest, longest, 9973)
    ]
    assert list(zip(places, rows, strict=True)) == expected


def test_a_table_does_not_follow_later_changes_to_its_model():
    from gensim.models import Word2Vec

    model = Word2Vec(SENTENCES, vector_size=8, min_count=1, workers=1)
    table, before = from_gensim(model), model.wv["niño"].copy()
    model.wv.vectors[:] = 7
    np.testing.assert_array_equal(table.vector("niño"), before)
    assert table.guess("niña") is None
    with pytest.raises(PlomadaError, check=lambda error: error.code == "vectors-not-gensim"):
        from_gensim({"niño": before})


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_nothing_is_unpickled_without_trust(pack, tmp_path):
    (tmp_path / "a.vec").write_bytes(pack(pickle.dumps(Touches(tmp_path / "ran"))))
    assert refusal(open_vectors, tmp_path / "a.vec", tmp_path / "store").code == "vectors-untrusted"
    assert not (tmp_path / "ran").exists()
    assert (
        refusal(open_vectors, tmp_path / "a.vec", tmp_path / "store", trust=True).code
        == "vectors-pickle-damaged"
    )
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize("name", ["a.kv", "a.kv.gz"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_pickle_needs_trust_every_time(name, pack, inputs, tmp_path):
    (tmp_path / name).write_bytes(pack((inputs / "vectors/gensim_pickle.kv").read_bytes()))
    assert open_vectors(tmp_path / name, tmp_path / "store", trust=True).vector("he").tolist() == [
        -1,
        0.25,
        0,
    ]
    assert refusal(open_vectors, tmp_path / name, tmp_path / "store").code == "vectors-untrusted"


def test_the_arrays_beside_a_pickle_are_part_of_it(tmp_path):
    from gensim.models import KeyedVectors

    vectors = KeyedVectors(2)
    vectors.add_vectors(["a"], [[1, 2]])
    path, arrays, store = tmp_path / "a.kv", tmp_path / "a.kv.vectors.npy", tmp_path / "store"
    vectors.save(str(path), separately=["vectors"])
    assert open_vectors(path, store, trust=True).vector("a").tolist() == [1, 2]
    np.save(arrays, np.array([[3, 4]], np.float64))
    assert open_vectors(path, store, trust=True).vector("a").tolist() == [3, 4]
    arrays.unlink()
    assert "“a.kv.vectors.npy”" in refusal(open_vectors, path, store, trust=True).message("en")


@pytest.mark.parametrize("binary", [True, False])
def test_gensim_reads_what_we_export(binary, tmp_path):
    from gensim.models import KeyedVectors

    matrix = np.random.default_rng(0).normal(size=(4, 4)).astype(np.float32)
    table = table_in_memory(["médica", "head nurse", "a b", "a_b"], matrix)
    warnings = write_word2vec(table, tmp_path / "out", binary)
    assert [warning.code for warning in warnings] == ["vectors-export-joined", "vectors-export-dropped"]
    vectors = KeyedVectors.load_word2vec_format(tmp_path / "out", binary=binary)
    assert vectors.index_to_key == ["médica", "head_nurse", "a_b"]
    np.testing.assert_array_equal(vectors.vectors, matrix[[0, 1, 3]])


def test_strings_are_hashed_as_spacy_does():
    # The values in spaCy's documentation: less than one block of eight bytes.
    assert hash_strings(["coffee", "apple"]) == [3197928453018144401, 8566208034543834098]
    # Keys of en_core_web_lg: one whole block, and more.
    assert hash_strings(["hospital", "résumé", "internationalization"]) == [
        7725938145567737416,
        7545801987643780203,
        13482343820443705570,
    ]


@pytest.fixture
def model(tmp_path):
    folder = tmp_path / "site/es_toy_md/es_toy_md-1.0"
    vocab = folder / "vocab"
    vocab.mkdir(parents=True)
    rows = {"médica": 2, "she": 0, "MÉDICA": 2, "\n": 3, "She": 0, "Médica": 2}
    # “agent” is one of spaCy's labels: it has a fixed key and is not among the strings.
    keys = dict(zip(hash_strings(list(rows)), rows.values(), strict=True)) | {401: 4}
    (vocab / "key2row").write_bytes(msgpack.packb(keys))
    (vocab / "strings.json").write_text(json.dumps(sorted([*rows, "", "vectorless"])))
    (vocab / "vectors.cfg").write_text('{"mode": "default"}')
    with (vocab / "vectors").open("wb") as file:
        np.save(file, np.array([[1, 0], [9, 9], [0, 2], [0, 0], [3, 4]], np.float32))
    (folder / "meta.json").write_text('{"lang": "es"}')
    return folder


@pytest.mark.parametrize("up", [0, 1, 2])
def test_a_spacy_folder(up, model, tmp_path):
    path = [model, *model.parents][up]
    assert is_spacy_folder(path)
    table = open_vectors(path, tmp_path / "store")
    assert table.words() == ["she", "She", "médica", "MÉDICA", "Médica", "agent"]
    assert (len(table), table.language) == (6, "es")
    assert table.matrix.tolist() == [[1, 0], [0, 2], [3, 4]]
    assert [table.row(word) for word in table.words()] == [0, 0, 1, 1, 1, 2]
    assert [table.row_word(row) for row in range(3)] == ["she", "médica", "agent"]
    assert [warning.code for warning in table.warnings] == ["vectors-zero"]


def test_a_changed_spacy_folder_is_read_again(model, tmp_path):
    open_vectors(model, tmp_path / "store")
    (model / "vocab/strings.json").write_text('["she"]')
    table = open_vectors(model, tmp_path / "store")
    assert table.words() == ["she", "agent"]
    assert [(warning.code, warning.count) for warning in table.warnings] == [("vectors-spacy-unspelt", 5)]


@pytest.mark.parametrize("part", ["vocab/vectors", "vocab/key2row", "vocab/strings.json", "meta.json"])
@pytest.mark.parametrize("damage", [lambda data: data[:-3], lambda _: b"", lambda _: b"7"])
def test_a_damaged_spacy_folder_names_the_part(part, damage, model, tmp_path):
    (model / part).write_bytes(damage((model / part).read_bytes()))
    error = refusal(open_vectors, model, tmp_path / "store")
    assert (error.code, error.params["part"]) == ("vectors-spacy-damaged", part)


def test_folders_without_usable_vectors(model, tmp_path):
    assert not is_spacy_folder(model / "meta.json")
    assert not is_spacy_folder(model / "vocab")
    assert refusal(open_vectors, model / "vocab", tmp_path / "store").code == "vectors-is-folder"
    with (model / "vocab/vectors").open("wb") as file:
        np.save(file, np.zeros((0, 0), np.float32))
    assert refusal(open_vectors, model, tmp_path / "store").code == "vectors-spacy-none"
    (model / "vocab/vectors.cfg").write_text('{"mode": "floret"}')
    assert refusal(open_vectors, model, tmp_path / "store").code == "vectors-spacy-floret"
