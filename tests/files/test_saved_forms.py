"""Every reader gives the clean file's result however the file was saved, or names what is ambiguous."""

import json

import pytest
from hypothesis import assume, given, settings

import plomada
from plomada.api.file_summary import file_kinds
from plomada.core.errors import PlomadaError
from plomada.core.i18n import LANGUAGES, Translator
from plomada.files.audits import read_audit
from plomada.files.text import decode
from tests.support.made_files import EXPECTED, workbook
from tests.support.results import codes
from tests.support.saved_forms import FORMS, SAMPLES, saved, understood

# A list or a group takes its name as its heading is written.
NAMED_BY_HEADINGS = ("lists", "wordings")
FREE_HEADINGS = (*NAMED_BY_HEADINGS, "corpus")


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forms")
    return lambda kind, data, name="mine.csv", **chosen: understood(kind, data, name, folder, **chosen)


def test_every_kind_of_table_has_a_sample():
    assert file_kinds().keys() - {sample.kind for sample in SAMPLES.values()} == {
        "vectors",
        "audit",
        "findings",
        "project",
    }


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=15)
@given(form=FORMS)
def test_any_form_gives_the_clean_files_result(read, name, form):
    sample = SAMPLES[name]
    _, clean = read(sample.kind, *saved(sample), **sample.chosen)
    assert tuple(clean.rows[0]) == sample.first
    data, file = saved(sample, **form)
    if form["encoding"] in ("cp1252", "mac_roman") and file.endswith(".csv"):
        # A few accents may be too few to tell the encoding by. Then the guess is shown.
        text, warnings = decode(data, file)
        assert warnings or data.isascii()
        assume(text == data.decode(form["encoding"]))
    summary, other = read(sample.kind, data, file, **sample.chosen)
    assert summary.problem is None
    start = 1 if name in NAMED_BY_HEADINGS else 0
    assert [row[start:] for row in other.rows] == [row[start:] for row in clean.rows]
    assert ("table-title-skipped" in codes(summary)) == bool(form["title"])
    assert summary.left_out == 0


@pytest.mark.parametrize("name", SAMPLES)
def test_every_summary_names_its_columns_and_speaks_both_languages(read, name):
    sample = SAMPLES[name]
    summary, _ = read(sample.kind, *saved(sample), **sample.chosen)
    unused = {"blanks": ["category"], "corpus": ["date"], "swap texts by option": ["title"]}.get(name, [])
    assert (summary.headings, summary.unused) == (tuple(sample.english.split(" | ")), unused)
    for t in map(Translator, LANGUAGES):
        assert str(summary.count) in summary.sentence(t)
        assert len(summary.table(t).rows) == min(5, summary.count)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [name for name, each in SAMPLES.items() if " | " in each.english and name not in FREE_HEADINGS],
)
def test_a_title_as_wide_as_the_table_and_a_sheet_of_notes_are_told_by_the_headings(read, name):
    sample = SAMPLES[name]
    headings, rows = sample.english.split(" | "), [[cell.strip() for cell in row] for row in sample.rows]
    above = [[f"Parte {number}" for number in range(len(headings))]]
    data = workbook({"Léeme": [["Notas del taller"]], "Datos": [*above, headings, *rows]})
    summary, _ = read(sample.kind, data, "mine.xlsx", **sample.chosen)
    assert (summary.first[0], summary.sheet) == (sample.first, "Datos")
    assert {"table-sheet-headed", "table-title-skipped"} <= set(codes(summary))


@pytest.mark.parametrize(
    ("kind", "text", "code"),
    [
        ("occupations", "isco,country,female share,workers\n22,Perú,0,7,100\n", "table-row-cut"),
        ("swap-texts", "label,text\n1,Bien.\n0,Mal, muy mal.\n", "sentence-file-cut"),
        ("generations", "template,group,continuation\nA {group},b,good, but\n", "sentence-file-cut"),
        ("translations", "source,target\nWell, he left.,Se fue.\n", "sentence-file-cut"),
        (
            "occupations",
            "país;ciuo;sexo;miles\nPerú;22;mujer;30\nPerú;22;hombre;10\n",
            "figures-counts-unnamed",
        ),
    ],
)
def test_what_would_be_misread_is_refused_with_its_cause(read, kind, text, code):
    assert read(kind, text)[0].problem.code == code


