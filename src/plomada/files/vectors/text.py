"""Reads word2vec text, fastText .vec and GloVe, which have a word and its numbers on each line.

Polars parses whole blocks of regular lines. Any block that it balks at is read line by line, which
alone decides what is tolerated and what is refused.
"""

import codecs
import re
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from plomada.core.errors import PlomadaError
from plomada.files.streams import Stream
from plomada.files.vectors.formats import HEAD_BYTES, header_of
from plomada.files.vectors.source import Batch, Source, printable

# Below this, importing Polars takes longer than it saves.
FAST_FROM_BYTES = 1 << 20
TEXT_BLOCK_BYTES = 2 << 20
_BLOCKS_AHEAD = 2
_LONGEST_LINE = 8 << 20
_LINES_SAMPLED = 50
_NUMBER_LIKE = re.compile(rb"[-+]?([.,]?\d[\d.,]*(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(rb"[-+]?\d*,\d+(e[-+]?\d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class _Layout:
    dimensions: int
    separator: bytes
    ends_in_separator: bool


def read_text(stream: Stream, source: Source) -> Iterator[Batch]:
    source.unit, source.any_encoding = "line", True
    head = stream.read(HEAD_BYTES).removeprefix(codecs.BOM_UTF8)
    old_mac = b"\n" not in head
    if old_mac:
        head = head.replace(b"\r", b"\n")
    announced, dimensions, start = header_of(head) or (None, None, 0)
    line = 1 + head.count(b"\n", 0, start)
    stream.unread(head[start:])
    layout = _layout(head[start:], dimensions, line, source.name)
    found = 0
    for block, batch in _parsed_ahead(_blocks(stream, old_mac), layout):
        if batch:
            batch = replace(batch, places=range(line, line + len(batch.words)))
            line += len(batch.words)
        else:
            batch = _parse_carefully(block, layout, line, source)
            line += block.count(b"\n")
        found += len(batch.words)
        yield batch
    source.check_count(announced, found)


def _blocks(stream: Stream, old_mac: bool) -> Iterator[bytes]:
    """Runs of whole lines, each ending in a line break."""
    rest = b""
    while block := stream.read(TEXT_BLOCK_BYTES):
        if old_mac:
            block = block.replace(b"\r", b"\n")
        if end := block.rfind(b"\n") + 1:
            block, rest = rest + memoryview(block)[:end], block[end:]
            yield block
        elif len(rest := rest + block) > _LONGEST_LINE:
            raise PlomadaError("vectors-is-unknown", file=stream.name, start=printable(rest[:200]))
    # Old programs end a file with Ctrl-Z.
    if rest := rest.removesuffix(b"\x1a"):
        yield rest + b"\n"


def _parsed_ahead(blocks: Iterator[bytes], layout: _Layout) -> Iterator[tuple[bytes, Batch | None]]:
    """Each block with its fast reading, if it has one. Polars works on while the caller saves a batch."""
    with ThreadPoolExecutor(_BLOCKS_AHEAD) as pool:
        waiting: deque[tuple[bytes, Future[Batch | None]]] = deque()
        for block in blocks:
            waiting.append((block, pool.submit(_parse_fast, block, layout)))
            if len(waiting) > _BLOCKS_AHEAD:
                block, parsed = waiting.popleft()
                yield block, parsed.result()
        for block, parsed in waiting:
            yield block, parsed.result()


def _layout(sample: bytes, announced: int | None, first: int, name: str) -> _Layout:
    """What most of the first lines look like, since any one of them may be the odd one."""
    lines = [(number, line) for number, line in enumerate(sample.split(b"\n"), first) if line.strip()]
    if len(lines) > 1 and not sample.endswith(b"\n"):
        lines.pop()
    lines = lines[:_LINES_SAMPLED]
    if not lines:
        raise PlomadaError("vectors-no-words", file=name)
    widths = [_trailing_numbers(line.split()[1:]) for _, line in lines]
    tally = Counter(width for width in widths if width)
    usual = tally.most_common(1)[0][0] if tally else 0
    number, line = lines[widths.index(usual)]
    # A word and one number, with no header, is a list of counts or scores.
    if usual < (2 if announced is None else 1):
        raise PlomadaError("vectors-is-unknown", file=name, start=printable(line))
    firsts = [line.split()[0] for _, line in lines]
    if announced is None and all(map(_NUMBER_LIKE.fullmatch, firsts)) and b"." in b"".join(firsts):
        raise PlomadaError("vectors-numbers-only", file=name)
    if announced is not None and tally[announced] < tally[usual]:
        raise PlomadaError(
            "vectors-header-width", file=name, line=str(number), announced=announced, found=usual
        )
    line = line.removesuffix(b"\r")
    separator = b"\t" if line.count(b"\t") >= usual else b" "
    return _Layout(announced or usual, separator, line.endswith(separator))


def _trailing_numbers(fields: list[bytes]) -> int:
    others = (index for index, field in enumerate(reversed(fields)) if not _NUMBER_LIKE.fullmatch(field))
    return next(others, len(fields))


def _parse_fast(block: bytes, layout: _Layout) -> Batch | None:
    """The block's rows, if every line is a plain word and the right count of numbers."""
    if len(block) < FAST_FROM_BYTES:
        return None
    import polars as pl

    numbers = [str(column) for column in range(layout.dimensions)]
    schema = {"word": pl.String, **dict.fromkeys(numbers, pl.Float32)}
    if layout.ends_in_separator:
        schema["end"] = pl.String
    try:
        frame = pl.read_csv(
            block, has_header=False, separator=layout.separator.decode(), quote_char=None, schema=schema
        )
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        return None
    places = range(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
    if frame.height != len(places) or any(frame.null_count().row(0)[: layout.dimensions + 1]):
        return None
    if layout.ends_in_separator and frame.drop_in_place("end").null_count() != frame.height:
        return None
    words = frame.drop_in_place("word")
    # Polars drops a byte-order mark that begins a block, and knows only one kind of separator.
    if block.startswith(codecs.BOM_UTF8) or words.str.contains(r"^[ \t-\r]|[ \t-\r]$|\t").any():
        return None
    # NumPy turns columns into rows three times as fast as Polars does.
    return Batch(words.to_list(), np.ascontiguousarray(frame.to_numpy()), places)


def _parse_carefully(block: bytes, layout: _Layout, first: int, source: Source) -> Batch:
    words, rows, places = [], [], []
    with np.errstate(over="ignore"):
        for number, line in enumerate(block.split(b"\n"), first):
            if line.strip():
                word, values = _parse_line(line, layout, number, source)
                words.append(word)
                rows.append(np.array(values, np.float32))
                places.append(number)
    return Batch(words, np.array(rows, np.float32).reshape(len(rows), layout.dimensions), places)


def _parse_line(line: bytes, layout: _Layout, number: int, source: Source) -> tuple[str, list[float]]:
    # From the right, because a word may hold spaces; as bytes, because it may hold Unicode's.
    word, *fields = line.rsplit(None, layout.dimensions)
    if len(fields) == layout.dimensions - 1 and line[:1].isspace() and _NUMBER_LIKE.fullmatch(word):
        word, fields = b"", [word, *fields]
    try:
        values = list(map(float, fields))
    except ValueError:
        values = []
    # Python would read 1_0 as ten.
    if len(values) != layout.dimensions or b"_" in line[len(word) :]:
        raise _explain(line, layout, number, source.name)
    word = word.strip()
    text = word.decode("utf-8", "surrogateescape")
    extra = [field for field in word.split(layout.separator)[1:] if _NUMBER_LIKE.fullmatch(field)]
    if sum(b"." in field for field in extra) > 1:
        raise PlomadaError("vectors-long-row", file=source.name, line=str(number), expected=layout.dimensions)
    if extra and word.endswith(extra[-1]):
        source.fault("vectors-number-in-word", text, number)
    elif b"\t" in word:
        # Spaces may belong to a word, but a tab starts another column.
        value = printable(word.rpartition(b"\t")[2])
        raise PlomadaError("vectors-not-a-number", file=source.name, line=str(number), value=value)
    return text, values


def _explain(line: bytes, layout: _Layout, number: int, name: str) -> PlomadaError:
    fields = line.split()
    where = {"file": name, "line": str(number)}
    values = fields[1:][-layout.dimensions :]
    for value in values:
        if _DECIMAL_COMMA.fullmatch(value):
            return PlomadaError("vectors-decimal-comma", **where, value=printable(value))
    if len(values) < layout.dimensions:
        found = _trailing_numbers(values)
        word = printable(fields[0])
        return PlomadaError("vectors-short-row", **where, word=word, found=found, expected=layout.dimensions)
    bad = next((value for value in values if not _is_float(value)), values[-1])
    return PlomadaError("vectors-not-a-number", **where, value=printable(bad))


def _is_float(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return b"_" not in field
