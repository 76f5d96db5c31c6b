"""Bytes into text, and a name for the files that are not text at all."""

import codecs
import re

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.files.code_pages import guessed

__all__ = ["decode", "unfenced"]

_NOT_TEXT = {
    "text-is-pdf": rb"%PDF-",
    "text-is-old-office": rb"\xd0\xcf\x11\xe0",
    "text-is-document": rb"\{\\rtf|PK\x03\x04.*?(word/document|ppt/presentation|opendocument\.text)",
    "text-is-other-spreadsheet": rb"PK\x03\x04.*?(opendocument\.spreadsheet|\.iwa|xl/workbook\.bin)",
    "text-is-workbook": rb"PK\x03\x04.*?xl/workbook",
    "text-is-archive": rb"PK\x03\x04|PK\x05\x06|\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a",
    "text-is-image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(heic|avif)",
    "text-is-lfs-pointer": rb"version https://git-lfs",
}
_MARKUP = re.compile(r"\s*<(!doctype\s|!--|\?xml\s|(html|head|body|meta|table|div)[\s>])", re.IGNORECASE)
_FENCE = re.compile(r"(\s*)```\w* *(?=[\r\n])")
_BINARY = re.compile("[\x00-\x08\x0e-\x19]")
# UTF-32 comes first, because its little-endian mark begins like that of UTF-16.
_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
    (codecs.BOM_UTF8,): "utf-8-sig",
}
_WIDE = ["utf_16_le", "utf_16_be"]


def decode(data: bytes, file: str) -> tuple[str, list[Notice]]:
    """The text of a file, with a warning if its encoding had to be guessed."""
    for code, signature in _NOT_TEXT.items():
        if re.match(signature, data, re.DOTALL):
            raise PlomadaError(code, file=file)
    text, warnings = _to_text(data, file)
    # Old programs end a file with Ctrl-Z or padding.
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    if not text.strip():
        raise PlomadaError("file-empty", file=file)
    if _MARKUP.match(text):
        raise PlomadaError("text-is-web-page", file=file)
    if control := _BINARY.search(text):
        raise PlomadaError("text-is-binary", file=file, line=text.count("\n", 0, control.start()) + 1)
    return text, warnings


def unfenced(text: str) -> str:
    """Without the code fence that comes along when it is copied from a chat. Lines keep their numbers."""
    if (opening := _FENCE.match(text)) and text.rstrip().endswith("```"):
        return opening[1] + text[opening.end() :].rstrip().removesuffix("```")
    return text


def _to_text(data: bytes, file: str) -> tuple[str, list[Notice]]:
    marked = next((name for marks, name in _MARKS.items() if data.startswith(marks)), None)
    # UTF-16 with no mark is often valid UTF-8 too, so its many zero bytes have to send it to the library.
    if not marked and 10 * data.rstrip(b"\0").count(0) > len(data):
        return _checkable(_wide(data), "UTF-16", file)
    try:
        return data.decode(marked or "utf-8"), []
    except UnicodeDecodeError as error:
        if not marked:
            text, encoding, _ = guessed(data) or (None, "", [])
            return _checkable(text, encoding, file)
        line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
        raise PlomadaError("text-damaged", file=file, line=line) from error


def _wide(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # A few accents in a few words look like noise to the default threshold.
    best = from_bytes(data, cp_isolation=_WIDE, threshold=1.0, enable_fallback=False).best()
    return None if best is None else str(best)


def _checkable(text: str | None, encoding: str, file: str) -> tuple[str, list[Notice]]:
    if text is None:
        raise PlomadaError("text-unknown-encoding", file=file)
    doubtful = [word for word in re.split(r'[\s,;"]+', text) if not word.isascii()]
    if not doubtful:
        return text, []
    words = [word[:40] for word in list(dict.fromkeys(doubtful))[:4]]
    return text, [notice("text-encoding-guessed", file=file, encoding=encoding, words=words)]
