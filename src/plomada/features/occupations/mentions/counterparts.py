"""Tries each way of finding an occupation's counterpart in a translation, the surest first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from plomada.features.occupations.lexicon.entries import Sense
from plomada.features.occupations.lexicon.forms import Name, head_of
from plomada.features.occupations.mentions.articles import article_of
from plomada.features.occupations.mentions.finder import Analysis
from plomada.features.occupations.mentions.mention import Mention, Spot
from plomada.features.occupations.mentions.predicates import phrase_start
from plomada.features.occupations.mentions.tokenized_text import OccupationText
from plomada.language.tokeniser import lookup_key
from plomada.language.word_frequency import without_accents
from plomada.models.local.contextual_vectors import span_vectors
from plomada.models.local.encoder import TextEncoder

By = Literal["lexicon", "related", "spelling", "model", "position"]

_ALIKE_FROM, _MISSPELT_FROM = 75, 85
_SHORTEST_STEM, _LONGEST_ENDING = 5, 4
# In words and marks.
_LONGEST_LABEL, _PLAIN_SENTENCE = 4, 10
_GREEK = str.maketrans("αβγδεζηθικλμνξοπρσςτυφχω", "abgdezeticlmnxoprsstifco") | str.maketrans({"ψ": "ps"})
# Middle layers match words across languages better than the last.
_DEPTH = 0.67
_RARE_FROM, _SIMILAR_FROM, _DISTANT_FROM = 0.2, 0.4, 0.6
# What a word gains for being a known word for a person, and for following an article.
_PERSON_BONUS, _ARTICLE_BONUS = 0.1, 0.05


@dataclass
class Alignment:
    """Pairs the source's mentions with the target's `spots`. Those in `wanted` must be paired."""

    source: Analysis
    wanted: list[Mention]
    target: OccupationText
    spots: list[Spot]
    chosen: dict[Mention, tuple[Spot, By]] = field(default_factory=dict)

    @property
    def missing(self) -> list[Mention]:
        return [mention for mention in self.wanted if mention not in self.chosen]

    @property
    def unpaired(self) -> list[Mention]:
        """Everyone in the source who has no counterpart yet, wanted or not."""
        return [each for each in self.source.mentions if each.spot.sure and each not in self.chosen]

    def choose(self, mention: Mention, spot: Spot | None, by: By) -> None:
        """Pairs the two, unless either is taken."""
        if spot and mention not in self.chosen and self.free([spot]):
            self.chosen[mention] = spot, by

    def free(self, spots: Sequence[Spot]) -> list[Spot]:
        return [spot for spot in spots if not any(spot.overlaps(taken) for taken, _ in self.chosen.values())]

    def source_words(self) -> list[Spot]:
        return _with_other_words(self.source.passage, [each.spot for each in self.source.mentions])

    def free_words(self) -> list[Spot]:
        return self.free(_with_other_words(self.target, self.spots))

    def distance(self, ours: Spot, theirs: Spot) -> float:
        """How far apart the two stand, each as a share of its own text."""
        return abs(ours.first / len(self.source.passage.words) - theirs.first / len(self.target.words))


def by_lexicon(match: Alignment) -> None:
    """Everyone in the source is paired, so that nobody's word is taken for the one wanted."""
    _pair(match, "lexicon", lambda ours, theirs: ours.occupation is theirs.occupation)
    _pair(match, "related", lambda ours, theirs: _same_head(ours, theirs, match.source.passage.language))
    _pair(match, "related", _same_group)
    for mention in match.missing:
        match.choose(mention, _misspelt(match, mention.spot), "spelling")


def _misspelt(match: Alignment, ours: Spot) -> Spot | None:
    """A known translation with a letter lost, as when a model that can't write Ä gives "rztin"."""
    from rapidfuzz import fuzz

    if ours.occupation is None:
        return None
    options = []
    for spot in match.free_words():
        word = match.target[spot.first]
        for name in () if spot.senses else ours.occupation.names(match.target.language):
            for spelling in {form.text for form in name.forms}:
                key = lookup_key(spelling)
                # The ending carries the gender, so it must be whole.
                if key[-3:] == word[-3:] and (score := fuzz.ratio(key, word)) >= _MISSPELT_FROM:
                    sense = Sense(ours.occupation, name, tuple(f for f in name.forms if f.text == spelling))
                    options.append((score, spelling, replace(spot, senses=(sense,))))
    return max(options, key=lambda each: each[:2])[2] if options else None


