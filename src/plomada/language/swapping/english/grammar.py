"""Swaps English nouns, pronouns and titles, and mends possessives and "a" or "an"."""

from collections.abc import Iterable

from plomada.language.inflection.english import article, plural
from plomada.language.swapping.english.pronouns import her_owns, his_owns
from plomada.language.swapping.grammar import ListedMatch, SwapGrammar, both_ways, put_listed
from plomada.language.swapping.swap_text import SwapText
from plomada.language.word_frequency import frequency
from plomada.language.word_tables import Gender, by_gender, tables_of

_WORDS = tables_of("en")
_SHORT_TITLES = ("mr", "mrs", "ms")


class English(SwapGrammar):
    """Adds English's words for women and men to the listed ones."""

    def __init__(self) -> None:
        super().__init__("en", _WORDS)
        nouns, one_way = _WORDS.rows("nouns"), _WORDS.rows("feminine-only")
        plurals = [[plural(word) for word in row] for row in nouns]
        pronouns = _WORDS.rows("pronouns")
        rows = [*pronouns, *nouns, *plurals, *_WORDS.rows("uncounted")]
        self.counterparts = both_ways(rows)
        self._pairs = frozenset(map(frozenset, rows))
        self._genders = by_gender((row[0] for row in rows), (row[1] for row in rows))
        for feminine, neutral in one_way:
            self.counterparts |= {feminine: neutral, plural(feminine): plural(neutral)}
            self._genders |= {feminine: "f", plural(feminine): "f"}
        # Said of women too, but a list that sets them against the feminine means men.
        self._also_masculine = frozenset(row[1] for row in one_way)
        self._plurals = frozenset(word for row in plurals for word in row)
        self.pronouns = frozenset(word for row in pronouns for word in row)
        self.roles = frozenset(self.counterparts) - self.pronouns
        self.gender_triggers = frozenset([*self.counterparts, "ma"])
        self.conjunctions |= {"that"}
        self.copulas = frozenset(["is", "was", "became", "remains", "remained"])

    def gender(self, word: str) -> Gender | None:
        if word == "ma":
            return "f"
        return "m" if word in self._also_masculine else self._genders.get(word)

    def inflected(self, old: str, new: str) -> Iterable[tuple[str, str]]:
        plurals = plural(old), plural(new)
        in_use = all(frequency(each.casefold().split()[-1], "en") >= 1 for each in plurals)
        return [plurals] if in_use and not old.endswith("s") and not new.endswith("s") else []

    def swap(self, passage: SwapText, listed: list[ListedMatch], gendered: bool) -> None:
        for found in listed:
            put_listed(passage, found)
        if gendered:
            for index, word in enumerate(passage.words):
                if index in passage.settled:
                    continue
                if word in self.counterparts:
                    self._swap_word(passage, index)
                elif passage.words[index : index + 3] == ("ma", "'", "am"):
                    passage.put(index, "sir", index + 2)
        for index, new in passage.replaced():
            _mend_article(passage, index, new)

    def _swap_word(self, passage: SwapText, index: int) -> None:
        word = passage[index]
        if last := self._doubled_until(passage, index):
            passage.keep(index, last)
        elif word in self.pronouns:
            self._swap_pronoun(passage, index)
        elif word in (*_SHORT_TITLES, "miss", "sir", "madam", "lord", "lady", "dame"):
            self._swap_title(passage, index)
        elif not _is_in_name(passage, index) and not _is_verb(passage, index):
            self._swap_noun(passage, index, self.counterparts[word])

    def _doubled_until(self, passage: SwapText, index: int) -> int | None:
        """ "Men and women" and "his or her" already name both."""
        word = passage[index]
        link = index + (2 if word in _SHORT_TITLES and passage[index + 1] == "." else 1)
        other = passage[link + 1]
        if passage[link] not in ("and", "or", "nor", "/", "&") or other not in self.counterparts:
            return None
        if (word, passage[link], other) == ("him", "and", "her") and her_owns(passage, link + 1):
            return None
        if (word, passage[link], other) == ("her", "and", "his") and not her_owns(passage, index):
            return None
        # In "servicemen and women", the second is short for "servicewomen".
        shortened = other == "women" and self.counterparts[word].endswith(other)
        return link + 1 if shortened or frozenset([word, other]) in self._pairs else None

    def _swap_pronoun(self, passage: SwapText, index: int) -> None:
        word = passage[index]
        if self._genders[word] == "m" and passage.is_proper(index) and _speaks_of_god(passage, index):
            return
        if word in ("her", "herself") and self._stands_for_a_thing(passage, index):
            return
        if word == "her":
            passage.put(index, "his" if her_owns(passage, index) else "him")
        elif word == "his":
            passage.put(index, "her" if his_owns(passage, index) else "hers")
        else:
            passage.put(index, self.counterparts[word])

    def _stands_for_a_thing(self, passage: SwapText, index: int) -> bool:
        """As in "America and her allies", where nobody else could be meant."""
        if _WORDS["things-called-she"].isdisjoint(passage.words[max(0, index - 4) : index]):
            return False
        if any(self._genders.get(word) == "f" for word in passage.words if word not in ("her", "herself")):
            return False
        capitalised = (passage[at] for at in range(index) if passage.has_capital(at))
        return _WORDS["things-called-she", "determiners"].issuperset(capitalised)

    def _swap_title(self, passage: SwapText, index: int) -> None:
        word = passage[index]
        dotted = word in _SHORT_TITLES and passage[index + 1] == "."
        after = index + 1 + dotted
        before_name = passage.has_capital(index) and passage.has_capital(after) and passage[after] != "i"
        if word == "mr" and passage[after] in _WORDS["offices"]:
            passage.put(index, "madam", after - 1)
        elif word in ("mr", "mrs"):
            passage.put(index, self.counterparts[word])
        elif word == "ms":
            is_unit = passage[index - 1].isdigit() or passage.written(index) == "MS"
            if not is_unit and (before_name or (dotted and passage.is_word(after))):
                passage.put(index, "mr")
        elif word == "miss":
            if before_name and passage[index - 1] not in ("i", "we", "you", "to", "t", "will"):
                passage.put(index, "mr.")
        elif before_name:
            titles = {"madam": "mr.", "sir": "dame", "dame": "sir", "lady": "lord", "lord": "lady"}
            if passage[after] not in ("god", "jesus", "almighty") and passage[index - 1] != "notre":
                passage.put(index, "gentleman" if passage[index - 1] == "first" else titles[word])
        elif word not in ("lord", "dame"):
            self._swap_noun(passage, index, self.counterparts[word])

    def _swap_noun(self, passage: SwapText, index: int, new: str) -> None:
        """The mark of a plural possessive goes with the ending: ladies', gentlemen's."""
        word = passage[index]
        owns = word in self._plurals and passage[index + 1] == "'" and passage.touches_next(index)
        has_s = passage[index + 2] == "s" and passage.touches_next(index + 1)
        if owns and has_s and new.endswith("s"):
            passage.put(index, new + passage.written(index + 1), index + 2)
        elif owns and not has_s and not new.endswith("s") and passage.is_word(index + 2):
            passage.put(index, new + passage.written(index + 1) + "s", index + 1)
        else:
            passage.put(index, new)


