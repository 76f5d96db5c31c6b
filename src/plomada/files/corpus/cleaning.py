"""Cleans text, so that it has one spelling for each letter, single spaces and whole words."""

import re
import unicodedata

import numpy as np

from plomada.language.word_frequency import zipf

_INVISIBLE = [*range(0x20), *range(0x7F, 0xA0), 0xAD, 0x61C, 0x200B, 0x200E, 0x200F, 0xFEFF, 0xFFFE, 0xFFFF]
_INVISIBLE += [*range(0x202A, 0x202F), *range(0x2060, 0x2065), *range(0x2066, 0x206A)]
_SPACES = [0x09, *range(0x1C, 0x20), 0x85, 0xA0, 0x1680, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000]
_CHANGES = {
    **dict.fromkeys(map(chr, _INVISIBLE), ""),
    # Windows quotes and dashes that were once read as Latin-1. Without them, two words would run together.
    **{chr(code): bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)},
    **dict.fromkeys(map(chr, _SPACES), " "),
    **dict.fromkeys("\n\r\v\f\u2028", "\n"),
    **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys("\u2010\u2011", "-"),
    "\u2029": "\n\n",
}
_ASCII_CHANGES = {ord(old): new or None for old, new in _CHANGES.items() if old.isascii()}
_TO_CHANGE = re.compile("[" + re.escape("".join(_CHANGES).replace("\n", "")) + "\ud800-\udfff]")
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_SOFT_BREAK = re.compile("\xad[ \t]*\n[ \t]*(?=\\w)")
_SOFT_BREAK_AND_REST = re.compile(_SOFT_BREAK.pattern + r"(\S+) (?=\w)")
_SPLIT_WORD = re.compile(r"-\n(?<=[^\W\d_]-\n)(?=([^\W\d_]{1,40}))")
_LETTERS = re.compile(r"[^\W\d_]+")
_NEARBY = 5000
_ARRAYS_FROM = 1000
_OTHER_LANGUAGES = ("pt", "fr", "it", "de", "ca")


def cleaned(text: str) -> str:
    """NFC with nothing invisible, in lines that hold only single spaces between words."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    if text.isascii():
        text = text.translate(_ASCII_CHANGES)
    else:
        if "\xad" in text:
            # The break moves past the word, since the length of lines tells how a text is laid out.
            text = _SOFT_BREAK.sub("", _SOFT_BREAK_AND_REST.sub("\\1\n", text))
        text = _TO_CHANGE.sub(lambda found: _CHANGES.get(found[0], "\ufffd"), text.replace("\t", " "))
        text = unicodedata.normalize("NFC", text)
    return _single_spaced(text).strip()


def _single_spaced(text: str) -> str:
    if len(text) < _ARRAYS_FROM:
        if "\n" not in text and "  " not in text:
            return text
        return "\n".join([" ".join(line.split()) for line in text.split("\n")])
    data = np.frombuffer(f"\n{text}\n".encode(), np.uint8)
    # No byte below the space is left but the line break.
    data = data[1:][(data[1:] != ord(" ")) | (data[:-1] > ord(" "))]
    return bytes(data[:-1][(data[:-1] != ord(" ")) | (data[1:] > ord(" "))].data).decode()


def rejoined(text: str) -> str:
    """Mend "secre-⏎tary", and keep the hyphen of "well-⏎known"."""
    return _SPLIT_WORD.sub(_joint, text)


def _joint(found: re.Match[str]) -> str:
    text, at = found.string, found.start()
    backwards = _LETTERS.match(text[max(0, at - 40) : at][::-1])
    left, right = backwards[0][::-1] if backwards else "", found[1]
    if right[0].isupper() and not (left + right).isupper():
        return "-"
    nearby = text[max(0, at - _NEARBY) : at + _NEARBY]
    solid, hyphenated = nearby.count(left + right), nearby.count(f"{left}-{right}")
    if solid != hyphenated:
        return "" if solid > hyphenated else "-"
    return "-" if _is_compound(left.lower(), right.lower()) else ""


def _is_compound(left: str, right: str) -> bool:
    """Two words that everyday text does not write as one."""
    from wordfreq import get_frequency_dict

    def common(language: str) -> bool:
        return left + right in get_frequency_dict(language, "small")

    if common("en") or common("es"):
        return False
    figures = [[zipf(word, each) or 0 for word in (left + right, left, right)] for each in ("en", "es")]
    # Syllables such as "con" and "do" are words too, so beside one any trace of the whole word decides.
    known_from = 1.0 if min(len(left), len(right)) <= 3 else 2.2
    if any(whole >= known_from for whole, *_ in figures):
        return False
    two_words = any(min(halves) >= 2.2 and max(halves) >= 3.5 for _, *halves in figures)
    return two_words and not any(map(common, _OTHER_LANGUAGES))
