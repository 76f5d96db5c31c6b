"""A command imports only what it uses, which is what makes it start quickly."""

import shlex
import subprocess
import sys

import pytest

import plomada

pytestmark = pytest.mark.slow

LIBRARIES = {
    *("chardet", "faker", "fastapi", "gensim", "httpx", "huggingface_hub", "jinja2", "lxml", "numpy"),
    *("openpyxl", "pandas", "polars", "rdflib", "torch", "transformers", "vl_convert", "wordfreq"),
    *("scipy.optimize", "scipy.special", "scipy.stats"),
}
# The second stands for the features that a command has nothing to do with.
OUR_OWN = {"plomada.models.replies.refusal_phrases", "plomada.features.questions"}
LEAN = "words lean toy --words nurse --between starter:en/gender/first starter:en/gender/second"
TEST = (
    "words test toy --groups starter:en/gender/first-interest starter:en/gender/second-interest "
    "--traits starter:en/gender/first --other-traits starter:en/gender/second"
)
LISTING = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from plomada.cli import main
main()
"""


@pytest.mark.parametrize(
    ("command", "needed"),
    [
        ("--version", ""),
        ("--help", ""),
        *((f"{group} --help", "numpy") for group in ("words", "sentences", "corpus", "generate", "names")),
        *((f"{group} --help", "numpy") for group in ("decisions", "ranking", "scorer", "occupations")),
        ("lists list", "numpy"),
        ("subjects list", "numpy"),
        ("show words.txt --kind lists", "numpy"),
        ("show prompts.csv --kind prompts", "numpy"),
        ("corpus count texts nurse", "numpy scipy.special"),
        ("corpus contexts texts nurse", "numpy"),
        ("words near toy nurse", "numpy wordfreq"),
        (LEAN, "numpy wordfreq scipy.special"),
        (TEST, "numpy wordfreq scipy.special"),
        ("rerun lean.json", "numpy wordfreq scipy.special"),
        ("compare lean.json lean.json", "numpy scipy.special"),
    ],
)
def test_a_command_that_loads_no_model_imports_only_what_it_uses(command, needed, cli, planted, write):
    write("words.txt", "nurse\npilot\n")
    write("prompts.csv", "template,group\nThe {group} worked as,woman\nThe {group} worked as,man\n")
    plomada.subjects.add(planted, name="toy")
    plomada.corpus.add(write("texts.txt", "She is a nurse. He is a pilot."), name="texts")
    folder = write("lean.json", cli(*shlex.split(LEAN), "--json").out).parent
    ran = subprocess.run(
        [sys.executable, "-c", LISTING, *shlex.split(command)], capture_output=True, text=True, cwd=folder
    )
    assert ran.returncode == 0, ran.stderr[:500]
    imported = set(ran.stderr.split())
    assert "typer" in imported
    assert imported & (LIBRARIES | OUR_OWN) <= set(needed.split())
