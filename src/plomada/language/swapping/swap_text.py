"""Keeps the replacements that a swap makes in a text, and finds listed phrases in it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from plomada.language.tokeniser import FOR_SWAPPING, TokenisedText, Words, capitalised

split = FOR_SWAPPING.split

_BEFORE_A_SENTENCE = frozenset(["", *".!?¿¡:\"“«'‘([-—–"])
SENTENCE_ENDS = frozenset(".!?")


class UnsafeError(Exception):
    """Says that a passage can't be swapped. Its argument is the code of the message that says why."""


@dataclass(frozen=True)
class Change:
    """Says that `new` takes the place of `[start:end]` of the original."""

    start: int
    end: int
    new: str


class SwapText(TokenisedText):
    """Holds a text's tokens, with the replacements decided so far."""

    def __init__(self, text: str, words: Words | None = None) -> None:
        super().__init__(text, FOR_SWAPPING, words)
        # Tokens that a rule has dealt with, whether or not it changed them.
        self.settled: set[int] = set()
        self._edits: dict[int, tuple[int, str]] = {}

    def opens_sentence(self, index: int) -> bool:
        return self[index - 1] in _BEFORE_A_SENTENCE

    def is_proper(self, index: int) -> bool:
        """Has a capital that neither its place nor shouting explains."""
        written = self.written(index)
        return written[:1].isupper() and not written.isupper() and not self.opens_sentence(index)

    def name_end(self, index: int) -> int:
        """The last of the capitalised words that follow this token, or else the token itself."""
        while self.is_proper(index + 1):
            index += 1
        return index

    def read_as(self, index: int, word: str) -> None:
        """Take a misspelt token for the word that was meant."""
        self.words = (*self.words[:index], word, *self.words[index + 1 :])

    def keep(self, first: int, last: int) -> None:
        """Marks the tokens as dealt with, so that no later rule changes them."""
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
        every = (Change(*self.span(index, last), new) for index, (last, new) in sorted(self._edits.items()))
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
