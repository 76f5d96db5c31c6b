"""Decides whether a Spanish pronoun stands for a person whose gender changes, or for a thing."""

from plomada.language.swapping.spanish import verbs, words
from plomada.language.swapping.spanish.mentions import is_governed
from plomada.language.swapping.spanish.phrases import NounPhrase
from plomada.language.swapping.swap_text import SwapText, UnsafeError

CLITICS = words.FORMS.paired([["la", "lo"], ["las", "los"]], plurals=False)


def pronoun_is_flipped(passage: SwapText, index: int, mentions: list[NounPhrase]) -> bool:
    """Whether "él" or "ella" is a person whose gender changes. After a preposition it is often a thing."""
    form = words.PRONOUNS[passage[index]]
    before = index - 1
    while passage[before] in ("todos", "todas", "ambos", "ambas"):
        before -= 1
    earlier = [each for each in mentions if each.last < before and each.gender and each.agrees(form)]
    earlier = [each for each in earlier if not each.addressed and not _picks_from(passage, each, before)]
    if (word := passage[before]) not in words.PREPOSITIONS:
        things = before < index - 1 or passage[index + 1].startswith("mism")
        if not earlier:
            return before == index - 1
        return earlier[-1].flipped or not (things or passage[earlier[-1].last] in words.EPICENES)
    if not earlier:
        return word not in ("en", "tras", "sobre") and not (form.plural and word == "de")
    if earlier[-1].flipped or not any(each.flipped for each in earlier):
        return earlier[-1].flipped or (word == "a" and not form.plural and not earlier[-1].person)
    if word in ("a", "con", "para", "según", "contra", "hacia"):
        return True
    if word in ("en", "sobre", "tras", "entre") or form.plural:
        return False
    raise UnsafeError("swap-unsafe-pronoun")


def _picks_from(passage: SwapText, mention: NounPhrase, preposition: int) -> bool:
    """The "muchas" of "muchas de ellas" is no antecedent."""
    return mention.last == preposition - 1 and passage[mention.last] in words.FUNCTION_WORDS


def clitic_is_flipped(passage: SwapText, clitic: str, verb: str, candidates: list[NounPhrase]) -> bool:
    """`candidates` are the earlier mentions that agree with "la", "lo", "las" or "los", the nearest first."""
    earlier = [each for each in candidates if each.gender]
    people = [each for each in earlier if each.person]
    if not people or not people[0].flipped:
        return False
    if verb in verbs.DONE_TO_PEOPLE:
        return True
    if clitic == "lo":
        # It mostly stands for a whole idea, but not in "a mi hermano lo vi".
        perceived = verb.startswith(("v", "mir", "qu", "escuch", "o"))
        return perceived and earlier == people and is_governed(passage, people[0])
    if passage[people[0].first - 1] == "a" and passage.opens_sentence(people[0].first - 1):
        # Put first, an object is said again by its pronoun.
        return True
    if not earlier[0].flipped or people[0].addressed:
        return False
    if earlier == people:
        return True
    if is_governed(passage, people[0]) and passage[people[0].first - 1] != "a":
        return False
    raise UnsafeError("swap-unsafe-pronoun")
