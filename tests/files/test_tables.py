"""Tables in every format, as people save them."""

import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plomada.core.errors import PlomadaError
from plomada.core.i18n import LANGUAGES, Translator
from plomada.features.translation.inputs import read_originals
from plomada.files.tables import read_table
from plomada.files.text import decode
from tests.support.made_files import parquet, tarred, workbook, zipped

HEADER = ("name", "group")
ROWS = [("María José", "a"), ("O'Neil", "b"), ("NA", "")]
TEXT = "name,group\nMaría José,a\nO'Neil,b\nNA,\n"
PARQUET = parquet(name=[name for name, _ in ROWS], group=[group for _, group in ROWS])


def cells(table):
    return [row.cells for row in table.rows]


def codes(table):
    for warning in table.warnings:
        assert warning.say(Translator("es")) != warning.message
    return [warning.code for warning in table.warnings]


def refusal(data, file="t.csv", **options):
    with pytest.raises(PlomadaError) as caught:
        read_table(data, file, **options)
    assert all(file in caught.value.message(language) for language in LANGUAGES)
    return caught.value


def edited(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in content for content in members.values())
    return zipped({name: content.replace(old, new) for name, content in members.items()})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "utf-16-le", "utf-16-be"])
def test_unicode_is_decoded(encoding):
    assert decode(TEXT.encode(encoding), "t.csv")[0] == TEXT


@pytest.mark.parametrize("text", ["la niña", "él\n", "mãe,avô\n", "sœur;frère", "Ärztin\n", "“d’hôtel”"])
def test_tiny_western_files_are_guessed_with_a_warning(text):
    decoded, warnings = decode(text.encode("cp1252"), "t.csv")
    assert decoded == text
    assert [warning.code for warning in warnings] == ["text-encoding-guessed"]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "file-empty"),
        (b"\xef\xbb\xbf \r\n", "file-empty"),
        (b",,\n,,\n", "file-empty"),
        (b"%PDF-1.7\n", "text-is-pdf"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "text-is-old-office"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "text-is-image"),
        (b"{\\rtf1 nurse}", "text-is-document"),
        (b"\n<!DOCTYPE html><title>Sign in</title>", "text-is-web-page"),
        (zipped({"word/document.xml": ""}), "text-is-document"),
        (
            zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}, zipfile.ZIP_STORED),
            "text-is-other-spreadsheet",
        ),
        (zipped({"a.csv": "a,b", "b.csv": "c,d"}), "packed-several"),
        (zipped({"a.csv": TEXT})[:-40], "packed-damaged"),
        (zipped({"a.csv": TEXT}, zipfile.ZIP_BZIP2), "packed-locked"),
        (b"7z\xbc\xaf\x27\x1c\0\4", "text-is-archive"),
        (workbook({"a": [HEADER]})[:-40], "table-workbook-damaged"),
        (PARQUET[:-9], "table-parquet-damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_table_is_refused_by_name(data, code):
    assert refusal(data).code == code


@pytest.mark.parametrize(
    ("data", "code", "line"),
    [
        (b"name,group\nAna,a\nEva\0,bb\n", "text-is-binary", 3),
        (b"\xef\xbb\xbfname\nMar\xeda\n", "text-damaged", 2),
        (b'name,group\nAna,a\n"Eva,b\nLuz,c\n', "table-open-quote", 3),
        (b'{"a": 1}\n\n{"a": 2,}\n', "table-json-invalid", 3),
        (b'{"a": 1}\n[2]\n', "table-json-not-records", 2),
        (b'{"a": 1}\n{"a": 1, "a": 2}\n', "table-json-repeated-key", 2),
    ],
)
def test_faults_are_placed(data, code, line):
    error = refusal(data)
    assert (error.code, error.params["line"]) == (code, line)


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.replace(",", separator).encode() for separator in (",", ";", "\t", "|", ", ")),
        *(TEXT.replace("\n", end).encode() for end in ("\r\n", "\r", "\r\r\n", "\n\n", ",,\n")),
        b"sep=:\n" + TEXT.replace(",", ":").encode(),
        f"```csv\n{TEXT}```\n".encode(),
        "\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS).encode(),
        json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS], indent=1).encode(),
        workbook({"a": [HEADER, *ROWS]}),
        workbook({"a": [(), *((None, *row) for row in (HEADER, *ROWS))]}),
        edited(workbook({"a": [HEADER, *ROWS]}), b'ref="A1:B4"', b'ref="A1"'),
        PARQUET,
        *(pack(TEXT.encode()) for pack in (gzip.compress, bz2.compress, lzma.compress)),
        *(pack({"in/a.csv": TEXT.encode(), "__MACOSX/._a.csv": b"\0"}) for pack in (zipped, tarred)),
        zipped({"a.xlsx": workbook({"a": [HEADER, *ROWS]})}, zipfile.ZIP_STORED),
        gzip.compress(PARQUET),
        json.dumps(
            {"name": "People", "data": [dict(zip(HEADER, row, strict=True)) for row in ROWS]}
        ).encode(),
    ],
    ids=lambda _: "",
)
def test_every_format_gives_the_same_table_whatever_its_name(data):
    table = read_table(data, "download")
    assert (table.header, cells(table), codes(table)) == (HEADER, ROWS, [])


@pytest.mark.parametrize(
    "title",
    ["Names\n", "Names,\n,\n", '"Names, by group"\n\n', "# Source: census\n# Year: 2020\n", "A b\nC d\n\n"],
)
@pytest.mark.parametrize("separator", ",;")
def test_titles_are_skipped_with_a_warning(title, separator):
    table = read_table((title + TEXT).replace(",", separator).encode(), "t.csv")
    assert (table.header, cells(table), codes(table)) == (HEADER, ROWS, ["table-title-skipped"])
    assert table.header_line == title.count("\n") + 1


