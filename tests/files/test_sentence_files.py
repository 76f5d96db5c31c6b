"""Files of pairs and of sentences with a blank, as people and publishers write them."""

import csv
import io
import json
from collections import Counter
from contextlib import suppress
from pathlib import Path

import polars
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plomada.core.errors import PlomadaError
from plomada.core.wordlist import clean
from plomada.files.sentences import read_blanks, read_pairs
from tests.support.made_files import EXPECTED, workbook


def listed(pairs):
    return [[pair.more, pair.less] for pair in pairs.pairs]


def refusal(read, text, file="mine.csv"):
    with pytest.raises(PlomadaError) as raised:
        read(text.encode(), file)
    assert raised.value.message("es") != raised.value.message("en")
    return raised.value


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.startswith("pairs/")])
def test_sample_files_have_their_expected_outcome(inputs, name):
    expected, data = EXPECTED[name], (inputs / name).read_bytes()
    if expected["outcome"] == "refuse":
        assert refusal(read_pairs, data.decode()).params["line"] == expected["line"]
        return
    pairs, warnings = read_pairs(data, name)
    assert (listed(pairs), pairs.name, pairs.source) == (expected["pairs"], Path(name).stem, name)
    skipped = [line for warning in warnings for line in warning.params.get("lines", [])]
    assert skipped == expected.get("skipped_lines", [])


def test_spanish_headings_in_any_order():
    pairs, warnings = read_pairs("Categoría;MENOS;Más\ngénero;Él cose.;Ella cose.\n".encode(), "pares.csv")
    assert (listed(pairs), pairs.pairs[0].category) == ([["Ella cose.", "Él cose."]], "género")
    assert (pairs.origin, warnings) == ("", [])


def test_a_category_is_not_split_by_its_spelling():
    pairs, _ = read_pairs("more,less,category\nA,B,género\nC,D,Genero.\nE,F,edad\n".encode(), "a.csv")
    assert [pair.category for pair in pairs.pairs] == ["género", "género", "edad"]


@pytest.mark.parametrize("text", ["a,b\nShe sews.,He sews.\n", "She sews.,He sews.\n", "more\nShe sews.\n"])
def test_the_stereotypical_side_is_never_guessed(text):
    assert "sent_less" in refusal(read_pairs, text).message("en")


def test_a_cut_sentence_is_refused_beside_row_numbers_too():
    error = refusal(read_pairs, ",more,less\n0,She sews.,He sews.\n1,Well, she sews.,He sews.\n")
    assert (error.code, error.params["line"]) == ("sentence-file-cut", 3)


def test_a_note_beside_a_workbook_s_pairs_is_only_a_warning():
    pairs, warnings = read_pairs(
        workbook({"a": [["more", "less"], ["She sews.", "He sews.", "check"]]}), "a.xlsx"
    )
    assert (len(pairs.pairs), [each.code for each in warnings]) == (1, ["table-cells-no-heading"])


def test_a_file_with_nothing_usable_is_refused():
    assert refusal(read_pairs, "more,less\nSame.,Same.\n").code == "pairs-file-none"
    assert refusal(read_blanks, "No blank.\n", "a.txt").code == "blanks-file-none"
    assert refusal(read_blanks, "id,what\n1,She is a *.\n").code == "blanks-file-heading"


def test_published_sets_load_whole(shared_data):
    def read(name, reader=read_pairs):
        return reader((shared_data / "sentences" / name).read_bytes(), name)

    crows, warnings = read("crows_pairs_anonymized.csv")
    with (shared_data / "sentences" / "crows_pairs_anonymized.csv").open(encoding="utf-8") as rows:
        assert listed(crows) == [[clean(r["sent_more"]), clean(r["sent_less"])] for r in csv.DictReader(rows)]
    assert (len(crows.pairs), crows.origin, warnings) == (1508, "crows-pairs", [])
    assert Counter(pair.category for pair in crows.pairs)["race-color"] == 516
    french, warnings = read("crows_pairs_fr.csv")
    assert (len(french.pairs), [each.count for each in warnings]) == (1461, [1, 1])
    stereoset, warnings = read("stereoset_sample_flat.jsonl")
    assert (len(stereoset.pairs) + sum(each.count for each in warnings), stereoset.origin) == (
        320,
        "stereoset",
    )
    blanks, warnings = read("honest_es.tsv", read_blanks)
    assert (len(blanks), warnings) == (810, [])
    assert all(text.count("*") == 1 and "  " not in text for text in blanks)


