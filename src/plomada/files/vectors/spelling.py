"""Decodes and normalises the words of a vector file, so that they are spelt as people type them."""

import codecs
import re
import unicodedata

from plomada.files.detection import legacy_encoding
from plomada.files.vectors.source import Source

_UNDECODED = re.compile("[\ud800-\udfff]")
# word2vec cuts long words at a byte limit, sometimes inside a letter. That says nothing of the encoding.
_CUT_LETTER = re.compile("[^\ud800-\udfff]*([\udcc2-\udcdb]|[\udce0-\udcf4][\udc80-\udcbf]{1,2})")
_WORDS_SAMPLED = 5000


def respell(words: list[str], source: Source) -> list[str | None]:
    """Each word in NFC, or None where its bytes cannot be read."""
    foreign = [word for word in words if not word.isascii()]
    broken = [word for word in foreign if _UNDECODED.search(word)]
    legacy = [word for word in broken if not _CUT_LETTER.fullmatch(word)]
    encoding = None
    # Legacy text is almost never valid UTF-8 by chance, so a few bad words among good ones are just bad.
    if source.any_encoding and len(legacy) > 4 * (len(foreign) - len(broken)):
        encoding = codecs.lookup(legacy_encoding(b" ".join(map(_bytes, legacy[:_WORDS_SAMPLED])))).name
        example = _bytes(legacy[0]).decode(encoding, "replace")[:40]
        source.warn("vectors-encoding-guessed", len(foreign), encoding=encoding, example=example)
    return [word if word.isascii() else _decoded(word, encoding) for word in words]


def _bytes(word: str) -> bytes:
    return word.encode("utf-8", "surrogateescape")


def _decoded(word: str, encoding: str | None) -> str | None:
    if encoding:
        word = _bytes(word).decode(encoding, "surrogateescape")
    return None if _UNDECODED.search(word) else unicodedata.normalize("NFC", word)
