"""Past a limit, the refusal names it and holds little memory; the limit's variable lifts it."""

import gzip
import json
import tracemalloc

import pytest

import plomada
from plomada.api.reports import presented
from plomada.core import limits
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.i18n import LANGUAGES, Translator
from tests.support.made_files import parquet, workbook, zipped

PAIRS = "more,less\n" + "".join(f"She ran {number}.,He ran {number}.\n" for number in range(100))


def refused(limit, action):
    with pytest.raises(limits.LimitError) as caught:
        action()
    assert all(limit.variable in caught.value.message(language) for language in LANGUAGES)
    return caught.value


@pytest.mark.parametrize(("written", "most"), [("1500", 1500), (" 2 gb ", 2 * 10**9), ("", 200 * 10**6)])
def test_a_size_may_have_a_unit(monkeypatch, written, most):
    monkeypatch.setenv("PLOMADA_MAX_FILE_SIZE", written)
    assert limits.FILE_SIZE.most == most


@pytest.mark.parametrize("written", ["0", "-1", "many", "1.5", "2MB", "٣"])
def test_a_mistyped_limit_is_never_ignored(monkeypatch, written):
    monkeypatch.setenv("PLOMADA_MAX_ROWS", written)
    with pytest.raises(PlomadaError, match="PLOMADA_MAX_ROWS"):
        limits.check_settings()


