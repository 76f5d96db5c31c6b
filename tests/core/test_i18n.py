"""Values are written as each language writes them, and English stands in for a missing message."""

import pytest

from plomada.core import i18n
from plomada.core.i18n import Translator, nested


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


def test_english_stands_in_and_a_plug_in_replaces_nothing(write, monkeypatch):
    write("messages/es.toml", 'made-both = "Hola"')
    english = write("messages/en.toml", 'made-both = "Hello"\nmade-one = "Only {word}"\ntopic-age = "Mine"')
    monkeypatch.setattr(i18n, "_added", [])
    i18n.add_messages(english.parent)
    try:
        t = Translator("es")
        assert (t("made-both"), t("made-one", word="this")) == ("Hola", "Only this")
        assert Translator("en")("topic-age") == "Age"
    finally:
        monkeypatch.undo()
        i18n._messages.cache_clear()