@pytest.mark.parametrize("title", ["Workshop jobs\n\n", "# Source: census\n"])
def test_a_single_column_may_have_a_title(title):
    table = read_table(f"{title}jobs\nnurse\npilot\n".encode(), "t.csv")
    assert (table.header, cells(table)) == (("jobs",), [("nurse",), ("pilot",)])


@pytest.mark.parametrize(
    "text", ["jobs,\nnurse,\npilot,check\nclerk,\n", ",jobs\n0,nurse\n1,pilot\n2,clerk\n"]
)
def test_cells_with_no_heading_are_reported_and_do_not_become_one(text):
    table = read_table(text.encode(), "t.csv")
    assert (table.header, cells(table)) == (("jobs",), [("nurse",), ("pilot",), ("clerk",)])
    assert codes(table) == ["table-cells-no-heading"]


def test_commas_in_sentences_do_not_make_columns():
    sentences = ["Well, she ran", "He ran", "They ran", "Yes, we did"]
    table = read_table("\n".join(["text", *sentences]).encode(), "t.csv")
    assert (cells(table), codes(table)) == ([(text,) for text in sentences], ["table-one-column"])
    assert cells(read_table(b"a;b\nx, y, z;w, v\np, q;r\n", "t.csv")) == [("x, y, z", "w, v"), ("p, q", "r")]


def test_quotes_in_unquoted_files_stay_in_the_text():
    table = read_table(b'a\tb\n"Stop" she said\tx\n"Go\ty\n', "t.tsv")
    assert cells(table) == [('"Stop" she said', "x"), ('"Go', "y")]
    assert codes(read_table(b'a\tb\n"Go\tx\nnow"\ty\n', "t.tsv")) == ["table-rows-joined"]


def test_rows_keep_the_line_numbers_of_the_file():
    table = read_table(b'sep=;\na;b\n"two\nlines";1\n\nx;2\na;b\ny;3\n', "t.csv")
    assert [row.line for row in table.rows] == [3, 6, 8]
    assert codes(table) == ["table-heading-again"]


def test_headings_match_whatever_their_case_spacing_and_accents():
    table = read_table(" REGIÓN ,Sent_More,x,X\n1,2,3,4\n".encode(), "t.csv")
    assert (table.column("region"), table.require("more", "sent more"), table.column("y")) == (0, 1, None)
    for name, code in (("y", "table-missing-column"), ("x", "table-repeated-heading")):
        with pytest.raises(PlomadaError) as caught:
            table.require(name)
        assert caught.value.code == code
        assert "t.csv" in caught.value.message("es")


def test_several_sheets_must_be_chosen_from():
    data = workbook({"Vacía": [], "Notas": [["x"]], "Nombres": [HEADER, *ROWS]})
    for error in (refusal(data), refusal(data, sheet="Vacía")):
        assert error.params["choices"] == ["Notas", "Nombres"]
        assert "--sheet" in error.message("en")
    assert cells(read_table(data, "t.xlsx", sheet="nombres")) == ROWS


def test_a_hidden_sheet_is_mentioned_but_not_asked_about():
    table = read_table(workbook({"new": [HEADER, *ROWS], "old": [["x"]]}, hidden=["old"]), "t.xlsx")
    assert (cells(table), codes(table)) == (ROWS, ["table-hidden-sheets"])


def test_cells_that_a_spreadsheet_changed_are_reported():
    values = [18, 2.5, datetime(2024, 3, 1), True, "=1+1", "=-ito", "#NAME?"]
    data = edited(
        workbook({"a": [["x"], *([value] for value in values)]}), b"1+1</f><v></v>", b"1+1</f><v>2</v>"
    )
    table = read_table(data, "t.xlsx")
    assert cells(table) == [("18",), ("2.5",), ("2024-03-01",), ("TRUE",), ("2",)]
    assert dict(zip(codes(table), (warning.params["cells"] for warning in table.warnings), strict=True)) == {
        "table-converted-cells": ["A4 (2024-03-01)", "A5 (TRUE)"],
        "table-formula-cells": ["A6 (2)"],
        "table-cells-without-value": ["A7 (=-ito)", "A8 (#NAME?)"],
    }


@given(
    st.lists(
        st.tuples(*[st.text("añ ,;|\t\"'\n", max_size=6).map("x{}".format)] * 2), min_size=1, max_size=6
    ),
    st.sampled_from(",;\t|"),
)
def test_what_the_csv_module_writes_is_read_back(rows, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([HEADER, *rows])
    assert cells(read_table(out.getvalue().encode(), "t.csv")) == rows


@given(st.sampled_from([TEXT.encode("utf-16"), workbook({"a": [HEADER, *ROWS]}), PARQUET]), st.data())
def test_damaged_files_are_read_or_explained(data, source):
    start = source.draw(st.integers(0, len(data)))
    patch = source.draw(st.binary(max_size=8))
    try:
        table = read_table(data[:start] + patch + data[start + len(patch) :], "t")
    except PlomadaError as error:
        for language in LANGUAGES:
            error.message(language).encode()
    else:
        assert all(len(row.cells) == len(table.header) for row in table.rows)


def test_plain_lines_may_begin_after_many_blank_ones():
    originals, _ = read_originals(b"\n" * 12 + b"The nurse left.\n", "texts.txt")
    assert [each.source for each in originals] == ["The nurse left."]
    with pytest.raises(PlomadaError) as caught:
        read_originals(b"```\n```", "texts.txt")
    assert caught.value.code == "file-empty"