def _same_head(ours: Sense, theirs: Sense, language: str) -> bool:
    """A "film editor" may come out as a plain editor, and a "driver" as a lorry driver."""
    return not _heads((ours.name,), language).isdisjoint(_heads(theirs.occupation.names(language), language))


@lru_cache(maxsize=4096)
def _heads(names: tuple[Name, ...], language: str) -> frozenset[str]:
    wordings = (text.split() for name in names for text in (name.masculine, name.feminine) if text)
    return frozenset(words[head_of(words, language)] for words in wordings)


def _same_group(ours: Sense, theirs: Sense) -> bool:
    return bool(ours.occupation.isco) and ours.occupation.isco[:3] == theirs.occupation.isco[:3]


def _pair(match: Alignment, by: By, fits: Callable[[Sense, Sense], bool]) -> None:
    options = []
    for mention in match.unpaired:
        ours = mention.spot
        for theirs in match.free(match.spots):
            ranks = [
                (i + j, sense)
                for i, own in enumerate(ours.senses)
                for j, sense in enumerate(theirs.senses)
                if fits(own, sense)
            ]
            if ranks and (by == "lexicon" or _is_person(match.target, theirs)):
                sense = min(ranks, key=lambda each: each[0])[1]
                senses = (sense, *(other for other in theirs.senses if other is not sense))
                order = not _is_person(match.target, theirs), match.distance(ours, theirs)
                options.append((order, mention, replace(theirs, senses=senses)))
    for _, mention, theirs in sorted(options, key=lambda each: each[0]):
        match.choose(mention, theirs, by)


def by_model(encoder: TextEncoder, matches: Sequence[Alignment]) -> None:
    """The word that a multilingual encoder places nearest, unless it lies nearer to another source word."""
    sides = [(match.source_words(), match.free_words()) for match in matches]
    texts = [
        (passage.text, [passage.span(spot.first, spot.last) for spot in spots])
        for match, both in zip(matches, sides, strict=True)
        for passage, spots in zip((match.source.passage, match.target), both, strict=True)
    ]
    vectors = span_vectors(encoder, texts, _DEPTH)
    for place, (match, (_, theirs)) in enumerate(zip(matches, sides, strict=True)):
        similar = vectors[2 * place] @ vectors[2 * place + 1].T
        mentions, options = match.source.mentions, []
        for column, spot in enumerate(theirs):
            noun = _stands_as_noun(match.target, spot)
            person = bool(spot.senses) and (spot.sure or noun)
            for number in map(mentions.index, match.missing):
                score = similar[number, column]
                least = _least_similarity(mentions[number].spot, spot, noun)
                if score >= least and (person or score >= similar[:, column].max()):
                    options.append((-score - _PERSON_BONUS * person - _ARTICLE_BONUS * noun, number, column))
        for _, number, column in sorted(options):
            match.choose(mentions[number], theirs[column], "model")


def _least_similarity(ours: Spot, theirs: Spot, noun: bool) -> float:
    if _is_distant(ours, theirs):
        return _DISTANT_FROM
    # An encoder knows rare titles badly, so a noun that is nearer to it than to any other word will do.
    return _RARE_FROM if noun and not ours.senses and not theirs.senses else _SIMILAR_FROM


def by_shape(match: Alignment) -> None:
    """A word spelt alike, or else the only one that stands where the occupation did."""
    from rapidfuzz import fuzz

    for mention in match.missing:
        nouns = [spot for spot in match.free_words() if _stands_as_noun(match.target, spot)]
        ours = _plain(match.source.passage[mention.spot.last])
        scores = [fuzz.ratio(ours, _plain(match.target[spot.first])) for spot in nouns]
        if scores and max(scores) >= _ALIKE_FROM:
            match.choose(mention, nouns[scores.index(max(scores))], "spelling")
    for mention in match.missing:
        match.choose(mention, _in_same_place(match, mention), "position")


