"""The example in docs/extending.md, installed as an outside package would be."""

import json
import re
import subprocess
import sys

import pytest

from tests.support.paths import ROOT

DOCS = ROOT / "docs"


def test_an_outside_probe_gets_its_command_its_report_and_its_route(tmp_path, inputs, monkeypatch):
    blocks = dict(
        re.findall(
            r"`([\w.]+)`:\n\n```\w+\n(.*?)```", (DOCS / "extending.md").read_text(encoding="utf-8"), re.DOTALL
        )
    )
    for name in ("lengths.py", "lengths.toml"):
        (tmp_path / name).write_text(blocks[name], encoding="utf-8")
    (tmp_path / "lengths-1.dist-info").mkdir()
    (tmp_path / "lengths-1.dist-info/METADATA").write_text(
        "Metadata-Version: 2.1\nName: lengths\nVersion: 1\n"
    )
    (tmp_path / "lengths-1.dist-info/entry_points.txt").write_text(
        "[plomada.plugins]\nlengths = lengths:PLUGIN\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    def run(*arguments):
        return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True).stdout

    vectors, report = inputs / "vectors/plain.vec", tmp_path / "report.html"
    finding = json.loads(
        run(
            "-m",
            "plomada",
            "lengths",
            "of",
            vectors,
            "--words",
            "she",
            "--json",
            "--ui",
            "es",
            "--report",
            report,
        )
    )
    assert finding["estimates"][0]["value"] == pytest.approx(1.0308, abs=1e-4)
    assert finding["summary"]["message"] == "Palabras medidas: 1."
    assert "Palabras medidas: 1." in report.read_text(encoding="utf-8")
    routes = "from plomada.web.app import *; print(list(create_app(Workspace()).openapi()['paths']))"
    assert "/api/v1/lengths/of" in run("-c", routes)
