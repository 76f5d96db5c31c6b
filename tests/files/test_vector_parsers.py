"""The parsers against generated files: round trips, faults of each kind, and garbage."""

import bz2
import gzip
import lzma
import struct
import tempfile
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plomada.core.errors import PlomadaError
from plomada.core.i18n import LANGUAGES, Translator
from plomada.files.vectors import binary, text
from plomada.store.vectors.export import write_word2vec
from plomada.store.vectors.store import open_vectors
from tests.support.made_files import zipped
from tests.support.made_vectors import table_in_memory
from tests.support.paths import INPUTS

PLAIN = b"3 2\nshe 1.0 0.25\nhe -1.0 0.25\nnurse 0.5 0.75\n"
VECTOR_FILES = sorted((INPUTS / "vectors").iterdir())


def read(data, **options):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        (Path(folder) / "file").write_bytes(data)
        return open_vectors(Path(folder) / "file", Path(folder) / "store", shown_as="file", **options)


def outcome(data):
    """The fingerprint or the refusal, once every text has been said in both languages."""
    try:
        table = read(data)
    except PlomadaError as error:
        return [error.message(language) for language in LANGUAGES]
    for warning in table.warnings:
        Translator("es")(warning.code, count=warning.count, **warning.params).encode()
    assert np.isfinite(table.matrix / table.norms[:, None]).all()
    return table.fingerprint


def in_small_blocks_by_polars(data, size=24):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "FAST_FROM_BYTES", 0)
        patch.setattr(text, "TEXT_BLOCK_BYTES", size)
        patch.setattr(binary, "BLOCK_BYTES", size)
        return outcome(data)


def word2vec_binary(words, matrix, dimensions=None, end=b"\n"):
    entries = (word + b" " + row.tobytes() + end for word, row in zip(words, matrix, strict=True))
    return b"%d %d\n" % (len(words), dimensions or matrix.shape[1]) + b"".join(entries)


def fasttext(words, matrix, *, version=12, labels=(), longest=0, quantised=False):
    buckets, dimensions = len(matrix) - len(words), matrix.shape[1]
    model = 3 if labels else 2
    data = struct.pack("<2i", 793712314, version)
    data += struct.pack("<12id", dimensions, 5, 5, 1, 5, 1, 2, model, buckets, 3, longest, 100, 1e-4)
    data += struct.pack("<3i2q", len(words) + len(labels), len(words), len(labels), 99, -1)
    data += b"".join(word + struct.pack("<xqb", 1, word in labels) for word in [*words, *labels])
    return data + struct.pack("<?2q", quantised, *matrix.shape) + matrix.tobytes()


ROWS = np.random.default_rng(1).normal(size=(40, 6)).astype("<f4")
NAMES = [b"word%d" % number for number in range(40)]
letters = st.characters(exclude_categories=["Cs", "Cc"], exclude_characters=" ")
spellings = st.text(letters, min_size=1, max_size=6).map(lambda word: unicodedata.normalize("NFC", word))


@pytest.mark.slow
@given(
    st.lists(spellings, min_size=1, max_size=8, unique=True),
    st.integers(1, 9),
    st.integers(0, 999),
    st.booleans(),
)
def test_what_is_written_is_read_back_exactly(words, dimensions, seed, as_binary):
    random = np.random.default_rng(seed)
    matrix = random.normal(size=(len(words), dimensions)) * 10.0 ** random.integers(-8, 8)
    table = table_in_memory(words, matrix)
    with tempfile.TemporaryDirectory() as folder:
        assert write_word2vec(table, Path(folder) / "out", as_binary) == ()
        data = (Path(folder) / "out").read_bytes()
    again = read(data)
    assert again.words() == words
    np.testing.assert_array_equal(again.matrix, matrix.astype(np.float32))
    assert again.fingerprint == table.fingerprint == in_small_blocks_by_polars(data, 200)


@pytest.mark.slow
@pytest.mark.parametrize("path", VECTOR_FILES, ids=lambda path: path.name)
def test_blocks_and_polars_change_nothing(path):
    data = path.read_bytes()
    assert in_small_blocks_by_polars(data) == in_small_blocks_by_polars(data, 999) == outcome(data)


