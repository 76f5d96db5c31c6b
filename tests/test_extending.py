"""The example in docs/extending.md, installed as an outside package would be."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib

import httpx
import pytest

import plomada
from tests.support.browser import finished
from tests.support.paths import ROOT

pytestmark = pytest.mark.slow

TERMS = "término;nota\nshe;sí\nzzz;no\n".encode("utf-16")


def install(folder, entry_point, monkeypatch):
    (about := folder / "lengths-1.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: lengths\nVersion: 1\n")
    (about / "entry_points.txt").write_text(f"[plomada.plugins]\nlengths = {entry_point}\n")
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)


def run(*arguments):
    command = [sys.executable, "-m", "plomada", *arguments, "--json"]
    return json.loads(subprocess.run(command, capture_output=True, text=True, check=True).stdout)


@pytest.fixture
def example(tmp_path, write, monkeypatch):
    manual = (ROOT / "docs/extending.md").read_text(encoding="utf-8")
    files = dict(re.findall(r"`([\w./]+)`:\n\n```\w+\n(.*?)```", manual, re.DOTALL))
    for name, text in files.items():
        write(name, text)
    entry_points = tomllib.loads(files["pyproject.toml"])["project"]["entry-points"]
    install(tmp_path, entry_points["plomada.plugins"]["lengths"], monkeypatch)


@pytest.fixture
def client(example, inputs):
    plomada.subjects.add(inputs / "vectors/plain.vec", name="toy")
    command = [sys.executable, "-m", "plomada", "serve", "--port", "0", "--no-browser", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            with httpx.Client(base_url=url, follow_redirects=True, timeout=120) as opened:
                yield opened
        finally:
            server.terminate()


@pytest.mark.usefixtures("example")
def test_it_gets_a_command_a_report_and_a_kind_of_file(tmp_path, write, inputs):
    terms, report = write("terms.csv", TERMS), tmp_path / "report.html"
    vectors = inputs / "vectors/plain.vec"
    finding = run("lengths", "of", vectors, "--terms", terms, "--ui", "es", "--report", report)
    assert [each["value"] for each in finding["estimates"]] == [pytest.approx(1.0308, abs=1e-4), None]
    assert "Términos medidos: 1 de 2." in report.read_text(encoding="utf-8")
    assert run("show", terms, "--kind", "terms")["count"] == 2


def test_it_gets_a_page_and_a_route(client):
    assert '<a href="/lengths">Lengths</a>' in client.get("/lists").text
    assert "Choose a file of terms." in client.post("/lengths").text

    preview = client.post("/lengths", data={"terms_holds": "terms"}, files={"terms": ("terms.csv", TERMS)})
    assert "2 terms" in preview.text
    done = finished(client, client.post("/lengths", data={"terms": preview.url.params["terms"]}))
    assert "Terms measured: 1 of 2." in done.text
    found = client.get(re.search(r'href="([^"]+/download\.json)"', done.text)[1]).json()
    assert found["settings"]["terms"]["rows"] == [{"term": "she"}, {"term": "zzz"}]

    answer = client.post("/api/v1/lengths/of", json={"subject": "toy", "terms": [{"term": "she"}]}).json()
    assert answer["estimates"][0]["value"] == found["estimates"][0]["value"]

    spanish = client.get("/lengths", params={"ui": "es"}).text
    assert "¿Cuánto mide cada vector?" in spanish
    assert "Choose word vectors and a table of terms." in spanish


def test_the_one_module_example_of_the_first_release_runs(tmp_path, inputs, monkeypatch):
    for name in ("lengths.py", "lengths.toml"):
        shutil.copy(ROOT / "tests/released" / name, tmp_path)
    install(tmp_path, "lengths:PLUGIN", monkeypatch)
    finding = run("lengths", "of", inputs / "vectors/plain.vec", "--words", "she", "--ui", "es")
    assert finding["summary"]["message"] == "Palabras medidas: 1."
