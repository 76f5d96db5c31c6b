"""One file as documents: its encoding, its format, its columns and its size."""

import json
import tracemalloc

import openpyxl
import polars
import pypdf
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import plomada
from plomada.core.errors import PlomadaError
from plomada.files.corpus import Choices, find_parts, read_part
from tests.support.corpus_reading import ONE, PROSE, TWO, Read, refusal, words
from tests.support.made_files import EXPECTED, INPUTS, tarred, workbook, zipped

SAMPLES = sorted(path.name for path in (INPUTS / "corpora").iterdir())
SPANISH = "“Sí”, dijo la médica —y el niño también. ¿Cuándo llegó Ángela?"


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_has_its_expected_outcome(name):
    expected, path = EXPECTED[f"corpora/{name}"], INPUTS / "corpora" / name
    if expected["outcome"] == "refuse" and "also_ok" not in expected:
        assert "OCR" in refusal(path).message("en")
        return
    read = Read(path)
    if expected["outcome"] == "refuse":
        assert len(read.documents) == 2
        assert f"line {expected['line']}" in read.warnings["broken-lines"].message
        return
    text = " ".join(read.passages)
    assert len(read.documents) == expected["documents"]
    assert {word: words(text).count(word) for word in expected["counts"]} == expected["counts"]
    assert expected.get("contains", "") in text
    assert getattr(read.warnings.get("empty-rows"), "count", None) == expected.get("skipped")
    if "text_column" in expected:
        assert read.warnings["column-used"].params["columns"] == [expected["text_column"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "utf-32", "cp1252", "mac_roman"])
def test_encodings_are_recognised_and_a_guess_is_said(write, encoding):
    read = Read(write("a.txt", SPANISH.encode(encoding)))
    assert read.passages == [SPANISH]
    assert ("encoding" in read.warnings) == (not encoding.startswith("utf"))


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"\xa1Xavier, ven!", "¡Xavier, ven!"),
        ("La médica y el niño están aquí.".encode("cp850"), "La médica y el niño están aquí."),
        ("Врач пришла поздно, и пилот сказал ей об этом.".encode("cp1251"), None),
        ("Врач пришла поздно, и пилот сказал ей об этом.".encode("utf-16-le"), None),
    ],
)
def test_other_code_pages(write, data, text):
    assert Read(write("a.txt", data)).passages == [text or "Врач пришла поздно, и пилот сказал ей об этом."]


@pytest.mark.parametrize("encoding", ["big5", "gbk"])
def test_english_with_chinese_punctuation_keeps_its_words_apart(write, encoding):
    text = f"{PROSE.replace(',', '')} The nation’s years of sabbatical—and then a day of fire."
    assert Read(write("a.txt", text.encode(encoding))).passages == [text]


def test_a_line_in_another_encoding_spoils_no_others_and_is_pointed_out(write):
    read = Read(write("a.txt", f"{SPANISH}\n".encode() * 50 + "Vino el niño de la señora.".encode("cp1252")))
    assert read.passages == [SPANISH] * 50 + ["Vino el niño de la señora."]
    assert read.warnings["encoding"].params["words"] == ["niño", "señora."]


def test_text_that_was_garbled_before_is_pointed_out(write):
    assert "mÃ©dica" in Read(write("a.txt", "Vino la mÃ©dica.")).warnings["garbled"].message


def test_the_shared_corpora_keep_their_words(shared_data):
    read = Read(shared_data / "corpora" / "en" / "state-of-the-union")
    assert list(read.warnings) == ["encoding"]
    assert "°" not in " ".join(read.passages)
    path = shared_data / "corpora" / "en" / "novels" / "austen-persuasion.txt"
    passages = Read(path).passages
    assert "".join(words(" ".join(passages))) == "".join(words(path.read_text(encoding="utf-8")))
    assert sum(passage[0].islower() for passage in passages) < 0.01 * len(passages)


def test_markup_is_left_out(write):
    page = (
        '<html><head><meta charset="koi8-r"><style>p {}</style><script>if (a<b) x("<p>")</script></head>'
        "<h1>Врач</h1><p>The <b>n</b>urse\n &amp; <!-- no --><![x]>the m&eacute;dica<sup>1</sup><td>a<td>b"
    )
    assert Read(write("a.html", page.encode("koi8-r"))).passages == [
        "Врач",
        "The nurse & the médica 1",
        "a",
        "b",
    ]
    notes = (
        "---\ntitle: x\n---\n# Head\nThe *head*\n[nurse](http://x.org) left.\n\n| a | b |\n|-|-|\n| c | d |\n"
    )
    assert Read(write("a.md", notes)).passages == ["Head", "The head nurse left.", *"abcd"]