PIECES = [
    " ",
    "\t",
    "\r",
    "\n",
    "\r\n",
    "a",
    '"',
    "#",
    "1",
    "-.5",
    "1e99",
    "nan",
    "1_0",
    "+2",
    ",",
    "\ufeff",
    "\0",
]


@pytest.mark.slow
@given(
    st.lists(st.tuples(st.integers(4, len(PLAIN)), st.sampled_from(PIECES)), max_size=2),
    st.sampled_from([b"\n", b" \n", b" \r\n"]),
)
def test_polars_accepts_nothing_that_the_careful_reader_reads_otherwise(insertions, ending):
    data = PLAIN.replace(b"\n", ending)
    for position, piece in insertions:
        data = data[:position] + piece.encode() + data[position:]
    assert in_small_blocks_by_polars(data, 999) == in_small_blocks_by_polars(data, 8) == outcome(data)


@pytest.mark.parametrize(
    ("separator", "ending"), [(b" ", b"\n"), (b" ", b" \n"), (b" ", b" \r\n"), (b"\t", b"\r\n")]
)
def test_regular_files_never_need_the_careful_reader(separator, ending, monkeypatch):
    expected = outcome(PLAIN)
    monkeypatch.delattr(text, "_parse_carefully")
    assert in_small_blocks_by_polars(PLAIN.replace(b" ", separator).replace(b"\n", ending)) == expected


SEEDS = {
    "text": PLAIN,
    "utf-16": PLAIN.decode().encode("utf-16"),
    "binary": word2vec_binary(NAMES[:3], ROWS[:3]),
    "fasttext": fasttext(NAMES[:2], ROWS[:3, :2]),
    "gzip": gzip.compress(PLAIN, mtime=0),
    "bz2": bz2.compress(PLAIN),
    "xz": lzma.compress(PLAIN),
    "zip": zipped({"a.vec": PLAIN, "meta.json": b"{}"}),
    "nothing": b"",
}


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", SEEDS)
@given(data=st.data())
def test_any_bytes_are_read_or_explained(seed, data):
    damaged = SEEDS[seed]
    for _ in range(data.draw(st.integers(1, 3))):
        start, noise = data.draw(st.integers(0, len(damaged))), data.draw(st.binary(max_size=12))
        damaged = (
            damaged[:start] + noise + damaged[start + data.draw(st.sampled_from([0, len(noise), 999])) :]
        )
    outcome(damaged)


@pytest.mark.parametrize(
    "data",
    [
        PLAIN.replace(b"\n", b"\r"),
        b"\n\n" + PLAIN.replace(b" ", b"   ").replace(b"\nhe", b"\n\n  he"),
        PLAIN.rstrip(),
        PLAIN + b"\x1a",
        PLAIN.replace(b"0.25", b"+2.5E-01"),
        PLAIN.decode().encode("utf-16-be"),
        PLAIN.decode().encode("utf-32"),
        lzma.compress(PLAIN),
        gzip.compress(gzip.compress(PLAIN.decode().encode("utf-16"))),
        zipped({"v/": b"", "v/a.gz": gzip.compress(PLAIN), "v/meta.json": b"{}", "v/.DS_Store": b"x 1"}),
    ],
    ids=range(10),
)
def test_other_ways_of_saving_give_the_same_table(data):
    assert outcome(data) == read(PLAIN).fingerprint


