"""Defines people's lists of words and phrases, with who made them, for where and why."""

import re
import unicodedata

from pydantic import field_validator

from plomada.core.notice import Frozen

# Joiners (U+200C, U+200D) stay: Persian and Indic spelling needs them.
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def clean(text: str) -> str:
    """The text as it looks: composed accents, single spaces, nothing invisible."""
    visible = _CONTROL.sub(" ", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def fold(text: str) -> str:
    """A heading or a name without its case, accents, spacing or punctuation, for comparing."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def shorten(text: str) -> str:
    """Enough of a text to recognise it in a message."""
    text = clean(text)
    return text if len(text) <= 60 else text[:59] + "…"


class WordList(Frozen):
    """Order and repeats are kept, because two lists may be matched position by position."""

    name: str = ""
    words: tuple[str, ...]
    language: str = ""
    region: str = ""
    author: str = ""
    purpose: str = ""
    source: str = ""
    version: int | None = None

    @field_validator("name")
    @classmethod
    def _clean_name(cls, name: str) -> str:
        return clean(name)

    @field_validator("words")
    @classmethod
    def _clean_words(cls, words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(filter(None, map(clean, words)))


def are_versions(one: WordList, other: WordList) -> bool:
    """Whether one could have been made from the other: a third of the shorter's words are in both."""
    own, others = ({word.casefold() for word in each.words} for each in (one, other))
    return bool(own & others) and 3 * len(own & others) >= min(len(own), len(others))


def name_from_words(word_list: WordList) -> str:
    """For a list that nobody named."""
    return "".join(word_list.words[:1]) + ("…" if len(word_list.words) > 1 else "")
