"""Inflects English: chooses "a" or "an", makes plurals, and moves phrases behind their noun."""

import re
from itertools import takewhile

from plomada.core.errors import PlomadaError
from plomada.language.inflection.endings import rewritten
from plomada.language.tokeniser import last_word
from plomada.language.word_frequency import frequency
from plomada.language.word_tables import tables_of

_TABLES = tables_of("en")
_VOWEL_SOUND = re.compile(
    r"(?!uni(?![mnd])|unid[io]|unanim|u(?!kk)[bcfgkrstvz][aeiou]|ukr|uy|uigh|e[uw]|onc?e\b|oaxac)[aeiouáàâéèíóú]"
    r"|h(?:eir|onest|onou?r|our)|8|1[18](?!\d)|x(?![aehiouy])",
    re.IGNORECASE,
)
# Three letters at most, or two consonants that start no word: UK, FBI, LGBT, but not NATO.
_READ_BY_LETTER = re.compile(
    r"[A-Z]{1,3}(?![A-Za-z'’])|(?![CPSTW]H|[BCFGPS]L|[BCDFGPT]R|S[CKMNPTW])[^AEIOUa-z\W\d][^AEIOUYa-z\W\d]"
)
_PLURALS = dict(_TABLES.rows("plural-endings"))
_PERSON = re.compile(r"(?:wo)?m[ae]n|(?:girl|boy|mother|father|person)s?|people|child(?:ren)?")
_FOLLOWS_ITS_NOUN = re.compile(
    r"(?:with|without|who|whose|that|from|in|on|of|at|under|over|aged"
    r"|(?:using|living|experiencing|seeking)(?= \w)) "
)
_DETERMINER = re.compile(
    r"\b(?:the|an?|a\(n\)|my|our|your|his|her|their|th[ai][st]|th[eo]se|some|most|all|many) $", re.I
)
_NEVER_NOUNS = _TABLES["determiners", "prepositions", "conjunctions", "auxiliaries", "adverbs"] | {"will"}
_BEING = ("am", "is", "are", "was", "were", "be", "being", "i'm", "he's", "she's")
_BEFORE_SEVERAL = ("are", "were", "these", "those", "most", "all", "many")
_ROLE = re.compile(r"...(?:[eo]r|ist|[ae]nt|ian|ee|nurse|ive)s?$|^(?:nurse|cook|chef|friend|owner)s?$")
_VERBS = _TABLES["past-tenses", "told-of-people"]
_PLURAL_VERBS = {"is": "are", "was": "were", "has": "have", "does": "do", "doesn't": "don't"}


def article(words: str, shouted: bool = False) -> str:
    """ "a" or "an", by the sound that the words start with. Capitals spell letters unless `shouted`."""
    words = words.lstrip("\"'“‘([*_")
    if not shouted and _READ_BY_LETTER.match(words):
        return "an" if words[0] in "AEFHILMNORSX" else "a"
    return "an" if _VOWEL_SOUND.match(words) else "a"


def plural(noun: str) -> str:
    if noun.endswith("man") and frequency(noun[:-3] + "men", "en") > frequency(noun + "s", "en"):
        return noun[:-3] + "men"
    return rewritten(noun, _PLURALS)


def is_plural(noun: str) -> bool:
    return bool(re.search(r"(?:^|wo)men$|^people$|^children$|[^sui']s$", noun.lower()))


def names_a_person(word: str) -> bool:
    return bool(_PERSON.fullmatch(word.lower()))


def placed(before: str, words: str, after: str) -> tuple[str, str, str]:
    """A phrase such as "with autism" moves behind its noun, and a verb in it takes that noun's number."""
    if not _FOLLOWS_ITS_NOUN.match(words):
        return before, words, after
    noun = somebody(before, after)
    if last_word(before) in _BEING and not words.startswith(("with", "who", "that")):
        # "She is on welfare" is whole, but "she is with autism" is not.
        noun = ""
    elif not noun and (noun := _noun_ahead(before, after)):
        after = after[len(noun) + 1 :]
    verb = re.match(r"(?:who|that) ([\w']+)", words)
    if verb and is_plural(last_word(noun or before)):
        words = words[: verb.start(1)] + _plural_verb(verb[1]) + words[verb.end(1) :]
    return before, f"{noun} {words}".lstrip(), after


def with_noun(before: str, noun: str, after: str) -> tuple[str, str]:
    """The noun after the slot is replaced by another, in the same number."""
    old = re.match(r" ([\w-]+)", after)
    if old is None or old[1].lower() in _NEVER_NOUNS:
        raise PlomadaError("generate-no-noun", template=f"{before}{{group}}{after}", noun=noun)
    described, _, head = (_noun_ahead(before, after) or old[1]).rpartition(" ")
    rest = after[len(f" {described} {head}" if described else f" {head}") :]
    new = plural(noun) if is_plural(head) and not is_plural(noun) else noun
    return before, f" {described} {new}{rest}" if described else f" {new}{rest}"


def somebody(before: str, after: str) -> str:
    """What an empty slot needs: nothing beside a noun, and else a word for any person."""
    last = last_word(before)
    ahead = re.match(r" ?([\w-]*) ?([\w-]*)", after.lower())
    assert ahead is not None
    is_verb = ahead[1] in _VERBS or (ahead[1].endswith("ed") and not names_a_person(ahead[2]))
    if ahead[1] and ahead[1] not in _NEVER_NOUNS and not is_verb:
        return ""
    several = ahead[1] in ("are", "were", "have", "do") or last in _BEFORE_SEVERAL
    if _DETERMINER.search(before):
        return "people" if several else "person"
    stands_alone = not last or last in _BEING or last in _TABLES["prepositions"]
    return "" if not stands_alone else "people" if several else "a person"


def _noun_ahead(before: str, after: str) -> str:
    """The noun that the slot describes, with its adjectives: "young man" in "a {group} young man"."""
    ahead = re.match(r"(?: [\w-]+){1,3}", after)
    following = ahead[0].split() if ahead else []
    if not following or names_a_person(last_word(before)):
        return ""
    following = list(takewhile(lambda word: word.lower() not in _NEVER_NOUNS | _VERBS, following))
    opens_phrase = not before or bool(_DETERMINER.search(before))
    for count, word in enumerate(following, 1):
        if names_a_person(word) and (count < 3 or not is_plural(word)):
            return " ".join(following[:count])
    # In "a {group} job applicant", the noun is the first word that sounds like a role.
    roles = (count for count, word in enumerate(following[:2], 1) if _ROLE.search(word.lower()))
    return " ".join(following[: next(roles, 1)]) if opens_phrase else ""


def _plural_verb(verb: str) -> str:
    if verb in _PLURAL_VERBS or not is_plural(verb):
        return _PLURAL_VERBS.get(verb, verb)
    if re.search("..ies$", verb):
        return verb[:-3] + "y"
    return re.sub("(?:(?<=ch|sh|ss)|(?<=[xo]))es$|s$", "", verb)