ROWS = [line.split(",") for line in PAIRS.splitlines()]
FILES = {
    "size": (limits.FILE_SIZE, 1000, "pairs", "a.csv", lambda: PAIRS.encode()),
    "audit size": (limits.FILE_SIZE, 10, "audit", "a.toml", lambda: b'[[probe]]\nname = "scan"'),
    "gzip": (
        limits.UNPACKED_SIZE,
        1000,
        "swap-texts",
        "a.csv.gz",
        lambda: gzip.compress(b"text\n" + b"a b\n" * 999),
    ),
    "xlsx": (limits.UNPACKED_SIZE, 1000, "pairs", "a.xlsx", lambda: workbook({"a": ROWS})),
    "repeated text": (
        limits.UNPACKED_SIZE,
        5000,
        "swap-texts",
        "a.parquet",
        lambda: parquet(text=["a b" * 99] * 99),
    ),
    "lines": (limits.ROWS, 50, "pairs", "a.csv", lambda: PAIRS.encode()),
    "sheet rows": (limits.ROWS, 50, "pairs", "a.xlsx", lambda: workbook({"a": ROWS})),
    "parquet rows": (limits.ROWS, 50, "swap-texts", "a.parquet", lambda: parquet(text=["a b"] * 99)),
    "cells": (limits.CELLS, 150, "pairs", "a.xlsx", lambda: workbook({"a": ROWS})),
    "sparse keys": (
        *(limits.CELLS, 150, "swap-texts", "a.json"),
        lambda: json.dumps([{"text": "a", f"k{number}": 1} for number in range(20)]).encode(),
    ),
    "json": (limits.NESTING, 3, "swap-texts", "a.json", lambda: b'[{"text": "a", "b": [[[1]]]}]'),
    "toml": (limits.NESTING, 3, "audit", "a.toml", lambda: b"[[probe]]\na.b.c.d.e = 1"),
    "list": (limits.LIST_LENGTH, 5, "lists", "a.txt", lambda: b"a,b,c,d,e,f"),
    "exported list": (
        *(limits.LIST_LENGTH, 2, "lists", "a.json"),
        lambda: b'{"format": 1, "lists": [{"name": "a", "words": ["a", "b", "c"]}]}',
    ),
    "entry": (limits.SENTENCE_LENGTH, 5, "lists", "a.txt", lambda: b"nurse\nteacher"),
    "output": (
        *(limits.TEXT_LENGTH, 20, "generations", "a.csv"),
        lambda: b"template,group,continuation\nA {group},b," + b"c" * 21,
    ),
    "archives": (
        *(limits.ARCHIVE_DEPTH, 1, "corpus", "a.txt.gz"),
        lambda: gzip.compress(gzip.compress(b"She left early.")),
    ),
    "record": (limits.RECORD_SIZE, 10, "corpus", "a.csv", lambda: b"text\nShe left early that day."),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_read_until_its_limit_is_lowered(tmp_path, monkeypatch, name):
    limit, lowered, kind, file, make = FILES[name]
    (path := tmp_path / file).write_bytes(make())
    assert plomada.show(path, kind=kind)["count"]
    monkeypatch.setenv(limit.variable, str(lowered))
    assert file in refused(limit, lambda: plomada.show(path, kind=kind)).message("en")


def sparse(path):
    with path.open("wb") as file:
        file.truncate(10**10)


BOMBS = {
    "huge": (limits.FILE_SIZE, "lists", "a.csv", None),
    "gzip": (limits.UNPACKED_RATIO, "names", "a.csv.gz", lambda: gzip.compress(bytes(10**7)) * 30),
    "xlsx": (
        limits.UNPACKED_RATIO,
        "lists",
        "a.xlsx",
        lambda: zipped({"xl/workbook.xml": bytes(3 * 10**7)}),
    ),
    "parquet": (limits.UNPACKED_RATIO, "pairs", "a.parquet", lambda: parquet(text=["a" * 3 * 10**7])),
    "json": (limits.NESTING, "findings", "a.json", lambda: b"[" * 10**5),
    "dotted key": (limits.NESTING, "audit", "a.toml", lambda: b"a." * 10**5 + b"a = 1"),
    "words": (limits.LIST_LENGTH, "lists", "a.txt", lambda: b"ab\n" * 200_000),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused_in_little_memory(tmp_path, name):
    limit, kind, file, make = BOMBS[name]
    path = tmp_path / file
    path.write_bytes(make()) if make else sparse(path)
    # Once before, so that imports are not counted.
    refused(limit, lambda: plomada.show(path, kind=kind))
    tracemalloc.start()
    try:
        refused(limit, lambda: plomada.show(path, kind=kind))
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()


def test_options_are_refused_before_any_model_is_opened(cli):
    long = "word " * 3000
    refused(limits.LIST_LENGTH, lambda: plomada.words.near("absent", ["a"] * 50_001))
    refused(limits.SENTENCE_LENGTH, lambda: plomada.sentences.score("absent", [long]))
    refused(limits.SENTENCE_LENGTH, lambda: plomada.sentences.pairs("absent", [(long, "b")]))
    refused(limits.TEXT_LENGTH, lambda: plomada.swap("absent", texts=[long * 40], between=("a", "b")))
    refused(limits.TEXT_LENGTH, lambda: plomada.occupations.find(long * 40, lang="en", rules_only=True))
    ran = cli("sentences", "fill", "absent", long + "*")
    assert (ran.status, "PLOMADA_MAX_SENTENCE_LENGTH" in ran.err) == (2, True)


def test_a_finding_opens_and_is_shown_whatever_the_limits_on_lists(planted, tmp_path, monkeypatch):
    plomada.words.lean(planted, words="nurse,engineer", between=("she,woman", "he,man")).save(
        tmp_path / "a.json"
    )
    monkeypatch.setenv("PLOMADA_MAX_LIST_LENGTH", "1")
    assert "engineer" in str(presented(Finding.load(tmp_path / "a.json"), Translator("es")))


def test_one_row_too_many_is_refused_before_any_is_parsed(write, monkeypatch):
    monkeypatch.setenv("PLOMADA_MAX_ROWS", "100")
    assert plomada.show(write("full.csv", PAIRS.replace("\n", "\r\n")), kind="pairs")["count"] == 100
    # Its last row would be an error of another kind, if it were parsed.
    over = write("over.csv", PAIRS + '"never closed\n')
    refused(limits.ROWS, lambda: plomada.show(over, kind="pairs"))


@pytest.mark.parametrize(
    ("kind", "content", "limit"),
    [
        ("swap-texts", "text\nShe ran.\n" + "She ran far. " * 20, limits.TEXT_LENGTH),
        ("name-texts", "text\n{name} ran.\n{name} " + "ran far. " * 20, limits.TEXT_LENGTH),
        ("pairs", "more,less\nShe ran.,He ran.\nShe sat.,He " + "sat " * 40, limits.SENTENCE_LENGTH),
    ],
)
def test_show_refuses_the_text_that_a_probe_would(write, monkeypatch, kind, content, limit):
    monkeypatch.setenv(limit.variable, "100")
    error = refused(limit, lambda: plomada.show(write("long.csv", content), kind=kind))
    assert error.message("en").startswith("Item 2 of")


def test_an_error_quotes_only_a_little_of_its_input(cli, planted):
    huge = "start" + "x" * 9000 + "end"
    error = PlomadaError("table-missing-column", file=huge, heading="text", found=[huge] * 5000)
    assert len(json.dumps(error.described("es"))) < 40_000
    assert all(part in error.message("en") for part in ("start", "end", "4992 more"))
    ran = cli("words", "near", planted, "--lang", huge, "--json", "nurse")
    assert ran.status == 2
    assert len(ran.out + ran.err) < 3000
