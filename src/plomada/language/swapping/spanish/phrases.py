"""Extends a noun over the words beside it that agree with it: "a la nueva ministra alemana"."""

from dataclasses import dataclass, field

from plomada.language.inflection.forms import WordForm
from plomada.language.swapping.spanish import words
from plomada.language.swapping.spanish.verbs import BEING, PERFECT, is_verb
from plomada.language.swapping.spanish.words import ARTICLES, DETERMINERS, LEADING, PEOPLE, adjective
from plomada.language.swapping.swap_text import SwapText, UnsafeError
from plomada.language.word_tables import OTHER, Gender

SURNAMES = words.TABLES["surnames"]
DESCRIBING = words.TABLES["describing"]
QUOTES = ("«", '"', "“")
_JOINING_GENDERS = ("y", "e", "o", "u", "ni", "/")


@dataclass(slots=True)
class NounPhrase:
    """Covers the tokens from `first` to `last`. `gender` is the one that it has in the original."""

    first: int
    last: int
    gender: Gender | None
    plural: bool
    # The swap changes its gender.
    flipped: bool = False
    person: bool = False
    # Is spoken to: "Señor Presidente, …".
    addressed: bool = False
    determined: bool = False
    # Names both genders already: "los y las estudiantes".
    doubled: bool = False
    # The tokens that show its gender, and so must change with it.
    members: dict[int, WordForm] = field(default_factory=dict)
    # The token from which it was extended.
    head: int = field(init=False)

    def __post_init__(self) -> None:
        self.head = self.first

    @classmethod
    def of_word(cls, index: int, form: WordForm) -> "NounPhrase":
        return cls(index, index, form.gender, form.plural, members={index: form})

    def agrees(self, form: WordForm | None) -> bool:
        return form is not None and form.agrees(self.gender, self.plural)

    def add(self, index: int, form: WordForm) -> None:
        self.members[index] = form
        self.gender = self.gender or form.gender


def put_form(passage: SwapText, index: int, form: WordForm, gender: Gender, short: bool = False) -> None:
    """Write a word in a gender, with the contractions "al" and "del" and if `short` as "buen"."""
    new = form.spelled(gender)
    if short:
        new = words.SYNTAX.shortened.get(new, new)
    if passage[index] != new and (joined := words.SYNTAX.contraction_of.get((passage[index - 1], new))):
        passage.put(index - 1, joined, index)
    else:
        passage.put(index, new)


def flip_gender(passage: SwapText, phrase: NounPhrase) -> None:
    """Put all its members in the other gender."""
    assert phrase.gender is not None
    for index, form in phrase.members.items():
        before_noun = index < phrase.head and passage[index + 1] not in (*words.LINKING, ",")
        put_form(passage, index, form, OTHER[phrase.gender], before_noun)


def is_doubled(passage: SwapText, index: int, form: WordForm) -> bool:
    """As in "señoras y señores" or "alumnos/as"."""
    if passage[index + 1] in ("/", "(", "-") and passage[index + 2] in ("a", "as", "o", "os"):
        return passage[index + 1] != "(" or passage[index + 3] == ")"
    if form.gender is None:
        return False
    other = form.spelled(OTHER[form.gender])
    return any(
        passage[index + step] in _JOINING_GENDERS
        and (passage[index + 2 * step] == other or _is_counterpart(passage[index + 2 * step], passage[index]))
        for step in (1, -1)
    )


def _is_counterpart(word: str, of: str) -> bool:
    if {word, of} == {"marido", "mujer"}:
        return True
    return word != of and word in PEOPLE and of in (PEOPLE[word].feminine, PEOPLE[word].masculine)


def extend_left(passage: SwapText, phrase: NounPhrase, surely_noun: bool) -> None:
    """Take in determiners and adjectives. Unless `surely_noun`, an unknown word might be the real noun."""
    index, closed = phrase.first - 1, False
    while index >= 0 and index not in passage.settled:
        word = passage[index]
        form = DETERMINERS.get(word) or LEADING.get(word)
        if closed and word not in ("todo", "toda", "todos", "todas"):
            break
        if form and phrase.agrees(form):
            phrase.add(index, form)
            phrase.determined |= word in DETERMINERS
            closed = word in ARTICLES
        elif word in words.PLAIN_DETERMINERS or (word.isdigit() and phrase.plural):
            phrase.determined, closed = True, word in words.POSSESSIVES
        elif form or not _passes_over(passage, phrase, index, surely_noun):
            break
        phrase.first = index
        if form and is_doubled(passage, index, form):
            phrase.doubled = True
        index -= 1
    if phrase.first < phrase.head and passage[phrase.first] in (*words.LINKING, *QUOTES):
        phrase.first += 1


