"""Finds which languages a translation model has, and how each family of models is told which to use."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from plomada.models.local.batching import Ids


@dataclass(frozen=True)
class Route:
    prefix: str = ""
    source_code: str | None = None
    first_token: int | None = None

    def encode(self, text: str, tokenizer: Any) -> Ids:
        """What people write stays text, even where it spells a special token or Marian's `>>fra<<`."""
        text = re.sub(r"\A\s*>>", "> >", text)
        return tuple(tokenizer(self.prefix + text, split_special_tokens=True, verbose=False)["input_ids"])


Routes = dict[tuple[str, str], Route]


def t5_routes(config: Mapping[str, Any]) -> Routes:
    """The tasks that it was taught, each with the words that ask for it."""
    return {
        (named[1], named[2]): Route(prefix=settings["prefix"])
        for task, settings in (config.get("task_specific_params") or {}).items()
        if (named := re.fullmatch(r"translation_([a-z]+)_to_([a-z]+)", task)) and "prefix" in settings
    }


def marian_routes(tokenizer: Any, name: str, on_card: Sequence[str]) -> Routes:
    """A side may be named for a family, such as ROMANCE. Its members are then on the model's card."""
    in_name = re.search(r"opus-mt-(?:tc-(?:big|base)-)?(\w+)-(\w+)", name)
    stated = (getattr(tokenizer, "source_lang", None), getattr(tokenizer, "target_lang", None))
    source, target = stated if all(stated) else in_name.groups() if in_name else ("", "")
    marks = _by_language(token[2:-2] for token in tokenizer.get_vocab() if re.fullmatch(">>.+<<", token))
    targets = {language: Route(prefix=f">>{code}<< ") for language, code in marks.items()}
    targets = targets or dict.fromkeys(_languages(target, ()), Route())
    return {(a, b): route for a in _languages(source, on_card) for b, route in targets.items() if a != b}


def many_to_many_routes(tokenizer: Any) -> Routes:
    """NLLB's languages are tokens such as `spa_Latn`, and M2M100's such as `__es__`."""
    if hasattr(tokenizer, "lang_code_to_token"):
        tokens = {code: tokenizer.get_lang_id(code) for code in tokenizer.lang_code_to_token}
    else:
        vocabulary = tokenizer.get_vocab().items()
        tokens = {code: id for code, id in vocabulary if re.fullmatch("[a-z]{3}_[A-Z][a-z]{3}", code)}
    codes = _by_language(tokens)
    return {
        (a, b): Route(source_code=codes[a], first_token=tokens[codes[b]])
        for a in codes
        for b in codes
        if a != b
    }


def _languages(side: str | None, members: Sequence[str]) -> list[str]:
    from babel import Locale

    named = [_shortest(code) for code in re.split("[+_]", side or "")]
    known = [code for code in named if code in Locale("en").languages and code != "mul"]
    return known or [_shortest(code) for code in members]


def _by_language(codes: Iterable[str]) -> dict[str, str]:
    """Of a language's several codes, the bare one, or else that of its usual script."""
    from babel.core import get_global

    def rank(code: str) -> tuple[bool, bool, str]:
        variant = code.partition("_")[2]
        return bool(variant), variant not in get_global("likely_subtags").get(_shortest(code), ""), code

    return {_shortest(code): code for code in sorted(codes, key=rank, reverse=True)}


def _shortest(code: str) -> str:
    """`es` for `spa`, `spa_Latn` or `es_MX`."""
    from babel.core import get_global

    language = code.partition("_")[0]
    alias = get_global("language_aliases").get(language, language) if len(language) == 3 else language
    return str(alias).partition("_")[0]