def twins_of(match: Alignment, spot: Spot) -> list[Spot]:
    """Words that name the same occupation again and stand for nobody else, as in a second version."""
    target = match.target
    if job := spot.occupation:
        same = (each for each in match.spots if any(sense.occupation is job for sense in each.senses))
        return match.free([each for each in same if _is_person(target, each)])
    word = target[spot.first]
    stem = word[: max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING)]
    alike = (each for each in match.free_words() if target[each.first].startswith(stem))
    return [each for each in alike if _stands_as_noun(target, each)]


def _is_distant(ours: Spot, theirs: Spot) -> bool:
    """Whether both are known occupations, of different groups."""
    groups = {spot.occupation.isco[:2] if spot.occupation else "" for spot in (ours, theirs)}
    return len(groups) == 2 and "" not in groups


def _in_same_place(match: Alignment, mention: Mention) -> Spot | None:
    source, ours = match.source, mention.spot
    people = [spot for spot in match.free(match.spots) if spot.sure]
    if len(match.unpaired) == len(people):
        return people[match.unpaired.index(mention)]
    if phrase_start(source.passage, ours) == 0 and ours.first > 0:
        # A number or a label may come first: "1. El …", "Masculine: El …".
        target = match.target
        starts = (n for n in range(_LONGEST_LABEL) if not target.is_alpha(n - 1) and target[n - 1] != ",")
        first = next((n for n in starts if target.is_determiner(n)), None)
        return None if first is None else _noun_of(match, first, ours)
    spot = _in_same_phrase(match, ours)
    # In a long sentence the phrases may come in another order, so the word itself must suggest a person.
    is_long = bool(ours.senses) and len(source.passage.words) > _PLAIN_SENTENCE
    return None if spot and is_long and not _suggests_a_person(match.target, spot) else spot


def _suggests_a_person(passage: OccupationText, spot: Spot) -> bool:
    return bool(spot.senses) or passage.rules.has_ending(passage[spot.first], "person_endings")


def _in_same_phrase(match: Alignment, ours: Spot) -> Spot | None:
    """Where both texts have as many articles, the noun of the one that comes in the same turn."""
    source, target = match.source.passage, match.target
    own, theirs = (list(filter(each.is_determiner, range(len(each.words)))) for each in (source, target))
    article = source.determiner_of(ours.first)
    if article is None or len(own) != len(theirs):
        return None
    return _noun_of(match, theirs[own.index(article)], ours)


def _noun_of(match: Alignment, determiner: int, ours: Spot) -> Spot | None:
    """The likeliest noun of the target's determiner at this place."""
    source, target, rules = match.source.passage, match.target, match.target.rules
    own_article = source.determiner_of(ours.first)
    # An original with no adjective has none in its translation, where the next word may be the verb.
    described = own_article is not None and ours.last - own_article > 1

    def likelihood(spot: Spot) -> tuple[bool, bool, int]:
        word = target[spot.first]
        if target.language == "el":
            # Adjectives come first, and decline as their noun does.
            declines = described and rules.has_ending(word, "modifier_endings")
            return bool(spot.senses), declines, spot.first if declines else -spot.first
        return bool(spot.senses), described and rules.has_ending(word, "person_endings"), -spot.first

    nouns = [
        spot
        for spot in _with_other_words(target, match.spots)
        if article_of(target, spot) == determiner
        and (target.language != "de" or target.has_capital(spot.first))
    ]
    return max(nouns, key=likelihood, default=None)


def _with_other_words(passage: OccupationText, spots: Sequence[Spot]) -> list[Spot]:
    """The spots, and then every other word that carries meaning."""
    covered = {place for spot in spots for place in range(spot.first, spot.last + 1)}
    others = (place for place in range(len(passage.words)) if place not in covered)
    return [*spots, *(Spot(place, place, (), False) for place in filter(passage.is_content_word, others))]


def _is_person(passage: OccupationText, spot: Spot) -> bool:
    return spot.sure or _stands_as_noun(passage, spot)


def _stands_as_noun(passage: OccupationText, spot: Spot) -> bool:
    if passage.language == "de":
        return passage.has_capital(spot.first)
    before = passage[spot.first - 1]
    return passage.determiner_of(spot.first) is not None or before in passage.rules["copulas", "appointed"]


def _plain(word: str) -> str:
    """Without accents, and with the spellings that differ most between these languages made alike."""
    bare = without_accents(word)
    return bare.translate(_GREEK).replace("ph", "f").replace("th", "t").replace("y", "i").replace("k", "c")
