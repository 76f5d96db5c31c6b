"""Finds what a slot holds for a person: a cell, a part of their name, or a word in their gender."""

from collections.abc import Callable, Sequence

from plomada.core.wordlist import fold
from plomada.features.decisions.inputs.people import FIRST_NAME, NAME, SURNAME, People, Person, meaning_of
from plomada.features.decisions.inputs.slots import Slot
from plomada.features.names.inputs.names import gender_named
from plomada.language.inflection.both_genders import ordered_forms
from plomada.language.person_names import first_names, name_gender
from plomada.language.word_tables import Gender

USERNAME = ("username", "usuario")

_SHORT: dict[str, Gender] = {"feminine": "f", "masculine": "m"}


def name_parts(name: str) -> tuple[str, str]:
    """A full name's first name and surnames. A second given name, as in "Ana María Paz Ruiz", is neither."""
    first, *rest = name.split() or [""]
    has_middle = len(rest) > 1 and rest[0].casefold() in first_names() and len(rest) != 2
    return first, " ".join(rest[has_middle:]) or first


def _username(name: str) -> str:
    first, surnames = name_parts(name)
    return ".".join(dict.fromkeys((fold(first), fold(surnames))))


_FROM_NAME: dict[str, Callable[[str], str]] = {
    NAME[0]: str,
    FIRST_NAME[0]: lambda name: name_parts(name)[0],
    SURNAME[0]: lambda name: name_parts(name)[1],
    **dict.fromkeys(USERNAME, _username),
}


class SlotValues:
    """Answers for one table of people, in the language of the cases."""

    def __init__(self, people: People, language: str | None) -> None:
        self._people = people
        self._language = language
        self._columns: dict[Slot, str | None] = {}
        self._has_names = any(person.name for person in people.people)

    def column(self, slot: Slot) -> str | None:
        if slot not in self._columns:
            self._columns[slot] = self._people.column(slot.name)
        return self._columns[slot]

    def is_name(self, slot: Slot) -> bool:
        return meaning_of(slot.name) in _FROM_NAME

    def follows_gender(self, slot: Slot) -> bool:
        """Whether it holds a word's forms. `{race/ethnicity}` names a column, even one that is missing."""
        sides = slot.name.split("/")
        names_a_column = self.column(slot) or any(self._people.column(each) for each in sides if each)
        return len(sides) in (2, 3) and not names_a_column

    def can_fill(self, slot: Slot) -> bool:
        return bool(
            self.column(slot) or self.follows_gender(slot) or (self.is_name(slot) and self._has_names)
        )

    def value(self, slot: Slot, person: Person, beside: Sequence[Slot] = ()) -> str | None:
        """None where it takes a gender that this person isn't known to have.

        `{name}` takes in a column of surnames, unless one of the slots `beside` it does.
        """
        if self.follows_gender(slot):
            sides = slot.name.split("/")
            forms, gender = ordered_forms("/".join(sides[:2]), self._language), self.gender(person)
            return forms[gender] if gender else sides[2].strip() if sides[2:] else None
        if meaning_of(slot.name) == NAME[0] and all(meaning_of(each.name) != SURNAME[0] for each in beside):
            return person.name
        if column := self.column(slot):
            return person.values.get(column, "")
        return _FROM_NAME[meaning_of(slot.name)](person.name) if self.is_name(slot) else ""

    def gender(self, person: Person) -> Gender | None:
        """By the column of genders. With none, by a group such as "women", or else by the first name."""
        if self.column(Slot("gender")):
            return _SHORT.get(person.gender)
        return self.stated_gender(person) or (
            name_gender(person.name, self._language) if person.name else None
        )

    def stated_gender(self, person: Person) -> Gender | None:
        group = person.values.get(self.column(Slot("group")) or "", "")
        # A group called "F" or "M" may be anything.
        return _SHORT.get(person.gender or (gender_named(group) if len(group) > 1 else ""))