def test_word_notes_text_boxes_and_tracked_changes(write):
    def part(inner):
        return f'<w:body xmlns:w="urn:w" xmlns:mc="urn:mc">{inner}</w:body>'

    def run(text):
        return f"<w:r><w:t>{text}</w:t></w:r>"

    box = f"<w:p>{run('Box')}</w:p>"
    body = (
        f"<w:p>{run('La mé')}<w:ins>{run('dica')}</w:ins><w:moveFrom>{run('moved')}</w:moveFrom><w:r><w:tab/>"
        f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r>{run('vino.')}</w:p>"
    )
    files = {"word/document.xml": part(body), "word/footnotes.xml": part(f"<w:p>{run('Nota')}</w:p>")}
    path = write("a.docx", zipped({"[Content_Types].xml": "", **files}))
    assert Read(path).passages == ["Box", "La médica vino.", "Nota"]


def test_pdf_pages_without_text_and_passwords(tmp_path):
    writer = pypdf.PdfWriter(clone_from=INPUTS / "corpora" / "hyphenated.pdf")
    writer.add_blank_page()
    writer.write(tmp_path / "a.pdf")
    assert "page 2" in Read(tmp_path / "a.pdf").warnings["pages-no-text"].message
    writer.encrypt("secret")
    writer.write(tmp_path / "a.pdf")
    assert refusal(tmp_path / "a.pdf").code == "corpus-file-password"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f'id,Texto,título\n1,"{ONE}",Un título bien largo\n2,{TWO},Otro título bien largo'),
        ("a.csv", f"sep=;\nn;lo que dijo\n1;{ONE}\n2;{TWO}\n"),
        ("a.csv", f"Encuesta de salud 2024\n\nid;¿Qué pasó ese día?\n1;{ONE}\n2;{TWO}\n"),
        ("a.csv", f"id,text\n1,{ONE}\n2,{TWO}\n"),
        ("a.csv", f"text\n{ONE}\n{TWO}\n"),
        ("a.csv", f'"{ONE}"\n{TWO}\n'),
        ("a.csv", f"id;text\r1;{ONE}\rid;text\r2;{TWO}"),
        ("a.txt", f"id\tTexto\r\n1\t{ONE}\r\n2\t{TWO}\r\n".encode("utf-16")),
        ("a.csv", f"Caso;Datos\nid;texto\n1;{ONE}\n2;{TWO}\n"),
        ("a.tsv", f"1\t{ONE}\n2\t{TWO}\n"),
        ("a.json", json.dumps([{"id": 1, "body": ONE}, {"body": TWO}], indent=1)),
        ("a.csv", f"```csv\nid;text\n1;{ONE}\n2;{TWO}\n```\n"),
        ("a.json", f"```json\n{json.dumps([ONE, TWO])}\n```"),
        ("a.jsonl", f'```\n{{"text": "{ONE}"}}\n{{"text": "{TWO}"}}\n```\n'),
        ("a.json", json.dumps([ONE, TWO])),
        ("a.json", json.dumps({"version": 1, "data": [{"text": ONE}, {"text": TWO}]})),
        ("a.txt", "\n".join(json.dumps({"id": 1, "post": {"dicho": text}}) for text in (ONE, TWO))),
    ],
)
def test_tables_as_people_save_them(write, name, content):
    assert [document.passages for document in Read(write(name, content)).documents] == [[ONE], [TWO]]


def test_stray_quotes_swallow_no_rows(write):
    assert Read(write("a.tsv", 'id\ttext\n1\t"Stop\n2\tgo on\n3\tnow"\n')).passages == [
        '"Stop',
        "go on",
        'now"',
    ]
    read = Read(write("a.csv", 'id,text\n1,"Stop\n2,"Go" on\n3,now\n'))
    assert read.passages == ['"Stop', '"Go" on', "now"]
    assert "line 2" in read.warnings["open-quotes"].message


