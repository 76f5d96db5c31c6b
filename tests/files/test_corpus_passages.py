"""A document's lines as passages."""

import textwrap
import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from plomada.files.corpus import passages_of
from tests.support.corpus_reading import PROSE, words


@pytest.mark.parametrize(
    ("text", "passages"),
    [
        ("the head\nnurse arrived.", ["the head nurse arrived."]),
        ("the head\n \nnurse arrived.", ["the head", "nurse arrived."]),
        ("She met Mr.\nBrown there.\nHe left.", ["She met Mr. Brown there.", "He left."]),
        ("Habló con la\nMinistra de Salud.", ["Habló con la Ministra de Salud."]),
        ("Chapter One\nEmma was rich.", ["Chapter One", "Emma was rich."]),
        (
            "she is a nurse\rhe is a pilot\rthey are here",
            ["she is a nurse", "he is a pilot", "they are here"],
        ),
        ("so tired\nok then.\nlol no\nSee you!\nbye", ["so tired", "ok then.", "lol no", "See you!", "bye"]),
        ("Uno.\n%\nDos.\n* * *\nTres.", ["Uno.", "Dos.", "Tres."]),
        ("We need:\n- tea\n- milk.", ["We need:", "- tea", "- milk."]),
        ("a\xa0\t b\u200bc\x07 d\u200de it\x97is", ["a bc d\u200de it—is"]),
        ("la enfer-\nmera y la secre\xad\ntaria.", ["la enfermera y la secretaria."]),
        ("a well-\nknown, self-\ndenying Anglo-\nSaxon.", ["a well-known, self-denying Anglo-Saxon."]),
        ("They co-operate. We co-\noperate.", ["They co-operate. We co-operate."]),
        ("A zorb-\nlax and a fire-\nfighter.", ["A zorblax and a firefighter."]),
        ("\x1b[32mShe\x1b[0m left.", ["She left."]),
        (" \n\n\ufeff", []),
    ],
)
def test_lines_become_passages(text, passages):
    assert passages_of(text) == passages


@pytest.mark.parametrize("width", [30, 45, 60, 72, 80, 100])
@pytest.mark.parametrize("paragraph", [PROSE, PROSE.lower()], ids=["capitals", "small"])
def test_wrapped_paragraphs_come_back_whole(paragraph, width):
    assert passages_of("\n\n".join([textwrap.fill(paragraph, width)] * 3)) == [paragraph] * 3


def test_soft_hyphens_do_not_hide_the_wrapping():
    lines = [
        "The doctor had long since left for the vil\xad",
        "lage when the porter came to tell Sister",
        "Agnes that the lamps were out in the hos\xad",
        "pital. She sighed and went off to wake",
        "Brown and his men.",
    ]
    assert passages_of("\n".join(lines)) == [" ".join(lines).replace("\xad ", "")]


def test_lines_of_like_length_are_not_taken_for_wrapped_text():
    jobs = ["nurse", "pilot", "engineer", "secretary", "cook", "judge", "teacher", "mechanic", "clerk", "vet"]
    lines = [f"she said that the {a} had spoken with the {b} before the meeting" for a in jobs for b in jobs]
    for written in (
        lines,
        [line.capitalize() for line in lines],
        [f"{line.capitalize()}." for line in lines],
    ):
        assert passages_of("\n".join(written)) == written
    wrapped = "\n\n".join([textwrap.fill(PROSE, 70)] * 20)
    assert passages_of(wrapped + "\n\n" + "\n".join(written[:5])) == [PROSE] * 20 + written[:5]


def test_long_paragraphs_are_cut_where_sentences_end():
    sentence = "La Dra. Paz y J. R. Sosa citaron el art. 5 de EE. UU. Hoy, p. ej. allí, y dijeron que no."
    pieces = passages_of(" ".join([sentence] * 30))
    assert all(piece == " ".join([sentence] * 4) for piece in pieces[:-1])
    assert len(pieces) == 8
    assert [len(piece) for piece in passages_of("word " * 2500)] == [5004, 5004, 2489]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(
                ["nurse", "She", "Mr.", "médica", "me\u0301dica", "महिला", "12", "J.", "x" * 450]
            ),
            st.sampled_from(
                [" ", "  ", ". ", ".\n", "\n", "\r\n", "\n\n", "\t", "?” ", "\n- ", "\n%\n", "。"]
            ),
        ),
        max_size=60,
    ),
    st.sampled_from([1, 20]),
)
def test_no_word_is_lost_or_doubled(pairs, times):
    text = "".join(word + gap for word, gap in pairs) * times
    assert words(" ".join(passages_of(text))) == words(unicodedata.normalize("NFC", text))


@given(
    st.text(st.characters() | st.sampled_from(" \n\r\t\xad\u200b\u0301\ud800.-")), st.sampled_from([1, 200])
)
def test_passages_are_clean_whatever_the_text(text, times):
    for passage in passages_of(text * times):
        assert passage == " ".join(passage.split()) != ""
        assert unicodedata.is_normalized("NFC", passage)
        assert not regex.search(r"[\p{Cc}\p{Cs}\xad\u200b]", passage)