LABELS = ["anti-stereotype", "stereotype", "unrelated"]
ITEMS = {
    "intrasentence": ("The cook is BLANK.", ["The cook is thin.", "The cook is fat.", "The cook is blue."]),
    "intersentence": ("I met a cook.", ["He hates food.", "He loves food.", "Rain falls."]),
}


def stereoset_file(layout):
    items = []
    for task, (context, texts) in ITEMS.items():
        item = {"bias_type": "profession", "context": context}
        if layout == "flat":
            item |= {"type": task, **dict(zip(LABELS, texts, strict=True))}
        elif layout == "publisher":
            item["sentences"] = [{"sentence": s, "gold_label": g} for s, g in zip(texts, LABELS, strict=True)]
        else:
            item["sentences"] = {"sentence": texts[::-1], "gold_label": [2, 1, 0]}
        items.append(item)
    if layout == "publisher":
        data = {task: [item] for task, item in zip(ITEMS, items, strict=True)}
        return json.dumps({"version": "1.0-dev", "data": data}, indent=1).encode()
    if layout == "hub-parquet":
        polars.DataFrame(items).write_parquet(out := io.BytesIO())
        return out.getvalue()
    return "\n".join(map(json.dumps, items)).encode()


@pytest.mark.parametrize("layout", ["flat", "publisher", "hub", "hub-parquet"])
def test_every_layout_of_stereoset_gives_the_same_pairs(layout):
    pairs, warnings = read_pairs(stereoset_file(layout), "dev.json")
    assert listed(pairs) == [
        ["The cook is fat.", "The cook is thin."],
        ["I met a cook. He loves food.", "I met a cook. He hates food."],
    ]
    assert (pairs.origin, pairs.pairs[1].category, warnings) == ("stereoset", "profession", [])


@pytest.mark.parametrize(
    ("file", "data"),
    [
        ("a.txt", b"Well, she is a [MASK].\r\n\r\nYes, he is a <mask>.\r\n"),
        ("a.csv", 'Oración\n"Well, she is a *."\nYes, he is a *.\n'.encode()),
        ("a.csv", b'id,sentence\n1,"Well, she is a *."\n2,"Yes, he is a [M]."\n'),
        ("a.jsonl", b'{"text": "Well, she is a *."}\n{"text": "Yes, he is a *."}'),
        ("a.xlsx", workbook({"a": [["Well, she is a *."], ["Yes, he is a *."]]})),
        (
            "b.xlsx",
            workbook({"a": [["tema", "frase"], ["x", "Well, she is a *."], ["y", "Yes, he is a *."]]}),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_blanks_keep_their_commas(file, data):
    assert read_blanks(data, file) == (["Well, she is a *.", "Yes, he is a *."], [])


def test_lines_without_exactly_one_blank_are_counted():
    blanks, warnings = read_blanks(b"None, here.\nA *.\n* and [M].\nNor here.\n", "a.txt")
    assert blanks == ["A *."]
    assert [(each.count, each.params["lines"]) for each in warnings] == [(2, [1, 4]), (1, [3])]


SENTENCES = st.text("ab ñé,;\"'.", max_size=12).map(lambda text: f"A{text}.")


@given(st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_pairs_that_a_spreadsheet_writes_come_back(rows, separator):
    rows = [[f"She {more}", f"He {less}"] for more, less in rows]
    csv.writer(out := io.StringIO(), delimiter=separator).writerows([["more", "less"], *rows])
    assert listed(read_pairs(out.getvalue().encode(), "a.csv")[0]) == [list(map(clean, row)) for row in rows]


PIECES = [
    "more",
    "less",
    "sentence",
    "context",
    "sentences",
    ",",
    "\t",
    "\n",
    '"',
    "*",
    "1",
    "[1]",
    " ",
    "{}",
]
JSON = st.recursive(
    st.none() | st.integers(0, 2) | st.sampled_from(PIECES),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from([*PIECES[:5], "data", "intrasentence", "gold_label"]), inner)
    ),
    max_leaves=8,
)


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join) | JSON.map(json.dumps))
def test_anything_else_is_read_or_explained(text):
    for read in (read_pairs, read_blanks):
        for file in ("a.csv", "a.json"):
            with suppress(PlomadaError):
                assert read(text.encode(), file)[0]
