"""What the build of an English sentence says of its pronouns: "him" is never the one who acts."""

from collections.abc import Sequence

from plomada.features.occupations.lexicon.grammar import Grammar
from plomada.features.occupations.mentions.referents import Referent
from plomada.features.occupations.mentions.tokenized_text import TokenizedText

_RELATIVES = frozenset({"who", "which", "whom", "whose"})


def actor_of(
    passage: TokenizedText, place: int, earlier: Sequence[Referent], rules: Grammar
) -> Referent | None:
    """Who does the verb that the pronoun depends on, if it is one of the referents."""
    ending = {each.last: each for each in earlier}
    starting = {each.first: each for each in earlier}
    coordinated = False
    for at in range(place - 1, -1, -1):
        word = passage.keys[at]
        if not coordinated and at in ending and _is_told_to(passage, ending[at], rules):
            return ending[at]
        if word in _RELATIVES and not coordinated:
            return starting.get(at + 1) or ending.get(at - 1) or ending.get(at - 2)
        if word in rules["subject_pronouns"]:
            return starting.get(at)
        if word in ("i", "we", "they"):
            return None
        opens = passage.opens_sentence(at)
        if opens or passage.at(at - 1) in rules["subordinators"] | {",", ";", ":"}:
            subject = starting.get(at)
            if subject is not None and subject.kind != "pronoun" and passage.at(subject.last + 1) != "'s":
                # A clause can't end at its subject, so "met the cook and the guard" has none there.
                if opens or passage.at(subject.last + 1) not in rules["and"] | rules["prepositions"] | {","}:
                    return subject
            elif opens or rules.is_determiner(word) or word in ("it", "you", "there"):
                return None
        coordinated = coordinated or word in ("and", "but")
    return None


def _is_told_to(passage: TokenizedText, referent: Referent, rules: Grammar) -> bool:
    after = referent.last + 1 + (passage.at(referent.last + 1) == "not")
    return passage.at(after) == "to" and passage.at(referent.first - 1) in rules["object_control"]


def is_object(passage: TokenizedText, place: int, rules: Grammar) -> bool:
    """Whether it is "him", or a "her" that is not a possessive."""
    word, after = passage.keys[place], passage.at(place + 1)
    if word != "her":
        return word == "him"
    if after in rules["owned"]:
        return False
    if not after[:1].isalnum() or after in rules.function_words or after.endswith("ly"):
        return True
    person = rules.person_gender(after) or after in rules["people"]
    return not person and passage.at(place - 1) in rules["two_objects"]


def is_a_clients(passage: TokenizedText, place: int, rules: Grammar) -> bool:
    """In "the doctor took her pulse", the pulse is that of someone whom the text need not name."""
    verb = passage.at(place - 1 - (passage.at(place - 1) == "for"))
    owned = passage.keys[place + 1 : place + 3]
    return verb in rules["serving"] and "own" not in owned and not rules["served"].isdisjoint(owned)


def is_carried(passage: TokenizedText, place: int, rules: Grammar) -> bool:
    """In "took the nurse with him" and "looked behind him", the pronoun does mean the subject."""
    before = passage.at(place - 1)
    carrying = not rules["carrying"].isdisjoint(passage.keys[max(place - 6, 0) : place])
    return before in rules["beside"] or (before in ("with", "on") and carrying)
