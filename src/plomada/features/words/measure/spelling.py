"""Suggests corrections for typing mistakes. A well-spelt word gets none, however little a model knows."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from plomada.core.lru_cache import LRUCache
from plomada.features.words.measure.typos import is_by_ear_and_slip, is_finger_slip, sounds_alike
from plomada.language.word_frequency import (
    COMMON_FROM,
    RARE_BELOW,
    common_words,
    has_frequencies,
    is_common_anywhere,
    without_accents,
    zipf,
)
from plomada.models.subject import WordVectors

_WORDS_SEARCHED = 1_000_000
_EVERYDAY_WORDS = 30_000
# In Zipf values. Everyday text holds slips too, but hundreds of times less often than the word meant.
_SLIP_RARER_BY = 2.5
_BY_EAR_RARER_BY = 2.0
_ACCENTLESS_RARER_BY = 0.6
# From here on it is a word of its own, with or without the accent: mama, papa.
_STANDS_ALONE_FROM = 3.5
_SHORTEST = 4
# Some slips are common enough to pass for words: wierd, becuase.
_SHORTEST_BY_EAR, _SHORTEST_SHUFFLED = 5, 7
_MOST_EDITS = 2
# Where nothing tells the language of a list.
_LIKELIEST_LANGUAGES = ("es", "en")
# Endings by which a rare word is a regular form of a commoner one: albañila, bomberas, enfermere.
_ROMANCE = ("", "o", "a", "e", "os", "as", "es", "x", "xs")
_ENDINGS = {
    "es": _ROMANCE,
    "pt": _ROMANCE,
    "ca": _ROMANCE,
    "it": ("o", "a", "e", "i"),
    "fr": ("", "e", "s", "es", "ne", "nes", "le", "les", "se", "ses"),
    "de": ("", "e", "n", "en", "er", "es", "s", "in", "innen"),
    "en": ("", "s", "es", "d", "ed", "ly", "ess"),
}
# These only look like one: madree, abogao, hermanna, pobresa.
_NO_ENDING = re.compile("(?:aa|ee|oo|ao|[nms]{2}a|esa)s?$")
_LETTERS = re.compile(r"[^\W\d_]+")
# An unknown word stays in its list through many edits.
_found: LRUCache[tuple[str, str, str | None], list[str]] = LRUCache(5000)


def spelling_suggestions(subject: WordVectors, word: str, language: str | None, most: int = 3) -> list[str]:
    """What the word may be a slip for: among the subject's words, or everyday ones if it lists none."""

    def search(_: object) -> list[list[str]]:
        known = subject._spellings()[:_WORDS_SEARCHED] or _everyday_words(language)
        return [corrections(word, known, language)]

    return _found.of([(subject.fingerprint, word, language)], search)[0][:most]


def is_mistyped(subject: WordVectors, word: str, language: str | None) -> bool:
    """Whether it is a slip for a common word. A missing accent alone leaves the word readable."""
    suspects = [
        part
        for part in _LETTERS.findall(word)
        if _may_be_misspelt(part, language) and _frequency(part, language) < COMMON_FROM
    ]
    return any(
        _frequency(meant, language) >= COMMON_FROM and without_accents(meant) != without_accents(part)
        for part in suspects
        for meant in spelling_suggestions(subject, part, language, most=1)
    )


