"""Which format some bytes are in. Suffixes are never consulted: `.bin` alone means three things."""

import codecs
import re
from collections.abc import Iterable

from plomada.files.vectors.fasttext import is_fasttext

__all__ = ["FORMATS", "PACKINGS", "header_of", "recognise", "wide_encoding"]

PACKINGS = ("gzip", "bz2", "xz", "zip")
FORMATS = ("text", "wide-text", "binary", "fasttext", "pickle")

_SIGNATURES = {
    "gzip": rb"\x1f\x8b",
    "bz2": rb"BZh[1-9](1AY&SY|\x17rE8P)",
    "xz": rb"\xfd7zXZ\x00",
    "zip": rb"PK(\x03\x04|\x05\x06)",
    "pickle": rb"\x80[\x02-\x05]|c(copy_reg|copyreg|gensim[\w.]*)\n",
    "other-archive": rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar(\x00|  \x00)",
    "lfs-pointer": rb"version https://git-lfs",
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
    """One of `FORMATS` or `PACKINGS`, or else what the file is instead."""
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    if is_fasttext(head):
        return "fasttext"
    if wide_encoding(head):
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


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, in which PowerShell and Notepad may save text."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if re.match(rb"([\t-~]\x00){6}", head):
        return "utf-16-le"
    return "utf-16-be" if re.match(rb"(\x00[\t-~]){6}", head) else None


def _mostly(pattern: re.Pattern[bytes], lines: Iterable[bytes]) -> bool:
    found = [bool(pattern.search(line)) for line in lines]
    return any(found) and 2 * sum(found) >= len(found)
