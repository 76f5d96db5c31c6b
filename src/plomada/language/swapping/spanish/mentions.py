"""Finds the noun phrases that a swap leaves alone, since a later word may agree with any of them."""

import itertools

from plomada.language.person_names import first_names
from plomada.language.swapping.spanish import verbs, words
from plomada.language.swapping.spanish.phrases import NounPhrase
from plomada.language.swapping.spanish.words import DETERMINERS, adjective
from plomada.language.swapping.swap_text import SENTENCE_ENDS, SwapText
from plomada.language.word_tables import Gender

CLAUSE_WORDS = words.LINKING | words.SUBORDINATING
_NEUTER = words.TABLES["neuter"]


def is_governed(passage: SwapText, mention: NounPhrase) -> bool:
    return passage[mention.first - 1] in words.PREPOSITIONS or passage[mention.first] in ("al", "del")


def opens_clause(passage: SwapText, mention: NounPhrase) -> bool:
    """Stands where a subject does: not after a verb or a preposition."""
    before = mention.first - 1
    while words.is_adverb(passage[before]):
        before -= 1
    opens = not passage.is_word(before) or passage[before] in CLAUSE_WORDS or before in passage.settled
    return opens and not is_governed(passage, mention) and not mention.addressed


def same_sentence(passage: SwapText, first: int, last: int) -> bool:
    return not any(
        passage[index] in SENTENCE_ENDS and passage[index - 1] not in words.ABBREVIATIONS
        for index in range(first, last)
    )


def is_clitic(passage: SwapText, index: int) -> bool:
    """Whether "la", "los" or "las" is a pronoun before a verb, and not an article."""
    after = passage[index + 1]
    if passage[index] == "lo":
        return after in verbs.PERFECT or after in verbs.DONE_TO_PEOPLE or verbs.is_verb(after)
    if passage[index] not in ("la", "los", "las") or passage[index - 1] in words.PREPOSITIONS:
        return False
    if passage[index - 1] in ("me", "te", "se", "nos", "os", "yo") or verbs.is_surely_verb(after):
        return True
    if passage[index - 1] == "no" and verbs.is_verb(after):
        return True
    cannot_agree = (passage[index] == "la") == after.endswith("s") or (
        passage[index] == "la" and after.endswith("o") and words.noun_gender(after) != "f"
    )
    is_verb = after in verbs.DONE_TO_PEOPLE or after in verbs.MODALS or verbs.is_verb(after)
    return is_verb and (cannot_agree or after in ("ama", "adora", "admira", "saluda", "besa", "conoce"))


def without_noun(passage: SwapText, index: int) -> int | None:
    """The last token of "la que", "el más alto" or "la primera", which take their gender from elsewhere."""
    after = index + 1
    if passage[after] == "que":
        return index
    after += passage[after] in ("más", "menos")
    word = passage[after]
    ranks = after > index + 1 or word in words.LEADING or words.is_epithet(word)
    return after if ranks and not words.could_be_noun(passage[after + 1]) else None


def other_mentions(passage: SwapText, taken: set[int]) -> list[NounPhrase]:
    """The noun phrases that the swap leaves alone, outside the `taken` tokens."""
    mentions, index = [], 0
    while index < len(passage.words):
        mention = None if index in taken or not passage.is_word(index) else _mention_at(passage, index, taken)
        if mention:
            mentions.append(mention)
        index = (mention.last if mention else index) + 1
    return mentions


