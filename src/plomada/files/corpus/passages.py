"""Cuts text into passages, telling the line breaks that end one from those that only wrap it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

from plomada.files.corpus.cleaning import cleaned, rejoined
from plomada.files.corpus.sentence_ends import AFTER_TITLE_LINE, CLOSERS, LOWER, STOPS, USUAL_LENGTH, cut
from plomada.files.streams import CHUNK

# Layout is judged afresh this often, since one file may be many texts joined end to end.
_SECTION = 1 << 17
_SAMPLE = 3000
_FULL = 0.75
_LONG_WORD = 15
_NARROWEST, _WIDEST = 24, 160

_ENDED = re.compile(rf"[{STOPS}][{CLOSERS}]*$")
_STOP = re.compile(rf"[{STOPS}][{CLOSERS}]*(?:\s|$)")
_RULE = re.compile(r"\n[-%*=_~#•·][-%*=_~#•· ]*(?=\n)")
_ITEM = r"[-–—•*·▪◦]+ |—|\d{1,2}[.)] [A-ZÁÉÍÓÚ¿¡]"
_LINKS = (
    "a|y",
    "of|to|in|an|by|or|de|la|el|en|un|al|su",
    "the|and|for|los|las|del|una|con|por|que",
    "with|from|para",
)
_AFTER_LINK = "|".join(rf"(?<= (?:{words})\n)" for words in _LINKS)
_AFTER_TITLE = rf"(?<=\.\n)(?:{AFTER_TITLE_LINE})"
_MID_SENTENCE = rf"(?<![{STOPS}]\n)[{LOWER}]|(?<=,\n)|{_AFTER_TITLE}|(?<=[a-z]\n)(?:{_AFTER_LINK})"
_BOUNDARIES = (r"\n[ \t\r]*\n", rf"[.!?][\"')]?[ \t\r]*\n(?![{LOWER}])", r"(?<![-\r])\r?\n", r"[.!?] ", r"\s")
_LAST_BOUNDARIES = [re.compile(f"(?s:.*)(?:{boundary})") for boundary in _BOUNDARIES]


def passages_of(text: str) -> list[str]:
    """The paragraphs of a text, cleaned, with the long ones cut at the ends of sentences."""
    if len(text) <= 2 * _SECTION:
        return _passages(text)
    return [passage for batch in passages_in([text]) for passage in batch]


def passages_in(chunks: Iterable[str]) -> Iterator[list[str]]:
    """The passages of a text that arrives in chunks, which may end anywhere."""
    held = ""
    for chunk in chunks:
        held += chunk
        start = 0
        while len(held) - start > 2 * _SECTION:
            end = boundary(held, start + _SECTION // 2, start + _SECTION)
            end = end or boundary(held, start + _SECTION, start + CHUNK)
            if not end and len(held) - start < CHUNK:
                break
            end = end or start + CHUNK
            yield _passages(held[start:end])
            start = end
        held = held[start:]
    yield _passages(held)


def boundary(text: str, start: int, end: int) -> int | None:
    """The best place to cut within a range: a blank line, else a line's end, else a space."""
    for pattern in _LAST_BOUNDARIES[0 if text.find("\n", start, end) >= 0 else -2 :]:
        # Most texts offer one close by, which spares searching the whole range.
        if found := pattern.match(text, max(start, end - 4000), end) or pattern.match(text, start, end):
            return found.end()
    return None


def _passages(text: str) -> list[str]:
    text = cleaned(text)
    if "\n" not in text:
        return cut(text)
    text = _RULE.sub("\n", f"\n{text}\n")
    wraps = _wrapping(text)
    passages = []
    for paragraph in filter(None, wraps.sub(" ", rejoined(text).strip()).split("\n")):
        if len(paragraph) > USUAL_LENGTH:
            passages += cut(paragraph)
        else:
            passages.append(paragraph)
    return passages


def _wrapping(text: str) -> re.Pattern[str]:
    """A pattern for the line breaks that fall inside a paragraph, judged from a sample of the text."""
    if len(text) > 3 * _SAMPLE:
        starts = (0, len(text) // 2, len(text) - _SAMPLE)
        samples = (text[start : start + _SAMPLE].partition("\n")[2].rpartition("\n")[0] for start in starts)
        text = "\n\n".join(samples)
    lines = text.split("\n")
    breaks = [(line, below) for line, below in pairwise(lines) if line and below]
    open_ended = [(line, below) for line, below in breaks if not _ENDED.search(line[-4:])]
    if not open_ended:
        return _pattern(prose=True)
    lengths = sorted(len(line) for line, _ in breaks)
    width = lengths[len(lengths) * 9 // 10]
    reaches = [len(line) + 1 + len(below.partition(" ")[0]) for line, below in open_ended]
    # In prose, a small letter begins a line only where the line above stops short of a full stop.
    going_on = sum(below[0].islower() for _, below in open_ended)
    ended = len(breaks) - len(open_ended)
    small_starts = sum(below[0].islower() for _, below in breaks) - going_on
    punctuated = 8 * len(_STOP.findall(text)) >= len(open_ended)
    prose = punctuated and (
        not small_starts or small_starts / ended <= max(0.05, going_on / len(open_ended) / 4)
    )
    if not _NARROWEST <= width <= _WIDEST:
        return _pattern(prose)
    full = sum(reach >= 0.85 * width for reach in reaches) / len(reaches)
    if punctuated:
        wrapped = going_on > 0 and full >= (0.5 if prose else 0.85) and 3 * len(open_ended) >= ended
    else:
        # With no punctuation to go by, only a margin that no next word would have fitted is proof.
        wrapped = width >= 60 and len(reaches) >= 8 and min(reaches) > lengths[-1] > lengths[0]
    # A long word leaves the line before it well short of a narrow margin.
    full_from = min(int(_FULL * width), width - _LONG_WORD) // 4 * 4
    return _pattern(True, full_from) if wrapped else _pattern(prose)


@cache
def _pattern(prose: bool, full_from: int | None = None) -> re.Pattern[str]:
    inside = _MID_SENTENCE if prose else _AFTER_TITLE
    if full_from:
        # Two long lines that each end a sentence stand alone, even amid wrapped text.
        apart = rf"(?<=[{STOPS}]\n)[^\n{LOWER}].{{{full_from},}}+(?<=[{STOPS}])"
        inside = rf"(?<=.{{{full_from}}}\n)(?!{apart})|{inside}"
    return re.compile(rf"\n(?=[^\n])(?<!\n\n)(?={inside})(?!{_ITEM})")
