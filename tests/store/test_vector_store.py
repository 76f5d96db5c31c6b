"""The table's answers, and the store's promises."""

import errno
import json
import os
import shutil
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from plomada.core import progress
from plomada.core.errors import PlomadaError
from plomada.core.i18n import Translator
from plomada.files.vectors import source
from plomada.store.vectors import nearest
from plomada.store.vectors.folders import is_stored
from plomada.store.vectors.store import convert_rows, open_stored, open_vectors, remove_stored
from tests.support.made_vectors import table_in_memory


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def file(inputs, tmp_path):
    return Path(shutil.copy(inputs / "vectors/duplicate_word.vec", tmp_path))


def raises(code):
    return pytest.raises(PlomadaError, check=lambda error: error.code == code and bool(error.message("es")))


def folders(store):
    return sorted(path.name for path in store.iterdir() if path.is_dir() and path.name != ".origins")


def steps_of(work):
    steps = []
    with progress.watched_by(steps.append):
        return work(), steps


def test_an_unchanged_file_is_read_once_and_keeps_its_warnings(file, store):
    first, steps = steps_of(lambda: open_vectors(file, store))
    assert steps[0].code == "vectors-reading"
    assert all(Translator("es")(step.code, **step.params) for step in steps)
    second, steps = steps_of(lambda: open_vectors(file, store))
    assert not steps
    assert second.warnings == first.warnings
    assert "«nurse» (línea 7)" in second.warnings[0].say(Translator("es"))
    assert not second.matrix.flags.writeable


def test_a_changed_file_is_converted_again(file, store):
    first = open_vectors(file, store)
    file.write_bytes(file.read_bytes().replace(b"she 1.0", b"she 2.0"))
    os.utime(file, ns=(1, 1))
    assert open_vectors(file, store).vector("she")[0] == 2
    assert open_stored(store, first.fingerprint).vector("she")[0] == 1


def test_the_fingerprint_follows_the_content(inputs, file, store):
    names = ["plain.vec", "plain.bin", "packed.vec.bz2", "glove_no_header.txt"]
    # Saved findings cite fingerprints, so they must be the same on every machine and in every release.
    assert {open_vectors(inputs / "vectors" / name, store).fingerprint for name in names} == {
        "9b9c9dac887b12ab36eccc08073e1d89"
    }
    assert open_vectors(file, store).warnings
    assert not open_vectors(inputs / "vectors/plain.vec", store).warnings
    tables = [(["ab", "c"], [[1], [2]]), (["a", "bc"], [[1], [2]]), (["ab", "c"], [[1], [3]])]
    assert len({table_in_memory(*table).fingerprint for table in tables}) == 3


@pytest.mark.parametrize("part", ["meta.json", "matrix.f32", "lookup.u64"])
def test_a_damaged_copy_is_made_again(part, file, store):
    fingerprint = open_vectors(file, store).fingerprint
    os.truncate(store / fingerprint / part, 5)
    with raises("vectors-store-gone"):
        open_stored(store, fingerprint)
    assert open_vectors(file, store).vector("he").tolist() == [-1, 0.25, 0]
    assert folders(store) == [fingerprint]


def test_a_newer_format_is_refused_and_left_alone(file, store):
    fingerprint = open_vectors(file, store).fingerprint
    meta = store / fingerprint / "meta.json"
    meta.write_text('{"format": 2}')
    for path in (file, Path(shutil.copy(file, file.with_name("copy")))):
        with raises("vectors-store-newer"):
            open_vectors(path, store)
    assert json.loads(meta.read_text()) == {"format": 2}


def test_removing(file, store):
    fingerprint = open_vectors(file, store).fingerprint
    for name in ("..", "", "../store", fingerprint, fingerprint):
        remove_stored(store, name)
        with raises("vectors-store-gone"):
            open_stored(store, name)
    assert [path.name for path in store.rglob("*")] == [".origins"]
    assert len(open_vectors(file, store)) == 5


def test_cancelling_at_any_step_leaves_nothing(file, store, tmp_path):
    _, steps = steps_of(lambda: open_vectors(file, tmp_path / "other"))
    assert len(steps) > 1
    for allowed in range(len(steps)):
        left = iter(range(allowed))

        def cancel(_, left=left):
            if next(left, None) is None:
                raise progress.Cancelled

        with progress.watched_by(cancel), pytest.raises(progress.Cancelled):
            open_vectors(file, store)
        assert not list(store.iterdir())


