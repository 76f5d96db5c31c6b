"""Finds who is said to have an occupation: the "she" of "she works as a nurse"."""

from collections.abc import Sequence

from plomada.features.occupations.mentions.mention import Mention, Spot
from plomada.features.occupations.mentions.tokenized_text import OccupationText

_REACH = 8
_PRONOUNS = ("masculine_pronouns", "feminine_pronouns")
_TAKE_OBJECTS = ("to", "has", "had", "have", "wants", "wanted", "want")


def holders(passage: OccupationText, mentions: Sequence[Mention]) -> dict[Mention, int]:
    """For each mention that says what someone is, the place of the last word that names that someone."""
    found: dict[Mention, int] = {}
    for previous, mention in zip([None, *mentions], mentions, strict=False):
        if passage[mention.spot.last + 1] == "'s":
            continue
        if previous in found and _goes_on_list(passage, previous.spot, mention.spot):
            found[mention] = found[previous]
        elif (holder := _holder(passage, mention.spot)) is not None:
            found[mention] = holder
    return found


def said_to_be(passage: OccupationText, spot: Spot) -> int | None:
    """The place of "woman" in "the engineer is a young woman"."""
    opening, verb = phrase_start(passage, spot), spot.last + 1
    if passage[verb] not in passage.rules["copulas"] - {"'s"} or passage.is_in(opening - 1, "prepositions"):
        return None
    for place in range(verb + 1, verb + 5):
        if passage.rules.person_gender(passage[place]) and passage[place + 1] != "'s":
            return place if passage.determiner_of(place) == verb + 1 else None
    return None


def phrase_start(passage: OccupationText, spot: Spot) -> int:
    determiner = passage.determiner_of(spot.first)
    if determiner is not None and passage[determiner] == "'s":
        # "The team's coach" starts where its owner does.
        owner = passage.determiner_of(determiner - 1)
        return determiner - 1 if owner is None else owner
    if determiner is not None:
        return determiner
    # "Was French ambassador", but not "was seeing patients".
    first = spot.first
    while passage.language == "en" and first > spot.first - 2 and _is_bare_modifier(passage, first - 1):
        first -= 1
    return first


def _is_bare_modifier(passage: OccupationText, place: int) -> bool:
    word = passage[place]
    verbal = word.endswith(("ing", "ed", "s")) or word in passage.rules["appointed"]
    is_plain = passage.is_alpha(place) and not passage.is_function_word(place)
    return is_plain and not verbal and not passage.opens_sentence(place)


def _goes_on_list(passage: OccupationText, previous: Spot, spot: Spot) -> bool:
    """As in "she is a writer, editor and poet", but not "she is a writer and the editor is away"."""
    between = passage.words[previous.last + 1 : spot.first]
    joins = passage.rules["and", "or"] | {",", "but", "also"}
    if not between:
        return True
    rest = [word for word in between if word not in joins]
    breaks = passage.rules["prepositions", "copulas", "subordinators"]
    if between[0] not in joins or len(rest) > 2 or not breaks.isdisjoint(rest):
        return False
    after = passage[spot.last + 1]
    ends = not passage.is_alpha(spot.last + 1) or after in passage.rules["prepositions"] | joins | {"who"}
    # A verb may hide among the words between: "is a writer and hires editors".
    modified = len(rest) == 1 and _is_bare_modifier(passage, spot.first - 1)
    return not rest or (ends and (modified or rest[0] in ("a", "an", "former")))


def _holder(passage: OccupationText, spot: Spot) -> int | None:
    place = phrase_start(passage, spot) - 1
    while passage.is_in(place, "fillers") and passage[place] not in _TAKE_OBJECTS:
        place -= 1
    if passage[place] == "to" and passage[place - 1] in ("promoted", "elevated"):
        place -= 1
    word = passage[place]
    if word in passage.rules["as"]:
        return _holder_before_as(passage, spot, place)
    if word in passage.rules["appointed"] and not passage.is_in(place - 1, "copulas", "fillers"):
        return None
    if word in passage.rules["copulas", "appointed"]:
        if word == "'s" and not passage.is_in(place - 1, "subject_pronouns"):
            return None
        return _subject_of(passage, place)
    if word in passage.rules["subject_pronouns"] and passage.is_in(place - 1, "copulas"):
        return place if passage.opens_sentence(place - 1) else None
    # "They elected her mayor" can't be told from "they elected her doctor", so only "him" counts.
    return place if word == "him" and passage.is_in(place - 1, "appointed") else None


def _holder_before_as(passage: OccupationText, spot: Spot, place: int) -> int | None:
    if passage.opens_sentence(place) or (passage[place - 1] == "tant" and passage.opens_sentence(place - 2)):
        after = spot.last + 1 + (passage[spot.last + 1] == ",")
        return after if passage.is_in(after, "subject_pronouns") and passage[place] != "de" else None
    before = passage[place - 1]
    if before in passage.rules["roles"] and (owner := passage.determiner_of(place - 1)) is not None:
        return owner if passage.is_in(owner, "possessives") else None
    if passage.language == "en" and passage.rules.gender_in(before, "pronouns"):
        return place - 1 if passage.is_in(place - 2, "works") else None
    for verb in range(place - 1, max(place - _REACH, -1), -1):
        word = passage[verb]
        if word in passage.rules["works"]:
            # An object in between would be the one meant: "she hired a friend as a cook".
            direct = verb == place - 1 or (
                passage.is_in(verb + 1, "prepositions", "fillers") and passage[place] != "de"
            )
            return _subject_of(passage, verb) if direct else None
        if not passage.is_word(verb) or passage.is_in(verb, "subordinators", *_PRONOUNS):
            break
    return None


def _subject_of(passage: OccupationText, verb: int) -> int | None:
    place = verb
    verbal = passage.rules["copulas", "fillers", "appointed", "works"]
    while passage[place] in verbal or (passage[place].endswith("ly") and not passage.has_capital(place)):
        place -= 1
    if passage[place] == "who":
        place -= 1 + (passage[place - 1] == ",")
    if passage[place] == ")":
        # A date of birth, most often.
        place = next((each for each in range(place, max(place - 25, 0), -1) if passage[each] == "("), 0) - 1
    if passage.is_in(place, "and"):
        return _shared_subject(passage, place)
    return place if passage.is_alpha(place) else None


def _shared_subject(passage: OccupationText, conjunction: int) -> int | None:
    """The "she" of "she studied law and became a judge"."""
    for place in range(conjunction - 1, -1, -1):
        word = passage[place]
        if passage.sentences[place] != passage.sentences[conjunction] or word in ("who", "that", "which"):
            break
        if word in passage.rules["subject_pronouns"]:
            return place
    return None
