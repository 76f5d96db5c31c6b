"""Files of word lists, read and exported."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from plomada.core.errors import PlomadaError
from plomada.core.i18n import LANGUAGES, Translator
from plomada.core.typed_words import join_words, split_words
from plomada.core.wordlist import WordList, clean
from plomada.files.lists.export import EXPORT_SUFFIXES, export_lists
from plomada.files.lists.read import read_lists
from tests.support.made_files import EXPECTED

PAIR = {"mujer": ["ella", "niña"], "hombre": ["él", "niño"]}

PIECES = [*"añ1 ,;|\t\n\r\"'“”‘’«»=+-@#[]{}.:", "sep=", "_x0041_", "word", "list", "```", "\uffff"]
awkward = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
texts = awkward | st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=8)
entries = texts.map(clean).filter(bool)
word_lists = st.builds(
    WordList,
    name=entries,
    words=st.lists(entries, min_size=1, max_size=5, unique=True).map(tuple),
    **dict.fromkeys(("language", "region", "author", "purpose", "source"), texts.map(str.strip)),
    version=st.none() | st.integers(0, 999),
)


def read(text, file="mine.csv"):
    lists, warnings = read_lists(text.encode(), file)
    for warning in warnings:
        assert warning.say(Translator("es")) != warning.message
    codes = [warning.code.removeprefix("lists-file-") for warning in warnings]
    return {found.name: list(found.words) for found in lists}, codes


def refusal(action, *arguments):
    with pytest.raises(PlomadaError) as caught:
        action(*arguments)
    assert len({caught.value.message(language) for language in LANGUAGES}) == 2
    return caught.value.code.removeprefix("lists-file-")


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.startswith("lists/")])
def test_sample_files(inputs, name):
    expected = EXPECTED[name]
    lists, warnings = read_lists((inputs / name).read_bytes(), name)
    wanted = expected.get("lists") or {Path(name).stem: expected["items"]}
    assert {found.name: list(found.words) for found in lists} == wanted
    if "warn" in expected:
        said = " ".join(warning.message for warning in warnings)
        assert said
        assert all(text in said for text in expected["warn"].get("mention", []))


@pytest.mark.parametrize(
    ("file", "text", "warnings"),
    [
        ("a.csv", "mujer,hombre\nella,él\nniña,niño\n", []),
        ("a.csv", "mujer, hombre\n“ella”, 'él'\n niña ,niño\n", []),
        ("a.csv", "LISTA;Palabra\nmujer;ella\nhombre;él\nmujer;niña\nhombre;niño\n", []),
        ("a.txt", "word, list\nella, mujer\nniña, mujer\nél, hombre\nniño, hombre\n", []),
        ("a.csv", "list,word\nmujer,ella\n,niña\nhombre,él\n,niño\n", ["name-carried"]),
        ("a.csv", "word,list,n\nella,mujer,1\nniña,mujer\nél,hombre\nniño,hombre\n", ["unread-columns"]),
        ("a.txt", "mujer;hombre\nella;él\nniña;niño\n", ["first-line-is-names"]),
        ("a.csv", "mujer,otra,hombre\nella,,él\nniña,,niño\n", ["empty-list"]),
        ("a.csv", "mujer,hombre\nella,él\n\nniña,niño\n", ["after-gap"]),
        ("a.json", json.dumps(PAIR), []),
        ("a.json", json.dumps({"lists": PAIR, "warnings": []}), []),
        ("a.jsonl", '{"mujer": "ella", "hombre": "él"}\n{"mujer": "niña", "hombre": "niño"}', []),
    ],
)
def test_layouts_of_two_lists(file, text, warnings):
    assert read(text, file) == (PAIR, warnings)


@pytest.mark.parametrize(
    ("file", "text", "warnings"),
    [
        ("mine.txt", "a\nb c\nd/e\nf\n", []),
        ("C:\\Listas\\mine.txt", "a,b c,d/e,f", []),
        ("mine.txt", "a,\nb c,\nd/e,\nf\n", []),
        ("mine.txt", "a\nb c, d/e, f\n", []),
        ("mine.txt", "a, b c\nd/e, f\n", ["lines-joined"]),
        ("mine.txt", "# jobs\na\nb c\nd/e\nf\n", ["comments"]),
        ("mine.txt", "1. a\n2. b c\n3. d/e\n4. f\n", ["bullets"]),
        ("mine.csv", "a,b c,d/e,f\n", ["one-row"]),
        ("x.csv", "mine\na\nb c\nd/e\nf\n", ["first-cell-is-name"]),
        ("mine.json", '["a", "b c", "d/e", "f"]', []),
    ],
)
def test_layouts_of_one_list(file, text, warnings):
    assert read(text, file) == ({"mine": ["a", "b c", "d/e", "f"]}, warnings)


@pytest.mark.parametrize(
    ("file", "text", "warning"),
    [
        ("a.txt", "nurse pilot clerk", "one-phrase"),
        ("a.txt", "mujer: ella, niña\nhombre: él", "label"),
        ("a.txt", "seÃ±ora\n", "garbled"),
        ("a.csv", 'a,b\n"x, y",z\n', "crowded-cell"),
        ("a.csv", "word,list\nella,Mujer\nniña,mujer\n", "table-spellings-merged"),
        ("a.csv", "word,list,version\nella,mujer,1.5\n", "bad-version"),
        ("a.csv", "word,list,author\nella,mujer,Ana\nniña,mujer,Eva\n", "two-values"),
        ("a.json", '{"format": 1, "lists": [{"words": ["a"], "autor": "Ana"}]}', "unread-keys"),
    ],
)
def test_doubtful_content_is_pointed_out(file, text, warning):
    assert warning in read(text, file)[1]


def test_a_repeated_heading_loses_no_column():
    assert read("a,a,a (2)\nx,y,z\n") == ({"a": ["x"], "a (3)": ["y"], "a (2)": ["z"]}, ["repeated-heading"])


def test_documentation_is_read_under_spanish_headings():
    text = "Lista;Palabra;Idioma;Región;Autoría;Propósito;Fuente;Versión\n"
    text += "m;ella;es;Córdoba;Ana;taller;RAE;2\nm;tía"
    [found], warnings = read_lists(text.encode(), "a.csv")
    assert list(found.model_dump().values()) == [
        "m",
        ("ella", "tía"),
        "es",
        "Córdoba",
        "Ana",
        "taller",
        "RAE",
        2,
    ]
    assert not warnings


@pytest.mark.parametrize(
    ("text", "warnings"),
    [
        ("f,m\nher,his\nher,him\nshe,he\n", ["repeats", "shifted"]),
        ("f,m\nher,his\n,him\nshe,he\n", ["shifted"]),
        ("word,list\nher,f\nher,f\nshe,f\nhis,m\nhim,m\nhe,m\n", ["repeats", "shifted"]),
        ("f,m\nher,his\nher,his\nshe,he\n", ["repeats", "repeats"]),
        ("f,m\nshe,he\nher,his\nher,him\n", ["repeats"]),
        ("f,m\nshe,he\nher,his\n,him\n", []),
    ],
)
def test_a_shift_is_reported_only_when_pairs_come_apart(text, warnings):
    assert read(text)[1] == warnings


def test_warnings_count_duplicates_and_name_the_broken_pair():
    _, (repeats, shifted) = read_lists(b"f,m\nher,his\nher,him\nher,man\nshe,he\n", "a.csv")
    assert (repeats.count, repeats.params["line"], repeats.params["words"]) == (2, 3, ["her"])
    assert [shifted.params[key] for key in ("list", "word", "partner", "line")] == ["f", "she", "he", 5]


@pytest.mark.parametrize(
    ("file", "text", "code"),
    [
        ("a.csv", "word,list\n", "no-words"),
        ("a.txt", ",,;\n", "no-words"),
        ("a.csv", "word,list\nella,\nél,hombre\n", "no-list-name"),
        ("a.json", '{"format": 2, "lists": "anything"}', "newer-format"),
        ("a.json", '{"format": 1, "probe": "words.lean"}', "json-shape"),
        ("a.json", '{"format": 1, "lists": [{"words": ["a"], "version": "x"}]}', "json-shape"),
        ("a.json", '{"format": 1, "lists": [{"words": ["a"]}, {"words": ["b"]}]}', "same-name"),
        pytest.param("a.json", "[" * 100_000, "limit-nesting", id="deep"),
    ],
)
def test_refusals(file, text, code):
    assert refusal(read, text, file) == code


@given(
    st.binary(max_size=40) | st.lists(awkward).map(lambda lines: "\n".join(lines).encode()),
    st.sampled_from(["a.csv", "a.txt", "a.json", ""]),
)
def test_any_bytes_are_read_or_explained(data, file):
    try:
        lists, _ = read_lists(data, file)
    except PlomadaError as error:
        for language in LANGUAGES:
            error.message(language).encode()
    else:
        assert lists
        assert all(found.words for found in lists)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,b;c\td\r\ne,, a ,", ["a", "b", "c", "d", "e", "a"]),
        ("head  nurse, enfermera/enfermero", ["head nurse", "enfermera/enfermero"]),
        ("\"a, b\", “c; d”, «e», 'f', ‘g’", ["a, b", "c; d", "e", "f", "g"]),
        ("d'hôtel, 'tis, nurses', ‘o’clock’", ["d'hôtel", "'tis", "nurses'", "o’clock"]),
        ('"a, "b", c', ['"a', "b", "c"]),
        ('"say ""hi""" "b"', ['say "hi"', "b"]),
        ("['a', 'b']", ["a", "b"]),
        ("[MASK], \u200b“me\u0301dica”", ["[MASK]", "médica"]),
        (' , "" ', []),
    ],
)
def test_split_words(text, words):
    assert split_words(text) == words


