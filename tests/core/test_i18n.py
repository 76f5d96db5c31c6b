"""Every text exists in both languages, with the same fields."""

import re
import string
import tomllib
from pathlib import Path

import pytest

import plomada
from plomada.core.i18n import Translator, catalogue, nested

SOURCE = Path(plomada.__file__).parent


def fields(template):
    variants = [template] if isinstance(template, str) else [template["one"], template["other"]]
    return {name for text in variants for _, name, _, _ in string.Formatter().parse(text) if name} - {"count"}


def test_each_text_has_both_languages_and_the_same_fields():
    assert catalogue("es").keys() == catalogue("en").keys()
    for code, text in catalogue("en").items():
        assert fields(text) == fields(catalogue("es")[code]), code


def test_no_code_is_defined_twice():
    files = list(SOURCE.glob("**/messages/en.toml"))
    codes = [code for path in files for code in tomllib.loads(path.read_text(encoding="utf-8"))]
    assert len(codes) == len(set(codes)) == len(catalogue())


def test_every_code_written_in_the_source_has_a_text():
    call = re.compile(
        r"""\b(?:t|notice|nested|advance|PlomadaError|tell)\(\s*["']([a-z][a-zA-Z.-]*[a-z])["']\s*[,)]"""
    )
    files = [path for pattern in ("**/*.py", "**/*.html") for path in SOURCE.glob(pattern)]
    used = {code for path in files for code in call.findall(path.read_text(encoding="utf-8"))}
    assert len(used) > 300
    assert used <= catalogue().keys()


@pytest.mark.parametrize(
    ("value", "style", "english", "spanish"),
    [
        (-0.276, "+.2f", "−0.28", "−0,28"),
        (-0.001, "+.2f", "0.00", "0,00"),
        (10**30, "", "1.00e+30", "1.00e+30"),
        (1500, "", "1500", "1500"),
        (12870, "", "12,870", "12.870"),
        (0.7, "%", "70%", "70\xa0%"),
        (1.25e9, "size", "1.2\xa0GB", "1,2\xa0GB"),
        (["a", "{b}"], "q", "“a” and “{b}”", "«a» y «{b}»"),
        (["a", "ingeniero"], "q", "“a” and “ingeniero”", "«a» e «ingeniero»"),
        (0.00031, "chance", "0.031%", "0,031\xa0%"),
        (22.94, "times", "22.9", "22,9"),
        (nested("topic-age"), "", "Age", "Edad"),
    ],
)
def test_values_are_written_as_each_language_writes_them(value, style, english, spanish):
    assert [Translator(language).format_field(value, style) for language in ("en", "es")] == [
        english,
        spanish,
    ]
