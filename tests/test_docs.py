"""The manual's links lead somewhere, what it names exists, and its generated pages are current."""

import re

import pytest

from docs import generate_reference
from docs.generate_reference import commands
from plomada.core.i18n import Translator, catalogue
from tests.support.paths import ROOT, SOURCE

MANUAL = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [ROOT / "README.md", *MANUAL]


def relative(page):
    return page.relative_to(ROOT).as_posix()


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    names = [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]
    return {*names, *(f"{name}-1" for name in names if names.count(name) > 1)}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=relative)
def test_links_and_scripts_exist(page):
    text = page.read_text(encoding="utf-8")
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
    for script in re.findall(r"\b(?:benchmarks|tests|docs|src)/[\w/]+\.(?:py|txt)", text):
        assert (ROOT / script).exists(), script


def test_the_paths_on_the_contributing_page_exist():
    text = (ROOT / "docs/contributing.md").read_text(encoding="utf-8")
    paths = re.findall(r"`((?:\w+/)+[\w.]*|\w+\.py)`", text)
    starts = [ROOT, SOURCE, *SOURCE.glob("features/*/")]
    assert len(paths) > 40
    assert [path for path in paths if not any((start / path).exists() for start in starts)] == []


def test_the_contents_lead_to_every_page():
    contents = ROOT / "docs" / "README.md"
    linked = re.findall(r"\]\(([^)#]+)", contents.read_text(encoding="utf-8"))
    assert set(MANUAL) - {contents, *(contents.parent / file for file in linked)} == set()


@pytest.mark.parametrize("name", generate_reference.PAGES)
def test_the_reference_is_what_the_code_gives(name):
    written = (generate_reference.FOLDER / name).read_text(encoding="utf-8")
    assert written == generate_reference.page(name), "Run: python docs/generate_reference.py"


def options(command):
    return {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)} | {"--help"}


@pytest.mark.parametrize("page", PAGES, ids=relative)
def test_commands_are_written_with_options_that_they_have(page):
    text = page.read_text(encoding="utf-8").replace("\\\n", " ")
    for line in re.findall(r"\bplomada ((?:(?!plomada )[^`#\n])*)", text):
        for name, command in commands().items():
            if line.startswith(name + " "):
                assert set(re.findall(r"--[a-z][a-z-]+", line)) <= options(command), line


def test_every_option_has_help_and_no_help_is_left_over():
    helps = {(name, each.name): each.help for name, command in commands().items() for each in command.params}
    assert len(commands()) > 40
    assert [place for place, text in helps.items() if not text] == []
    t = Translator("en")
    written = {code for code in catalogue() if code.startswith("help-")} - {"help-version"}
    assert {code for code in written if t(code) not in helps.values()} == set()