def _mention_at(passage: SwapText, index: int, taken: set[int]) -> NounPhrase | None:
    word = passage.words[index]
    if word in words.ALL_DETERMINERS and (mention := _determined(passage, index, taken)):
        return mention
    if word in _NEUTER or (word == "lo" and not is_clitic(passage, index)):
        return NounPhrase(index, index + (word == "lo"), "m", False)
    if word in words.PERSONAL_PRONOUNS:
        return NounPhrase(index, index, words.PRONOUNS[word].gender, word.endswith("s"), person=True)
    if word in words.FUNCTION_WORDS or index in passage.settled:
        return None
    if passage.has_capital(index) and (passage.is_proper(index) or word in first_names()):
        last = index
        while passage.is_proper(last + 1) and last + 1 not in taken:
            last += 1
        gender = first_names().get(word) or words.noun_gender(word)
        plural = word.endswith("s") and word not in first_names()
        return _described(passage, NounPhrase(index, last, gender, plural, person=word in first_names()))
    gender = words.noun_gender(word)
    after_preposition = passage[index - 1] in words.PREPOSITIONS
    if not after_preposition and (not gender or adjective(word)):
        return None
    is_verb = word in verbs.COPULAS or verbs.is_infinitive(word) or word.endswith("ndo")
    if is_verb or verbs.attached_clitic(word):
        return None
    # A bare singular in -o or -a is more often a verb.
    if not after_preposition and (word.endswith(("o", "mos")) or not words.could_be_noun(word)):
        return None
    phrase = NounPhrase(index, index, gender, word.endswith("s"), person=word in words.EPICENES)
    return _described(passage, phrase)


def _determined(passage: SwapText, index: int, taken: set[int]) -> NounPhrase | None:
    form = DETERMINERS.get(passage[index])
    if is_clitic(passage, index):
        return None
    is_aside = passage[index - 1] == "," and index - 2 in taken and passage[index + 1] != "que"
    if (is_aside or passage[index - 1] in verbs.BEING) and without_noun(passage, index) is not None:
        return None
    noun = index + 1
    while passage[noun] in words.ALL_DETERMINERS or passage[noun].isdigit():
        form = DETERMINERS.get(passage[noun], form)
        noun += 1
    if not passage.is_word(noun) or passage[noun] in words.FUNCTION_WORDS or noun in taken:
        if form is None or noun - 1 in taken:
            return None
        return _described(passage, NounPhrase(index, noun - 1, form.gender, form.plural))
    leads = passage[noun] in words.LEADING or passage[noun] in words.LEADING_PLAIN
    noun += leads and passage.is_word(noun + 1) and passage[noun + 1] not in words.FUNCTION_WORDS
    gender = form.gender if form else words.noun_gender(passage[noun])
    plural = form.plural if form else passage[noun].endswith("s")
    person = passage[noun] in words.EPICENES or passage[noun] in words.PEOPLE
    return _described(passage, NounPhrase(index, noun, gender, plural, person=person))


def _described(passage: SwapText, phrase: NounPhrase) -> NounPhrase:
    """Extends the phrase over the adjectives that follow its noun."""
    noun = phrase.last
    while True:
        index = after = phrase.last + 1
        index += phrase.last > noun and passage[index] in ("y", "e", "o", "u", ",", "pero")
        while passage[index] in words.DEGREES or passage[index].endswith("mente"):
            index += 1
        form = adjective(passage[index])
        fits = phrase.agrees(form) if form else words.is_plain_adjective(passage[index])
        is_aside = passage[after] == "," and passage[index] in words.PERSONAL
        is_name = index == after and passage.is_proper(index)
        if is_aside or index in passage.settled or not (fits or is_name):
            return phrase
        phrase.last = index


def joined(passage: SwapText, mentions: list[NounPhrase]) -> list[NounPhrase]:
    """A plural for each "mi madre y mi tía", which is feminine only while both are."""
    pairs = []
    for one, other in itertools.pairwise(mentions):
        if passage[one.last + 1] in ("y", "e") and other.first == one.last + 2:
            before = all(each.gender == "f" for each in (one, other))
            after = all(each.gender == ("m" if each.flipped else "f") for each in (one, other))
            gender: Gender = "f" if before else "m"
            person = one.person or other.person
            pairs.append(NounPhrase(one.first, other.last, gender, True, before != after, person))
    return pairs
