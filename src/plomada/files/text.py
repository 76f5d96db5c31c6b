"""Turns bytes into text: a small file all at once, and a large one as a stream of chunks."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.files.detection import HEAD, format_of, is_binary, legacy_encoding, wide_encoding

_MARKUP = re.compile(r"\s*<(!doctype\s|!--|\?xml\s|(html|head|body|meta|table|div)[\s>])", re.IGNORECASE)
_FENCE = re.compile(r"(\s*)```\w* *(?=[\r\n])")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_FOREIGN_WORD = re.compile(r"(?<![^\s,;\"<>])[^\s,;\"<>]{0,20}?[^\0-\x7f][^\s,;\"<>]{0,20}")
# UTF-8 that was once opened as Windows-1252 and saved again, or a character already lost.
GARBLED = re.compile("Ã[\x80-\xbfƒ‘“š‰]|Â[¿¡«»\xa0]|â€|\ufffd")
_NOT_UTF8 = re.compile("(?m)^([^\n\udc80-\udcff]*+[\udc80-\udcff].*)")
_UTF8_TAILS = bytes(range(0x80, 0xC0))
_NOT_TEXT = ("pdf", "old-office", "document", "other-spreadsheet", "image", "lfs-pointer")


def decode(data: bytes, file: str) -> tuple[str, list[Notice]]:
    """The text of a file, with a warning if its encoding had to be guessed."""
    if (kind := format_of(data)) not in ("text", "binary"):
        raise PlomadaError(f"text-is-{kind if kind in _NOT_TEXT else 'archive'}", file=file)
    marked = "utf-8" if data.startswith(codecs.BOM_UTF8) else wide_encoding(data)
    try:
        text, guess, words = (data.decode(marked), None, []) if marked else _to_text(data)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
        raise PlomadaError("text-damaged", file=file, line=line) from error
    # Old programs end a file with Ctrl-Z or padding.
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    if not text.strip():
        raise PlomadaError("file-empty", file=file)
    if _MARKUP.match(text):
        raise PlomadaError("text-is-web-page", file=file)
    warnings = []
    if guess:
        warnings.append(notice("text-encoding-guessed", file=file, encoding=guess, words=words))
    if control := _CONTROL.search(text):
        line = len(split_lines(text[: control.start()]))
        if "\0" in text or is_binary(text.encode()):
            raise PlomadaError("text-is-binary", file=file, line=line)
        text, count = _CONTROL.subn(" ", text)
        warnings.append(notice("text-control-characters", count, file=file, line=line))
    return text, warnings


def decode_chunks(chunks: Iterator[bytes], file: str, warnings: list[Notice]) -> Iterator[str]:
    """The text of a file of any size. What had to be guessed or looks garbled is added to `warnings`."""
    first = next(chunks, b"")
    chunks = chain([first.removeprefix(codecs.BOM_UTF8)], chunks)
    wide = wide_encoding(first)
    warned = False
    for text in codecs.iterdecode(chunks, wide, "replace") if wide else _narrow(chunks, file, warnings):
        if not warned and any(mark in text for mark in "ÃÂ€\ufffd") and (found := GARBLED.search(text)):
            words = _FOREIGN_WORD.findall(" " + text[max(0, found.start() - 15) : found.end() + 20])
            words = [word for word in words if GARBLED.search(word)][:1] or [found[0]]
            warnings.append(notice("corpus-file-garbled", files=[file], words=words))
            warned = True
        yield text


def _narrow(chunks: Iterator[bytes], file: str, warnings: list[Notice]) -> Iterator[str]:
    """Each chunk is decoded by itself, since a corpus may be many files joined end to end."""
    told = set()
    for data in _whole_characters(chunks):
        if is_binary(data[:HEAD]):
            raise PlomadaError("corpus-file-not-text", file=file)
        text, guess, words = _to_text(data)
        if guess and guess not in told:
            told.add(guess)
            warnings.append(notice("corpus-file-encoding", files=[file], encodings=[guess], words=words[:3]))
        yield text


def _whole_characters(chunks: Iterator[bytes]) -> Iterable[bytes]:
    held = next(chunks)
    for chunk in chunks:
        # No encoding has a space or a line break inside a character. Failing those, it is cut as UTF-8.
        end = max(held.rfind(b" "), held.rfind(b"\n")) + 1 or len(held.rstrip(_UTF8_TAILS)) - 1
        end = end if end > 0 else len(held)
        yield held[:end]
        held = held[end:] + chunk
    yield held


def _to_text(data: bytes) -> tuple[str, str | None, list[str]]:
    """The text. Where its encoding was guessed, also that and a few words by which to check it."""
    try:
        return data.decode(), None, []
    except UnicodeDecodeError:
        # Lines of sound UTF-8 stay as they are, so that a stray byte or a joined file spoils no others.
        pieces = _NOT_UTF8.split(data.decode("utf-8", "surrogateescape"))
    lines = [line.encode("utf-8", "surrogateescape") for line in pieces[1::2]]
    encoding = legacy_encoding(b"\n".join(lines))
    pieces[1::2] = guessed = [line.decode(encoding, "replace") for line in lines]
    words = (word[0] for line in guessed for word in _FOREIGN_WORD.finditer(line))
    return "".join(pieces), encoding, list(dict.fromkeys(islice(words, 100)))[:4]


def split_lines(text: str) -> list[str]:
    """Unlike `splitlines`, it leaves U+2028 and its like inside them."""
    return re.split(r"\r*\n|\r", text)


def unfenced(text: str) -> str:
    """Without the code fence that comes along when it is copied from a chat. Lines keep their numbers."""
    if (opening := _FENCE.match(text)) and text.rstrip().endswith("```"):
        return opening[1] + text[opening.end() :].rstrip().removesuffix("```")
    return text
