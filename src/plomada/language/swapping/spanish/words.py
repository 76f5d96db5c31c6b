"""Classifies a Spanish word by itself: its part of speech, its gender and number, and its other form."""

import re
from functools import lru_cache
from typing import Literal

from plomada.language.inflection.agreement import Syntax
from plomada.language.inflection.forms import WordForm
from plomada.language.swapping.spanish.verbs import REMEMBERED, attached_clitic, infinitive_frequency, is_verb
from plomada.language.word_frequency import frequency
from plomada.language.word_tables import Gender

SYNTAX = Syntax("es")
FORMS = SYNTAX.forms
TABLES = FORMS.tables
PREPOSITIONS = TABLES["prepositions"]
LINKING = TABLES["linking"]
SUBORDINATING = TABLES["subordinating"]
CLITICS = TABLES["clitics"]
DEGREES = TABLES["degrees"]
POSSESSIVES = TABLES["possessives"]
PLAIN_DETERMINERS = TABLES["possessives", "plain-determiners"]
LEADING_PLAIN = TABLES["leading-plain"]
TITLES = TABLES["titles"]
PERSONAL_PRONOUNS = ("él", "ella", "ellos", "ellas")

_PLAIN_ADJECTIVES = TABLES["leading-plain", "plain-adjectives"]
_PLAIN_ENDING = re.compile(r"...(?:bles?|ntes?|al|ales|istas?|az|aces|ense|enses)$")
_IST = re.compile(r"(?<!rev)(?<!trev)(?<!nqu)(?<=...)[ií]stas?$")
_ADJECTIVE_ENDING = re.compile(r"..(?:os|iv|ic|ísim|ari|ori|eñ|er|ud|ad|id)o$")
_NOT_ADJECTIVES = TABLES["not-adjectives"]

ABBREVIATIONS = FORMS.paired(TABLES.rows("abbreviations"), plurals=False)
_ALWAYS = FORMS.paired(TABLES.rows("people")) | ABBREVIATIONS | FORMS.paired([["doña", "don"]], plurals=False)
_IF_MASCULINE = FORMS.paired(TABLES.rows("people-if-masculine"))
_EITHER = FORMS.genderless(TABLES["either-gender"])
PEOPLE = _IF_MASCULINE | FORMS.paired(TABLES.rows("people-if-determined")) | _EITHER | _ALWAYS
# A poet of either gender is "poeta", although "poetisa" turns into it.
PEOPLE |= FORMS.genderless(frozenset(["poeta"]))
EPICENES = frozenset(FORMS.genderless(TABLES["epicenes"]))

BARE_ARTICLES = FORMS.paired(TABLES.rows("articles"), plurals=False)
_CONTRACTIONS = {"al": WordForm("m", False, "a la", "al"), "del": WordForm("m", False, "de la", "del")}
ARTICLES = BARE_ARTICLES | _CONTRACTIONS
DETERMINERS = ARTICLES | FORMS.paired(TABLES.rows("quantifiers"), plurals=False)
ALL_DETERMINERS = PLAIN_DETERMINERS.union(DETERMINERS)
PRONOUNS = FORMS.paired(TABLES.rows("standing-alone"), plurals=False)
LEADING = FORMS.paired(TABLES.rows("leading"))
LEADING |= {short: LEADING[whole] for whole, short in SYNTAX.shortened.items()}
PERSONAL = FORMS.paired([row for row in TABLES.rows("personal") if row != ["juntos"]])
PERSONAL |= FORMS.paired([["juntas", "juntos"]], plurals=False)
NATIONALITIES = FORMS.paired(TABLES.rows("nationalities"))
_ADJECTIVES = FORMS.paired(TABLES.rows("leading", "adjectives")) | PERSONAL | NATIONALITIES

FUNCTION_WORDS = TABLES["prepositions", "linking", "subordinating", "clitics", "degrees", "adverbs"].union(
    ALL_DETERMINERS, PRONOUNS
)
is_adverb = SYNTAX.is_adverb


def names_a_person(word: str) -> Literal["always", "if-determined", "never"]:
    if word in _IF_MASCULINE and _IF_MASCULINE[word].gender == "f":
        return "never"
    return "always" if word in _ALWAYS and word not in ("poeta", "poetas") else "if-determined"


def is_participle(word: str) -> bool:
    return word.removesuffix("s")[-3:-1] in ("ad", "id")


def is_epithet(word: str) -> bool:
    """Can stand for a person after an article: "una egoísta", "el mejor"."""
    return word in _PLAIN_ADJECTIVES or word in PERSONAL or word in NATIONALITIES or bool(_IST.search(word))


@lru_cache(maxsize=REMEMBERED)
def is_plain_adjective(word: str) -> bool:
    """An adjective that is the same in both genders."""
    may_be = word not in FUNCTION_WORDS and not is_adverb(word)
    return word in _PLAIN_ADJECTIVES or (may_be and bool(_PLAIN_ENDING.search(word)))


@lru_cache(maxsize=REMEMBERED)
def adjective(word: str) -> WordForm | None:
    """A word that takes the gender of what it describes: an adjective, a participle, a person's role."""
    if known := _ADJECTIVES.get(word):
        return known
    if word in PEOPLE:
        return PEOPLE[word] if PEOPLE[word].gender else None
    if word in FUNCTION_WORDS or word in _NOT_ADJECTIVES or word.removesuffix("s") in _NOT_ADJECTIVES:
        return None
    if attached_clitic(word):
        return None
    if agent := re.fullmatch(r"(.{2,}[dt]or)(?:a|as|es)?", word):
        return FORMS.paired([[agent[1]]])[word] if frequency(agent[1] + "a", "es") > 0.03 else None
    if not (ending := re.fullmatch(r"(.{3,})[oa]s?", word)):
        return None
    stem = ending[1]
    # "Decida" and "olvida" only look like participles.
    of_a_verb = infinitive_frequency(stem[:-2]) > 0.05 and infinitive_frequency(stem) < 1
    participle = stem.endswith(("ad", "id", "íd")) and of_a_verb
    in_use = sorted(frequency(stem + each, "es") for each in ("o", "a", "os", "as"))
    # A noun or a verb lacks some of the four forms, or has one far commoner than the rest.
    rarest = in_use[1] if _ADJECTIVE_ENDING.search(stem + "o") else in_use[0]
    varies = rarest > in_use[3] / 40
    if participle or (varies and infinitive_frequency(stem) < in_use[3] / 8):
        return FORMS.paired([[stem + "o"]])[word]
    return None


@lru_cache(maxsize=REMEMBERED)
def noun_gender(word: str) -> Gender | None:
    """By table, else by ending."""
    if form := PEOPLE.get(word) or DETERMINERS.get(word) or PRONOUNS.get(word) or _ADJECTIVES.get(word):
        return form.gender
    known = FORMS.of_one_gender.get(FORMS.singular(word))
    return known or (None if is_plain_adjective(word) else FORMS.noun_gender(word))


@lru_cache(maxsize=REMEMBERED)
def could_be_noun(word: str) -> bool:
    return word[:1].isalpha() and word not in FUNCTION_WORDS and not is_adverb(word) and not is_verb(word)
