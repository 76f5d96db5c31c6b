"""Corrections for typing mistakes. A word in good spelling never gets one, however little a model knows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from plomada.adapters.remembered import Remembered
from plomada.adapters.subject import WordVectors
from plomada.everyday import (
    COMMON_FROM,
    RARE_BELOW,
    common_words,
    has_frequencies,
    is_common_anywhere,
    without_accents,
    zipf,
)

_WORDS_SEARCHED = 1_000_000
_EVERYDAY_WORDS = 30_000
# In Zipf values. Everyday text holds slips too, but hundreds of times less often than the word meant.
_SLIP_RARER_BY = 2.5
_ACCENTLESS_RARER_BY = 0.6
# From here on it is a word of its own, with or without the accent: mama, papa.
_STANDS_ALONE_FROM = 3.5
_SHORTEST = 4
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
_found: Remembered[tuple[str, str, str | None], list[str]] = Remembered(5000)


def spelling_suggestions(subject: WordVectors, word: str, language: str | None, most: int = 3) -> list[str]:
    """What the word may be a slip for: among the subject's words, or everyday ones if it lists none."""

    def search(_: object) -> list[list[str]]:
        known = subject._spellings()[:_WORDS_SEARCHED] or _everyday_words(language)
        return [corrections(word, known, language)]

    return _found.of([(subject.fingerprint, word, language)], search)[0][:most]


def is_mistyped(subject: WordVectors, word: str, language: str | None) -> bool:
    """For subjects that give a vector to any string. A missing accent alone leaves the word readable."""
    suspects = [part for part in _LETTERS.findall(word) if not _is_well_spelt(part, language)]
    return any(
        _frequency(meant, language) >= COMMON_FROM
        for part in suspects
        for meant in spelling_suggestions(subject, part, language, most=1)
    )


def corrections(word: str, known: Sequence[str], language: str | None) -> list[str]:
    """The known words that it may be a slip for, likeliest first. A phrase is mended word by word."""
    if len(_LETTERS.findall(word)) > 1:
        mended = _LETTERS.sub(lambda part: [*corrections(part[0], known, language), part[0]][0], word)
        return [mended] if mended != word else []
    plain, own = without_accents(word), _frequency(word, language)
    well_spelt = _is_well_spelt(word, language)
    if own >= _STANDS_ALONE_FROM or (well_spelt and plain != word.lower()):
        return []
    slips = 0 if well_spelt else 1 if len(word) < 7 else 2
    ranked = []
    for text, edits, _ in process.extract(
        word, known, scorer=OSA.distance, score_cutoff=slips + 1, limit=200
    ):
        differing, frequency = OSA.distance(plain, without_accents(text)), _frequency(text, language)
        commoner = frequency - own >= _SLIP_RARER_BY if differing else _lacks_accent(word, text, language)
        if differing <= slips and (commoner or not own) and not _is_part_of(text, word):
            # Letters are more often dropped or swapped than put in.
            strays = bool(Counter(plain) - Counter(without_accents(text)))
            ranked.append((differing > 0, 2 * differing + strays - frequency, edits, text))
    distinct: dict[str, str] = {}
    for *_, text in sorted(ranked):
        distinct.setdefault(text.lower(), text)
    return list(distinct.values())


def _is_well_spelt(word: str, language: str | None) -> bool:
    """Also where we can't tell: a name, a very short word, or a language that we have no figures for."""
    if not word.islower() or len(word) < _SHORTEST or (language and not has_frequencies(language)):
        return True
    return (
        _frequency(word, language) >= RARE_BELOW
        or is_common_anywhere(word)
        or any(_frequency(form, language) >= RARE_BELOW for form in _other_forms(word, language))
    )


def _other_forms(word: str, language: str | None) -> Iterator[str]:
    for each in [language] if language else _LIKELIEST_LANGUAGES:
        endings = _ENDINGS.get(each, ())
        for ending in filter(None, endings):
            stem = word.removesuffix(ending)
            if stem != word and len(stem) >= _SHORTEST - 1 and not _NO_ENDING.search(word):
                yield from (stem + other for other in endings if other != ending)


def _lacks_accent(word: str, accented: str, language: str | None) -> bool:
    """The accented word may be of another language than the rest of its list."""
    gains = (_frequency(accented, each) - _frequency(word, each) for each in (language, None))
    return max(gains) >= _ACCENTLESS_RARER_BY


def _is_part_of(text: str, word: str) -> bool:
    """The same word, or what it is built on: unmotherly is no slip for motherly."""
    return text == word or (len(word) - len(text) > 1 and (word.startswith(text) or word.endswith(text)))


def _frequency(word: str, language: str | None) -> float:
    return max(zipf(word, each) or 0 for each in ([language] if language else _LIKELIEST_LANGUAGES))


@cache
def _everyday_words(language: str | None) -> list[str]:
    languages = filter(has_frequencies, [language] if language else _LIKELIEST_LANGUAGES)
    return [word for each in languages if each for word in common_words(each, _EVERYDAY_WORDS)]
