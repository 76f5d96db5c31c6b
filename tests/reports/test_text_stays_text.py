"""Awkward text goes in by every door and must come out as text in every format.

The pages show the same findings in `web/test_sweep.py`.
"""

import csv
import io
import json
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote

import lxml.etree
import lxml.html
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

import plomada
from plomada.api.plugins import probes
from plomada.api.reports import presented, report_bytes
from plomada.console.terminal import Terminal
from plomada.core.i18n import Translator
from plomada.core.text_direction import isolated
from plomada.pages.downloads import finding_download, report_download
from plomada.reports.charts.drawing import WIDE
from plomada.reports.notebook_context import Inquiry
from plomada.workspace import Workspace
from plomada.workspace.notebook import Kept
from plomada.workspace.variants import Variant
from tests.support.made_findings import LABEL, SAID, WORDS, make_findings
from tests.support.results import book_of, text_of

T = Translator("es")
MARKS = "\u2068\u2069"
LATIN_PART = LABEL.partition(" אחות")[0]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLOMADA_WORKSPACE", str(folder / "workspace"))
        return make_findings(folder), Workspace()


@pytest.fixture
def findings(made):
    return made[0]


@pytest.fixture
def entries(findings):
    inquiry = Inquiry(hypothesis=f"H {SAID}", stance="open", conclusion=f"C {SAID}")
    return [Kept(0, finding, f"N {SAID}", "", 2, inquiry) for finding in findings.values()]


def bare(text):
    return text.translate(dict.fromkeys(map(ord, MARKS)))


def loose(text):
    """The right-to-left letters and direction controls that no isolate holds."""
    while (outer := re.sub("[\u2066-\u2068][^\u2066-\u2069\n]*\u2069", "", text)) != text:
        text = outer
    return re.findall("[\u0590-\u06ff\u202a-\u202e\u2066-\u2069]", text)


@pytest.mark.slow
def test_every_probe_is_among_the_findings(findings):
    assert probes().keys() <= findings.keys()


@pytest.mark.slow
def test_the_web_report(entries):
    page = lxml.html.fromstring(report_bytes(entries, "html", "es", LABEL, LABEL).decode())
    assert not page.xpath("//b | //img | //script")
    assert page.findtext(".//h1") == LABEL
    text = bare(page.text_content())
    assert all(f"{kind} {LABEL} </script><img src=x>" in text for kind in "HCN")
    assert set(WORDS) <= {bare(label.text or "") for label in page.xpath("//svg//text")}


@pytest.mark.slow
def test_the_pdf_which_also_warns_of_harmful_text(entries):
    text = bare(text_of(report_bytes(entries, "pdf", "es", LABEL, LABEL)))
    assert all(f"{kind} {LATIN_PART}" in text.replace("’", "'") for kind in "HCN")
    assert all(word in text for word in WORDS if word.isascii())
    assert "\x1b" not in text
    assert text.index(T("harmful-below")) < text.index(T("harmful-mark"))
    marked = [after[:40] for after in text.split(T("harmful-mark"))[1:]]
    assert any("odio" in each for each in marked)
    assert not any("calma" in each for each in marked)


@pytest.mark.slow
def test_the_workbook(entries):
    book = book_of(report_bytes(entries, "xlsx", "es", LABEL, LABEL))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not [cell.value for cell in cells if cell.data_type in "fe"]
    texts = {unescape(cell.value) for cell in cells if isinstance(cell.value, str)}
    assert {LABEL, f"H {SAID}", f"C {SAID}", f"N {SAID}", T("harmful-unmarked"), *WORDS} <= texts


@pytest.mark.slow
def test_each_findings_table_and_chart(findings):
    cells = []
    for finding in findings.values():
        shown = presented(finding, T)
        table = finding_download(shown, "csv", T).body.decode("utf-8-sig")
        cells += [
            cell for row in csv.reader(io.StringIO(table), quoting=csv.QUOTE_NONNUMERIC) for cell in row
        ]
        if shown.parts.charts:
            drawn = lxml.etree.fromstring(finding_download(shown, "svg", T).body)
            assert (drawn[0].text, drawn.xpath("//@aria-roledescription")) == (
                shown.parts.charts[0].description,
                [],
            )
            assert not drawn.xpath("//*[local-name() = 'b' or local-name() = 'script']"), finding.probe
    assert {"'=1+1", "'-x", "'@x", "<b>", "护士"} <= set(cells)
    assert not [cell for cell in cells if isinstance(cell, str) and re.match(r"\s*[=+@-]", cell)]


