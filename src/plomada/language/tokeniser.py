"""Cuts a text into words and punctuation, for all the code that reads its grammar.

The tokenisers at the end differ only in what they keep together. A corpus is indexed by `tokens.py`,
which drops punctuation, works on whole arrays, and is part of the stored format.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cached_property, lru_cache

import regex

Words = tuple[str, ...]
# Where a stretch of a text starts and ends, in characters.
Span = tuple[int, int]

_HYPHENS = "-‐‑"


class Tokeniser:
    """Finds the tokens that match a pattern, and folds each to the spelling by which it is compared."""

    def __init__(self, pattern: re.Pattern[str], fold: Callable[[str], str] = str) -> None:
        self._pattern = pattern
        self._fold = fold

    def split(self, text: str) -> Words:
        return tuple(map(self._fold, self._pattern.findall(text)))

    def spans(self, text: str) -> list[Span]:
        return [match.span() for match in self._pattern.finditer(text)]


class TokenisedText:
    """Holds a text with its folded tokens. A token is known by its index, which may lie beyond either end."""

    def __init__(self, text: str, tokeniser: Tokeniser, words: Words | None = None) -> None:
        self.text = text
        self.words = tokeniser.split(text) if words is None else words
        self._tokeniser = tokeniser
        self._count = len(self.words)

    @cached_property
    def spans(self) -> list[Span]:
        return self._tokeniser.spans(self.text)

    def __getitem__(self, index: int) -> str:
        """A folded token, or "" beyond either end."""
        return self.words[index] if 0 <= index < self._count else ""

    def written(self, index: int) -> str:
        return self.text[slice(*self.spans[index])] if 0 <= index < self._count else ""

    def span(self, first: int, last: int) -> Span:
        return self.spans[first][0], self.spans[last][1]

    def covering(self, start: int, end: int) -> list[int]:
        """The tokens that overlap these characters."""
        return [index for index, span in enumerate(self.spans) if span[0] < end and span[1] > start]

    def is_word(self, index: int) -> bool:
        """Whether it is a word or a number, and not punctuation."""
        return self[index][:1].isalnum()

    def is_alpha(self, index: int) -> bool:
        return self[index][:1].isalpha()

    def has_capital(self, index: int) -> bool:
        return self.written(index)[:1].isupper()

    def touches_next(self, index: int) -> bool:
        return self._gap_after(index) == ""

    def follows_hyphen(self, index: int) -> bool:
        """Whether a hyphen that is no token joins it to the token before."""
        return self._gap_after(index - 1) in tuple(_HYPHENS)

    def _gap_after(self, index: int) -> str | None:
        has_next = 0 <= index < self._count - 1
        return self.text[self.spans[index][1] : self.spans[index + 1][0]] if has_next else None


def last_word(text: str) -> str:
    """What follows the text's last space, in lower case."""
    return text.rstrip().rpartition(" ")[2].lower()


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def with_capital_of(model: str, word: str) -> str:
    return capitalised(word) if model[:1].isupper() else word


@lru_cache(maxsize=200_000)
def lookup_key(word: str) -> str:
    """The spelling under which a lexicon lists a word. Greek drops its accents, as its capitals do."""
    if word.isspace():
        return "¶"
    word = unicodedata.normalize("NFC", word.lower().replace("’", "'").replace("\u00ad", ""))
    # Only its accent tells "or" from the feminine article.
    if word != "ή" and any("ά" <= letter <= "ώ" for letter in word):
        return unicodedata.normalize("NFD", word).replace("\u0301", "").replace("\u0308", "")
    return word


def _casefolded(token: str) -> str:
    if token.isascii():
        return token.lower()
    return "'" if token == "’" else unicodedata.normalize("NFC", token.casefold())


class _WithShortcut(Tokeniser):
    """Gives the same tokens several times faster for a text with no address and no letter beyond Latin-1."""

    _PLAIN = Tokeniser(re.compile(r"[^\W_]+|[^\s_]"))
    _NOT_PLAIN = re.compile(r"[^\t-\r -?A-´¶-Þà-ÿ‐-‧€]|://|www\.")

    def split(self, text: str) -> Words:
        if self._NOT_PLAIN.search(text):
            return super().split(text)
        return tuple(self._PLAIN._pattern.findall(text.lower().replace("’", "'")))

    def spans(self, text: str) -> list[Span]:
        return super().spans(text) if self._NOT_PLAIN.search(text) else self._PLAIN.spans(text)


# An address is one token, so that no word inside it is swapped. Underscores mark emphasis: _her_.
_ADDRESS = r"(?:https?://|www\.)\S+|(?<!\w)@\w+|(?<![\w.+-])[\w.+-]++@\w[\w.-]*\w"
FOR_SWAPPING = _WithShortcut(regex.compile(_ADDRESS + r"|[\p{L}\p{M}\p{N}]+|[^\s_]"), _casefolded)

# A compound such as "sem-teto" is one token, since it is inflected as one. Capitals are kept.
FOR_INFLECTING = Tokeniser(re.compile(r"[^\W_]+(?:-[^\W_]+)*|\S"))

_LETTERS = r"(?:[^\W_]|[\u0300-\u036f\u00ad])+"
_WORD_IN = dict.fromkeys(("de", "el"), _LETTERS) | {
    "en": rf"(?<=\w)['’](?:s|t|d|m|ll|re|ve)\b|{_LETTERS}",
    "fr": rf"{_LETTERS}(?:['’](?=\w))?",
    "es": rf"{_LETTERS}(?:@s?(?!\w))?",
}
# A hyphen inside a word only separates, so that "sage-femme" and "sage femme" are the same.
_MARK = rf"\n\s*\n|(?<!\w)[{_HYPHENS}]|[^{_HYPHENS}\w\s]|_"
FOR_LEXICON = {code: Tokeniser(re.compile(f"{word}|{_MARK}"), lookup_key) for code, word in _WORD_IN.items()}
