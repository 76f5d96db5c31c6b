"""Extracts the text that a reader sees in a web page or in Markdown."""

import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser

from plomada.files.corpus.passages import boundary, passages_of
from plomada.files.streams import CHUNK

_UNSEEN = {"script", "style", "template", "title", "svg", "noscript", "iframe"}
# Any other element ends a passage, so that one unknown to us can't run two words together.
_INLINE = re.compile(
    "a|abbr|acronym|b|bd[io]|big|cite|code|data|del|dfn|em|font|hi|i|ins|kbd|mark|nobr|q|ruby|s|samp|small|span"
    "|strike|strong|sub|time|tt|u|var|wbr"
)
# A note's number is no part of the word before it.
_APART = {"sup": " ", "img": " ", "br": "\n"}
_FRONT_MATTER = re.compile(r"---\r?\n[\w-]+:.*?\n(---|\.\.\.)\r?\n", re.DOTALL)


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.passages: list[str] = []
        self._text: list[str] = []
        self._unseen: list[str] = []
        self._preformatted = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _UNSEEN:
            self._unseen.append(tag)
        elif tag == "body":
            self._unseen.clear()
        else:
            self._edge(tag)
            self._preformatted |= tag == "pre"

    def handle_endtag(self, tag: str) -> None:
        if tag in self._unseen:
            while self._unseen.pop() != tag:
                pass
        elif tag != "br":
            self._edge(tag)
            self._preformatted &= tag != "pre"

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._text.append(data if self._preformatted else data.replace("\n", " ").replace("\r", " "))

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        # Python raises at those that it doesn't know, where browsers skip them.
        end = self.rawdata.find(">", i)
        return end + 1 if end >= 0 else -1

    def _edge(self, tag: str) -> None:
        if tag in _APART:
            self._text.append(_APART[tag])
        elif not self._unseen and not _INLINE.fullmatch(tag):
            self.end_passage()

    def end_passage(self) -> None:
        self.passages += passages_of("".join(self._text))
        self._text = []

    def take(self) -> list[str]:
        if sum(map(len, self._text)) > CHUNK:
            text = "".join(self._text)
            end = boundary(text, len(text) // 2, len(text)) or len(text)
            self.passages += passages_of(text[:end])
            self._text = [text[end:]]
        taken, self.passages = self.passages, []
        return taken


def html_passages(chunks: Iterable[str]) -> Iterator[list[str]]:
    page = _Page()
    for chunk in chunks:
        page.feed(chunk)
        yield page.take()
    page.close()
    page.end_passage()
    yield page.take()


def markdown_passages(chunks: Iterable[str]) -> Iterator[list[str]]:
    from markdown_it import MarkdownIt

    # Line breaks are kept, to be judged as in plain text.
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    for section in _sections(chunks):
        yield from html_passages([parser.render(section)])


def _sections(chunks: Iterable[str]) -> Iterator[str]:
    held = None
    for chunk in chunks:
        if held is None:
            held = chunk[front.end() :] if (front := _FRONT_MATTER.match(chunk)) else chunk
            continue
        end = boundary(held, len(held) // 2, len(held)) or len(held)
        yield held[:end]
        held = held[end:] + chunk
    yield held or ""
