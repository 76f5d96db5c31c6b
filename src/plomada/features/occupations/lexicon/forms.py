"""Makes all the forms of an occupation's name, from the short way in which the lexicon writes it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from plomada.features.occupations.lexicon.grammar import GENDERS, Gender, Grammar, grammar
from plomada.language.inflection.declension import declined, feminine_of
from plomada.language.inflection.romance import elides

_NOTES = re.compile(r"(\*?)(\?[fm]?)?$")
_LINKS = frozenset({"of", "for", "in", "at", "für", "im", "der", "des", "von", "am", "zur"})


@dataclass(frozen=True, slots=True)
class NameForm:
    """Spells a name in one gender, number and case. A neutral wording has the gender "unclear"."""

    text: str
    gender: Gender
    plural: bool
    case: str
    after_article: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Name:
    """Holds one name of an occupation, in every form. `masculine` and `feminine` are nominative singulars.

    `also_adjective`: it is a verb or an adjective too.
    `also_thing`: the genders in which it names a thing too.
    """

    masculine: str | None
    feminine: str | None
    forms: tuple[NameForm, ...]
    also_adjective: bool = False
    also_thing: tuple[Gender, ...] = ()

    @property
    def common(self) -> bool:
        """Whether one form serves both genders."""
        return self.masculine is not None and self.masculine == self.feminine

    @property
    def ambiguous(self) -> bool:
        return self.also_adjective or bool(self.also_thing)

    @property
    def is_neutral(self) -> bool:
        return self.masculine is None and self.feminine is None

    def _spellings(self, *features: object) -> list[NameForm]:
        return [form for form in self.forms if (form.gender, form.plural, form.case) == features]

    def form(self, gender: Gender, plural: bool = False, case: str = "nominative") -> str | None:
        return next((form.text for form in self._spellings(gender, plural, case)), None)

    def with_article(self, gender: Gender, language: str) -> str | None:
        """The nominative singular with its definite article. None if the name lacks that gender."""
        if not (forms := self._spellings(gender, False, "nominative")):
            return None
        text = max(forms, key=lambda form: form.after_article).text
        if language == "fr" and elides(text):
            return f"l'{text}"
        return f"{grammar(language).definite[gender]} {text}"

    def is_spelled(self, written: str) -> bool:
        return any(form.text.casefold() == written.casefold() for form in self.forms)


@dataclass(frozen=True)
class NameWord:
    """Spells one word of a name in each gender. Either may be empty."""

    masculine: str
    feminine: str
    role: str = "fixed"  # or "noun", or "adjective"


def parse_name(written: str, rules: Grammar) -> Name:
    """Reads a name in the notation that is explained at the top of data/occupations.txt."""
    notes = _NOTES.search(written)
    assert notes is not None
    parts = written[: notes.start()].removeprefix("~").split()
    head = head_of([part for part in parts if part[0] != "+"], rules.language)
    head = [place for place, part in enumerate(parts) if part[0] != "+"][head]
    neutral = written.startswith("~")
    words = [_word(part, place == head, neutral, rules) for place, part in enumerate(parts)]
    if neutral:
        forms = (NameForm(f.text, "unclear", f.plural, f.case) for f in _forms(words, "feminine", rules))
        return Name(None, None, tuple(forms), bool(notes[1]), ("unclear",) if notes[2] else ())
    things = {None: (), "?": GENDERS, "?m": GENDERS[:1], "?f": GENDERS[1:]}[notes[2]]
    return build_name(words, rules, bool(notes[1]), things)


def build_name(words: Sequence[NameWord], rules: Grammar, adjective: bool, thing: tuple[Gender, ...]) -> Name:
    """Declines the words in both genders. `adjective` and `thing` say what else the name can be."""
    masculine, feminine = (_forms(words, gender, rules) for gender in GENDERS)
    his, hers = (forms[0].text if forms else None for forms in (masculine, feminine))
    return Name(his, hers, (*masculine, *feminine), adjective, thing)


def head_of(words: Sequence[str], language: str) -> int:
    """The place of the noun that the other words describe."""
    if language not in ("en", "de"):
        return 0
    return next((place for place, word in enumerate(words) if place and word in _LINKS), len(words)) - 1


def _word(part: str, is_head: bool, neutral: bool, rules: Grammar) -> NameWord:
    role = "adjective" if part[0] == "+" else "noun" if is_head else "fixed"
    part = part.removeprefix("+")
    if "/" in part:
        masculine, feminine = part.split("/")
        return NameWord(masculine, feminine, role)
    if role == "fixed" or neutral or part.endswith("="):
        return NameWord(part.removesuffix("="), part.removesuffix("="), role)
    return NameWord(part, feminine_of(part, rules.feminine[role]), role)


def _forms(words: Sequence[NameWord], gender: Gender, rules: Grammar) -> list[NameForm]:
    lemmas = [word.masculine if gender == "masculine" else word.feminine for word in words]
    if not all(lemmas):
        return []
    slots = list(product((False, True), rules.cases))
    spellings = [
        [[lemma]] * len(slots)
        if word.role == "fixed"
        else declined(lemma, rules.declension["adjective" if word.role == "adjective" else gender])
        for word, lemma in zip(words, lemmas, strict=True)
    ]
    forms = []
    for slot, (plural, case) in enumerate(slots):
        for choice in product(*(each[slot] for each in spellings)):
            text = " ".join(choice)
            forms.append(NameForm(text.replace("^", ""), gender, plural, case, "^" in text))
    return forms
