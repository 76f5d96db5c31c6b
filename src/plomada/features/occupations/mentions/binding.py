"""Narrows down an English pronoun by the syntax of its sentence: "him" is never the one who acts."""

from collections.abc import Sequence

from plomada.features.occupations.mentions.referents import Referent
from plomada.features.occupations.mentions.tokenized_text import OccupationText

_RELATIVES = frozenset({"who", "which", "whom", "whose"})


def actor_of(passage: OccupationText, place: int, earlier: Sequence[Referent]) -> Referent | None:
    """Who does the verb that the pronoun depends on, if it is one of the referents."""
    ending = {each.last: each for each in earlier}
    starting = {each.first: each for each in earlier}
    coordinated = False
    for at in range(place - 1, -1, -1):
        word = passage[at]
        if not coordinated and at in ending and _is_told_to(passage, ending[at]):
            return ending[at]
        if word in _RELATIVES and not coordinated:
            return starting.get(at + 1) or ending.get(at - 1) or ending.get(at - 2)
        if word in passage.rules["subject_pronouns"]:
            return starting.get(at)
        if word in ("i", "we", "they"):
            return None
        opens = passage.opens_sentence(at)
        if opens or passage[at - 1] in passage.rules["subordinators"] | {",", ";", ":"}:
            subject = starting.get(at)
            if subject is not None and subject.kind != "pronoun" and passage[subject.last + 1] != "'s":
                # A clause can't end at its subject, so "met the cook and the guard" has none there.
                if opens or passage[subject.last + 1] not in passage.rules["and", "prepositions"] | {","}:
                    return subject
            elif opens or passage.rules.is_determiner(word) or word in ("it", "you", "there"):
                return None
        coordinated = coordinated or word in ("and", "but")
    return None


def _is_told_to(passage: OccupationText, referent: Referent) -> bool:
    after = referent.last + 1 + (passage[referent.last + 1] == "not")
    return passage[after] == "to" and passage.is_in(referent.first - 1, "object_control")


def is_object(passage: OccupationText, place: int) -> bool:
    """Whether it is "him", or a "her" that is not a possessive."""
    word, after = passage[place], passage[place + 1]
    if word != "her":
        return word == "him"
    if after in passage.rules["owned"]:
        return False
    if not after[:1].isalnum() or after in passage.rules.function_words or after.endswith("ly"):
        return True
    person = passage.rules.person_gender(after) or after in passage.rules["people"]
    return not person and passage.is_in(place - 1, "two_objects")


def belongs_to_a_client(passage: OccupationText, place: int) -> bool:
    """In "the doctor took her pulse", the pulse is that of someone whom the text need not name."""
    verb = place - 1 - (passage[place - 1] == "for")
    owned = passage.words[place + 1 : place + 3]
    is_served = "own" not in owned and not passage.rules["served"].isdisjoint(owned)
    return is_served and passage.is_in(verb, "serving")


def is_carried(passage: OccupationText, place: int) -> bool:
    """In "took the nurse with him" and "looked behind him", the pronoun does mean the subject."""
    before = passage[place - 1]
    carrying = not passage.rules["carrying"].isdisjoint(passage.words[max(place - 6, 0) : place])
    return before in passage.rules["beside"] or (before in ("with", "on") and carrying)
