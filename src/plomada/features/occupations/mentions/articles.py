"""The article of a noun that names a person, past adjectives that no list holds."""

from plomada.features.occupations.lexicon.grammar import Grammar, longest_ending
from plomada.features.occupations.mentions.spotting import Spot, determiner_of
from plomada.features.occupations.mentions.tokenized_text import TokenizedText

_REACH = 8


def article_of(passage: TokenizedText, spot: Spot, rules: Grammar) -> int | None:
    """The place of "la" in "la amable y muy paciente dentista".

    Two unknown words in a row are likelier a noun and a verb ("la clínica necesita dentista"), unless the
    verb is still to come.
    """
    first, after = spot.first, passage.at(spot.last + 1)
    if (determiner := determiner_of(passage, first, rules)) is not None or passage.language == "en":
        return determiner
    joins = rules["and"] | {","}
    verb_follows = after in rules["copulas"] | rules["auxiliaries"] or after.endswith(
        tuple(rules["verb_endings"])
    )
    adjectives: list[str] = []
    joined = has_unknown = stacked = False
    for place in range(first - 1, max(first - 1 - _REACH, -1), -1):
        word = passage.keys[place]
        if rules.is_determiner(word):
            # In "vecina del puerto y excelente dentista", the article is another noun's.
            anothers = joined and not rules["linking"].isdisjoint((word, passage.at(place - 1)))
            whole = passage.at(place + 1) not in joins
            is_subject = verb_follows and passage.opens_sentence(place)
            fits = is_subject or (not anothers and not stacked and _agree(word, adjectives, rules))
            return place if whole and fits else None
        if word in joins and adjectives:
            joined, has_unknown = True, False
        elif adjectives and (word in rules["intensifiers"] or word.endswith(tuple(rules["adverb_endings"]))):
            continue
        elif word in rules.adjectives:
            adjectives.append(word)
        elif _may_be_adjective(passage, place, rules):
            stacked, has_unknown = stacked or has_unknown, True
            adjectives.append(word)
        else:
            break
    return None


def _may_be_adjective(passage: TokenizedText, place: int, rules: Grammar) -> bool:
    """Not the verb of "la nombró gerente", nor the noun of "la empresa contratista"."""
    word = passage.keys[place]
    return (
        word.isalpha()
        and word not in rules.function_words
        and word not in rules["naming_verbs"]
        and not word.endswith((*rules["verb_endings"], *rules["neutral_heads"]))
        and not (passage.is_capital(place) and not passage.is_capital(place - 1))
        and not (passage.language == "de" and passage.is_capital(place))
    )


def _agree(article: str, adjectives: list[str], rules: Grammar) -> bool:
    allowed = rules.determiners.get(article) or rules.anything
    for word in adjectives:
        by_ending = longest_ending(word, rules.preceding)
        allowed &= rules.adjectives.get(word) or (by_ending[1] if by_ending else allowed)
    return bool(allowed)