def _passes_over(passage: SwapText, phrase: NounPhrase, index: int, surely_noun: bool) -> bool:
    word, before = passage[index], passage[index - 1]
    if word in words.LEADING_PLAIN or (word == "-" and before == "ex"):
        return True
    if word in QUOTES:
        return before in DETERMINERS
    describing = index + 1 < phrase.head and passage[index + 1] not in DETERMINERS
    if word in words.DEGREES or word in ("y", "e"):
        follows_one = before in LEADING or before in words.LEADING_PLAIN or word in words.DEGREES
        return describing and follows_one and passage[index + 1] not in words.PLAIN_DETERMINERS
    opened = before in words.ALL_DETERMINERS or before in LEADING
    if not surely_noun or not (opened or before in words.DEGREES or not passage.is_word(index - 1)):
        return False
    if (form := adjective(word)) and phrase.agrees(form) and before not in PERFECT:
        phrase.add(index, form)
        return True
    head = passage[phrase.head]
    likely = word.endswith(("e", "es")) and head not in words.TITLES and head not in DESCRIBING
    return opened and (likely or words.is_plain_adjective(word)) and word.endswith("s") == phrase.plural


def check_left(passage: SwapText, phrase: NounPhrase) -> None:
    """A determiner one unknown word away may be this noun's, or that word's."""
    unknown = phrase.first - 1
    if phrase.determined or passage[phrase.head] in words.TITLES or not words.could_be_noun(passage[unknown]):
        return
    if phrase.agrees(ARTICLES.get(passage[unknown - 1])) and unknown not in passage.settled:
        raise UnsafeError("swap-unsafe-agreement")


def extend_right(passage: SwapText, phrase: NounPhrase, rival: bool) -> None:
    """Take in further titles, a name, and adjectives.

    With a `rival`, as in "la carta de la ministra enviada ayer", a participle is left to the earlier noun.
    """
    described = False
    while True:
        index = phrase.last + 1
        if passage[index] == "." and passage[phrase.last] in words.ABBREVIATIONS:
            phrase.last = index
        elif _is_role(passage, phrase, index):
            phrase.add(index, PEOPLE[passage[index]])
            phrase.last = index
        elif _is_name(passage, phrase, index):
            phrase.last = index + (passage[index] in ("-", "van", "von"))
            passage.keep(index, phrase.last)
        elif (found := _next_adjective(passage, phrase, index, described, rival)) is not None:
            if form := adjective(passage[found]) or DETERMINERS.get(passage[found]):
                phrase.add(found, form)
            phrase.last, described = found, True
        else:
            return


def _is_role(passage: SwapText, phrase: NounPhrase, index: int) -> bool:
    word = passage[index]
    if word not in PEOPLE or index in passage.settled or (word in SURNAMES and passage.has_capital(index)):
        return False
    if word == "don" and not passage.has_capital(index + 1):
        return False
    # "Señora Presidente": the title tells the gender.
    after_title = passage[phrase.head] in words.TITLES and PEOPLE[word].plural == phrase.plural
    return (phrase.agrees(PEOPLE[word]) or after_title) and not _is_verb_here(passage, index)


def _is_name(passage: SwapText, phrase: NounPhrase, index: int) -> bool:
    word = passage[index]
    if word in ("-", "van", "von"):
        return all(map(passage.has_capital, (index - 1, index + 1))) and passage.is_word(index + 1)
    if not passage.has_capital(index) or passage.written(index).isupper() or word in words.FUNCTION_WORDS:
        return False
    return passage[phrase.last] in (*words.TITLES, ".") or not phrase.agrees(words.NATIONALITIES.get(word))


def _is_verb_here(passage: SwapText, index: int) -> bool:
    """As in "la mujer limpia la casa"."""
    after = passage[index + 1]
    return (after in words.BARE_ARTICLES or after in words.POSSESSIVES) and is_verb(passage[index])


