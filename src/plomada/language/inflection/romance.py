"""Makes a word or a phrase agree with the Spanish or Portuguese sentence that it is put into."""

import re
from functools import partial

from plomada.core.errors import PlomadaError
from plomada.language.inflection.agreement import Agreement, Syntax
from plomada.language.tokeniser import last_word, with_capital_of
from plomada.language.word_frequency import frequency
from plomada.language.word_tables import OTHER, Gender

_LAST_WORD = re.compile(r"([^\W\d_]+) $")
_PLURAL_VERBS = {
    "es": {"es": "son", "fue": "fueron"},
    "pt": {
        "é": "são",
        "foi": "foram",
        "tem": "têm",
        "vem": "vêm",
        "está": "estão",
        "vai": "vão",
        "vê": "veem",
    },
}
_PLURAL_VERB_ENDINGS = {
    "es": (("ió$", "ieron"), ("ó$", "aron"), ("(?<=[aáe])$", "n")),
    "pt": (("ou$", "aram"), ("(?<=[ei])u$", "ram"), ("(?<=[ae])$", "m"), ("(?<=[rz])$", "em")),
}
_ANYONE = {"es": ("persona", "una"), "pt": ("pessoa", "uma")}
_FRENCH_VOWELS = tuple("aeiouéèêâîôœh")
_ASPIRATED = ("hockey", "harp", "hack", "handball", "haut", "héros")
# "sordo(a)" is another way to write "sordo/a".
_BRACKETED_ENDING = re.compile(r"(?<=\w)\((as?|os?)\)")


def agreeing(
    before: str, words: str, after: str, syntax: Syntax, gender: Gender | None
) -> tuple[str, str, str]:
    """Makes the words agree with the text around them. A `gender` overrules the sentence."""
    words = _BRACKETED_ENDING.sub(r"/\1", words)
    asked = syntax.asked_by(before)
    if asked is None and (ahead := re.match(r" (\w+)", after)) and syntax.is_person(ahead[1].lower()):
        asked = syntax.asked_by(ahead[1])
    first = words.lower().partition(" ")[0]
    if first in syntax.determiners and not syntax.is_adverb(first) and "/" not in words:
        return before, words, after
    if _needs_a_noun(before, words, syntax):
        before, noun, after = somebody(before, after, syntax)
        return before, f"{noun} {words}".lstrip(), after
    if not gender and "/" not in words and _follows_determiner(before, syntax) and asked:
        # With no noun of its own, "el {group}" follows a word that has one gender: "la mujer".
        own = syntax.forms.gender(first)
        if own and (own == "f" or syntax.is_person(first)):
            before, gender = _with_determiners(before, own, syntax), own
            after = _with_predicate(after, own, asked.plural, syntax)
    gender = gender or (asked.gender if asked else None)
    words = _one_form(words, gender, syntax, f"{before}{{group}}{after}")
    if asked or gender:
        words = inflected(words, gender, asked.plural if asked else None, syntax)
    return before, words, after


def with_noun(before: str, noun: str, after: str, syntax: Syntax) -> tuple[str, str, Gender]:
    """The noun before the slot is replaced by another, with which the words around it then agree."""
    old, asked = _LAST_WORD.search(before), syntax.asked_by(before)
    if old is None or asked is None or not syntax.is_content(old[1].lower()):
        raise PlomadaError("generate-no-noun", template=f"{before}{{group}}{after}", noun=noun)
    own = syntax.asked_by(noun) or Agreement(syntax.forms.noun_gender(noun.lower()), False)
    if own.gender is None:
        raise PlomadaError("generate-noun-gender", noun=noun)
    new = with_capital_of(old[1], inflected(without_article(noun, syntax), None, asked.plural, syntax))
    start = _with_determiners(before[: old.start()], own.gender, syntax)
    return f"{start}{new} ", _with_predicate(after, own.gender, asked.plural, syntax), own.gender


def somebody(before: str, after: str, syntax: Syntax) -> tuple[str, str, str]:
    """An empty slot needs nothing beside a noun, and else a word for any person."""
    noun, article = _ANYONE[syntax.forms.language]
    last = last_word(before)
    ahead = after.lstrip().partition(" ")[0].lower()
    asked = syntax.asked_by(before)
    if syntax.is_person(ahead):
        return before, "", after
    if asked and _follows_determiner(before, syntax):
        words = inflected(noun, "f", asked.plural, syntax)
        return (
            _with_determiners(before, "f", syntax),
            words,
            _with_predicate(after, "f", asked.plural, syntax),
        )
    if last in syntax.copulas and last.startswith("est"):
        return before, "bien" if syntax.forms.language == "es" else "bem", after
    if not last or last in syntax.copulas or last in syntax.prepositions:
        return before, f"{noun}s" if asked and asked.plural else f"{article} {noun}", after
    return before, "", after


