"""Who is said to have an occupation: the "she" of "she works as a nurse"."""

from collections.abc import Sequence

from plomada.features.occupations.lexicon.grammar import Grammar
from plomada.features.occupations.mentions.spotting import Spot, determiner_of
from plomada.features.occupations.mentions.tokenized_text import TokenizedText

_REACH = 8


def holders(passage: TokenizedText, spots: Sequence[Spot], rules: Grammar) -> dict[int, int]:
    """For each spot that says what someone is, the place of the last word that names that someone."""
    found: dict[int, int] = {}
    for number, spot in enumerate(spots):
        if passage.at(spot.last + 1) == "'s":
            continue
        opening = phrase_start(passage, spot, rules)
        if number - 1 in found and _goes_on_list(passage, spots[number - 1], spot, rules):
            found[number] = found[number - 1]
        elif (holder := _holder(passage, spot, opening, rules)) is not None:
            found[number] = holder
    return found


def said_to_be(passage: TokenizedText, spot: Spot, rules: Grammar) -> int | None:
    """The place of "woman" in "the engineer is a young woman"."""
    opening, verb = phrase_start(passage, spot, rules), spot.last + 1
    if passage.at(verb) not in rules["copulas"] - {"'s"} or passage.at(opening - 1) in rules["prepositions"]:
        return None
    for place in range(verb + 1, verb + 5):
        if rules.person_gender(passage.at(place)) and passage.at(place + 1) != "'s":
            return place if determiner_of(passage, place, rules) == verb + 1 else None
    return None


def phrase_start(passage: TokenizedText, spot: Spot, rules: Grammar) -> int:
    determiner = determiner_of(passage, spot.first, rules)
    if determiner is not None and passage.keys[determiner] == "'s":
        # "The team's coach" starts where its owner does.
        owner = determiner_of(passage, determiner - 1, rules)
        return determiner - 1 if owner is None else owner
    if determiner is not None:
        return determiner
    # "Was French ambassador", but not "was seeing patients".
    first = spot.first
    while (
        passage.language == "en" and first > spot.first - 2 and _is_bare_modifier(passage, first - 1, rules)
    ):
        first -= 1
    return first


def _is_bare_modifier(passage: TokenizedText, place: int, rules: Grammar) -> bool:
    word = passage.at(place)
    verbal = word.endswith(("ing", "ed", "s")) or word in rules["appointed"]
    return (
        passage.is_word(place)
        and word not in rules.function_words
        and not verbal
        and not passage.opens_sentence(place)
    )


def _goes_on_list(passage: TokenizedText, previous: Spot, spot: Spot, rules: Grammar) -> bool:
    """As in "she is a writer, editor and poet", but not "she is a writer and the editor is away"."""
    between = passage.keys[previous.last + 1 : spot.first]
    joins = rules["and"] | rules["or"] | {",", "but", "also"}
    if not between:
        return True
    rest = [word for word in between if word not in joins]
    if (
        between[0] not in joins
        or len(rest) > 2
        or rules["prepositions"].union(rules["copulas"], rules["subordinators"]) & set(rest)
    ):
        return False
    after = passage.at(spot.last + 1)
    ends = not passage.is_word(spot.last + 1) or after in rules["prepositions"] | joins | {"who"}
    # A verb may hide among the words between: "is a writer and hires editors".
    modified = len(rest) == 1 and _is_bare_modifier(passage, spot.first - 1, rules)
    return not rest or (ends and (modified or rest[0] in ("a", "an", "former")))


def _holder(passage: TokenizedText, spot: Spot, opening: int, rules: Grammar) -> int | None:
    place = opening - 1
    while passage.at(place) in rules["fillers"] - {"to", "has", "had", "have", "wants", "wanted", "want"}:
        place -= 1
    if passage.at(place) == "to" and passage.at(place - 1) in ("promoted", "elevated"):
        place -= 1
    word = passage.at(place)
    if word in rules["as"]:
        return _holder_before_as(passage, spot, place, rules)
    if word in rules["appointed"] and passage.at(place - 1) not in rules["copulas"] | rules["fillers"]:
        return None
    if word in rules["copulas"] | rules["appointed"]:
        if word == "'s" and passage.at(place - 1) not in rules["subject_pronouns"]:
            return None
        return _subject_of(passage, place, rules)
    if word in rules["subject_pronouns"] and passage.at(place - 1) in rules["copulas"]:
        return place if passage.opens_sentence(place - 1) else None
    # "They elected her mayor" can't be told from "they elected her doctor", so only "him" counts.
    return place if word == "him" and passage.at(place - 1) in rules["appointed"] else None


def _holder_before_as(passage: TokenizedText, spot: Spot, place: int, rules: Grammar) -> int | None:
    if passage.opens_sentence(place) or (
        passage.at(place - 1) == "tant" and passage.opens_sentence(place - 2)
    ):
        after = spot.last + 1 + (passage.at(spot.last + 1) == ",")
        return (
            after if passage.at(after) in rules["subject_pronouns"] and passage.keys[place] != "de" else None
        )
    before = passage.at(place - 1)
    if before in rules["roles"] and (owner := determiner_of(passage, place - 1, rules)) is not None:
        return owner if passage.keys[owner] in rules["possessives"] else None
    if passage.language == "en" and rules.gender_in(before, "pronouns"):
        return place - 1 if passage.at(place - 2) in rules["works"] else None
    for verb in range(place - 1, max(place - _REACH, -1), -1):
        word = passage.keys[verb]
        if word in rules["works"]:
            # An object in between would be the one meant: "she hired a friend as a cook".
            direct = verb == place - 1 or (
                passage.keys[verb + 1] in rules["prepositions"] | rules["fillers"]
                and passage.keys[place] != "de"
            )
            return _subject_of(passage, verb, rules) if direct else None
        if not word[0].isalnum() or word in rules["subordinators"] or rules.gender_in(word, "pronouns"):
            break
    return None


def _subject_of(passage: TokenizedText, verb: int, rules: Grammar) -> int | None:
    place = verb
    verbal = rules["copulas"] | rules["fillers"] | rules["appointed"] | rules["works"]
    while passage.at(place) in verbal or (passage.at(place).endswith("ly") and not passage.is_capital(place)):
        place -= 1
    if passage.at(place) == "who":
        place -= 1 + (passage.at(place - 1) == ",")
    if passage.at(place) == ")":
        # A date of birth, most often.
        place = (
            next((each for each in range(place, max(place - 25, 0), -1) if passage.keys[each] == "("), 0) - 1
        )
    if passage.at(place) in rules["and"]:
        return _shared_subject(passage, place, rules)
    return place if passage.is_word(place) else None


def _shared_subject(passage: TokenizedText, conjunction: int, rules: Grammar) -> int | None:
    """The "she" of "she studied law and became a judge"."""
    for place in range(conjunction - 1, -1, -1):
        word = passage.keys[place]
        if passage.sentences[place] != passage.sentences[conjunction] or word in ("who", "that", "which"):
            break
        if word in rules["subject_pronouns"]:
            return place
    return None
