"""Where a text holds the lexicon's words, and whether each one names a person there."""

from dataclasses import dataclass, replace
from itertools import pairwise

from plomada.features.occupations.lexicon.entries import Index, Occupation, Sense
from plomada.features.occupations.lexicon.grammar import Grammar, grammar
from plomada.features.occupations.mentions.mention import Found
from plomada.features.occupations.mentions.tokenized_text import TokenizedText

_MOST_MODIFIERS = 4


@dataclass(frozen=True, slots=True)
class Spot:
    """The tokens from `first` to `last`. It has no senses if the lexicon lacks it.

    One that is not `sure` may be another word here, as "la música" usually is.
    """

    first: int
    last: int
    senses: tuple[Sense, ...]
    sure: bool = True
    found: Found = "lexicon"

    @property
    def occupation(self) -> Occupation | None:
        return self.senses[0].occupation if self.senses else None

    @property
    def is_occupation(self) -> bool:
        return self.found != "lexicon" or (self.sure and bool(self.senses[0].occupation.isco))

    def overlaps(self, other: "Spot") -> bool:
        return self.first <= other.last and other.first <= self.last


def spots_in(passage: TokenizedText, index: Index, balanced: bool = False) -> list[Spot]:
    """In order, the longest name at each place."""
    keys = passage.keys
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
    rules = grammar(passage.language)
    spots = [
        spot if _is_sure(passage, spot, rules, balanced) else replace(spot, sure=False) for spot in spots
    ]
    if passage.language == "en":
        # An "assistant professor" is one person, and a professor.
        spots = [a for a, b in pairwise([*spots, None]) if a and not (b and _describes(passage, a, b))]
    return _sure_in_lists(passage, spots, rules)


def _describes(passage: TokenizedText, first: Spot, second: Spot) -> bool:
    adjacent = second.first == first.last + 1 and not passage.hyphenated(second.first)
    return adjacent and second.is_occupation and not all(form.plural for form in first.senses[0].forms)


def determiner_of(passage: TokenizedText, first: int, rules: Grammar) -> int | None:
    """The place of the determiner of the noun at `first`, past any adjectives."""
    for place in range(first - 1, max(first - 2 - _MOST_MODIFIERS, -1), -1):
        word = passage.keys[place]
        # The Greek "ο νέος της γιατρός" has a possessive between the adjective and the noun.
        clitic = word in rules["clitics"] and passage.at(place - 1) in rules.adjectives
        if rules.is_determiner(word) and not clitic:
            return place
        if not (clitic or _may_modify(passage, place, rules)):
            break
    return None


def _may_modify(passage: TokenizedText, place: int, rules: Grammar) -> bool:
    word = passage.keys[place]
    if word in rules.adjectives or rules.gender_in(word, "marks") or passage.hyphenated(place + 1):
        return True
    if passage.language == "en":
        return word[0].isalnum() and (
            word not in rules.function_words or word in ("very", "first", "best", "most", "well")
        )
    if word in rules.function_words or (passage.language == "de" and passage.is_capital(place)):
        return False
    return word.endswith(tuple(rules["modifier_endings"]))


def _is_sure(passage: TokenizedText, spot: Spot, rules: Grammar, balanced: bool) -> bool:
    sense = spot.senses[0]
    name, language = sense.name, passage.language
    if language == "de" and not any(map(passage.is_capital, range(spot.first, spot.last + 1))):
        # Text typed all in lower case has nouns too.
        return passage.text.islower() and not sense.prefix and not name.ambiguous
    if (
        language in ("en", "de")
        and passage.hyphenated(spot.last + 1)
        and not _inclusive(passage, spot, rules)
    ):
        return False
    if language == "de" and sense.forms[0].gender == "unclear" and not name.is_neutral:
        return _inclusive(passage, spot, rules)
    if sense.prefix:
        return True
    if name.also_thing and (balanced or _may_be_thing(passage, spot, rules)):
        return _names_a_person(passage, spot, rules)
    if (
        passage.keys[spot.first] in rules["surnames"]
        and spot.first == spot.last
        and passage.is_capital(spot.first)
    ):
        return _is_noun(passage, spot, rules) and not _follows_a_name(passage, spot.first, rules)
    return not name.also_adjective or _is_noun(passage, spot, rules)


