"""Finds the article of a noun that names a person, past adjectives that no list holds."""

from plomada.features.occupations.lexicon.grammar import Grammar
from plomada.features.occupations.mentions.mention import Spot
from plomada.features.occupations.mentions.tokenized_text import OccupationText
from plomada.language.inflection.endings import by_ending

_REACH = 8


def article_of(passage: OccupationText, spot: Spot) -> int | None:
    """The place of "la" in "la amable y muy paciente dentista".

    Two unknown words in a row are likelier a noun and a verb ("la clínica necesita dentista"), unless the
    verb is still to come.
    """
    rules, first, after = passage.rules, spot.first, passage[spot.last + 1]
    if (determiner := passage.determiner_of(first)) is not None or passage.language == "en":
        return determiner
    joins = rules["and"] | {","}
    verb_follows = after in rules["copulas", "auxiliaries"] or rules.has_ending(after, "verb_endings")
    adjectives: list[str] = []
    joined = has_unknown = stacked = False
    for place in range(first - 1, max(first - 1 - _REACH, -1), -1):
        word = passage[place]
        if rules.is_determiner(word):
            # In "vecina del puerto y excelente dentista", the article is another noun's.
            anothers = joined and not rules["linking"].isdisjoint((word, passage[place - 1]))
            whole = passage[place + 1] not in joins
            is_subject = verb_follows and passage.opens_sentence(place)
            fits = is_subject or (not anothers and not stacked and _agree(word, adjectives, rules))
            return place if whole and fits else None
        if word in joins and adjectives:
            joined, has_unknown = True, False
        elif adjectives and (word in rules["intensifiers"] or rules.has_ending(word, "adverb_endings")):
            continue
        elif word in rules.adjectives:
            adjectives.append(word)
        elif _may_be_adjective(passage, place):
            stacked, has_unknown = stacked or has_unknown, True
            adjectives.append(word)
        else:
            break
    return None


def _may_be_adjective(passage: OccupationText, place: int) -> bool:
    """Not the verb of "la nombró gerente", nor the noun of "la empresa contratista"."""
    word = passage[place]
    return (
        word.isalpha()
        and word not in passage.rules.function_words
        and word not in passage.rules["naming_verbs"]
        and not passage.rules.has_ending(word, "verb_endings", "neutral_heads")
        and not (passage.has_capital(place) and not passage.has_capital(place - 1))
        and not (passage.language == "de" and passage.has_capital(place))
    )


def _agree(article: str, adjectives: list[str], rules: Grammar) -> bool:
    allowed = rules.determiners.get(article) or rules.anything
    for word in adjectives:
        allowed &= rules.adjectives.get(word) or by_ending(word, rules.preceding) or allowed
    return bool(allowed)