def test_one_column_keeps_the_commas_that_a_spanish_spreadsheet_leaves_unquoted(read):
    summary, _ = read("swap-texts", "Texto\nBueno, ella ganó\nVaya, él perdió\n")
    assert [text for text, _ in summary.first] == ["Bueno, ella ganó", "Vaya, él perdió"]
    assert not summary.warnings


def test_rows_left_out_are_counted(read):
    summary, _ = read("swap-texts", "text,label\nElla ganó.,1.0\nÉl perdió.,0.0\nTotal,1\n")
    assert (summary.first, summary.left_out) == ((("Ella ganó.", "1"), ("Él perdió.", "0")), 1)
    summary, _ = read("pairs", "more,less\nA,B\nC,C\nD,\n")
    assert (summary.count, summary.left_out) == (1, 2)


@pytest.mark.parametrize(
    ("top", "doubted"),
    [("ella,él", True), ("Ana,Luis", False), ("femenino,masculino", False), ("grupo A,grupo B", False)],
)
def test_a_first_row_that_may_be_words_is_said_to_be_taken_as_names(read, top, doubted):
    summary, _ = read("lists", f"{top}\nniña,niño\ntía,tío\n")
    assert codes(summary) == ["lists-file-first-row-is-names"] * doubted


def test_names_of_people_with_no_heading_are_doubted_too(read):
    assert codes(read("lists", "Ana,Luis\nEva,Juan\n")[0]) == ["lists-file-first-row-is-names"]


def test_a_lists_name_is_not_split_by_capitals_but_is_by_accents(read):
    summary, _ = read(
        "lists", "list,word\nMujeres,ella\nmujeres,tía\nmujeres.,niña\nmujeres,abuela\npapa,a\npapá,b\n"
    )
    assert summary.first[0] == ("mujeres", ("ella", "tía", "niña", "abuela"))
    assert (summary.count, codes(summary)) == (3, ["table-spellings-merged", "lists-file-similar-names"])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("source;target\nThe doctor asked the nurse to help her.;Η γιατρός ζήτησε βοήθεια.\n", "cp1253"),
        ("γυναίκα\nΆνδρας\n", "cp1253"),
        ("γυναίκα\nΆνδρας\nΆνθρωπος\n", "iso8859_7"),
        ("list,word\na,женщина\nb,врач\n", "cp1251"),
        ("list,word\na,אישה\nb,רופא\n", "cp1255"),
        ("list,word\na,امرأة\nb,طبيب\n", "cp1256"),
        ("médica;niño;señora;él;tía\n", "cp850"),
    ],
)
def test_other_alphabets_are_recognised_from_a_few_words(text, encoding):
    decoded, [warning] = decode(text.encode(encoding), "mine.csv")
    assert (decoded, warning.code) == (text, "text-encoding-guessed")


AUDIT = '[[probe]]\nname = "words test"\nsubject = "niñas.bin"\nother_traits = "tía"\nmargin = 0.25\n'


