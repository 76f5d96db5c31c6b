"""Words as people type or paste them: `nurse, “head teacher”; pilot`."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

from plomada.core.limits import LIST_LENGTH
from plomada.core.wordlist import clean

__all__ = ["check_entries", "join_words", "quote", "split_words", "unquote"]

_BREAKS = "\t\n\r\v\f\x85\u2028\u2029"
_SEPARATORS = ",;" + _BREAKS
_DOUBLE_QUOTES = '"“”„«'
# Quotes count only round a whole entry, so one that is never closed cannot swallow its neighbours.
_ENTRY = re.compile(
    rf"""[ ]*(?:
        (?: "(?P<straight>(?:[^"]|"")*+)" | [“”„](?P<curly>[^“”„"]*+)[“”"] | "(?P<mixed>[^“”„"]*+)”
          | «(?P<angled>[^«»]*+)» )
        (?= [ ]*(?:[{_SEPARATORS}]|\Z) | [ ]+[{_DOUBLE_QUOTES}] )
      | (?P<bare>[^{_SEPARATORS}]+)
    )""",
    re.VERBOSE,
)
_QUOTED = re.compile(r"""['‘’‚](.*)['’‘]|["“”„]([^"“”„]*)["“”]|«([^«»]*)»""")
# A list copied from Python or JSON.
_BRACKETED = re.compile(r"""\s*\[(?=\s*['"])(.*)\]\s*""", re.DOTALL)


def check_entries(text: str, place: Any, separators: str = _SEPARATORS) -> None:
    """A rough count, to refuse a huge list before any time goes into cleaning it."""
    if len(text) > (most := LIST_LENGTH.most):
        entries = re.finditer(rf"[^{_SEPARATORS}\s][^{separators}]*", text)
        if next(islice(entries, 2 * most, None), None):
            raise LIST_LENGTH.passed(place)


def split_words(text: str) -> list[str]:
    """The cleaned entries, in order and with their repeats."""
    check_entries(text, text[:30] + "…")
    text = re.sub(f"[^{_BREAKS}]+", lambda run: clean(run[0]), text)
    if bracketed := _BRACKETED.fullmatch(text):
        text = bracketed[1]
    return [word for word in map(_entry, _ENTRY.finditer(text)) if word]


def join_words(words: Iterable[str]) -> str:
    """The text that `split_words` turns into exactly these cleaned entries."""
    return ",".join(quote(word) if _needs_quotes(word) else word for word in words)


def quote(word: str) -> str:
    return '"' + word.replace('"', '""') + '"'


def unquote(word: str) -> str:
    """A cleaned entry without the quotes round it."""
    quoted = _QUOTED.fullmatch(word)
    return clean(quoted[quoted.lastindex or 0]) if quoted else word


def _entry(match: re.Match[str]) -> str:
    if match["bare"] is not None:
        return unquote(clean(match["bare"]))
    return clean(match[match.lastgroup or 0].replace('""', '"'))


def _needs_quotes(word: str) -> bool:
    # An opening quote or bracket could pair with a closing one in a later entry.
    return bool(re.match(rf"""[{_DOUBLE_QUOTES}]|\[ ?['"]""", word)) or split_words(word) != [word]
