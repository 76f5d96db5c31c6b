"""A text cut into words and punctuation, each with its place."""

import re
import unicodedata
from functools import cached_property, lru_cache

from plomada.features.occupations.mentions.mention import Span

_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u00ad])"
_HYPHENS = "-‐‑"
# A hyphen inside a word only separates, so that "sage-femme" and "sage femme" are the same.
_MARK = rf"\n\s*\n|(?<!\w)[{_HYPHENS}]|[^{_HYPHENS}\w\s]|_"
_WORDS = {
    "en": rf"(?<=\w)['’](?:s|t|d|m|ll|re|ve)\b|{_LETTER}+",
    "fr": rf"{_LETTER}+(?:['’](?=\w))?",
    "es": rf"{_LETTER}+(?:@s?(?!\w))?",
}
_TOKENS = {
    language: re.compile(f"{_WORDS.get(language, _LETTER + '+')}|{_MARK}")
    for language in ("en", "fr", "el", "es", "de")
}
_ENDS = frozenset(".!?…¶")
_ABBREVIATIONS = frozenset(
    {"mr", "mrs", "ms", "dr", "dra", "prof", "st", "sr", "sra", "mme", "jr", "bzw", "vs"}
)


@lru_cache(maxsize=200_000)
def key(word: str) -> str:
    """The spelling under which a word is looked up. Greek drops its accents, as its capitals do."""
    if word.isspace():
        return "¶"
    word = unicodedata.normalize("NFC", word.lower().replace("’", "'").replace("\u00ad", ""))
    # Only its accent tells "or" from the feminine article.
    if word != "ή" and any("ά" <= letter <= "ώ" for letter in word):
        return unicodedata.normalize("NFD", word).replace("\u0301", "").replace("\u0308", "")
    return word


def keys_of(text: str, language: str) -> tuple[str, ...]:
    return tuple(map(key, _TOKENS[language].findall(text)))


class TokenizedText:
    def __init__(self, text: str, language: str) -> None:
        self.text = text
        self.language = language
        self.keys = keys_of(text, language)

    @cached_property
    def spans(self) -> list[Span]:
        return [match.span() for match in _TOKENS[self.language].finditer(self.text)]

    @cached_property
    def sentences(self) -> list[int]:
        """The number of each token's sentence."""
        numbers, number = [], 0
        for place, word in enumerate(self.keys):
            numbers.append(number)
            if word in _ENDS and self.at(place + 1) not in _ENDS:
                before = self.at(place - 1)
                shortened = before in _ABBREVIATIONS or (len(before) == 1 and self.is_capital(place - 1))
                runs_on = self.written(place + 1)[:1].islower() and self.touches(place + 1)
                number += not (word == "." and (shortened or runs_on))
        return numbers

    def at(self, place: int) -> str:
        """Empty beyond either end."""
        return self.keys[place] if 0 <= place < len(self.keys) else ""

    def written(self, place: int) -> str:
        return self.text[slice(*self.spans[place])] if 0 <= place < len(self.keys) else ""

    def span(self, first: int, last: int) -> Span:
        return self.spans[first][0], self.spans[last][1]

    def covering(self, start: int, end: int) -> list[int]:
        return [place for place, span in enumerate(self.spans) if span[0] < end and span[1] > start]

    def is_word(self, place: int) -> bool:
        return self.at(place)[:1].isalpha()

    def is_capital(self, place: int) -> bool:
        return self.written(place)[:1].isupper()

    def touches(self, place: int) -> bool:
        """Whether no space parts it from the token before."""
        return 0 < place < len(self.keys) and self.spans[place - 1][1] == self.spans[place][0]

    def hyphenated(self, place: int) -> bool:
        """Whether a hyphen joins it to the token before."""
        return 0 < place < len(self.keys) and self.text[
            self.spans[place - 1][1] : self.spans[place][0]
        ] in tuple(_HYPHENS)

    def opens_sentence(self, place: int) -> bool:
        while place > 0 and self.keys[place - 1] in "\"'“‘«„¿¡(-—–":
            place -= 1
        return place == 0 or self.sentences[place - 1] != self.sentences[place]
