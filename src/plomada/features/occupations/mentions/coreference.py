"""Reads an occupation's gender from the other words that mean the same person.

Grammar decides where it can. What it leaves open becomes a question for a model.
"""

from collections.abc import Sequence

from plomada.features.occupations.lexicon.grammar import GENDERS, Gender, opposite
from plomada.features.occupations.mentions.binding import actor_of, belongs_to_a_client, is_carried, is_object
from plomada.features.occupations.mentions.mention import How, Mention, Spot, assign_gender
from plomada.features.occupations.mentions.predicates import holders, said_to_be
from plomada.features.occupations.mentions.pronoun_questions import Question, question
from plomada.features.occupations.mentions.referents import Referent, referents_in
from plomada.features.occupations.mentions.tokenized_text import OccupationText

# How many referents away a pronoun may find its own.
_REACH = 30
_GREEK_ARTICLES: dict[str, Gender] = {"ο": "masculine", "η": "feminine"}
_CUES = ("masculine_pronouns", "feminine_pronouns", "men", "women", "feminine_marks")


def resolve(passage: OccupationText, mentions: Sequence[Mention]) -> list[Question]:
    """Gives the mentions the genders that grammar shows, and returns what it can't decide."""
    if not any(each.spot.is_occupation and not each.plural for each in mentions):
        return []
    _share_in_lists(passage, mentions)
    held = holders(passage, mentions)
    for mention, holder in held.items():
        _read_holder(passage, holder, mention)
    if passage.rules[_CUES].isdisjoint(passage.words):
        return []
    for mention in mentions:
        noun = said_to_be(passage, mention.spot)
        if noun is not None and (gender := passage.rules.person_gender(passage[noun])):
            assign_gender([mention], gender, "same-person", passage.spans[noun])
    referents = referents_in(passage, mentions, held)
    for referent in referents:
        if referent.kind == "noun" and referent.gender != "unclear" and referent.cue:
            assign_gender(referent.mentions, referent.gender, "same-person", referent.cue)
    asked = (
        _follow(passage, referents, position)
        for position, each in enumerate(referents)
        if each.kind == "pronoun" and not _may_be_others(passage, each.first)
    )
    return [each for each in asked if each]


def _read_holder(passage: OccupationText, holder: int, mention: Mention) -> None:
    """Takes the mention's gender from the word for the one who is said to have the occupation."""
    word, cue = passage[holder], passage.spans[holder]
    gender = passage.rules.gender_in(word, "pronouns")
    if gender and _may_be_others(passage, holder):
        return
    how: How = "pronoun" if gender else "coreference"
    own_phrase = passage.rules["prepositions"].isdisjoint(passage.words[max(holder - 2, 0) : holder])
    woman = gender == "feminine" or (passage.rules.person_gender(word) == "feminine" and own_phrase)
    if woman and mention.gender == "masculine" and not mention.plural:
        # "Elle est professeur" is about a woman, but as a translation it is not a feminine wording.
        if passage.is_translation:
            mention.set_gender("unclear", None, "masculine-for-woman", cue)
        else:
            mention.set_gender("feminine", how, "masculine-for-woman", cue)
            mention.other = None
    elif not mention.lacks_gender:
        return
    elif gender:
        mention.set_gender(gender, how, "said-to-be", cue)
    elif passage.has_capital(holder) and not passage.is_function_word(holder) and passage.language != "de":
        # A Greek name has an article: "η Μαρία".
        if passage.language == "el" and (article := _GREEK_ARTICLES.get(passage[holder - 1])):
            mention.set_gender(article, how, "same-person", passage.span(holder - 1, holder))
        else:
            mention.rule, mention.maybe = "name", frozenset(GENDERS)


def _follow(passage: OccupationText, referents: Sequence[Referent], position: int) -> Question | None:
    """Tie the pronoun at `position` to its person, or return the question that it leaves."""
    pronoun, earlier = referents[position], referents[max(position - _REACH, 0) : position]
    candidates, rule = _candidates(passage, pronoun, earlier)
    if any(each.gender == pronoun.gender for each in candidates):
        return None
    if not candidates:
        # In a translation, a masculine noun with a feminine pronoun is the very thing looked for.
        if earlier and not passage.is_translation and _may_be_generic(passage, earlier[-1], pronoun):
            for mention in (each for each in earlier[-1].mentions if each.how == "form"):
                mention.set_gender("unclear", None, "conflict", None)
                mention.maybe = frozenset(GENDERS)
        return None
    same = _repeats(passage, candidates[-1], referents[max(position - _REACH, 0) : position + _REACH])
    if all(each in same for each in candidates) and not belongs_to_a_client(passage, pronoun.first):
        for referent in same:
            referent.gender = pronoun.gender
            assign_gender(referent.mentions, pronoun.gender, rule, passage.spans[pronoun.first])
        return None
    undecided = [mention for each in candidates for mention in each.mentions if mention.lacks_gender]
    for mention in undecided:
        mention.rule, mention.maybe = "several-people", mention.maybe | {pronoun.gender}
    return question(passage, pronoun, candidates) if undecided else None