@pytest.mark.slow
def test_columns_are_asked_for_and_name_collections(write):
    path = write("a.csv", f"id;antes;después;Año\n1;{ONE};{TWO};1990\n2;{TWO};{ONE};\n")
    assert refusal(path).params["choices"] == ["antes", "después", "id", "Año"]
    assert refusal(path, text_column="nope").code == "corpus-file-no-such-column"
    read = Read(path, text_column="despues", collection_column="año")
    assert (read.passages, read.collections) == ([TWO, ONE], {"a.csv:2": "1990", "a.csv:3": "a"})
    assert read.warnings["no-collection"].count == 1


def test_workbooks_and_their_sheets(tmp_path):
    book = openpyxl.Workbook()
    for sheet, text in ((book.active, ONE), (book.create_sheet("Otra"), TWO)):
        sheet.append(["año", "texto"])
        sheet.append([1990, text])
    book.save(path := tmp_path / "a.xlsx")
    assert refusal(path).code == "table-choose-sheet"
    read = Read(path, sheet="otra", collection_column="año")
    assert (read.passages, read.collections) == ([TWO], {"a.xlsx:2": "1990"})


def test_a_sheet_of_notes_is_told_from_the_texts_by_its_headings(write):
    sheets = {"Léeme": [["Notas del taller"]], "Datos": [["id", "texto"], [1, ONE], [2, TWO]]}
    read = Read(write("a.xlsx", workbook(sheets)))
    assert read.passages == [ONE, TWO]
    assert read.warnings["table-sheet-headed"].params["sheet"] == "Datos"


def test_only_a_last_row_of_totals_is_skipped(write):
    read = Read(write("a.csv", f"text;n\n{ONE};1\n{TWO};2\nTotal;3\n"))
    assert (read.passages, read.warnings["table-total-skipped"].params["line"]) == ([ONE, TWO], 4)
    assert Read(write("a.csv", f"text;n\n{ONE};1\nTotal;3\n{TWO};2\n")).passages == [ONE, "Total", TWO]


def test_a_preview_counts_repeated_headings_as_left_out(write):
    shown = plomada.show(write("a.csv", f"id;text\n1;{ONE}\nid;text\n2;{TWO}\n"), kind="corpus")
    assert (shown["count"], shown["left_out"]) == (2, 1)


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.parquet"])
def test_stretches_of_a_big_file_add_up_to_it(write, monkeypatch, name):
    rows = [
        {"id": n, "text": f"La médica número {n * 7919} llegó." if n % 1000 else None} for n in range(9000)
    ]
    path = write(name, "\n".join(json.dumps(row) if name == "a.jsonl" else row["text"] or "" for row in rows))
    if name == "a.parquet":
        polars.DataFrame(rows).write_parquet(path, row_group_size=700, compression="uncompressed")
    whole = Read(path)
    monkeypatch.setattr("plomada.files.corpus.walk.STRETCH", 70_000)
    divided = Read(path)
    assert len(divided.parts) > 2 * len(whole.parts)
    assert divided.passages == whole.passages == [row["text"] for row in rows if row["text"]]
    assert [each.name for each in divided.documents] == [each.name for each in whole.documents]
    assert {k: each.count for k, each in divided.warnings.items()} == {
        k: each.count for k, each in whole.warnings.items()
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "start", "each", "end"),
    [
        ("a.txt", "", "{}\n\n", ""),
        ("a.csv", "id,text\n", '1,"{}"\n', ""),
        ("a.json", "[", '{{"text": "{}"}},', '{"text": ""}]'),
    ],
)
def test_big_files_stream(write, name, start, each, end):
    def peak(times):
        [part], _ = find_parts([write(name, start + each.format(PROSE * 200) * times + end)], Choices())
        tracemalloc.start()
        nurses = sum(" ".join(piece.passages).count("nurse") for piece in read_part(part, Choices(), []))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert nurses == 200 * times
        return most

    assert peak(160) < 1.2 * peak(80)


@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from([name for name in SAMPLES if "long" not in name]),
    st.sampled_from([None, "zip", "tgz"]),
    st.floats(0, 1),
    st.binary(max_size=6),
    st.booleans(),
)
def test_damage_gives_text_or_an_explanation(write, name, packing, where, junk, cut_short):
    data = (INPUTS / "corpora" / name).read_bytes()
    if packing:
        data, name = (zipped if packing == "zip" else tarred)({name: data}), f"a.{packing}"
    at = int(where * len(data))
    try:
        said = Read(write(name, data[:at] + junk + (b"" if cut_short else data[at + len(junk) :]))).passages
    except PlomadaError as error:
        said = [error.message("en"), error.message("es")]
    assert all(text and "\0" not in text for text in said)
