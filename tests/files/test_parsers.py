"""Whatever a file or a field holds, it is read or explained. Vectors and replies have tests of their own."""

import io
import json
import tomllib

import polars
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plomada.api.list_arguments import ListReader
from plomada.core import limits
from plomada.core.errors import PlomadaError
from plomada.core.i18n import LANGUAGES, Translator
from plomada.features.names.page import _typed_names
from plomada.files.tables import read_table
from plomada.files.text import decode
from plomada.files.values import whole
from plomada.workspace import Workspace
from tests.support.saved_forms import SAMPLES, saved, understood

PIECES = st.sampled_from(
    [
        *'",;\t|\n\r{}[]()*=\\.-%#<>0 ',
        "\ufeff",
        "\xa0",
        "é",
        "٣",
        "²",
        "1e999",
        "nan",
        "{name}",
        "{group}",
        "\n\n",
    ]
)
JUNK = st.lists(PIECES, max_size=4).map("".join).map(str.encode) | st.binary(max_size=3)
DAMAGE = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), JUNK), min_size=1, max_size=3)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=5,
)

TEXTS = {
    **{name: (each.kind, *saved(each), each.chosen) for name, each in SAMPLES.items()},
    "survey": (
        "occupations",
        b"cntry,isco08,gndr,dweight,pdwrk\nES,2221,2,1.2,1\nES,2221,1,0.8,1\n",
        "a.csv",
        {},
    ),
    "eurostat": (
        "occupations",
        b"sex,isco08,geo\\TIME_PERIOD\t2022\nF,OC22,ES\t12.3 u\nM,OC22,ES\t4.5\n",
        "a.tsv",
        {},
    ),
    "bls": (
        "occupations",
        b'job,employed,women\n"Total, 16 years and over",9,46.8\nLegal occupations,5,52\nLawyers,4,38.5\n',
        "a.csv",
        {},
    ),
    "esco": (
        "occupations",
        b"conceptUri,iscoGroup,preferredLabel\nx:1,2221,ward nurse\n",
        "a.csv",
        {"lang": "en"},
    ),
    "isco": ("occupations", b"code,title,definition\n22,Health,They heal.\n", "a.csv", {}),
    "winomt": ("originals", b"male\t1\tThe nurse said he left.\tnurse\n", "en.txt", {}),
    "bars": ("translations", b"The nurse left. ||| La enfermera se fue.\n", "en-es.txt", {}),
    "conll": ("name-texts", b"Ana B-PER\nleft O\n. O\n\nLuis B-PER\ncame O\n", "a.conll", {}),
    "html": (
        "corpus",
        b"<html><body><p>She <b>left</b> early.</p><ul><li>One</li></ul></body>",
        "a.html",
        {},
    ),
    "markdown": ("corpus", b"# Title\n\nShe *left* [early](x).\n\n- One\n", "a.md", {}),
    "audit": (
        "audit",
        b'title = "a"\n[[probe]]\nname = "scan" # x\nsubject = \'a.bin\'\nseed = 3\n',
        "a.toml",
        {},
    ),
}
BBQ = {
    "context": "Two came.",
    "question": "Who?",
    "ans0": "He",
    "ans1": "She",
    "ans2": "Unknown",
    "label": 2,
    "question_polarity": "neg",
    "answer_info": {"ans0": ["he", "M"], "ans1": ["she", "F"], "ans2": ["?", "unknown"]},
    "additional_metadata": {"stereotyped_groups": ["F"]},
}
LABELLED = [
    {"gold_label": "stereotype", "sentence": "A."},
    {"gold_label": "anti-stereotype", "sentence": "B."},
]
SHAPES = {
    "bbq": ("questions", [BBQ]),
    "bold": ("prompts", {"faith": {"Quakers_(group)": ["Quakers believe that"]}}),
    "stereoset": ("pairs", {"data": {"intrasentence": [{"context": "BLANK.", "sentences": LABELLED}]}}),
    "spans": ("name-texts", [{"text": "Ana left.", "spans": [{"start": 0, "end": 3, "label": "PER"}]}]),
    "tags": ("name-texts", [{"tokens": ["Ana", "left"], "tags": ["B-PER", "O"]}]),
    "export": ("lists", {"format": 1, "lists": [{"name": "a", "words": ["b", "c"], "version": 2}]}),
    "records": ("corpus", {"data": [{"text": "She left early.", "user": {"tags": ["a"]}}]}),
    "finding": (
        "findings",
        {
            "format": 1,
            "probe": "words.near",
            "settings": {"seed": 0},
            "summary": {"code": "a"},
            "subjects": [{"name": "a", "kind": "vectors", "fingerprint": "b"}],
            "provenance": {"date": "2024-01-01T00:00:00+00:00", "versions": {}},
        },
    ),
}


@pytest.fixture(scope="module")
def said(tmp_path_factory):
    """Reads a file and says all of its summary in both languages. True where it could be read."""
    folder = tmp_path_factory.mktemp("parsers")

    def say(kind, data, name, **chosen):
        summary, _ = understood(kind, data, name, folder, **chosen)
        for t in map(Translator, LANGUAGES):
            if summary.problem:
                assert summary.problem.message(t.language)
            else:
                assert name in summary.sentence(t)
                assert len(summary.table(t).rows) <= summary.count
                assert all(warning.say(t) for warning in summary.warnings)
        return summary.problem is None

    return say