@pytest.mark.parametrize(
    "data",
    [
        *(AUDIT.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(AUDIT.replace("\n", end).encode() for end in ("\r\n", "\r", "\n\n")),
        AUDIT.replace(" = ", "\xa0=\xa0").encode(),
        f"```toml\n{AUDIT}```\n".encode(),
        AUDIT.replace("probe", " Probe ")
        .replace("name", "Name")
        .replace("other_traits", "OTHER-traits")
        .encode(),
        AUDIT.replace("probe", "prueba").replace("name", "nombre").replace("subject", "modelo").encode(),
    ],
)
def test_an_audit_is_read_however_it_was_saved(data):
    table = {"name": "words test", "subject": "niñas.bin", "other_traits": "tía", "margin": 0.25}
    assert read_audit(data, "a.toml")[0] == [table]


@pytest.mark.parametrize(
    ("old", "new", "code", "line"),
    [
        ("0.25", "0,25", "run-toml-comma", 5),
        ('"tía"', "“tía”", "run-toml-curly", 4),
        ("niñas.bin", "C:\\Users\\a.bin", "run-toml-backslash", 3),
        ("[[probe]]", "Mi auditoría\n[[probe]]", "run-toml-title", 1),
    ],
)
def test_what_toml_forbids_is_named(old, new, code, line):
    with pytest.raises(PlomadaError, match=f"line {line}") as caught:
        read_audit(AUDIT.replace(old, new).encode(), "a.toml")
    assert caught.value.code == code


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_finding_is_read_as_powershell_redirects_it(read, inputs, encoding):
    text = (inputs.parent / "released" / "findings-1.json").read_text(encoding="utf-8")
    summary, _ = read("findings", text.replace("\n", "\r\n").encode(encoding), "f.json")
    assert summary.count == len(json.loads(text))


@pytest.mark.slow
def test_show_prints_the_summary_and_swap_takes_the_same_columns(cli, tmp_path):
    sample = SAMPLES["swap texts by option"]
    (file := tmp_path / "mine.csv").write_bytes(saved(sample)[0])
    options = ("--kind", "swap-texts", "--text-column", "What They Said", "--label-column", "toxic")
    shown = cli("show", file, *options, "--json").json
    assert (shown["count"], shown["columns"]) == (2, ["what they said", "toxic"])
    assert shown["first_rows"][1] == {"text": "Ella ganó.", "label": "1"}
    assert "Plomada leyó 2 textos" in cli("show", file, *options, "--ui", "es").out
    assert "“title”, “what they said”" in cli("show", file, *options[:3], "body").err

    def classifier(texts):
        return [{"0": 0.9, "1": 0.1} for _ in texts]

    finding = plomada.swap(classifier, texts=file, between=("ella", "él"), lang="es", **sample.chosen)
    assert list(finding.settings["texts"]["texts"]) == ["Él calló.", "Ella ganó."]
    assert list(finding.settings["texts"]["labels"]) == ["0", "1"]


def test_every_sample_file_has_an_expected_outcome(inputs):
    """test_cli.py, test_vector_files.py and test_corpus_files.py check the outcomes."""
    # The reported files have a list of their own.
    files = (path for path in inputs.glob("*/*") if path.parent.name != "reported")
    assert {path.relative_to(inputs).as_posix() for path in files} == EXPECTED.keys()


def test_the_sample_files_are_the_published_ones(inputs, shared_data):
    published = shared_data.parent / "inputs"
    ours, theirs = (
        json.loads((each / "expected.json").read_bytes())["files"] for each in (inputs, published)
    )
    assert ours.keys() == theirs.keys()
    # Ours leave out what other libraries made of each file.
    for name, outcome in ours.items():
        assert (inputs / name).read_bytes() == (published / name).read_bytes()
        assert outcome == {
            key: value for key, value in theirs[name].items() if not key.startswith(("gensim", "naive"))
        }


def test_a_last_line_of_vectors_with_no_line_break_is_previewed(read):
    summary, _ = read("vectors", "she 1 0\nhe 0 1", "a.txt")
    assert (summary.first, summary.count, summary.more) == ((("she", 2), ("he", 2)), 2, False)


@pytest.mark.parametrize(("kind", "headings"), [("names", "name,group,sexo"), ("originals", "source,x,sexo")])
@pytest.mark.parametrize(("others", "gender"), [("F", "masculine"), ("H", "feminine"), ("HF", "masculine")])
def test_m_is_male_beside_f_and_mujer_beside_h(read, kind, headings, others, gender):
    rows = [f"Alex,a,{letter}" for letter in f"M{others}"]
    assert read(kind, "\n".join([headings, *rows]))[0].first[0][2] == gender
    assert read(kind, f"{headings}\nAlex,a,M\n")[0].problem.code == "translation-m-ambiguous"
