"""Tells which format of word vectors some bytes are in. A suffix can't: `.bin` alone means three things."""

import codecs
import re
from collections.abc import Iterable

from plomada.files.detection import format_of, wide_encoding
from plomada.files.packed import COMPRESSIONS
from plomada.files.vectors.fasttext import is_fasttext

FORMATS = ("text", "wide-text", "binary", "fasttext", "pickle")
# Enough to recognise a format, and to hold several lines of the widest vectors.
HEAD_BYTES = 1 << 18

# The files of models, which no library of file types knows.
_MODEL_FILES = {
    "pickle": rb"\x80[\x02-\x05]|c(copy_reg|copyreg|gensim[\w.]*)\n",
    "numpy": rb"\x93NUMPY",
    "gguf": rb"GGUF[\x01-\x09]\x00",
    "network": rb"\x89HDF|.{4}\x00{4}\{\"",
}
_WEB_PAGE = re.compile(rb"\s*<(!doctype|html|head|body|\?xml|!--|script|meta)", re.IGNORECASE)
_HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,9})[ \t\r]*(?:\n|\Z)")
_ENDS_IN_NUMBER = re.compile(rb"[ \t]([-+]?[.,]?\d[\d.,]*(e[-+]?\d+)?|[-+]?(nan|inf))\Z", re.IGNORECASE)
_SPREADSHEET_ROW = re.compile(rb"([,;|] ?\"?[-+]?\d[\d.eE+-]*\"?){2}\Z|(;[-+]?\d+,\d+){2}\Z")
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x19\N{REPLACEMENT CHARACTER}]")
_LINES_JUDGED = 50


def recognise(head: bytes) -> str:
    """One of `FORMATS`, or else what the file is instead."""
    for kind, signature in _MODEL_FILES.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    if is_fasttext(head):
        return "fasttext"
    if (kind := format_of(head)) in (*COMPRESSIONS, "zip", "tar", "other-archive", "lfs-pointer"):
        return kind if kind == "lfs-pointer" else "other-archive"
    if not header_of(head) and wide_encoding(head):
        return "wide-text"
    head = head.removeprefix(codecs.BOM_UTF8)
    if not head.strip():
        return "empty"
    header = header_of(head)
    body = head[header[2] :] if header else head
    lines = [line.rstrip()[-80:] for line in body.lstrip().splitlines()[:_LINES_JUDGED] if line.strip()]
    if _mostly(_ENDS_IN_NUMBER, lines):
        return "text"
    if _mostly(_SPREADSHEET_ROW, lines):
        return "spreadsheet"
    if header:
        return "binary" if _NOT_TEXT.search(body[:4096].decode("utf-8", "replace")) else "text"
    return "web-page" if _WEB_PAGE.match(head) else "unknown"


def header_of(head: bytes) -> tuple[int, int, int] | None:
    """The words and dimensions that word2vec's first line announces, and where that line ends."""
    match = _HEADER.match(head)
    return (int(match[1]), int(match[2]), match.end()) if match else None


def _mostly(pattern: re.Pattern[bytes], lines: Iterable[bytes]) -> bool:
    found = [bool(pattern.search(line)) for line in lines]
    return any(found) and 2 * sum(found) >= len(found)
