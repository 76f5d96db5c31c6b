"""A stream of bytes as text, in whatever encoding it was saved."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO

from plomada.core.errors import PlomadaError
from plomada.core.notice import notice
from plomada.files.code_pages import FOREIGN_WORD, guessed
from plomada.files.corpus.parts import PIECE, Reading

# UTF-32 comes first, because its little-endian mark begins like that of UTF-16.
_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
}
_CONTROLS = bytes([*range(0x09), *range(0x0E, 0x1A)])
_HIGH = bytes(range(0x80, 0x100))
_DECLARED = re.compile(rb"""<(?:meta|\?xml)[^>]*(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_GARBLED = re.compile("Ã[\x80-\xbfƒ‘“š‰]|Â[¿¡«»\xa0]|â€|\ufffd")


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, told by its mark or by the bytes that hardly vary within one script."""
    if marked := next((name for marks, name in _MARKS.items() if head.startswith(marks)), None):
        return marked
    head = head[:4096].rstrip(b"\0")
    even, odd = (len(half) - len(half.translate(None, _CONTROLS + b"\t")) for half in (head[::2], head[1::2]))
    if 0 in head and max(even, odd) > 0.3 * len(head) and min(even, odd) <= 0.05 * len(head):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def is_binary(head: bytes) -> bool:
    """Text has a stray control character at most. Old programs pad its end with zeros."""
    if wide := wide_encoding(head):
        head = head[:4096].decode(wide, "replace").encode()
    head = head.rstrip(b"\0")
    return len(head) - len(head.translate(None, _CONTROLS)) > len(head) // 100 + (len(head) > 16)


def decoded(stream: IO[bytes], reading: Reading, inside: bool = False) -> Iterator[str]:
    """Chunks of text. A stream that starts `inside` a file is known not to be UTF-16."""
    first = stream.read(PIECE)
    chunks = chain([first.removeprefix(codecs.BOM_UTF8)], iter(partial(stream.read, PIECE), b""))
    if not inside and is_binary(first):
        raise PlomadaError("corpus-file-not-text", file=reading.name)
    if not inside and (wide := wide_encoding(first)):
        texts: Iterator[str] = codecs.iterdecode(chunks, wide, "replace")
    else:
        texts = _narrow(_whole_characters(chunks), reading)
    warned = False
    for text in texts:
        if not warned and any(mark in text for mark in "ÃÂ€\ufffd") and (found := _GARBLED.search(text)):
            words = FOREIGN_WORD.findall(" " + text[max(0, found.start() - 15) : found.end() + 20])
            words = [word for word in words if _GARBLED.search(word)][:1] or [found[0]]
            reading.remarks.append(notice("corpus-file-garbled", files=[reading.name], words=words))
            warned = True
        yield text


def _whole_characters(chunks: Iterator[bytes]) -> Iterator[bytes]:
    held = next(chunks)
    for chunk in chunks:
        # No encoding has a space or a line break inside a character. Failing those, it is cut as UTF-8.
        end = max(held.rfind(b" "), held.rfind(b"\n")) + 1 or len(held.rstrip(_HIGH[:64])) - 1
        end = end if end > 0 else len(held)
        yield held[:end]
        held = held[end:] + chunk
    yield held


def _narrow(chunks: Iterator[bytes], reading: Reading) -> Iterator[str]:
    declared: str | None = None
    told = set()
    for index, data in enumerate(chunks):
        if not index:
            declared = _declared(data)
        elif is_binary(data[:4096]) and not wide_encoding(data):
            raise PlomadaError("corpus-file-not-text", file=reading.name)
        try:
            yield data.decode()
        except UnicodeDecodeError:
            if (guess := guessed(data, declared)) is None:
                raise PlomadaError("corpus-file-not-text", file=reading.name) from None
            text, name, words = guess
            if name not in told:
                told.add(name)
                remark = notice("corpus-file-encoding", files=[reading.name], encodings=[name], words=words)
                reading.remarks.append(remark)
            yield text


def _declared(data: bytes) -> str | None:
    """What a web page says of itself, where that tells more than we would try anyway."""
    found = _DECLARED.search(data[:2048])
    try:
        name = codecs.lookup(found[1].decode()).name if found else "ascii"
        plain = b"<a>".decode(name) == "<a>"
    except (LookupError, ValueError):
        return None
    return name if plain and not name.startswith(("utf", "ascii")) and name != "iso8859-1" else None
