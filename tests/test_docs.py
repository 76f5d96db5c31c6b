"""The manual's links lead somewhere, what it names exists, and every option has its help."""

import re
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

import pytest
import typer

from plomada.cli.app import build
from plomada.core.i18n import Translator, catalogue

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    names = [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]
    return {*names, *(f"{name}-1" for name in names if names.count(name) > 1)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_scripts_exist(page):
    text = page.read_text(encoding="utf-8")
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
    for script in re.findall(r"\b(?:benchmarks|tests)/[\w/]+\.py", text):
        assert (ROOT / script).exists(), script


@cache
def commands():
    """By name, such as `words lean`. A probe's command is built only when its group is asked for."""
    found = {}
    for first in ("--help", *(entry.name for entry in entry_points(group="plomada.plugins"))):
        for name, command in typer.main.get_command(build(Translator("en"), first)).commands.items():
            inner = getattr(command, "commands", {"": command})
            found |= {f"{name} {last}".strip(): each for last, each in inner.items()}
    return found


def options(command):
    return {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)} | {"--help"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_are_written_with_options_that_they_have(page):
    text = page.read_text(encoding="utf-8").replace("\\\n", " ")
    for line in re.findall(r"\bplomada ((?:(?!plomada )[^`#\n])*)", text):
        for name, command in commands().items():
            # The synopsis joins a group's commands with bars.
            if line.startswith(name + " "):
                assert set(re.findall(r"--[a-z][a-z-]+", line.split(" | ")[0])) <= options(command), line


def test_every_option_has_help_and_no_help_is_left_over():
    helps = {(name, each.name): each.help for name, command in commands().items() for each in command.params}
    assert len(commands()) > 40
    assert [place for place, text in helps.items() if not text] == []
    t = Translator("en")
    written = {code for code in catalogue() if code.startswith("help-")} - {"help-version"}
    assert {code for code in written if t(code) not in helps.values()} == set()