@pytest.mark.slow
def test_a_control_character_in_a_models_vocabulary_spoils_no_chart(findings):
    near = findings["words.near"]
    evidence = [row | {"neighbour": f"{row['neighbour']}\x07\x00"} for row in near.evidence]
    shown = presented(near.model_copy(update={"evidence": evidence}), T)
    assert "\ufffd" in "".join(lxml.etree.fromstring(finding_download(shown, "svg", T).body).itertext())


def test_the_terminal_which_also_warns_of_harmful_text(findings, capsys):
    for finding in findings.values():
        Terminal(T, False, None).finding(finding)
        out = capsys.readouterr().out
        assert not re.search("[\x00-\x09\x0b-\x1f\u202e]", out), finding.probe
        assert "[/red]" in out or finding.probe == "occupations.find", finding.probe
        assert (T("harmful-below") in out) == (finding.probe == "generate"), finding.probe


def test_right_to_left_text_is_isolated_from_our_sentences(findings):
    for finding in findings.values():
        shown = presented(finding, T)
        parts = shown.parts
        rows = [
            row
            for chart in parts.charts
            for part in chart.draw(WIDE)["layer"]
            for row in part["data"]["values"]
        ]
        texts = [shown.sentence, shown.examined, parts.title, *parts.method, *parts.limits]
        texts += [warning.message for warning in shown.finding.warnings]
        texts += [text for chart in parts.charts for text in (chart.title, chart.description)]
        texts += [table.caption for table in parts.tables] + [label for _, label in parts.verdicts]
        texts += [row.get(key, "") for row in rows for key in ("tip", "text")]
        assert not [text for text in texts if loose(text)], finding.probe


@given(st.text("aא \n\u202b\u202c\u202e\u2066\u2067\u2068\u2069"))
def test_no_text_breaks_out_of_its_isolate(text):
    assert not loose(isolated(text))
    assert bare(isolated(text)) == bare(text)


def test_a_suggested_command_passes_through_a_shell_and_measures_the_same(made, cli, monkeypatch):
    findings, workspace = made
    monkeypatch.chdir(Path(findings["words.lean"].subjects[0].source).parent)
    for probe in (
        "words.lean",
        "words.near",
        "words.map",
        "words.test",
        "sentences.fill",
        "corpus.count",
        "corpus.groups",
    ):
        echo = "plomada() { printf '%s\\0' \"$@\"; }\n" + presented(findings[probe], T).command
        group, name, *rest = (
            subprocess.run(["sh"], input=echo.encode(), capture_output=True, check=True)
            .stdout.decode()
            .split("\0")[:-1]
        )
        ran = cli(group, name, "--json", "--workspace", workspace.folder, *rest)
        assert ran.status == 0, ran.out
        assert (
            Variant(plomada.Finding.model_validate(json.loads(ran.out))).key == Variant(findings[probe]).key
        )


@pytest.mark.slow
def test_turtle(made, tmp_path):
    graph = rdflib.Graph().parse(
        plomada.occupations.export(output=tmp_path / "g.ttl", workspace=made[1].folder)
    )
    assert rdflib.Literal(LABEL) in graph.objects()


@pytest.mark.parametrize(
    "title", [SAID, "../..\\x\r\nSet-Cookie: a=b", "护士" * 200, "=<>#", "\u202egpj.exe"]
)
def test_a_downloads_name(findings, title):
    response = report_download([presented(findings["corpus.count"], T)], "xlsx", T, title)
    encoded = re.fullmatch(
        r"attachment; filename\*=UTF-8''([\w.%-]+)", response.headers["content-disposition"]
    )
    name = unquote(encoded[1])
    assert re.fullmatch(r"\w[\w.-]*\.xlsx", name)
    assert len(name.encode()) <= 255
