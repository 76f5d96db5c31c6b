"""A text cut into words, with the replacements decided so far."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import regex

Words = tuple[str, ...]

# An address is one token, so that no word inside it is swapped. Underscores mark emphasis: _her_.
_TOKEN = regex.compile(
    r"(?:https?://|www\.)\S+|(?<!\w)@\w+|(?<![\w.+-])[\w.+-]++@\w[\w.-]*\w|[\p{L}\p{M}\p{N}]+|[^\s_]"
)
# The same tokens, several times faster, for a text with no address and no letter beyond Latin-1.
_PLAIN_TOKEN = re.compile(r"[^\W_]+|[^\s_]")
_NOT_PLAIN = re.compile(r"[^\t-\r -?A-´¶-Þà-ÿ‐-‧€]|://|www\.")
_BEFORE_A_SENTENCE = frozenset(["", *".!?¿¡:\"“«'‘([-—–"])
SENTENCE_ENDS = frozenset(".!?")


class UnsafeError(Exception):
    """The passage can't be swapped. `code` names the text that says why."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code


@dataclass(frozen=True)
class Change:
    """`new` takes the place of `[start:end]` of the original."""

    start: int
    end: int
    new: str


def split(text: str) -> Words:
    """The tokens as they are compared: case-folded, with composed accents."""
    if _NOT_PLAIN.search(text):
        return tuple(map(_fold, _TOKEN.findall(text)))
    return tuple(_PLAIN_TOKEN.findall(text.lower().replace("’", "'")))


def _fold(token: str) -> str:
    if token.isascii():
        return token.lower()
    return "'" if token == "’" else unicodedata.normalize("NFC", token.casefold())


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


class SwapText:
    def __init__(self, text: str, words: Words) -> None:
        self.text = text
        self.words = words
        tokens = _TOKEN if _NOT_PLAIN.search(text) else _PLAIN_TOKEN
        self.spans: list[tuple[int, int]] = [match.span() for match in tokens.finditer(text)]
        self._by_index = defaultdict(str, enumerate(words))
        # Tokens that a rule has dealt with, whether or not it changed them.
        self.settled: set[int] = set()
        self._edits: dict[int, tuple[int, str]] = {}

    def __getitem__(self, index: int) -> str:
        """A folded token, or "" beyond either end."""
        return self._by_index[index]

    def written(self, index: int) -> str:
        return self.text[slice(*self.spans[index])] if 0 <= index < len(self.words) else ""

    def is_word(self, index: int) -> bool:
        return self[index][:1].isalnum()

    def has_capital(self, index: int) -> bool:
        return self.written(index)[:1].isupper()

    def opens_sentence(self, index: int) -> bool:
        return self[index - 1] in _BEFORE_A_SENTENCE

    def is_proper(self, index: int) -> bool:
        """Has a capital that neither its place nor shouting explains."""
        return (
            self.has_capital(index) and not self.opens_sentence(index) and not self.written(index).isupper()
        )

    def touches_next(self, index: int) -> bool:
        return 0 <= index < len(self.words) - 1 and self.spans[index][1] == self.spans[index + 1][0]

    def read_as(self, index: int, word: str) -> None:
        """Take a misspelt token for the word that was meant."""
        self.words = (*self.words[:index], word, *self.words[index + 1 :])
        self._by_index[index] = word

    def keep(self, first: int, last: int) -> None:
        self.settled.update(range(first, last + 1))

    def put(self, index: int, new: str, last: int | None = None) -> None:
        """Replace a token, or those up to `last`, with the same capitals."""
        if self._is_shouted(index):
            new = new.upper()
        elif self.has_capital(index):
            new = capitalised(new)
        self.put_exactly(index, new, index if last is None else last)

    def put_exactly(self, index: int, new: str, last: int) -> None:
        for covered in range(index, last + 1):
            self._edits.pop(covered, None)
        self._edits[index] = (last, new)
        self.keep(index, last)

    def _is_shouted(self, index: int) -> bool:
        written = self.written(index)
        if len(written) > 1:
            return written.isupper()
        return written.isupper() and self.written(index + 1).isupper()

    def replaced(self) -> list[tuple[int, str]]:
        return [(index, new) for index, (_, new) in sorted(self._edits.items())]

    def changes(self) -> tuple[Change, ...]:
        every = (
            Change(self.spans[index][0], self.spans[last][1], new)
            for index, (last, new) in sorted(self._edits.items())
        )
        return tuple(change for change in every if self.text[change.start : change.end] != change.new)


class Phrases:
    """Finds words and phrases in a passage, the longest first."""

    def __init__(self, phrases: Iterable[Words]) -> None:
        self._by_first: dict[str, list[Words]] = {}
        for phrase in sorted(phrases, key=len, reverse=True):
            self._by_first.setdefault(phrase[0], []).append(phrase)

    def find(self, passage: SwapText) -> Iterator[tuple[int, Words]]:
        words, end = passage.words, 0
        if self._by_first.keys().isdisjoint(words):
            return
        for index, word in enumerate(words):
            if index >= end and word in self._by_first:
                for phrase in self._by_first[word]:
                    if words[index : index + len(phrase)] == phrase:
                        end = index + len(phrase)
                        yield index, phrase
                        break
