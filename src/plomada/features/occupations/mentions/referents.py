"""Finds everyone in a text whom a pronoun could mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from plomada.features.occupations.lexicon.grammar import Gender
from plomada.features.occupations.mentions.mention import Mention
from plomada.features.occupations.mentions.predicates import phrase_start
from plomada.features.occupations.mentions.tokenized_text import OccupationText
from plomada.language.tokeniser import Span

Kind = Literal["noun", "name", "pronoun", "unknown"]

_PLACES = frozenset({"in", "at", "the", "near", "into"})


@dataclass(eq=False)
class Referent:
    """Marks a phrase that names a person, with the `mentions` of that person. `cue` showed the gender."""

    first: int
    last: int
    kind: Kind
    gender: Gender = "unclear"
    cue: Span | None = None
    mentions: list[Mention] = field(default_factory=list)


def referents_in(
    passage: OccupationText, mentions: Sequence[Mention], holders: Mapping[Mention, int]
) -> list[Referent]:
    """The singular ones, in order. Missing one makes an answer wrong; one too many only withholds it."""
    starting = {mention.spot.first: mention for mention in mentions}
    # Most of a long text is far from any occupation.
    with_jobs = {passage.sentences[place] for place, each in starting.items() if each.spot.is_occupation}
    near = {sentence + step for sentence in with_jobs for step in range(-3, 4)}
    found: list[Referent] = []
    place = 0
    while place < len(passage.words):
        if passage.sentences[place] not in near:
            place += 1
            continue
        mention, referent = starting.get(place), None
        if mention is None or not (mention.spot.sure or passage.is_determiner(place - 1)):
            referent = _other(passage, place)
        elif mention in holders or mention.plural:
            place = mention.spot.last
        else:
            spot = mention.spot
            opening = phrase_start(passage, spot) if passage.language != "en" else _opening(passage, place)
            referent = Referent(opening, spot.last, "noun", mention.gender, mention.cue, [mention])
        if referent is not None:
            place = referent.last
            found.append(referent)
            while len(found) > 1 and _same_person(passage, found[-2], found[-1]):
                _merge(found[-2], found.pop())
        place += 1
    # In "the son of my sister is a nurse", the sister is not the subject.
    subjects = {each.last: each for each in found if not passage.is_in(each.first - 1, "prepositions")}
    for mention, holder in holders.items():
        if holder in subjects:
            subjects[holder].mentions.append(mention)
    return found


def _opening(passage: OccupationText, place: int) -> int:
    determiner = passage.determiner_of(place)
    # A possessive names someone else.
    if determiner is None or passage[determiner] in passage.rules["possessives"] | {"'s", "that"}:
        return place
    return determiner


def _other(passage: OccupationText, place: int) -> Referent | None:
    word, span = passage[place], passage.spans[place]
    if not passage.is_alpha(place):
        return None
    if gender := passage.rules.gender_in(word, "pronouns"):
        return Referent(place, place, "pronoun", gender, span)
    if gender := passage.rules.person_gender(word):
        return Referent(_opening(passage, place), place, "noun", gender, span)
    if word in passage.rules["people"]:
        return Referent(_opening(passage, place), place, "noun")
    if word in passage.rules.function_words or word in passage.rules["dates"]:
        return None
    if passage.language != "en":
        return _any_noun(passage, place)
    if passage.has_capital(place):
        return Referent(place, place, "name") if _may_be_name(passage, place) else None
    # Few words pass these two tests, so they come before the search for a determiner.
    may_be_subject = not word.endswith("s") and passage.opens_sentence(place - 1)
    ends_like_person = len(word) > 4 and passage.rules.has_ending(word, "person_endings")
    if word in passage.rules["things"] or not (may_be_subject or ends_like_person):
        return None
    opening = _opening(passage, place)
    farthest = 2 if ends_like_person else 1
    return Referent(opening, place, "unknown") if 0 < place - opening <= farthest else None


def _any_noun(passage: OccupationText, place: int) -> Referent | None:
    """Where things have a gender, a pronoun may mean any singular noun."""
    rules, before = passage.rules, passage[place - 1]
    article = rules.determiners.get(before) or rules.before_consonant.get(before)
    if article is None:
        return Referent(place, place, "name") if passage.has_capital(place) else None
    genders = {features.gender for features in article if not features.plural}
    if not genders:
        return None
    return Referent(place - 1, place, "unknown", genders.pop() if len(genders) == 1 else "unclear")


def _may_be_name(passage: OccupationText, place: int) -> bool:
    if passage.opens_sentence(place):
        is_inflected = passage[place].endswith(("ly", "ing", "ed")) and len(passage[place]) >= 6
        return not is_inflected or passage.has_capital(place + 1)
    start = place
    while passage.has_capital(start - 1) and not passage.opens_sentence(start - 1):
        start -= 1
    return passage[start - 1] not in _PLACES


def _same_person(passage: OccupationText, left: Referent, right: Referent) -> bool:
    """Words side by side ("nurse Ann Lee"), or in apposition ("my sister, a nurse,")."""
    if "pronoun" in (left.kind, right.kind) or {left.gender, right.gender} == {"masculine", "feminine"}:
        return False
    between = passage.words[left.last + 1 : right.first]
    if right.first <= left.last:
        return right.last - left.last <= 2 and (left.kind != "noun" or right.last - left.last == 1)
    if not between or (between == (".",) and passage.sentences[left.last] == passage.sentences[right.first]):
        return not passage.is_determiner(right.first) and passage[right.last + 1] != "'s"
    # "The surgeon, a mother of two," and "our mechanic, Mrs Smith,"
    if between == (",",) and left.kind == right.kind == "noun" and right.gender != "unclear":
        titled = passage.has_capital(right.last) and passage.rules.gender_in(passage[right.last], "marks")
        described = passage[right.first] in ("a", "an") and passage[right.last + 1] == "of"
        if (titled or described) and passage.opens_sentence(left.first):
            return True
    is_aside = between == (",",) and passage[right.last + 1] in (",", ".", "who", "")
    if not is_aside or passage[left.first - 1] == ",":
        return False
    if passage.is_in(right.last + 2, "and", "or") or passage.is_determiner(right.last + 2):
        return False
    return "name" in (left.kind, right.kind) or passage[right.first] in ("a", "an")


def _merge(left: Referent, right: Referent) -> None:
    left.first, left.last = min(left.first, right.first), right.last
    left.mentions += right.mentions
    if right.gender != "unclear":
        left.gender, left.cue = right.gender, right.cue
    if right.kind == "noun":
        left.kind = "noun"
