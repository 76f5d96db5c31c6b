"""What a Spanish word tells by itself: its kind, gender and number, and its form in the other gender."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from plomada.language.inflection.forms import forms_of
from plomada.language.inflection.tables import Gender, frequency
from plomada.language.swapping.spanish.verbs import REMEMBERED, attached_clitic, infinitive_frequency, is_verb

FORMS = forms_of("es")
TABLES = FORMS.tables
PREPOSITIONS = TABLES.words("prepositions")
LINKING = TABLES.words("linking")
SUBORDINATING = TABLES.words("subordinating")
CLITICS = TABLES.words("clitics")
DEGREES = TABLES.words("degrees")
POSSESSIVES = TABLES.words("possessives")
PLAIN_DETERMINERS = POSSESSIVES | TABLES.words("plain-determiners")
LEADING_PLAIN = TABLES.words("leading-plain")
TITLES = TABLES.words("titles")
PERSONAL_PRONOUNS = ("él", "ella", "ellos", "ellas")

_ADVERBS = DEGREES | TABLES.words("adverbs")
_PLAIN_ADJECTIVES = LEADING_PLAIN | TABLES.words("plain-adjectives")
_PLAIN_ENDING = re.compile(r"...(?:bles?|ntes?|al|ales|istas?|az|aces|ense|enses)$")
_IST = re.compile(r"(?<!rev)(?<!trev)(?<!nqu)(?<=...)[ií]stas?$")
_ADJECTIVE_ENDING = re.compile(r"..(?:os|iv|ic|ísim|ari|ori|eñ|er|ud|ad|id)o$")
_NOT_ADJECTIVES = TABLES.words("not-adjectives")


@dataclass(frozen=True, slots=True)
class Form:
    """`gender` is None for a word that is the same in both."""

    gender: Gender | None
    plural: bool
    feminine: str
    masculine: str

    def spelled(self, gender: Gender) -> str:
        return self.feminine if gender == "f" else self.masculine

    def agrees(self, gender: Gender | None, plural: bool) -> bool:
        return self.plural == plural and (self.gender == gender or None in (self.gender, gender))


def _forms(rows: list[list[str]], plurals: bool = True) -> dict[str, Form]:
    forms: dict[str, Form] = {}
    for row in rows:
        feminine, masculine = row if len(row) == 2 else (FORMS.feminine(row[0]), row[0])
        numbers = [(feminine, masculine, not plurals and feminine.endswith("s"))]
        if plurals:
            numbers.append((FORMS.plural(feminine), FORMS.plural(masculine), True))
        for feminine, masculine, plural in numbers:
            forms.setdefault(feminine, Form("f", plural, feminine, masculine))
            forms.setdefault(masculine, Form("m", plural, feminine, masculine))
    return forms


def _unchanging(words: frozenset[str]) -> dict[str, Form]:
    singulars = {word: Form(None, False, word, word) for word in words}
    return singulars | {plural: Form(None, True, plural, plural) for plural in map(FORMS.plural, words)}


ABBREVIATIONS = _forms(TABLES.rows("abbreviations"), plurals=False)
_ALWAYS = _forms(TABLES.rows("people")) | ABBREVIATIONS | _forms([["doña", "don"]], plurals=False)
_IF_MASCULINE = _forms(TABLES.rows("people-if-masculine"))
_EITHER = _unchanging(TABLES.words("either-gender"))
PEOPLE = _IF_MASCULINE | _forms(TABLES.rows("people-if-determined")) | _EITHER | _ALWAYS
# A poet of either gender is "poeta", although "poetisa" turns into it.
PEOPLE |= _unchanging(frozenset(["poeta"]))
EPICENES = frozenset(_unchanging(TABLES.words("epicenes")))

ARTICLES = _forms(TABLES.rows("articles"), plurals=False) | {
    "al": Form("m", False, "a la", "al"),
    "del": Form("m", False, "de la", "del"),
}
DETERMINERS = ARTICLES | _forms(TABLES.rows("quantifiers"), plurals=False)
PRONOUNS = _forms(TABLES.rows("standing-alone"), plurals=False)
SHORTENED = {row[0]: row[1] for row in TABLES.rows("shortened")}
LEADING = _forms(TABLES.rows("leading"))
LEADING |= {short: LEADING[whole] for whole, short in SHORTENED.items()}
PERSONAL = _forms([row for row in TABLES.rows("personal") if row != ["juntos"]])
PERSONAL |= _forms([["juntas", "juntos"]], plurals=False)
NATIONALITIES = _forms(TABLES.rows("nationalities"))
_ADJECTIVES = _forms(TABLES.rows("adjectives")) | _forms(TABLES.rows("leading")) | PERSONAL | NATIONALITIES

FUNCTION_WORDS = (
    PREPOSITIONS
    | LINKING
    | SUBORDINATING
    | CLITICS
    | _ADVERBS
    | PLAIN_DETERMINERS
    | {*DETERMINERS, *PRONOUNS}
)


def names_a_person(word: str) -> Literal["always", "if-determined", "never"]:
    if word in _IF_MASCULINE and _IF_MASCULINE[word].gender == "f":
        return "never"
    return "always" if word in _ALWAYS and word not in ("poeta", "poetas") else "if-determined"


def is_participle(word: str) -> bool:
    return word.removesuffix("s")[-3:-1] in ("ad", "id")


def is_epithet(word: str) -> bool:
    """Can stand for a person after an article: "una egoísta", "el mejor"."""
    return word in _PLAIN_ADJECTIVES or word in PERSONAL or word in NATIONALITIES or bool(_IST.search(word))


def is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.endswith("mente") and len(word) > 7)


@lru_cache(maxsize=REMEMBERED)
def is_plain_adjective(word: str) -> bool:
    """An adjective that is the same in both genders."""
    return word in _PLAIN_ADJECTIVES or (
        word not in FUNCTION_WORDS and not is_adverb(word) and bool(_PLAIN_ENDING.search(word))
    )


@lru_cache(maxsize=REMEMBERED)
def adjective(word: str) -> Form | None:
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
        return _forms([[agent[1]]])[word] if frequency(agent[1] + "a", "es") > 0.03 else None
    if not (ending := re.fullmatch(r"(.{3,})[oa]s?", word)):
        return None
    stem = ending[1]
    # "Decida" and "olvida" only look like participles.
    of_a_verb = infinitive_frequency(stem[:-2]) > 0.05 and infinitive_frequency(stem) < 1
    participle = stem.endswith(("ad", "id", "íd")) and of_a_verb
    in_use = sorted(frequency(stem + each, "es") for each in ("o", "a", "os", "as"))
    # A noun or a verb lacks some of the four forms, or has one far commoner than the rest.
    varies = in_use[0] > in_use[3] / 40 or (
        in_use[1] > in_use[3] / 40 and _ADJECTIVE_ENDING.search(stem + "o")
    )
    if participle or (varies and infinitive_frequency(stem) < in_use[3] / 8):
        return _forms([[stem + "o"]])[word]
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
