"""Which encoding a text is in, where it is not UTF-8."""

import re
from itertools import islice

__all__ = ["FOREIGN_WORD", "guessed"]

_WESTERN = {
    "cp1252": "Windows-1252",
    "mac_roman": "Mac Roman",
    "cp850": "MS-DOS 850",
    "cp1250": "Windows-1250",
}
# English typed on an East Asian computer has two-byte dashes and quotes, whose second byte may be a letter.
_EASTERN = {"cp950": "Big5", "gbk": "GBK", "cp932": "Shift JIS"}
# Other alphabets, each with a language whose words tell it from the rest.
_ALPHABETS = {
    "cp1253": ("Windows-1253", "el"),
    "iso8859_7": ("ISO 8859-7", "el"),
    "cp1251": ("Windows-1251", "ru"),
    "koi8_r": ("KOI8-R", "ru"),
    "cp1255": ("Windows-1255", "he"),
    "cp1256": ("Windows-1256", "ar"),
}
_NAMES = {**_WESTERN, **_EASTERN, **{page: name for page, (name, _) in _ALPHABETS.items()}}
_HIGH = bytes(range(0x80, 0x100))
_WESTERN_PUNCTUATION = "‘’“”–—…•«»¡¿".encode("cp1252")
_WHOLE_WORD = re.compile(rb"[\x80-\xff]{3,}")
_SURELY_UTF8 = re.compile(rb"[a-z]\xc3[\xa1-\xba]|\xe2\x80[\x93-\xa6]")
_STRAY = re.compile("[\udc80-\udcff]+")
FOREIGN_WORD = re.compile(r"(?<![^\s,;\"<>])[^\s,;\"<>]{0,20}?[^\0-\x7f][^\s,;\"<>]{0,20}")
_PUNCTUATION = "‘’“”–—―…‧•·\xa0\xad\u3000"
_ODD = re.compile(
    rf"[^\0-\x7fÀ-ÖØ-öø-žß{_PUNCTUATION}¡¿«»„€£¥¢©®™°ºª§±×½¼¾²³´]"
    r"|[a-z][À-ÖØ-ÞŠŽŒŸ]|[^\W\d][¡¿«»£¥¢©®§±×½¼¾³„][^\W\d]|[À-ÖØ-Þ][A-Z][a-z]|[ðþýÐÞÝ]"
)


def guessed(data: bytes, declared: str | None = None) -> tuple[str, str, list[str]] | None:
    """The text, the name of its encoding, and a few words to check it by. None where it is no text."""
    escaped = data.decode("utf-8", "surrogateescape")
    high = len(data) - len(data.translate(None, _HIGH))
    strays = len(data) - len(data.decode("utf-8", "ignore").encode())
    # In a table, another script may fill only one column. Latin letters with accents seldom come in runs.
    runs = [run[0] for run in islice(_WHOLE_WORD.finditer(data), 200)]
    in_runs = high - len(_WHOLE_WORD.sub(b"", data).translate(None, bytes(range(0x80))))
    dense = high > 12 and (high > 0.3 * len(data) or (in_runs > 0.6 * high and len(set(b"".join(runs))) > 8))
    dense = dense and 2 * (len(data) - len(data.translate(None, _WESTERN_PUNCTUATION))) < high
    # Other encodings spell valid UTF-8 by chance now and then, and often in scripts other than Latin.
    if high - strays > (0.8 if dense else 0.1) * high or (not dense and _SURELY_UTF8.search(data)):
        near = (escaped[max(0, run.start() - 12) : run.end() + 12] for run in _STRAY.finditer(escaped))
        words = [word for text in near for word in text.split() if _STRAY.search(word)][:300]
        sample = " ".join(words)
        page = _likeliest({each: _mended(sample, each) for each in _WESTERN})
        return _mended(escaped, page), f"UTF-8 + {_WESTERN[page]}", _examples(_mended(sample, page))
    alphabet = declared or (_alphabet(runs) if in_runs > 0.6 * high else None)
    if (encoding := alphabet or (_other_script(data) if dense else _latin(data))) is None:
        return None
    text = data.decode(encoding, "replace")
    return text, _NAMES.get(encoding, encoding), _examples(text)


def _mended(escaped: str, page: str) -> str:
    return _STRAY.sub(lambda run: run[0].encode("utf-8", "surrogateescape").decode(page, "replace"), escaped)


def _latin(data: bytes) -> str:
    sample = b" ".join([word[:200] for word in data.split() if not word.isascii()][:2000])
    if _ODD.search(sample.decode("cp1252", "replace")):
        for page in _EASTERN:
            if all(mark.isascii() or mark in _PUNCTUATION for mark in set(sample.decode(page, "replace"))):
                return page
    readings = {page: sample.decode(page, "replace") for page in _WESTERN}
    return _most_real(readings) or _likeliest(readings)


def _most_real(readings: dict[str, str]) -> str | None:
    """A Mac's ñ and ó are Windows' dashes, so only the words that they spell tell them apart."""
    from wordfreq import get_frequency_dict

    real = [get_frequency_dict(language, "small") for language in ("es", "fr", "de")]

    def known(page: str) -> int:
        words = {word for word in re.findall(r"\w{2,}", readings[page].casefold()) if not word.isascii()}
        return sum(any(word in each for each in real) for word in words)

    best = max(readings, key=known)
    is_clear = best == "cp1252" or known(best) > 2 * known("cp1252")
    return best if is_clear and 2 * known(best) >= len(set(readings[best].split())) else None


def _likeliest(readings: dict[str, str]) -> str:
    """The code page that gives clearly the fewest unlikely letters. Detectors go astray on a few accents."""
    # Windows-1250 turns most stray symbols into letters, so one of them is no evidence for it.
    oddness = {page: len(_ODD.findall(text)) + (page == "cp1250") for page, text in readings.items()}
    best = min(oddness, key=oddness.__getitem__)
    return best if 2 * oddness[best] < oddness["cp1252"] else "cp1252"


def _alphabet(runs: list[bytes]) -> str | None:
    """The code page in which these spell real words. Detectors need far more than a list's few."""
    from wordfreq import get_frequency_dict

    def known(page: str) -> int:
        real = get_frequency_dict(_ALPHABETS[page][1], "small")
        words = (word for run in runs for word in re.findall(r"\w{3,}", run.decode(page, "replace")))
        return sum(len(word) for word in words if word.casefold() in real)

    best = max(_ALPHABETS, key=known)
    return best if 4 * known(best) > sum(map(len, runs)) else None


def _other_script(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    foreign = b" ".join(word for word in re.split(rb"[\s,;]+", data[: 1 << 20]) if not word.isascii())
    best = from_bytes(foreign or data, enable_fallback=False).best()
    return best.encoding if best else None


def _examples(text: str) -> list[str]:
    first = re.search(r"[^\0-\x7f]", text)
    start = max(0, first.start() - 20) if first else 0
    return list(dict.fromkeys(FOREIGN_WORD.findall(text[start : start + 3000])))[:3]
