"""Looks up and formats every text that a person reads, in Spanish and English.

A message has a code, and lives beside the code that says it, in `messages/en.toml` and `es.toml`. English
stands in where a language lacks it. One that depends on `count` holds `one` and `other`.
Fields are written `{name}` or `{name:style}`:

    style     value                    English        Spanish
    (none)    text, whole number       nurse, 12,000  nurse, 12.000
    q         text                     “nurse”        «nurse»
    .2f +.2f  number                   0.28, +0.28    0,28, +0,28
    %         fraction                 28%            28 %
    chance    probability              0.031%         0,031 %
    times     ratio                    22.9           22,9
    size      bytes                    480 MB         480 MB
    (none) q  list, cut after eight    a and b        a y b
    language  ISO code                 Spanish        español
    country   three-letter ISO code    Spain          España

A value may itself be a text: `{"code": ..., "params": ...}`, as `nested` makes it.
A value with right-to-left text goes between invisible marks, so that the sentence keeps its order.
"""

import math
import os
import re
import string
import tomllib
from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

from plomada.core.text_direction import isolated

Language = Literal["en", "es"]
LANGUAGES: tuple[Language, ...] = ("en", "es")

_QUOTES = {"en": "“{}”", "es": "«{}»"}
_LIST_ITEMS_SHOWN = 8
_PACKAGE = Path(__file__).parents[1]
_added: list[Path] = []


def catalogue(language: Language = "en") -> dict[str, Any]:
    """The messages that are written in one language, by code. A plug-in's can't replace ours."""
    return _messages(language)


@cache
def _messages(language: Language) -> dict[str, Any]:
    # Ours are found by their place, so that a stored finding is said without importing its feature.
    own = [*_PACKAGE.glob("*/messages"), *_PACKAGE.glob("features/*/messages")]
    messages: dict[str, Any] = {}
    for path in (*reversed(_added), *own):
        if path.is_file():
            messages |= {code: texts[language] for code, texts in _read(path).items() if language in texts}
        elif (file := path / f"{language}.toml").exists():
            messages |= _read(file)
    return messages


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def add_messages(path: Path) -> None:
    """Add a plug-in's messages: a folder with a file for each language, or one file with them all."""
    if path not in _added and not path.is_relative_to(_PACKAGE):
        _added.append(path)
        _messages.cache_clear()


def option_help(command: str, option: str, language: Language) -> str | None:
    """The first that exists of `help-GROUP.COMMAND-OPTION`, `help-GROUP-OPTION` and `help-OPTION`."""
    t, name = Translator(language), option.replace("_", "-")
    codes = (f"help-{command}-{name}", f"help-{command.partition('.')[0]}-{name}", f"help-{name}")
    return next((t(code) for code in codes if t.knows(code)), None)


def system_language() -> Language:
    """The language of messages where the user chose none."""
    variables = ("PLOMADA_UI", "LC_ALL", "LC_MESSAGES", "LANG")
    setting = next(filter(None, map(os.environ.get, variables)), "")
    return "es" if setting.lower().startswith("es") else "en"


def nested(code: str, /, **params: Any) -> dict[str, Any]:
    """A text to be used as a field of another."""
    return {"code": code, "params": params}


def country_name(code: str, language: str) -> str:
    """The name, in that language, of the country with this three-letter ISO code."""
    from babel import Locale
    from babel.core import get_global

    # Kosovo has no ISO code. KOS is the ILO's.
    short = "XK" if code == "KOS" else get_global("territory_aliases").get(code, [code])[0]
    return str(Locale(language).territories.get(short, code))


@lru_cache(maxsize=10_000)
def _digits(value: float, decimals: int, language: Language) -> str:
    """Babel is slow, and rounded numbers repeat."""
    from babel.numbers import format_decimal

    return format_decimal(value, "0." + "0" * decimals if decimals else "0", language)