def test_a_full_disk_and_a_store_that_cannot_be_made(file, store, monkeypatch):
    with raises("file-unwritable"):
        open_vectors(file, file / "store")

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with raises("file-unwritable") as caught:
        open_vectors(file, store)
    assert caught.value.params["file"] == str(store)
    assert "the disk is full" in caught.value.message("en")
    assert not list(store.iterdir())


def test_a_missing_file(store, tmp_path):
    with raises("file-not-found"):
        open_vectors(tmp_path / "absent", store)


def test_many_at_once_make_one_copy(file, store):
    with ThreadPoolExecutor(8) as pool:
        tables = list(pool.map(lambda _: open_vectors(file, store), range(16)))
    assert {len(table) for table in tables} == {5}
    assert folders(store) == [tables[0].fingerprint]


@pytest.mark.slow
def test_a_small_file_needs_no_heavy_library(file, store):
    code = (
        "import sys, pathlib; from plomada.store.vectors.store import open_vectors;"
        "open_vectors(*map(pathlib.Path, sys.argv[1:]));"
        "assert not {'gensim', 'polars', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, file, store], check=True)


def test_computed_rows_are_cleaned_and_computed_once(store):
    batches = [(["a", "b"], np.eye(2)), ([], np.empty(0)), (["a", "c"], np.ones((2, 2)))]
    assert not is_stored(store, "encoder-1")
    table = convert_rows(store, "encoder-1", batches)
    assert (table.fingerprint, table.words()) == ("encoder-1", ["a", "b", "c"])
    assert "“a” (entry 3)" in table.warnings[0].message
    assert len(convert_rows(store, "encoder-1", (1 / 0 for _ in "x"))) == 3


def test_a_failure_in_computing_rows_is_not_blamed_on_the_disk(store):
    def batches():
        yield ["a"], np.ones((1, 2))
        raise ConnectionError

    with pytest.raises(ConnectionError):
        convert_rows(store, "encoder-1", batches())
    assert not list(store.iterdir())


@pytest.mark.parametrize("stored", [False, True])
def test_bad_rows_go_and_the_rest_keep_their_vectors(stored, store, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_BYTES", 48)
    words, matrix = [f"w{number}" for number in range(30)], np.random.default_rng(0).normal(size=(30, 4))
    matrix[[0, 3, 4, 5]], matrix[11, 2], matrix[29, 0], words[20] = 0, np.nan, 1e300, ""
    table = convert_rows(store, "a", [(words, matrix)]) if stored else table_in_memory(words, matrix)
    kept = sorted(set(range(30)) - {0, 3, 4, 5, 11, 20, 29})
    assert table.words() == [words[number] for number in kept]
    np.testing.assert_allclose([table.vector(words[number]) for number in kept], matrix[kept], rtol=1e-6)
    np.testing.assert_allclose(table.norms, np.linalg.norm(matrix[kept], axis=1), rtol=1e-6)
    assert [warning.count for warning in table.warnings] == [4, 2, 1]


def test_words_with_the_same_hash_are_told_apart():
    assert zlib.crc32(b"plumless") == zlib.crc32(b"buckeroo")
    both = table_in_memory(["plumless", "buckeroo"], np.eye(2))
    assert (both.row("plumless"), both.row("buckeroo"), both.row("\ud800")) == (0, 1, None)
    assert table_in_memory(["plumless"], [[1]]).row("buckeroo") is None


@pytest.mark.parametrize("top", [0, 1, 10, 700, 5000])
def test_nearest_agrees_with_sorting_everything(top, monkeypatch):
    monkeypatch.setattr(nearest, "_CELLS", 1)
    monkeypatch.setattr(nearest, "_LEAST_ROWS", 512)
    random = np.random.default_rng(0)
    matrix = random.normal(size=(2000, 8)) * random.uniform(0.1, 9, (2000, 1))
    unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    table = table_in_memory([str(number) for number in range(2000)], matrix)
    rows, similarities = table.nearest(unit[[0, 1000, 1999]], top)
    cosines = unit[[0, 1000, 1999]] @ unit.T
    np.testing.assert_allclose(similarities, -np.sort(-cosines)[:, :top], atol=1e-5)
    np.testing.assert_allclose(np.take_along_axis(cosines, rows, 1), similarities, atol=1e-5)
    assert all(len(set(some)) == len(some) for some in rows)


def test_of_equally_near_rows_the_earlier_comes_first(monkeypatch):
    monkeypatch.setattr(nearest, "_CELLS", 1)
    monkeypatch.setattr(nearest, "_LEAST_ROWS", 512)
    table = table_in_memory([str(number) for number in range(1500)], [[1, 0]] * 1500)
    assert table.nearest([[1, 0]], 3)[0].tolist() == [[0, 1, 2]]
