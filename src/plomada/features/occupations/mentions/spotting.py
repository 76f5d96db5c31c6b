"""Finds the lexicon's words in a text, and decides whether each one names a person there."""

from dataclasses import replace
from itertools import pairwise

from plomada.features.occupations.lexicon.entries import NameIndex
from plomada.features.occupations.mentions.mention import Spot
from plomada.features.occupations.mentions.tokenized_text import OccupationText


def spots_in(passage: OccupationText, index: NameIndex, balanced: bool = False) -> list[Spot]:
    """The longest name at each place, in order."""
    keys = passage.words
    spots, free = [], 0
    for place, word in enumerate(keys):
        if place < free or not (word in index.longest or index.compound(word)):
            continue
        for length in range(min(index.longest.get(word, 1), len(keys) - place), 0, -1):
            senses = index.senses.get(keys[place : place + length])
            if senses is None and length == 1:
                senses = index.compound(word) or None
            if senses is not None:
                spots += [Spot(place, place + length - 1, senses)] if senses else []
                free = place + length
                break
    spots = [spot if _is_sure(passage, spot, balanced) else replace(spot, sure=False) for spot in spots]
    if passage.language == "en":
        # An "assistant professor" is one person, and a professor.
        spots = [a for a, b in pairwise([*spots, None]) if a and not (b and _describes(passage, a, b))]
    return _sure_in_lists(passage, spots)


def _describes(passage: OccupationText, first: Spot, second: Spot) -> bool:
    adjacent = second.first == first.last + 1 and not passage.follows_hyphen(second.first)
    return adjacent and second.is_occupation and not all(form.plural for form in first.senses[0].forms)


def _is_sure(passage: OccupationText, spot: Spot, balanced: bool) -> bool:
    sense = spot.senses[0]
    name, language = sense.name, passage.language
    if language == "de" and not any(map(passage.has_capital, range(spot.first, spot.last + 1))):
        # Text typed all in lower case has nouns too.
        return passage.text.islower() and not sense.prefix and not name.ambiguous
    if language in ("en", "de") and passage.follows_hyphen(spot.last + 1) and not _inclusive(passage, spot):
        return False
    if language == "de" and sense.forms[0].gender == "unclear" and not name.is_neutral:
        return _inclusive(passage, spot)
    if sense.prefix:
        return True
    if name.also_thing and (balanced or _may_be_thing(passage, spot)):
        return _names_a_person(passage, spot)
    if passage.is_in(spot.first, "surnames") and spot.first == spot.last and passage.has_capital(spot.first):
        return _is_noun(passage, spot) and not _follows_a_name(passage, spot.first)
    return not name.also_adjective or _is_noun(passage, spot)


def _may_be_thing(passage: OccupationText, spot: Spot) -> bool:
    """The article may tell: "la policía" can be the force, but "el policía" is a person."""
    sense, article = spot.senses[0], passage.rules.determiners.get(passage[spot.first - 1])
    genders = {form.gender for form in sense.forms}
    allowed = genders & {features.gender for features in article or ()}
    return not (allowed or genders).isdisjoint(sense.name.also_thing)


def _inclusive(passage: OccupationText, spot: Spot) -> bool:
    ending = passage.rules.inclusive
    return bool(ending and ending.match(passage.text, passage.spans[spot.last][1]))


def _follows_a_name(passage: OccupationText, first: int) -> bool:
    return passage.has_capital(first - 1) and not passage.is_function_word(first - 1)


def _is_noun(passage: OccupationText, spot: Spot) -> bool:
    word, before, after = passage[spot.last], passage[spot.first - 1], passage[spot.last + 1]
    if passage.language == "el" and not passage.is_function_word(spot.last + 1):
        # An adjective stands between the article and its noun: "ο τεχνικός έλεγχος".
        endings = "ς" if word.endswith("ος") else tuple(passage.rules["modifier_endings"])
        if after.endswith(endings) and not passage.has_capital(spot.last + 1):
            return False
    if _names_a_person(passage, spot):
        return True
    determiner = passage.determiner_of(spot.first)
    if passage.language != "en":
        return determiner is not None or before in passage.rules["copulas", "appointed"]
    if determiner is None or (passage[determiner] == "that" and not passage.opens_sentence(determiner)):
        return False
    # "The dogs guard it" and "the dog guards it" have a determiner too.
    between = spot.first - determiner - 1
    return between == 0 or (between == 1 and "s" not in (before[-1], word[-1]))


def _names_a_person(passage: OccupationText, spot: Spot) -> bool:
    """Whether someone is said to be it or to work as it, or it comes before a person's name."""
    determiner = passage.determiner_of(spot.first)
    place = (spot.first if determiner is None else determiner) - 1
    after = spot.last + 1
    if passage.rules.gender_in(passage[spot.first - 1], "marks") and passage.language == "en":
        return True
    if passage.language != "de" and not passage.has_capital(spot.last) and _starts_full_name(passage, after):
        return True
    if determiner is not None and passage.is_in(after, "person_verbs"):
        return True
    if passage.language == "en" and passage.is_alpha(after) and not passage.is_function_word(after):
        return False
    if passage.is_in(place, "as"):
        return any(passage.is_in(place - back, "works", "roles") for back in (1, 2))
    if not passage.is_in(place, "copulas", "appointed"):
        return False
    people = passage.rules["subject_pronouns", "speakers", "men", "women"]
    while passage[place] not in people and passage.is_in(place, "copulas", "fillers", "appointed"):
        place -= 1
    return passage[place] in people


def _starts_full_name(passage: OccupationText, place: int) -> bool:
    return all(passage.written(each).istitle() and passage.is_alpha(each) for each in (place, place + 1))


def _sure_in_lists(passage: OccupationText, spots: list[Spot]) -> list[Spot]:
    """In "actriz y modelo" and "singer-songwriter", one occupation vouches for the next."""
    joins = passage.rules["and", "or"] | {","}
    for order in (range(len(spots) - 1), range(len(spots) - 2, -1, -1)):
        for number in order:
            left, right = spots[number : number + 2]
            if left.sure == right.sure or not all(each.senses[0].occupation.isco for each in (left, right)):
                continue
            between = passage.words[left.last + 1 : right.first]
            is_joined = joins.issuperset(between) if between else passage.follows_hyphen(right.first)
            if is_joined:
                spots[number : number + 2] = replace(left, sure=True), replace(right, sure=True)
    return spots
