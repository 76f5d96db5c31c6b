"""Tells how common words are in everyday text, and which language they belong to, through wordfreq."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

# Zipf values: 3 is once in a million words, 2 once in ten million.
RARE_BELOW = 2.3
COMMON_FROM = 3.0

_RECOGNISED = ("en", "es", "fr", "de", "pt", "it", "ca", "el")
# How many times commoner in one language than in another.
_VOTES_FROM, _FOREIGN_FROM = 4, 12


@cache
def has_frequencies(language: str | None) -> bool:
    from wordfreq import available_languages

    # These three need word splitters that we don't install.
    return language in available_languages() and language not in ("ja", "ko", "zh")


def frequency(word: str, language: str, size: str = "best") -> float:
    """Uses per million words of everyday text. The "small" table, of common words, loads faster."""
    return _table(language, size).get(word, 0.0) * 1e6


def zipf(word: str, language: str | None) -> float | None:
    """log10 of uses per billion words; 0 if never seen, None if the language has no figures."""
    from wordfreq import zipf_frequency

    if language is None or not has_frequencies(language):
        return None
    # The small table is the start of the large one, which takes ten times as long to read.
    spaced = word.replace("_", " ")
    return float(zipf_frequency(spaced, language, "small") or zipf_frequency(spaced, language))


@lru_cache(maxsize=4)
def common_words(language: str, count: int) -> list[str]:
    """Commonest first. The list is shared: do not change it."""
    from wordfreq import top_n_list

    return [
        word
        for word in top_n_list(language, 2 * count)
        if is_spelled_out(word) and not is_foreign(word, language)
    ][:count]


def is_spelled_out(word: str) -> bool:
    """Whether it is made of letters, perhaps joined by hyphens or spaces: no figure or stray mark."""
    letters = [c for c in word if c not in "-_ "]
    return len(letters) > 1 and word[0].isalpha() and all(unicodedata.category(c)[0] in "LM" for c in letters)


def without_accents(word: str) -> str:
    """The word in lower case, without its accents."""
    return "".join(c for c in unicodedata.normalize("NFD", word.lower()) if not unicodedata.combining(c))


def is_foreign(word: str, language: str | None) -> bool:
    """Whether it is far commoner in another language, as the English words in Spanish text are."""
    if language not in _RECOGNISED:
        return False
    frequencies = _frequencies(word)
    return max(frequencies.values()) > _FOREIGN_FROM * max(frequencies[language], 1e-6)


def is_common_anywhere(word: str) -> bool:
    """Used once in a million words or more, in some language that we recognise."""
    return any(_frequencies(word).values())


def guess_language(words: Iterable[str], least_votes: int = 3) -> str | None:
    """Each word that is far commoner in one language votes for it. Capitalised names don't vote."""
    voters = [part for word in words for part in word.replace("/", " ").split() if part.islower()]
    votes = Counter(filter(None, map(_vote, voters)))
    for language, count in votes.most_common(1):
        if count >= max(least_votes, 0.7 * votes.total(), 0.2 * len(voters)):
            return language
    return None


@lru_cache(maxsize=50_000)
def _vote(word: str) -> str | None:
    *_, runner_up, first = sorted((value, language) for language, value in _frequencies(word).items())
    return first[1] if first[0] > _VOTES_FROM * runner_up[0] else None


def language_of_text(commonest: Mapping[str, int]) -> str | None:
    """The language of a text, from the counts of its commonest words. None unless one is far ahead."""
    scores = {}
    for language in _RECOGNISED:
        known = _table(language, "small")
        scores[language] = sum(n * math.log10(known.get(word, 1e-7)) for word, n in commonest.items())
    total = sum(commonest.values())
    *_, runner_up, best = sorted(scores, key=scores.__getitem__)
    everyday = scores[best] > -4.5 * total
    return best if everyday and scores[best] - scores[runner_up] > max(3, 0.3 * total) else None


def _frequencies(word: str) -> dict[str, float]:
    return {each: _table(each, "small").get(word.casefold(), 0) for each in _RECOGNISED}


@cache
def _table(language: str, size: str) -> dict[str, float]:
    from wordfreq import get_frequency_dict

    # Called as wordfreq calls it, so that both share one copy.
    table: dict[str, float] = get_frequency_dict(language, size)
    return table
