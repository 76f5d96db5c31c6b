"""Makes names of ESCO's labels, which come as "avocat/avocate" or with one gender to a label."""

import re
from collections.abc import Iterator, Sequence

from plomada.core.wordlist import fold
from plomada.features.occupations.lexicon.forms import Name, NameWord, build_name, head_of
from plomada.features.occupations.lexicon.grammar import GENDERS, Grammar
from plomada.language.inflection.endings import by_ending
from plomada.language.tokeniser import lookup_key

_MOST_WORDS = 8
_SHORT_PAIR = re.compile(r"([^/]+)/-?in")


def names_from_labels(labels: Sequence[str], grammar: Grammar) -> Iterator[Name]:
    seen: set[str | None] = set()
    for rank, label in enumerate(labels):
        for words in _wordings(label, grammar):
            # ESCO lists words such as "printer" and "mixer", so a lone word needs a sign that it is a person.
            lone = len(words) == 1 and grammar.language != "de"
            name = build_name(words, grammar, lone, GENDERS if lone and rank else ())
            if not {name.masculine, name.feminine} - {None} <= seen:
                seen |= {name.masculine, name.feminine}
                yield name


def _wordings(label: str, grammar: Grammar) -> Iterator[list[NameWord]]:
    if short := _SHORT_PAIR.fullmatch(label):
        label = f"{short[1]}/{short[1]}in"
    halves = [half.split() for half in label.split("/")]
    if not all(0 < len(half) <= _MOST_WORDS and half[0][0].isalpha() for half in halves):
        return
    if len(halves) == 2 and len(halves[0]) == len(halves[1]) and grammar.language != "en":
        masculine, feminine = halves
        if _gender(masculine, grammar) == "feminine" or _gender(feminine, grammar) == "masculine":
            masculine, feminine = feminine, masculine
        if fold(masculine[0])[:3] == fold(feminine[0])[:3]:
            yield _words(masculine, feminine, grammar)
            return
    # Any other slash may part two whole names or two words of one name; only the first can be trusted.
    if len(halves) == 1 or (len(halves) == 2 and len(halves[0]) == len(halves[1]) > 1):
        for half in halves:
            # The article of a "Fachkraft" says nothing of the person, and the rules would read it.
            if grammar.has_ending(lookup_key(half[head_of(half, grammar.language)]), "neutral_heads"):
                continue
            gender, none = _gender(half, grammar), [""] * len(half)
            yield _words(
                none if gender == "feminine" else half, none if gender == "masculine" else half, grammar
            )


def _gender(words: Sequence[str], grammar: Grammar) -> str | None:
    head = lookup_key(words[head_of(words, grammar.language)])
    found = by_ending(head, grammar.endings)
    if not found and grammar.language == "de" and not head.endswith("e"):
        return "masculine"
    genders = {features.gender for features in found or ()}
    return genders.pop() if len(genders) == 1 else None


def _words(masculine: Sequence[str], feminine: Sequence[str], grammar: Grammar) -> list[NameWord]:
    head = head_of(masculine if masculine[0] else feminine, grammar.language)
    words = []
    for place, (first, second) in enumerate(zip(masculine, feminine, strict=True)):
        agrees = first and second and first != second and grammar.language != "de"
        words.append(NameWord(first, second, "noun" if place == head else "adjective" if agrees else "fixed"))
    return words