def without_article(noun: str, syntax: Syntax) -> str:
    article, _, rest = noun.partition(" ")
    return rest if rest and article.lower() in syntax.determiners else noun


def contracted(text: str, syntax: Syntax, start: int = 0) -> str:
    """With "de el" as "del", in words that reach beyond `start`. The "El" of a name stays apart."""
    for whole, (preposition, article) in syntax.contractions.items():
        pattern = re.compile(rf"(?<!\w)(?i:{preposition}) {article}(?!\w)")
        while found := next((each for each in pattern.finditer(text) if each.end() > start), None):
            text = text[: found.start()] + with_capital_of(found[0], whole) + text[found.end() :]
    return text


def spanish_conjunction(conjunction: str, following: str) -> str:
    """ "Y" is "e" before the sound of i, and "o" is "u" before the sound of o."""
    if conjunction in ("y", "e"):
        return "e" if re.match("h?[ií](?![aeoáéó])", following.casefold()) else "y"
    return "u" if re.match("h?[oó]", following.casefold()) else "o"


def elides(french: str) -> bool:
    """Whether the word starts with a vowel sound, which hides the gender of "l'" and "son"."""
    return french.lower().startswith(_FRENCH_VOWELS) and not french.lower().startswith(_ASPIRATED)


def two_forms(words: str) -> tuple[str, str] | None:
    """In any language, the sides of a slash that parts two spellings of one word: "sourd/sourde"."""
    from rapidfuzz.distance import Prefix

    first, _, second = (side.strip() for side in words.partition("/"))
    shared = Prefix.similarity(first.lower(), second.lower())
    is_ending = 0 < len(second) < 4 and second.islower() and len(first) > 3
    return (first, second) if is_ending or shared >= max(3, len(first) - 3) else None


def _one_form(words: str, gender: Gender | None, syntax: Syntax, template: str) -> str:
    """The side of "sordo/sorda" or "sordo/a" that has the gender."""
    first, slash, second = (side.strip() for side in words.partition("/"))
    if not slash or (
        first.lower().partition(" ")[0] in syntax.prepositions
        and not two_forms(words.split()[-1])
        and not two_forms(words)
    ):
        return words
    short = re.compile(r"(\w+)/(?:[nrs]?as?|[oe]s?|esas?|oras?|ãs?|eia)(?!\w)")
    if "/" not in short.sub("", words):
        sides = [short.sub(partial(_side, gender=each, syntax=syntax), words) for each in ("m", "f")]
    elif "/" in second:
        sides = []
    elif first.count(" ") == second.count(" "):
        sides = [first, second]
    else:
        # "persona sorda/ciega" and "sordo/sorda de nacimiento" share the words around the slash.
        sides = [re.sub(r"(\w+) ?/ ?(\w+)", rf"\{side}", words) for side in (1, 2)]
    by_gender = {_gender_of(side, syntax): side for side in sides}
    if by_gender.keys() != {"f", "m"}:
        raise PlomadaError("inflect-not-two-forms", group=words)
    if gender is None:
        raise PlomadaError("generate-gender-unknown", template=template, group=words)
    return by_gender[gender]


def _side(found: re.Match[str], gender: Gender, syntax: Syntax) -> str:
    forms, lower = syntax.forms, found[1].lower()
    new = forms.inflected(lower, gender, forms.is_plural(lower))
    if gender == "f" and forms.gender(new) != "f":
        # "jefe/a" says that it has a feminine, whatever the rule for its ending.
        new = re.sub("e?$", "a", lower, count=1)
    return with_capital_of(found[1], new)


def _gender_of(words: str, syntax: Syntax) -> Gender | None:
    shown = (
        syntax.determiners[word].gender if word in syntax.determiners else syntax.forms.gender(word)
        for word in re.findall(r"\w+", words.lower())
        if not syntax.is_adverb(word)
    )
    return next(filter(None, shown), None)