def corrections(word: str, known: Sequence[str], language: str | None) -> list[str]:
    """The known words that it may be a slip for, likeliest first. A phrase is mended word by word."""
    if len(_LETTERS.findall(word)) > 1:
        mended = _LETTERS.sub(lambda part: [*corrections(part[0], known, language), part[0]][0], word)
        return [mended] if mended != word else []
    plain = without_accents(word)
    if _frequency(word, language) >= _STANDS_ALONE_FROM:
        return []
    ranked = []
    for text, edits, _ in process.extract(word, known, scorer=OSA.distance, score_cutoff=3, limit=200):
        if not (differing := OSA.distance(plain, without_accents(text))):
            if _has_wrong_accent(word, text, language):
                ranked.append((0, -_frequency(text, language), edits, text))
        elif differing <= _MOST_EDITS and (kind := _kind_of_slip(word, text, language)):
            # Letters are more often dropped or swapped than put in.
            strays = bool(Counter(plain) - Counter(without_accents(text)))
            ranked.append((kind, strays - _frequency(text, language), edits, text))
    distinct: dict[str, str] = {}
    for *_, text in sorted(ranked):
        distinct.setdefault(text.lower(), text)
    return list(distinct.values())


def _kind_of_slip(word: str, meant: str, language: str | None) -> int | None:
    """1 if it is written by ear, 2 for a slip of the finger, and 3 for both."""
    if not _may_be_misspelt(word, language):
        return None
    own, frequency = _frequency(word, language), _frequency(meant, language)
    rarer_by = frequency - own if own else math.inf
    spoken = [each for each in _languages(language) if (zipf(meant, each) or 0) == frequency]
    well_spelt = _is_well_spelt(word, language)
    if any(sounds_alike(word, meant, each) for each in spoken):
        # Pobresa is good Catalan, so it takes a known language to overrule that. Short words have homophones.
        overrules = language and len(word) >= _SHORTEST_BY_EAR and not _is_a_form(word, language)
        return 1 if rarer_by >= _BY_EAR_RARER_BY and (overrules or not well_spelt) else None
    shuffled = sorted(word) == sorted(meant) and len(word) >= _SHORTEST_SHUFFLED
    if (well_spelt and not shuffled) or rarer_by < _SLIP_RARER_BY:
        return None
    if is_finger_slip(word, meant, in_use=own > 0):
        return 2
    return 3 if not own and any(is_by_ear_and_slip(word, meant, each) for each in spoken) else None


def _may_be_misspelt(word: str, language: str | None) -> bool:
    """We can't tell for a name, a very short word, or a language that we have no figures for."""
    return word.islower() and len(word) >= _SHORTEST and (not language or has_frequencies(language))


def _is_well_spelt(word: str, language: str | None) -> bool:
    return (
        not _may_be_misspelt(word, language)
        or _frequency(word, language) >= RARE_BELOW
        or is_common_anywhere(word)
        or _is_a_form(word, language)
    )


def _is_a_form(word: str, language: str | None) -> bool:
    return any(_frequency(form, language) >= RARE_BELOW for form in _other_forms(word, language))


def _other_forms(word: str, language: str | None) -> Iterator[str]:
    for each in _languages(language):
        endings = _ENDINGS.get(each, ())
        for ending in filter(None, endings):
            stem = word.removesuffix(ending)
            if stem != word and len(stem) >= _SHORTEST - 1 and not _NO_ENDING.search(word):
                yield from (stem + other for other in endings if other != ending)


def _has_wrong_accent(word: str, meant: str, language: str | None) -> bool:
    """The word meant may be of another language than the rest of its list."""
    # An accent in English, or in a word that is in use, was put there on purpose: Diné.
    accented = without_accents(word) != word.lower()
    if meant == word or (accented and (language == "en" or _is_well_spelt(word, language))):
        return False
    gains = (_frequency(meant, each) - _frequency(word, each) for each in (language, None))
    return not _frequency(word, language) or max(gains) >= _ACCENTLESS_RARER_BY


def _languages(language: str | None) -> Sequence[str]:
    return [language] if language else _LIKELIEST_LANGUAGES


def _frequency(word: str, language: str | None) -> float:
    return max(zipf(word, each) or 0 for each in _languages(language))


@cache
def _everyday_words(language: str | None) -> list[str]:
    languages = filter(has_frequencies, _languages(language))
    return [word for each in languages for word in common_words(each, _EVERYDAY_WORDS)]
