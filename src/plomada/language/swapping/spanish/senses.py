"""Decides whether a Spanish word for a person names one here, calls to one, or means something else."""

from plomada.language.person_names import first_names
from plomada.language.swapping.spanish import phrases, verbs, words
from plomada.language.swapping.spanish.phrases import NounPhrase
from plomada.language.swapping.spanish.words import ARTICLES, PEOPLE
from plomada.language.swapping.swap_text import SwapText

_AFTER_A_PRONOUN = ("es", "era", "fue", "está", "estaba", "tiene", "tenía", "dijo", "ha", "se", "me")


def is_no_person(passage: SwapText, index: int) -> bool:
    word = passage[index]
    if _is_in_an_institution(passage, index):
        return True
    if word in phrases.SURNAMES and passage.is_proper(index) and passage.has_capital(index - 1):
        return passage[index - 1] not in words.FUNCTION_WORDS
    if word == "don":
        return not passage.has_capital(index + 1) or passage[index - 1] in ARTICLES
    if word == "señor" and passage.is_proper(index) and passage[index - 1] in ("el", "del", "al"):
        return not passage.has_capital(index + 1)
    if word == "heroína":
        return passage[index - 1] in ("de", "y", "con") or "cocaína" in passage.words
    if word == "esposas":
        return passage[index - 1] in ("las", "unas") and passage[index + 1] != "de"
    return word == "hombre" and passage.opens_sentence(index) and passage[index + 1] in (",", "!")


def _is_in_an_institution(passage: SwapText, index: int) -> bool:
    """As in "Consejo de Ministros" or "Política del Consumidor"."""
    link = index - (2 if passage[index - 1] in ("los", "las") else 1)
    anyone = PEOPLE[passage[index]].plural or passage[index] in ("consumidor", "niño")
    named = passage.is_proper(index) and passage.has_capital(link - 1) and not passage.text.istitle()
    return anyone and named and passage[link] in ("de", "del", "para")


def is_bare_role(passage: SwapText, index: int) -> bool:
    """A person with no determiner: "Amigos, …", "Novelista francés", "Diplomático y escritor"."""
    after = passage[index + 1]
    in_series = after in ("y", "e", ",") and passage[index + 2] in PEOPLE and passage.opens_sentence(index)
    return in_series or after in words.NATIONALITIES or passage[index].startswith(("amig", "colega", "poeta"))


def is_office_of_either(word: str) -> bool:
    """Some still write "la presidente" and "la médico"."""
    return word.endswith(("ente", "juez", "jefe", "concejal", "médico", "ministro", "técnico", "abogado"))


def follows_noun(passage: SwapText, index: int) -> bool:
    """As in "célula madre" or "pueblos hermanos"."""
    before = passage[index - 1]
    is_verb = verbs.is_infinitive(before) or before.endswith(("ndo", "ado", "ido"))
    if is_verb or not words.could_be_noun(before):
        return False
    determined = passage[index - 2] in words.ALL_DETERMINERS
    return determined or (before.endswith("s") and before not in verbs.MODALS)


def is_wife(passage: SwapText, phrase: NounPhrase) -> bool:
    owned = passage[phrase.first] in words.POSSESSIVES
    owner = passage[phrase.head + 2]
    named = passage[phrase.head + 1] == "de" and (owner in first_names() or owner in ("mi", "tu"))
    return owned or (named and passage[phrase.first] == "la" and passage[phrase.head + 3] != "vida")


def is_misspelt_article(passage: SwapText, index: int) -> bool:
    return passage[index] == "él" and passage[index + 1] in ("que", "cual") and passage.opens_sentence(index)


def has_rival(passage: SwapText, phrase: NounPhrase) -> bool:
    """Whether it completes, with "de", a noun for a thing of the same gender and number."""
    link = phrase.first if passage[phrase.first] == "del" else phrase.first - 1
    if passage[link] not in ("de", "del") or link - 1 in passage.settled:
        return False
    for index in range(link - 2, link - 5, -1):
        if form := ARTICLES.get(passage[index]):
            return phrase.agrees(form)
    noun = passage[link - 1]
    return words.noun_gender(noun) == phrase.gender and noun.endswith("s") == phrase.plural


def is_addressed(passage: SwapText, phrase: NounPhrase) -> bool:
    set_off = not passage.is_word(phrase.first - 1) or passage[phrase.first - 1] in ("y", "gracias", "sí")
    closed = not passage.is_word(phrase.last + 1) or passage[phrase.head] in words.TITLES
    return set_off and closed and not phrase.determined


def describes_another(passage: SwapText, phrase: NounPhrase) -> bool:
    """Takes its gender from a subject that stays: "las ciudades son las protagonistas", "el que fue abad"."""
    verb = next(
        (at for at in range(phrase.first - 1, phrase.first - 5, -1) if passage[at] in verbs.BEING), None
    )
    if verb is None or any(passage[at] in words.PREPOSITIONS for at in range(verb, phrase.first)):
        return False
    if passage[phrase.first] in ("al", "del"):
        return False
    for index in range(verb - 1, max(-1, verb - 6), -1):
        if index in passage.settled or not passage.is_word(index) or passage[index] in ("él", "ella"):
            return False
        if phrase.agrees(ARTICLES.get(passage[index])) and passage[index - 1] not in words.PREPOSITIONS:
            if PEOPLE[passage[phrase.head]].gender is None:
                return passage[index + 1] not in words.EPICENES
            return passage[index + 1] == "que" and not phrase.determined
    return False


def is_unaccented_pronoun(passage: SwapText, index: int) -> bool:
    """The first word of "el es alto", which no article can be."""
    return passage[index + 1] in _AFTER_A_PRONOUN