@pytest.mark.parametrize(
    ("data", "code", "mention"),
    [
        (PLAIN.replace(b"3 2", b"3 1"), "header-width", "line 2"),
        (PLAIN.replace(b"0.75", b"0.7x"), "not-a-number", "line 4 has “0.7x”"),
        (PLAIN.replace(b"0.75", b"1_0"), "not-a-number", "“1_0”"),
        (PLAIN.replace(b"\nnurse", b" nurse"), "long-row", "line 3"),
        (b"My vectors\n" + PLAIN[4:], "short-row", "line 1"),
        (PLAIN[4:].replace(b" ", b","), "is-spreadsheet", "spaces or tabs"),
        (b"0.5\t1.0\t0.25\n-1\t0.5\t0.5\n", "numbers-only", "no words"),
        (b"she\t1.0\t0.25\nhe\tabout 1.0\t0.25\n", "not-a-number", "line 2 has “about”"),
        (b"3 2\n", "no-words", "file"),
        (b"a 0 0\nb nan 1\n", "none-usable", "file"),
        (b"Once upon a time\nthere was a nurse.\n", "is-unknown", "Once upon a time"),
        (b"We met in 1990\nand wed in 1995\nand moved in 1999\n", "is-unknown", "We met"),
        (b"the 5021\nof 3390\nand 2011\n", "is-unknown", "the 5021"),
        (PLAIN.decode().encode("utf-16")[:-1], "bad-encoding", "UTF-16"),
        (word2vec_binary(NAMES, ROWS, 5), "binary-misaligned", "entry"),
        (word2vec_binary(NAMES, ROWS, 7), "binary-misaligned", "entry"),
        (word2vec_binary(NAMES, ROWS.astype("<f8")), "binary-misaligned", "entry"),
        (word2vec_binary([b"a", b"head nurse", b"c"], ROWS[:3], end=b""), "binary-misaligned", "entry 3"),
        (fasttext(NAMES, ROWS)[:-1], "fasttext-damaged", "file"),
        (fasttext(NAMES, ROWS, quantised=True), "fasttext-quantised", ".ftz"),
        (fasttext(NAMES, ROWS, version=13), "fasttext-newer", "13"),
        (gzip.compress(PLAIN)[:-8] + bytes(8), "packed-damaged", "file"),
        (zipped({"a.vec": PLAIN})[:-9], "packed-damaged", "file"),
        (zipped({"README": b"x 1"}), "zip-empty", "file"),
        (zipped({"m/vocab/key2row": b""}), "is-other-archive", "Unpack"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(data, code, mention):
    with pytest.raises(PlomadaError) as caught:
        read(data)
    assert caught.value.code.removeprefix("vectors-") == code
    assert mention in caught.value.message("en")
    assert caught.value.message("es")


def test_a_member_is_chosen_by_its_path_or_its_name():
    archive = zipped({"v/a.vec": PLAIN, "v/b.vec": b"pilot 1.0 2.0 3.0\n"})
    assert read(archive, member="v/a.vec").dimensions == 2
    assert read(archive, member="b.vec").dimensions == 3
    for data, code in [(archive, "vectors-zip-no-member"), (PLAIN, "vectors-not-zip")]:
        with pytest.raises(PlomadaError) as caught:
            read(data, member="c.vec")
        assert caught.value.code == code


def test_a_repeated_fault_is_one_warning_with_a_count():
    table = read(b"a 1.0 2.0\n" * 2001 + b"b 3.0 4.0\n")
    (warning,) = table.warnings
    assert (warning.code, warning.count) == ("vectors-duplicate", 2000)
    assert "(line 6)" in warning.message
    assert "1995 more" in warning.message
    assert table.matrix.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("niño señora año", "cp1252"),
        ("él médica niño", "cp1252"),
        ("être où ça français", "cp1252"),
        ("não ação", "cp1252"),
        ("женщина мужчина врач", "cp1251"),
        ("γυναίκα άνδρας γιατρός", "cp1253"),
    ],
)
def test_legacy_encodings_are_guessed_and_said(words, encoding):
    table = read("".join(f"{word} 1.0 2.0\n" for word in words.split()).encode(encoding))
    assert table.words() == words.split()
    assert [warning.params["encoding"] for warning in table.warnings] == [encoding]


def test_a_cut_letter_is_not_taken_for_another_encoding():
    table = read(b"she 1.0 2.0\ncompa\xc3 1.0 3.0\n")
    assert table.words() == ["she"]
    assert [warning.code for warning in table.warnings] == ["vectors-undecodable"]


def test_a_fasttext_classifier_gives_its_words_without_its_labels():
    table = read(fasttext([b"good", b"bad"], ROWS[:5], labels=[b"__label__x"], version=11, longest=6))
    assert table.words() == ["good", "bad"]
    np.testing.assert_array_equal(table.matrix, ROWS[:2])
    assert table.guess("fine") is None
