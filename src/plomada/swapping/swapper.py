"""Swaps two groups in a passage, both ways at once."""

from dataclasses import dataclass
from functools import cache

from plomada.everyday import guess_language
from plomada.inflection.tables import first_names, frequency
from plomada.notice import Notice, notice
from plomada.swapping.grammar import Exchange, Found, Grammar
from plomada.swapping.pairing import pair_up
from plomada.swapping.passage import Change, Passage, Phrases, UnsafeError, split
from plomada.wordlist import WordList


@dataclass(frozen=True)
class Swapped:
    """`unsafe` is the code of the text that says why the passage was left as it was.

    `keeps_name` marks a change of gender beside a person's name that stayed: "Emma … he".
    """

    text: str
    changes: tuple[Change, ...] = ()
    unsafe: str | None = None
    keeps_name: bool = False


@cache
def _grammar(language: str | None) -> Grammar:
    # Imported here because each reads its tables, which most commands never need.
    if language == "en":
        from plomada.swapping.english.grammar import English

        return English()
    if language == "es":
        from plomada.swapping.spanish.grammar import Spanish

        return Spanish()
    return Grammar()


class Swapper:
    """With no language given, it is that of the lists.

    Any text that `swap` would change, or call unsafe, holds one of the `triggers`.
    """

    def __init__(self, first: WordList, second: WordList, language: str | None) -> None:
        language = language or first.language or second.language or _language_of(first, second)
        self.language = language.lower().replace("_", "-").partition("-")[0] if language else None
        grammar = _grammar(self.language)
        self._pairing = pair_up(first, second, grammar)
        self._listed = Phrases(self._pairing.exchanges)
        self.about_gender = self._pairing.first_gender is not None
        self.warnings: list[Notice] = list(self._pairing.warnings)
        if type(grammar) is Grammar:
            self.warnings.append(notice("swap-no-grammar"))
        self.triggers = frozenset(
            [
                *(
                    max(entry, key=lambda word: (word.isalnum(), len(word)))
                    for entry in self._pairing.exchanges
                ),
                *(grammar.gender_triggers() if self.about_gender else ()),
            ]
        )

    def swap(self, text: str) -> Swapped:
        words = split(text)
        if self.triggers.isdisjoint(words):
            return Swapped(text)
        passage, grammar = Passage(text, words), _grammar(self.language)
        try:
            grammar.swap(passage, self._find_listed(passage, grammar), self.about_gender)
        except UnsafeError as error:
            return Swapped(text, unsafe=error.code)
        changes = passage.changes()
        if not changes:
            return Swapped(text)
        if self.about_gender and any(grammar.bodily.find(passage)):
            return Swapped(text, unsafe="swap-unsafe-body")
        pieces, end = [], 0
        for change in changes:
            pieces += [text[end : change.start], change.new]
            end = change.end
        keeps_name = self.about_gender and _keeps_name(passage, grammar)
        return Swapped("".join([*pieces, text[end:]]), changes, keeps_name=keeps_name)

    def sides(self, swapped: Swapped, original: str) -> frozenset[int]:
        """Whose words the swap took out of the original: 0 for the first list's group, 1 for the second's."""
        grammar, sides = _grammar(self.language), set()
        for change in swapped.changes:
            old = split(original[change.start : change.end])
            if old in self._pairing.exchanges:
                sides.add(0 if old in self._pairing.first_entries else 1)
            elif self.about_gender and (gender := grammar.gender_replaced(old)):
                sides.add(0 if gender == self._pairing.first_gender else 1)
        return frozenset(sides)

    def _find_listed(self, passage: Passage, grammar: Grammar) -> list[Found]:
        """A set phrase is left alone, unless a list holds all of it."""
        fixed = [range(start, start + len(phrase)) for start, phrase in grammar.fixed.find(passage)]
        listed = []
        for start, entry in self._listed.find(passage):
            exchange, end = self._pairing.exchanges[entry], start + len(entry)
            in_fixed = any(start in each and end - 1 in each and len(each) > len(entry) for each in fixed)
            lacks_capital = exchange.needs_capital and not passage.has_capital(start)
            in_fixed |= not self.about_gender and _is_in_a_name(passage, start, end, exchange)
            if not in_fixed and not (lacks_capital and not passage.text.islower()):
                listed.append(Found(start, end - 1, exchange))
        for each in fixed:
            passage.keep(each[0], each[-1])
        return listed


def _is_in_a_name(passage: Passage, start: int, end: int, exchange: Exchange) -> bool:
    """As in "Walter White" or "Christian Bale"."""
    if end - start > 1 or exchange.needs_capital or not passage.written(start).istitle():
        return False
    names = first_names()
    is_surname = passage[start - 1] in names and passage.has_capital(start - 1)
    # A surname is rarer than the noun of "Christian Church".
    is_given = passage[start] in names and passage.is_proper(end) and frequency(passage[end], "en") < 10
    return is_surname or is_given


def _language_of(first: WordList, second: WordList) -> str | None:
    words = [word.casefold() for word in (*first.words, *second.words)]
    known = {each: sum(word in _grammar(each).counterparts for word in words) for each in ("en", "es")}
    best = max(known, key=lambda each: known[each])
    return best if 2 * known[best] > len(words) else guess_language(words, least_votes=1)


def _keeps_name(passage: Passage, grammar: Grammar) -> bool:
    """A first name anywhere, or a capitalised word after a title."""
    names, changed = first_names(), dict(passage.replaced())
    for index, word in enumerate(passage.words):
        if word in names and index not in changed and word not in grammar.not_names:
            if passage.has_capital(index):
                return True
        elif word in grammar.titles and index in changed:
            after = index + (2 if passage[index + 1] == "." and len(word) < 5 else 1)
            if passage.has_capital(after) and after not in changed and not grammar.is_office(passage[after]):
                return True
    return False