def _candidates(
    passage: OccupationText, pronoun: Referent, earlier: Sequence[Referent]
) -> tuple[list[Referent], str]:
    """Whom the pronoun may mean, and the rule that left only them."""
    place, sentence = pronoun.first, passage.sentences[pronoun.first]
    near = [each for each in earlier if passage.sentences[each.last] >= sentence - 1]
    agreeing = [each for each in near if each.gender in ("unclear", pronoun.gender)]
    if passage.language != "en":
        return agreeing, "only-person"
    actor = actor_of(passage, place, near)
    if passage.is_in(place, "reflexives") or passage[place + 1] == "own":
        return [each for each in agreeing if each is actor], "reflexive"
    if actor is None or actor not in agreeing:
        return agreeing, "only-person"
    others = [each for each in agreeing if each is not actor]
    if is_object(passage, place) and not is_carried(passage, place):
        return others, "not-the-subject"
    # "The pilot left. The nurse finished her shift": a worker in the sentence before is no rival.
    workers = all(each.mentions and each.mentions[0].isco and each.gender == "unclear" for each in others)
    alone = all(passage.sentences[each.last] < sentence for each in others)
    if passage.is_in(place, "possessives") and workers and alone:
        return [actor], "only-person"
    return agreeing, "only-person"


def _repeats(passage: OccupationText, referent: Referent, near: Sequence[Referent]) -> list[Referent]:
    """The referent, and its repeats in the sentences around: "Ann Lee … Lee", or "a nurse … the nurse"."""
    words, sentence = passage.words[referent.first : referent.last + 1], passage.sentences[referent.last]
    if referent.kind == "name":
        wordings = [words, words[-1:]]
    elif referent.kind == "noun" and words[0] == "the":
        wordings = [(article, *words[1:]) for article in ("the", "a", "an")]
        near = [each for each in near if passage.sentences[each.last] < sentence]
    else:
        return [referent]
    return [referent] + [
        each
        for each in near
        if (each.kind, each.gender) == (referent.kind, "unclear")
        and passage.words[each.first : each.last + 1] in wordings
        and abs(passage.sentences[each.last] - sentence) <= 2
    ]


def _share_in_lists(passage: OccupationText, mentions: Sequence[Mention]) -> None:
    """Nouns listed with no article between them name one person: "actriz, cantante y modelo"."""
    joins = passage.rules["and"] | {","}
    runs: list[list[Mention]] = []
    for previous, mention in zip([None, *mentions], mentions, strict=False):
        if mention.spot.is_occupation and not mention.plural:
            follows = bool(runs) and runs[-1][-1] is previous
            if follows and joins.issuperset(passage.words[runs[-1][-1].spot.last + 1 : mention.spot.first]):
                runs[-1].append(mention)
            else:
                runs.append([mention])
    for run in runs:
        shown = {each.gender: each for each in run if each.gender != "unclear"}
        # A list that stands alone may be of jobs on offer, and a masculine in it may be generic.
        if len(run) > 1 and len(shown) == 1 and _describes_someone(passage, run[0].spot):
            [(gender, telling)] = shown.items()
            assign_gender(run, gender, "same-person", (telling.start, telling.end))


def _describes_someone(passage: OccupationText, spot: Spot) -> bool:
    before = passage[spot.first - 1]
    led = before in passage.rules["copulas"] or (before in passage.rules["as"] and before != "de")
    return led or passage.determiner_of(spot.first) is not None


def _may_be_generic(passage: OccupationText, noun: Referent, pronoun: Referent) -> bool:
    """English and French use masculine titles for women too: "the chairman said that she would come"."""
    together = passage.sentences[noun.last] == passage.sentences[pronoun.first]
    clash = passage.language in ("en", "fr") and (noun.gender, pronoun.gender) == ("masculine", "feminine")
    return together and clash and not is_object(passage, pronoun.first)


def _may_be_others(passage: OccupationText, place: int) -> bool:
    """Whether it means anyone ("he or she"), nobody ("il faut"), "you" ("Sie") or "this" ("αυτή η")."""
    word = passage[place]
    gender = passage.rules.gender_in(word, "pronouns") or "unclear"
    others, links = passage.rules[f"{opposite(gender)}_pronouns"] | {"s"}, passage.rules["or"] | {"/"}
    if any(passage[place + by] in links and passage[place + 2 * by] in others for by in (-1, 1)):
        return True
    after = passage[place + 1 + (passage[place + 1] in ("n'", "ne"))]
    if word == "sie":
        return passage.has_capital(place) != passage.opens_sentence(place)
    return after in passage.rules["impersonal"] if word == "il" else after in ("ο", "η")