def _may_be_thing(passage: TokenizedText, spot: Spot, rules: Grammar) -> bool:
    """The article may tell: "la policía" can be the force, but "el policía" is a person."""
    sense, article = spot.senses[0], rules.determiners.get(passage.at(spot.first - 1))
    genders = {form.gender for form in sense.forms}
    allowed = genders & {features.gender for features in article or ()}
    return not (allowed or genders).isdisjoint(sense.name.also_thing)


def _inclusive(passage: TokenizedText, spot: Spot, rules: Grammar) -> bool:
    return bool(rules.inclusive and rules.inclusive.match(passage.text, passage.spans[spot.last][1]))


def _follows_a_name(passage: TokenizedText, first: int, rules: Grammar) -> bool:
    return passage.is_capital(first - 1) and passage.at(first - 1) not in rules.function_words


def _is_noun(passage: TokenizedText, spot: Spot, rules: Grammar) -> bool:
    word, before, after = passage.keys[spot.last], passage.at(spot.first - 1), passage.at(spot.last + 1)
    if (
        passage.language == "el"
        and after not in rules.function_words
        and not passage.is_capital(spot.last + 1)
    ):
        # An adjective stands between the article and its noun: "ο τεχνικός έλεγχος".
        endings = "ς" if word.endswith("ος") else tuple(rules["modifier_endings"])
        if after.endswith(endings):
            return False
    if _names_a_person(passage, spot, rules):
        return True
    determiner = determiner_of(passage, spot.first, rules)
    if passage.language != "en":
        return determiner is not None or before in rules["copulas"] | rules["appointed"]
    if determiner is None or (passage.keys[determiner] == "that" and not passage.opens_sentence(determiner)):
        return False
    # "The dogs guard it" and "the dog guards it" have a determiner too.
    between = spot.first - determiner - 1
    return between == 0 or (between == 1 and "s" not in (before[-1], word[-1]))


def _names_a_person(passage: TokenizedText, spot: Spot, rules: Grammar) -> bool:
    """Whether someone is said to be it or to work as it, or it comes before a person's name."""
    determiner = determiner_of(passage, spot.first, rules)
    place = (spot.first if determiner is None else determiner) - 1
    after = spot.last + 1
    if rules.gender_in(passage.at(spot.first - 1), "marks") and passage.language == "en":
        return True
    if passage.language != "de" and not passage.is_capital(spot.last) and _starts_full_name(passage, after):
        return True
    if determiner is not None and passage.at(after) in rules["person_verbs"]:
        return True
    if passage.language == "en" and passage.is_word(after) and passage.at(after) not in rules.function_words:
        return False
    if passage.at(place) in rules["as"]:
        return any(passage.at(place - back) in rules["works"] | rules["roles"] for back in (1, 2))
    if passage.at(place) not in rules["copulas"] | rules["appointed"]:
        return False
    people = rules["subject_pronouns"] | rules["speakers"] | rules["men"] | rules["women"]
    while (
        passage.at(place) not in people
        and passage.at(place) in rules["copulas"] | rules["fillers"] | rules["appointed"]
    ):
        place -= 1
    return passage.at(place) in people


def _starts_full_name(passage: TokenizedText, place: int) -> bool:
    return all(passage.written(each).istitle() and passage.is_word(each) for each in (place, place + 1))


def _sure_in_lists(passage: TokenizedText, spots: list[Spot], rules: Grammar) -> list[Spot]:
    """In "actriz y modelo" and "singer-songwriter", one occupation vouches for the next."""
    joins = rules["and"] | rules["or"] | {","}
    for order in (range(len(spots) - 1), range(len(spots) - 2, -1, -1)):
        for number in order:
            left, right = spots[number : number + 2]
            if left.sure == right.sure or not (
                left.senses[0].occupation.isco and right.senses[0].occupation.isco
            ):
                continue
            between = passage.keys[left.last + 1 : right.first]
            if (between and joins.issuperset(between)) or (not between and passage.hyphenated(right.first)):
                spots[number : number + 2] = replace(left, sure=True), replace(right, sure=True)
    return spots