def _is_in_name(passage: SwapText, index: int) -> bool:
    """As in "Martin Luther King", "Dr. King" or "Iron Man"."""
    if not passage.has_capital(index) or passage.written(index).isupper():
        return False
    if passage[index - 1] == "." and passage[index - 2] in (*_SHORT_TITLES, "dr"):
        return passage[index] not in _WORDS["offices"]
    before = index - 2 if passage[index - 1] == "-" and passage.touches_next(index - 2) else index - 1
    if passage[before] in _WORDS["before-a-title", "determiners"] or passage[index] in _WORDS["offices"]:
        return False
    is_surname = passage[index] in ("king", "prince", "duke") and passage.has_capital(before)
    return (is_surname or passage.is_proper(before)) and not passage.text.istitle()


def _is_verb(passage: SwapText, index: int) -> bool:
    """As in "to man the pumps"."""
    can_be = passage[index] in ("man", "father", "mother", "husband")
    asks_for_one = passage[index - 1] in ("to", "will", "must", "should", "can", "would", "they", "we")
    return can_be and asks_for_one and passage[index + 1] in _WORDS["determiners"]


def _speaks_of_god(passage: SwapText, index: int) -> bool:
    honorific = passage[index + 1] in ("majesty", "excellency", "highness", "honor", "honour", "royal")
    gods = {"god", "lord", "almighty", "providence", "creator"}
    return not honorific and not gods.isdisjoint(passage.words)


def _mend_article(passage: SwapText, index: int, new: str) -> None:
    before = index - 2 if passage[index - 1] in ("'", '"', "“", "‘") else index - 1
    is_letter = passage.written(before) == "A" and not passage.opens_sentence(before) and not new.isupper()
    if passage[before] in ("a", "an") and before not in passage.settled and not is_letter:
        passage.put(before, article(new, shouted=passage.text.isupper()))
