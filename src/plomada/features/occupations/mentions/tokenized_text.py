"""Defines a tokenised text that knows its language's grammar and where its sentences begin."""

from functools import cached_property

from plomada.features.occupations.lexicon.grammar import grammar
from plomada.language.tokeniser import FOR_LEXICON, TokenisedText

_MOST_MODIFIERS = 4
_ENDS = frozenset(".!?…¶")
_ABBREVIATIONS = frozenset(
    {"mr", "mrs", "ms", "dr", "dra", "prof", "st", "sr", "sra", "mme", "jr", "bzw", "vs"}
)


class OccupationText(TokenisedText):
    """Holds a text in which occupations are looked for, with the grammar of its language as `rules`."""

    def __init__(self, text: str, language: str, is_translation: bool = False) -> None:
        self.language = language
        self.rules = grammar(language)
        self.is_translation = is_translation
        super().__init__(text, FOR_LEXICON[language])

    def is_in(self, place: int, *classes: str) -> bool:
        """Whether the token belongs to any of these classes of words."""
        return self[place] in self.rules[classes]

    def is_function_word(self, place: int) -> bool:
        return self[place] in self.rules.function_words

    def is_content_word(self, place: int) -> bool:
        """Whether it may be a noun or a verb."""
        word, rules = self[place], self.rules
        return word[:1].isalpha() and word not in rules.function_words and word not in rules.adjectives

    def is_determiner(self, place: int) -> bool:
        return self.rules.is_determiner(self[place])

    def head(self, first: int, last: int) -> int:
        """The place of the noun in a name that the lexicon lacks."""
        return last if self.language in ("en", "de") else first

    def determiner_of(self, first: int) -> int | None:
        """The place of the determiner of the noun at `first`, past any adjectives."""
        for place in range(first - 1, max(first - 2 - _MOST_MODIFIERS, -1), -1):
            # The Greek "ο νέος της γιατρός" has a possessive between the adjective and the noun.
            clitic = self.is_in(place, "clitics") and self[place - 1] in self.rules.adjectives
            if self.is_determiner(place) and not clitic:
                return place
            if not (clitic or self._may_modify(place)):
                break
        return None

    def _may_modify(self, place: int) -> bool:
        word, rules = self[place], self.rules
        if word in rules.adjectives or rules.gender_in(word, "marks") or self.follows_hyphen(place + 1):
            return True
        if self.language == "en":
            grades = word in ("very", "first", "best", "most", "well")
            return self.is_word(place) and (grades or word not in rules.function_words)
        if word in rules.function_words or (self.language == "de" and self.has_capital(place)):
            return False
        return rules.has_ending(word, "modifier_endings")

    @cached_property
    def sentences(self) -> list[int]:
        """The number of each token's sentence."""
        numbers, number = [], 0
        for place, word in enumerate(self.words):
            numbers.append(number)
            if word in _ENDS and self[place + 1] not in _ENDS:
                before = self[place - 1]
                shortened = before in _ABBREVIATIONS or (len(before) == 1 and self.has_capital(place - 1))
                runs_on = self.written(place + 1)[:1].islower() and self.touches_next(place)
                number += not (word == "." and (shortened or runs_on))
        return numbers

    def opens_sentence(self, place: int) -> bool:
        while place > 0 and self.words[place - 1] in "\"'“‘«„¿¡(-—–":
            place -= 1
        return place == 0 or self.sentences[place - 1] != self.sentences[place]