def test_join_quotes_only_when_needed():
    assert join_words(["a b", "'tis", 'x"y', "c,d", "'n'"]) == 'a b,\'tis,x"y,"c,d","\'n\'"'


@given(st.lists(entries))
@example(["“a", "b”"])
@example(["['a", "b]"])
def test_split_undoes_join(words):
    assert split_words(join_words(words)) == words


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json"])
@given(st.lists(word_lists, min_size=1, max_size=3, unique_by=lambda found: found.name))
def test_exported_lists_come_back_the_same(suffix, lists):
    assert read_lists(export_lists(lists, suffix), "a" + suffix)[0] == lists


@given(word_lists)
@example(WordList(words=("sep=;", "# a", "1. b")))
def test_a_list_exported_as_text_keeps_its_words(found):
    assert read_lists(export_lists([found], ".txt"), "a.txt")[0] == [WordList(name="a", words=found.words)]


def test_json_keeps_the_repeats_that_hold_pairs_level():
    lists = [WordList(name="f", words=("her", "her", "she")), WordList(name="m", words=("his", "him", "he"))]
    assert read_lists(export_lists(lists, ".json"), "a.json") == (lists, [])


def test_text_does_not_become_formulas():
    words = ("=1+1", "+x", "-ito", "@name", "'=x", "#N/A")
    lists = [WordList(name="=name", words=words, author="=HYPERLINK(1)")]
    data = export_lists(lists, ".csv")
    assert data.startswith(b"\xef\xbb\xbf")
    cells = [cell for row in csv.reader(io.StringIO(data.decode("utf-8-sig"))) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    sheet = openpyxl.load_workbook(io.BytesIO(export_lists(lists, ".xlsx"))).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(word, "s") for word in words]
    for suffix in EXPORT_SUFFIXES:
        assert read_lists(export_lists(lists, suffix), "a" + suffix)[0][0].words == words


def test_exports_that_cannot_come_back_are_refused():
    a, b = (WordList(name=name, words=("x",)) for name in "ab")
    assert refusal(export_lists, [a], ".pdf") == "export-suffix"
    assert refusal(export_lists, [a, b], ".txt") == "export-one-list"
    assert refusal(export_lists, [a, a], ".csv") == "export-names"
    assert refusal(export_lists, [], ".json") == "export-nothing"
    assert refusal(export_lists, [WordList(words=("x" * 40_000,))], ".xlsx") == "export-too-long"


@pytest.mark.slow
def test_importing_loads_no_file_library():
    script = "import sys, plomada.files.lists.read, plomada.files.lists.export; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"openpyxl", "polars", "chardet"} & set(loaded.split())
