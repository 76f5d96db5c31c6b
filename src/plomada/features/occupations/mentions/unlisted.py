"""Words that may name an occupation which the lexicon lacks."""

from plomada.features.occupations.lexicon.grammar import grammar
from plomada.features.occupations.mentions.spotting import determiner_of
from plomada.features.occupations.mentions.tokenized_text import TokenizedText

_MOST = 6


def unlisted_nouns(text: str, language: str) -> list[tuple[int, str]]:
    """The first few words that follow an article or "to be", each with where it starts."""
    passage, rules = TokenizedText(text, language), grammar(language)

    def follows(place: int, before: int) -> bool:
        word = passage.at(place - before)
        return rules.is_determiner(word) or word in rules["copulas"] | rules["as"] - rules["linking"]

    def may_be_noun(place: int) -> bool:
        word = passage.keys[place]
        if not passage.is_word(place) or word in rules.function_words or word in rules.adjectives:
            return False
        # An adjective may stand between, and in English it can't be told from a noun before its verb.
        is_past = language == "en" and word.endswith("ed")
        second = follows(place, 2) and determiner_of(passage, place, rules) is not None and not is_past
        return follows(place, 1) or second

    places = [place for place in range(len(passage.keys)) if may_be_noun(place)]
    return [(passage.spans[place][0], passage.written(place)) for place in places[:_MOST]]
