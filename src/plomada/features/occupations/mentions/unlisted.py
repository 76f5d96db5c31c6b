"""Suggests words that may name an occupation which the lexicon lacks."""

from plomada.features.occupations.mentions.tokenized_text import OccupationText

_MOST = 6


def unlisted_nouns(text: str, language: str) -> list[tuple[int, str]]:
    """The first few words that follow an article or "to be", each with where it starts."""
    passage = OccupationText(text, language)
    verbs = passage.rules["copulas"] | passage.rules["as"] - passage.rules["linking"]

    def leads(place: int) -> bool:
        return passage.is_determiner(place) or passage[place] in verbs

    def may_be_noun(place: int) -> bool:
        if not passage.is_content_word(place):
            return False
        # An adjective may stand between, and in English it can't be told from a noun before its verb.
        is_past = language == "en" and passage[place].endswith("ed")
        second = leads(place - 2) and passage.determiner_of(place) is not None and not is_past
        return leads(place - 1) or second

    places = [place for place in range(len(passage.words)) if may_be_noun(place)]
    return [(passage.spans[place][0], passage.written(place)) for place in places[:_MOST]]
