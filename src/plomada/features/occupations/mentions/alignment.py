"""Finds the words of a translation that stand for each occupation of its source, and their gender."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from plomada.core.progress import advance
from plomada.features.occupations.lexicon.entries import Lexicon, NameIndex, builtin
from plomada.features.occupations.lexicon.grammar import GENDERS, opposite, tokens_of
from plomada.features.occupations.mentions import counterparts
from plomada.features.occupations.mentions.counterparts import Alignment, By
from plomada.features.occupations.mentions.finder import Analysis, read
from plomada.features.occupations.mentions.gender import read_form
from plomada.features.occupations.mentions.helper_models import Models
from plomada.features.occupations.mentions.mention import Found, Mention, Spot
from plomada.features.occupations.mentions.pronoun_questions import Question, ask_model
from plomada.features.occupations.mentions.spotting import spots_in
from plomada.features.occupations.mentions.tokenized_text import OccupationText


@dataclass(frozen=True)
class Pair:
    """Holds a source and its translation. `occupation` is the one to follow, and `at` is where it starts.

    `resolve=False` keeps the source from the coreference model, for when its true gender is known.
    """

    source: str
    target: str
    occupation: str | None = None
    at: int | None = None
    resolve: bool = True


@dataclass(frozen=True)
class Link:
    """Ties a mention to its translation, which was found as the message `mention-by-BY` says, or is None."""

    source: Mention
    target: Mention | None
    by: By | None


def align(
    pairs: Sequence[Pair],
    source_language: str,
    target_language: str,
    *,
    lexicon: Lexicon | None = None,
    models: Models | None = None,
    found: Sequence[Sequence[Mention]] | None = None,
) -> list[list[Link]]:
    """The links of each pair. `found` replaces the lexicon's choice of the occupations in each source."""
    lexicon = lexicon or builtin()
    source_index, target_index = lexicon.index(source_language), lexicon.index(target_language)
    links: dict[int, list[Link]] = {}
    matches: dict[int, Alignment] = {}
    questions: list[Question] = []
    for number, pair in enumerate(pairs):
        if number % 200 == 0:
            advance("mention-reading", number, len(pairs))
        source, wanted = _source(pair, source_language, source_index, found[number] if found else None)
        questions += source.questions if pair.resolve and models else ()
        target = OccupationText(pair.target, target_language, is_translation=True)
        match = Alignment(source, wanted, target, spots_in(target, target_index))
        counterparts.by_lexicon(match)
        if match.missing:
            matches[number] = match
        else:
            # Let go at once: with every text's analysis held, collecting garbage takes a quarter of the time.
            links[number] = _links(match)
    ask_model(questions, models)
    waiting = [match for match in matches.values() if match.target.words]
    cases = sum(len(match.missing) for match in waiting)
    if models is not None:
        models.with_aligner(lambda encoder: counterparts.by_model(encoder, waiting), cases)
    for match in waiting:
        counterparts.by_shape(match)
    links |= {number: _links(match) for number, match in matches.items()}
    return [links[number] for number in range(len(pairs))]


def _source(
    pair: Pair, language: str, index: NameIndex, found: Sequence[Mention] | None
) -> tuple[Analysis, list[Mention]]:
    """The source as read, and which of its mentions are to be followed."""
    passage = OccupationText(pair.source, language)
    spots = spots_in(passage, index)
    if pair.occupation is not None and pair.occupation.strip():
        spots = with_spots(passage, spots, [_locate(passage, pair.occupation, pair.at, spots)], "given")
    elif found is not None:
        places = [passage.covering(mention.start, mention.end) for mention in found]
        spots = with_spots(passage, spots, places, "llm")
    else:
        analysis = read(passage, spots)
        return analysis, analysis.occupations()
    analysis = read(passage, spots)
    wanted = [mention for mention in analysis.mentions if mention.spot.found != "lexicon"]
    for mention, given in product(wanted, found or ()):
        if given.start < mention.end and mention.start < given.end:
            mention.occupation, mention.isco = given.occupation, given.isco
    return analysis, wanted


def _locate(passage: OccupationText, occupation: str, at: int | None, spots: Sequence[Spot]) -> list[int]:
    """The tokens of the occupation as written, or else of another form of it ("nurse" for "nurses")."""
    keys = tokens_of(occupation, passage.language)
    while len(keys) > 1 and keys[0] in ("the", "a", "an"):
        keys = keys[1:]
    places = [
        list(range(first, first + len(keys)))
        for first in range(len(passage.words))
        if keys and passage.words[first : first + len(keys)] == keys
    ] or [
        list(range(spot.first, spot.last + 1))
        for spot in spots
        if any(tokens_of(form.text, passage.language) == keys for form in spot.senses[0].name.forms)
    ]
    return min(places, key=lambda each: abs(passage.spans[each[0]][0] - (at or 0)), default=[])


def with_spots(
    passage: OccupationText, spots: Sequence[Spot], places: Sequence[Sequence[int]], found: Found
) -> list[Spot]:
    """The spots, with these stretches of tokens taken to be occupations."""
    result = list(spots)
    for tokens in filter(None, places):
        new = Spot(tokens[0], tokens[-1], (), True, found)
        head = passage.head(new.first, new.last)
        for known in [spot for spot in result if spot.overlaps(new)]:
            result.remove(known)
            # A longer title takes the sense of its head: a "wind turbine technician" is a technician.
            if known.first <= head <= known.last:
                new = Spot(min(new.first, known.first), max(new.last, known.last), known.senses, True, found)
        result.append(new)
    return sorted(result, key=lambda spot: spot.first)


def _links(match: Alignment) -> list[Link]:
    chosen = {mention: match.chosen[mention][0] for mention in match.wanted if mention in match.chosen}
    taken = [replace(spot, sure=True, found="aligned") for spot in chosen.values()]
    others = [spot for spot in match.spots if not any(map(spot.overlaps, taken))]
    plurals = {spot.first: mention.plural for mention, spot in chosen.items()}
    target = read(match.target, sorted(others + taken, key=lambda spot: spot.first), plurals)
    links = {mention: Link(mention, None, None) for mention in match.wanted}
    for mention, spot in chosen.items():
        given = next(each for each in target.mentions if each.spot.overlaps(spot))
        _note_other_gender(match, spot, given)
        links[mention] = Link(mention, given, match.chosen[mention][1])
    return list(links.values())


def _note_other_gender(match: Alignment, spot: Spot, given: Mention) -> None:
    """A mention names both genders where a second version or an aside gives the other."""
    for twin in counterparts.twins_of(match, spot) if given.gender in GENDERS else ():
        other = read_form(match.target, replace(twin, sure=True), given.plural)
        if other.gender == opposite(given.gender) and other.plural == given.plural:
            given.set_inclusive((other.start, other.end))
            return