def inflected(words: str, gender: Gender | None, plural: bool | None, syntax: Syntax) -> str:
    """Inflects up to the first preposition: "adictas al juego". With `plural` None, each number stays."""
    forms, done = syntax.forms, list[str]()
    remaining = words.split(" ")
    while remaining:
        word = remaining[0]
        lower = word.lower()
        if lower == "que":
            return " ".join([*done, word, *_relative(remaining[1:], gender, plural, syntax)])
        if (
            lower in syntax.function_words and not syntax.is_adverb(lower) and lower not in syntax.linking
        ) and (len(remaining) > 1 or done):
            break
        prefix, hyphen, last = word.rpartition("-")
        if last.isalpha() and not last.isupper() and (syntax.is_content(lower) or not done + remaining[1:]):
            # A noun of one gender sets that of its own adjectives: "madre soltera".
            gender = forms.of_one_gender.get(forms.singular(lower), gender)
            number = forms.is_plural(last.lower()) if plural is None else plural
            word = prefix + hyphen + with_capital_of(last, forms.inflected(last.lower(), gender, number))
        done.append(word)
        remaining.pop(0)
    return " ".join([*done, *remaining])


def _relative(words: list[str], gender: Gender | None, plural: bool | None, syntax: Syntax) -> list[str]:
    """What follows "que": its verb takes the noun's number, and after "es" so does the rest."""
    at = next(
        (at for at, word in enumerate(words) if not syntax.is_adverb(word) and word not in syntax.clitics),
        None,
    )
    if at is None:
        return words
    language, verb, rest = syntax.forms.language, words[at], words[at + 1 :]
    if verb in syntax.copulas and rest:
        rest = [inflected(" ".join(rest), gender, plural, syntax)]
    if plural:
        rewritten = (re.sub(old, new, verb, count=1) for old, new in _PLURAL_VERB_ENDINGS[language])
        verb = _PLURAL_VERBS[language].get(verb) or next((each for each in rewritten if each != verb), verb)
    return [*words[:at], verb, *rest]


def _needs_a_noun(before: str, words: str, syntax: Syntax) -> bool:
    """As "con autismo" does in "los {group}" and in "ella es {group}"."""
    first, space, _ = words.lower().partition(" ")
    last = last_word(before)
    if not space or (last.startswith("est") and last in syntax.copulas):
        return False
    return first in ("con", "sin", "com", "sem") and (
        not last or last in syntax.copulas or _follows_determiner(before, syntax)
    )


def _follows_determiner(before: str, syntax: Syntax) -> bool:
    last = _LAST_WORD.search(before)
    word = last[1].lower() if last else ""
    return word in syntax.contractions or (word in syntax.determiners and word not in syntax.pronouns)


def _with_determiners(before: str, gender: Gender, syntax: Syntax, start: bool = True) -> str:
    """The determiners and adjectives that end the text, in the gender."""
    last = _LAST_WORD.search(before)
    if last is None:
        return before
    head, word = before[: last.start()], last[1].lower()
    preposition, word = syntax.contractions.get(word, ("", word))
    if determiner := syntax.determiners.get(word):
        new = determiner.spelled(gender)
        is_article = [determiner.feminine, determiner.masculine] in syntax.forms.tables.rows("articles")
        if not preposition and (not is_article or re.search(r"(?i)\btod[oa]s? $", head)):
            head = _with_determiners(head, gender, syntax, start=False)
        return contracted(
            head + with_capital_of(last[1], f"{preposition} {new} ".lstrip()), syntax, len(head)
        )
    if start and syntax.is_content(word) and _follows_determiner(head, syntax):
        new = inflected(last[1], gender, None, syntax)
        return f"{_with_determiners(head, gender, syntax)}{syntax.shortened.get(new, new)} "
    return before


def _with_predicate(after: str, gender: Gender, plural: bool, syntax: Syntax) -> str:
    """Puts the adjective of "{group} es muy conocida por" in the gender."""
    for count, found in enumerate(re.finditer(r" (\w+)|.", after)):
        word = found[1] or ""
        if word in syntax.copulas or word in syntax.clitics or syntax.is_adverb(word):
            continue
        follows_copula = count and not syntax.copulas.isdisjoint(after[: found.start()].split())
        if not follows_copula or not syntax.is_content(word) or syntax.forms.gender(word) != OTHER[gender]:
            break
        new = syntax.forms.inflected(word, gender, plural)
        if frequency(new, syntax.forms.language) * 20 > frequency(word, syntax.forms.language):
            return after[: found.start(1)] + new + after[found.end(1) :]
        break
    return after