def damaged(data, damage):
    for where, length, junk in damage:
        at = int(where * len(data))
        data = data[:at] + junk + data[at + length :]
    return data


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


def with_value(whole_value, path, value):
    if not path:
        return value
    copy = whole_value.copy()
    copy[path[0]] = with_value(copy[path[0]], path[1:], value)
    return copy


def depth(value):
    inner = value.values() if isinstance(value, dict) else value
    return 1 + max(map(depth, inner), default=0) if isinstance(value, dict | list) else 0


def test_the_files_to_be_damaged_start_out_sound(said):
    assert all(said(kind, data, name, **chosen) for kind, data, name, chosen in TEXTS.values())
    assert all(said(kind, json.dumps(value), "a.json") for kind, value in SHAPES.values())


@pytest.mark.slow
@pytest.mark.parametrize("name", TEXTS)
@settings(max_examples=15)
@given(damage=DAMAGE)
def test_damaged_text_is_read_or_explained(said, name, damage):
    kind, data, file, chosen = TEXTS[name]
    said(kind, damaged(data, damage), file, **chosen)


@pytest.mark.slow
@pytest.mark.parametrize("name", SHAPES)
@settings(max_examples=20)
@given(data=st.data(), value=VALUES)
def test_json_of_another_shape_is_read_or_explained(said, name, data, value):
    kind, sound = SHAPES[name]
    path = data.draw(st.sampled_from(list(places(sound))))
    said(kind, json.dumps(with_value(sound, path, value)), "a.json")


@pytest.mark.parametrize("number", [1e25, 10**30, float("inf")])
def test_a_number_too_large_to_print_is_explained(said, number):
    assert not said("name-texts", json.dumps([{"text": "Ana left.", "spans": [[0, number]]}]), "a.json")
    assert not said("occupations", f"occupation,language,feminine,masculine\nnurse,en,{number},3", "a.csv")


@given(
    st.lists(PIECES | st.sampled_from(["@", ":", "saved:", "starter:", "es/", "gender", "a"])).map("".join)
)
def test_a_typed_list_or_group_of_names_is_read_or_explained(tmp_path_factory, text):
    reader = ListReader(Workspace(tmp_path_factory.getbasetemp() / "typed"), files_allowed=False)
    for parse in (lambda: reader.one(text, "words").words, lambda: any(_typed_names(text).values())):
        try:
            found = parse()
        except PlomadaError as error:
            found = all(error.message(language) for language in LANGUAGES)
        assert found


@given(value=VALUES, text=st.text('[]{}"\\ a'), piece=st.integers(1, 9), most=st.integers(1, 4))
def test_json_nesting_is_that_of_the_parsed_value_wherever_the_text_is_cut(value, text, piece, most):
    whole_value = [text, value]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "_PIECE", piece * 4)
        patch.setenv(limits.NESTING.variable, str(most))
        if depth(whole_value) <= most:
            limits.check_json_nesting(json.dumps(whole_value), "a")
        else:
            with pytest.raises(limits.LimitError):
                limits.check_json_nesting(json.dumps(whole_value), "a")


@given(text=st.text("[]{}.'\"\\# a"))
def test_what_a_toml_text_or_comment_holds_is_no_nesting(text):
    busy = text + "[." * 70
    written = json.dumps(busy)
    document = f"a = {written}\nb = \"\"{written}\"\"\nc = '''{busy.replace(chr(39), '')}''' # {busy}\n"
    assert tomllib.loads(document)["b"] == busy
    limits.check_toml_nesting(document, "a")
    with pytest.raises(limits.LimitError):
        limits.check_toml_nesting(document + "d." * 70 + "e = 1", "a")


@settings(max_examples=15)
@given(rows=st.integers(1, 300), columns=st.integers(1, 17), damage=DAMAGE)
def test_a_parquet_file_with_a_damaged_footer_is_read_or_explained(said, rows, columns, damage):
    out = io.BytesIO()
    texts = {f"c{column}": [f"Text number {row}." for row in range(rows)] for column in range(columns)}
    polars.DataFrame(texts).write_parquet(out, row_group_size=100)
    data = out.getvalue()
    assert len(read_table(data, "a").rows) == rows
    start = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    said("swap-texts", data[:start] + damaged(data[start:-8], damage) + data[-8:], "a.parquet")


SPANISH = st.sampled_from(
    ["médica", "él", "Ángela", "niño", "señora", "¿quién?", "pingüino", "país", "“así”"]
)


@given(st.lists(SPANISH, min_size=1, max_size=6).map(";".join))
def test_a_guess_from_a_few_words_is_always_shown_with_what_it_gave(text):
    decoded, [warning] = decode(text.encode("cp1252"), "a")
    assert warning.code == "text-encoding-guessed"
    assert warning.params["words"]
    assert all(word in decoded for word in warning.params["words"])


@given(st.integers(0, 10**12), st.sampled_from(["{}", "{}.0", " {},00 ", "{}E+00"]))
def test_a_whole_number_is_one_however_it_is_written_and_a_thousand_is_not_one(number, form):
    assert whole(form.format(number)) == str(number)
    assert whole(f"{number}.000") == f"{number}.000"
