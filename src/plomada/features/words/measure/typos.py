"""Recognises the ways in which people misspell: they write what they hear, or a finger slips.

A rare word often lies a letter or two from a common one (cuico, chico), but seldom in these ways.
"""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA

from plomada.language.word_frequency import without_accents

# Each spelling is rewritten, in order, as one letter for its sound.
_SOUNDS = {
    "es": (
        *(("ch", "C"), ("h", ""), ("ll", "y"), ("rr", "R"), ("v", "b"), ("m(?=[bp])", "n"), ("z", "s")),
        *(("c(?=[ei])", "s"), ("g(?=[ei])", "j"), ("qu(?=[ei])|c", "k"), ("(?<=^e)x(?=[^aeiou])", "s")),
    ),
    "en": (
        *(("ph", "f"), ("c(?=[eiy])", "s"), ("ck|c", "k"), ("ei", "ie"), ("ous$", "us")),
        (r"([^aeiou])\1", r"\1"),
        # Past the first syllable, these vowels all sound the same in a long word.
        ("(?<=[a-z]{3}[^aeiou])[aeio](?=[^aeiouy]{2}|[^aeiouy][aeiouy].|r$)", "e"),
    ),
}
# Where each key lies. Each row starts half a key to the right of the one above.
_KEYS = {
    letter: complex(place + row / 2, row)
    for row, letters in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for place, letter in enumerate(letters)
}
_NEIGHBOURS_WITHIN = 1.2
# The longer a word, the fewer others lie beside it by chance.
_LONG, _VERY_LONG = 6, 9


def sounds_alike(word: str, meant: str, language: str) -> bool:
    """Whether both are said alike: pobresa and pobreza, recieve and receive, agressive and aggressive."""
    return _sound(word, language) == _sound(meant, language)


def is_finger_slip(word: str, meant: str, in_use: bool) -> bool:
    """Whether two letters changed places, or one was dropped, added or mistaken.

    A word that is `in_use` is given the benefit of the doubt in all but the plainest of these.
    """
    word, meant = without_accents(word), without_accents(meant)
    # An x makes a word inclusive (womxn, chicanx), and a first letter often negates it (aromantic).
    if OSA.distance(word, meant) != 1 or word.count("x") > meant.count("x") or word[1:] == meant:
        return False
    if sorted(word) == sorted(meant) or word == meant + meant[-1]:
        return True
    if len(word) < len(meant):
        return word[0] == meant[0] and (not in_use or (len(word) >= _LONG and word[-1] == meant[-1]))
    if len(word) > len(meant):
        # A letter at the end may make another word: maternar.
        return not word.startswith(meant) and (not in_use or len(word) >= _VERY_LONG)
    struck, wanted = next(pair for pair in zip(word, meant, strict=True) if len(set(pair)) > 1)
    beside = {struck, wanted} <= _KEYS.keys() and abs(_KEYS[struck] - _KEYS[wanted]) < _NEIGHBOURS_WITHIN
    return not in_use and (beside or (len(word) >= _VERY_LONG and word[0] == meant[0]))


def is_by_ear_and_slip(word: str, meant: str, language: str) -> bool:
    """Whether a long word is written by ear and has one more letter wrong: delinquensa."""
    heard, right = _sound(word, language), _sound(meant, language)
    return len(word) >= _VERY_LONG and is_finger_slip(heard, right, in_use=False)


@lru_cache(maxsize=10_000)
def _sound(word: str, language: str) -> str:
    word = without_accents(word.replace("ñ", "ny"))
    for spelling, sound in _SOUNDS.get(language, ()):
        word = re.sub(spelling, sound, word)
    return re.sub(r"([^aeiou])\1", r"\1", word)