class Translator(string.Formatter):
    """Says texts and numbers in one language: `t("missing-word", words=["nurze"], count=1)`."""

    def __init__(self, language: Language) -> None:
        self.language = language

    def __call__(self, code: str, /, **params: Any) -> str:
        template = catalogue(self.language).get(code) or catalogue()[code]
        if not isinstance(template, str):
            template = template["one" if params["count"] == 1 else "other"]
        return self.vformat(template, (), params)

    def knows(self, code: str) -> bool:
        return code in catalogue()

    def format_field(self, value: Any, format_spec: str) -> str:
        if value is None:
            return "–"
        if isinstance(value, Mapping):
            said = self(value["code"], **value["params"])
            return self.format_field(said, format_spec) if format_spec else said
        if isinstance(value, list | tuple):
            return self._series(value, format_spec)
        if format_spec == "q":
            return _QUOTES[self.language].format(isolated(str(value)))
        if format_spec == "language":
            return self.language_name(value)
        if format_spec == "country":
            return country_name(value, self.language)
        if isinstance(value, int | float):
            return self.number(value, format_spec)
        return isolated(str(value))

    def number(self, value: float | None, style: str = "") -> str:
        from babel.numbers import format_decimal, format_percent

        if value is None:
            return "–"
        if abs(value) >= 1e21 and style != "times":
            # Babel refuses a number of so many digits.
            return format(Decimal(value), ".3g")
        if style == "%":
            return format_percent(value, locale=self.language)
        if style == "size":
            return self._size(value)
        if style == "times":
            return self._times(value)
        if style == "chance":
            return self._chance(value)
        if not style:
            return format_decimal(value, locale=self.language, group_separator=abs(value) >= 10_000)
        decimals = int(style.lstrip("+.").rstrip("f"))
        rounded = round(value, decimals)
        digits = _digits(abs(rounded), decimals, self.language)
        if rounded < 0:
            return "−" + digits
        return "+" + digits if rounded > 0 and style.startswith("+") else digits

    def date(self, iso: str) -> str:
        from babel.dates import format_date

        return format_date(datetime.fromisoformat(iso).astimezone(), "long", locale=self.language)

    def language_name(self, code: str) -> str:
        from babel import Locale

        return str(Locale(self.language).languages.get(code, code))

    def _times(self, ratio: float) -> str:
        if ratio < 1e6:
            return self.number(ratio, ".1f") if ratio < 100 else self.number(round(ratio))
        return "10" + str(round(math.log10(ratio))).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))

    def _chance(self, probability: float) -> str:
        from babel.numbers import format_decimal

        if probability < 1e-6:
            return "< " + self._chance(1e-6)
        rounded = float(f"{100 * probability:.2g}")
        percent = format_decimal(rounded, locale=self.language, decimal_quantization=False)
        return percent + ("%" if self.language == "en" else "\N{NO-BREAK SPACE}%")

    def _size(self, size: float) -> str:
        if size >= 1e9:
            return f"{self.number(size / 1e9, '.1f')}\N{NO-BREAK SPACE}GB"
        unit, scale = ("MB", 1e6) if size >= 1e6 else ("kB", 1e3)
        return f"{self.number(max(1, round(size / scale)))}\N{NO-BREAK SPACE}{unit}"

    def _series(self, values: Sequence[Any], style: str) -> str:
        from babel.lists import format_list

        if style in ("clauses", "sentences"):
            separator = "; " if style == "clauses" else " "
            return separator.join(self.format_field(value, "") for value in values)
        items = [self.format_field(value, style) for value in values[:_LIST_ITEMS_SHOWN]]
        if len(values) > _LIST_ITEMS_SHOWN:
            items.append(self("and-more", count=len(values) - _LIST_ITEMS_SHOWN))
        if self.language == "es" and len(items) > 1 and re.match("(?i)«?h?[ií](?![aeo])", items[-1]):
            return f"{', '.join(items[:-1])} e {items[-1]}"
        return format_list(items, locale=self.language)