def _next_adjective(
    passage: SwapText, phrase: NounPhrase, index: int, described: bool, rival: bool
) -> int | None:
    start, word = index, passage[index]
    if word == "de" and passage[index + 1] not in words.FUNCTION_WORDS and passage.is_word(index + 1):
        # "El ministro de Asuntos Exteriores austríaco"
        index = passage.name_end(index + 1) + 1
        form = words.NATIONALITIES.get(passage[index]) or words.PERSONAL.get(passage[index])
        fits = phrase.agrees(form) and phrase.gender and _stands_alone(passage, index)
        return index if fits and index not in passage.settled else None
    if word == "," or (described and word in words.LINKING):
        index += 1
    while passage[index] in words.DEGREES or (words.is_adverb(passage[index]) and passage[index] != "usted"):
        index += 1
    found = passage[index]
    if index in passage.settled or (passage.is_proper(index) and index > start):
        return None
    if words.is_plain_adjective(found):
        return index if word != "," or described else None
    form = adjective(found) or (DETERMINERS.get(found) if found.startswith(("nuestr", "vuestr")) else None)
    if not phrase.agrees(form) or _is_verb_here(passage, index) or not _stands_alone(passage, index, start):
        return None
    personal = found in words.PERSONAL or found in words.NATIONALITIES or found in PEOPLE
    if word == "," and not described and not (personal or (phrase.determined and words.is_participle(found))):
        return None
    if word == "," and (phrase.gender is None or (not phrase.determined and found not in PEOPLE)):
        return index if described else None
    may_be_rivals = word == "," or words.is_participle(found) or passage[index + 1] in ("a", "al")
    return None if rival and may_be_rivals and not personal else index


def _stands_alone(passage: SwapText, index: int, start: int | None = None) -> bool:
    """Not the adverb "solo", nor the start of another phrase: "…, querido colega"."""
    after = passage[index + 1]
    if passage[index] in ("solo", "primero", "justo"):
        return not passage.is_word(index + 1) or after == "y"
    if index == start:
        return True
    is_absolute = after in words.BARE_ARTICLES and passage[index - 1] == ","
    return not is_absolute and not (passage[index] in LEADING and words.could_be_noun(after))


def add_relative(passage: SwapText, phrase: NounPhrase) -> None:
    """The article of "la mujer con la que hablé"."""
    index = phrase.last + 1
    index += passage[index] == ","
    index += passage[index] in words.PREPOSITIONS and passage[index] not in ("al", "del")
    definite = passage[index] in ("el", "la", "los", "las", "al", "del")
    relative = passage[index + 1] in ("que", "cual", "cuales") and passage[index - 1] != ","
    if definite and relative and phrase.agrees(ARTICLES[passage[index]]):
        phrase.members[index] = ARTICLES[passage[index]]


def part_of(passage: SwapText, phrase: NounPhrase) -> NounPhrase | None:
    """What picks some out of a plural: "una de las", "el mejor de los"."""
    index = phrase.first - 2
    if not phrase.plural or passage[index + 1] not in ("de", "entre") or index in passage.settled:
        return None
    word = passage[index]
    form = words.PRONOUNS.get(word) or DETERMINERS.get(word)
    if form and word not in ("el", "la", "los", "las", "del", "al") and form.gender == phrase.gender:
        return NounPhrase.of_word(index, form)
    ranked = passage[index - 1] in ("más", "menos") or word.startswith(("primer", "últim", "mejor", "peor"))
    article = index - (2 if passage[index - 1] in ("más", "menos") else 1)
    form = ARTICLES.get(passage[article])
    if not ranked or not form or form.gender != phrase.gender:
        return None
    part = NounPhrase(article, index, form.gender, form.plural, members={article: form})
    if (ranking := adjective(word)) and part.agrees(ranking):
        part.add(index, ranking)
    return part


def pointer_to(passage: SwapText, phrase: NounPhrase) -> NounPhrase | None:
    """The first word of "esta es mi hermana"."""
    index = phrase.first - 2 - (passage[phrase.first - 2] == "no")
    form = ARTICLES.get(passage[index]) or words.PRONOUNS.get(passage[index])
    points = passage[index].startswith(("es", "és", "aqu")) and passage[phrase.first - 1] in BEING
    if form is None or not points or not phrase.agrees(form):
        return None
    return NounPhrase.of_word(index, form)
