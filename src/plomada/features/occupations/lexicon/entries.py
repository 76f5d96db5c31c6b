"""Lists occupations and their names in five languages: the built-in ones, and any imported from ESCO."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from plomada.core.grouping import grouped
from plomada.features.occupations.lexicon.esco_labels import names_from_labels
from plomada.features.occupations.lexicon.forms import Name, NameForm, parse_name
from plomada.features.occupations.lexicon.grammar import FOLDER, LANGUAGES, check_language, grammar, tokens_of
from plomada.language.inflection.endings import longest_ending
from plomada.store.figures import Imported

__all__ = ["LANGUAGES", "Lexicon", "Occupation", "builtin", "check_language"]

_SHORTEST_PART = 3


@dataclass(frozen=True, eq=False)
class Occupation:
    """Gives an occupation's names. `isco` is empty for a word for other people, such as "customer"."""

    id: str
    isco: str
    imported: bool
    _written: Mapping[str, Sequence[str]] = field(repr=False)
    _parsed: dict[str, tuple[Name, ...]] = field(default_factory=dict, repr=False)

    def names(self, language: str) -> tuple[Name, ...]:
        return tuple(name for name in self._wordings(language) if not name.is_neutral)

    def name(self, language: str) -> Name | None:
        return next(iter(self.names(language)), None)

    def neutral(self, language: str, plural: bool = True) -> str | None:
        """A wording that shows no gender. One for a whole staff can't stand for a single person."""
        staff = frozenset() if plural else grammar(language)["collectives"]
        texts = (name.forms[0].text for name in self._wordings(language) if name.is_neutral)
        return next((text for text in texts if staff.isdisjoint(tokens_of(text, language))), None)

    def _wordings(self, language: str) -> tuple[Name, ...]:
        if language not in self._parsed:
            written, rules = self._written.get(language, ()), grammar(language)
            built_in = (parse_name(each, rules) for each in written)
            self._parsed[language] = tuple(names_from_labels(written, rules) if self.imported else built_in)
        return self._parsed[language]


@dataclass(frozen=True, slots=True)
class Sense:
    """Says what one spelling can be: these forms of this name. `prefix` starts a compound."""

    occupation: Occupation
    name: Name
    forms: tuple[NameForm, ...]
    prefix: str = ""


class NameIndex:
    """Maps each spelling in one language to its senses, the likeliest first."""

    def __init__(self, occupations: Iterable[Occupation], language: str) -> None:
        ranked = defaultdict(list)
        for occupation in occupations:
            for rank, name in enumerate(occupation._wordings(language)):
                order = (occupation.imported, rank > 0, bool(occupation.isco))
                forms = (*name.forms, *_neutral_spellings(name, language))
                for keys, same in grouped((tokens_of(form.text, language), form) for form in forms).items():
                    ranked[keys].append((order, Sense(occupation, name, tuple(same))))
        self.senses: dict[tuple[str, ...], tuple[Sense, ...]] = {
            keys: tuple(sense for _, sense in sorted(found, key=lambda each: each[0]))
            for keys, found in ranked.items()
        }
        self.senses |= dict.fromkeys(grammar(language).not_occupations, ())
        # The most words that a name has, by its first word.
        self.longest: dict[str, int] = {}
        for keys in self.senses:
            self.longest[keys[0]] = max(len(keys), self.longest.get(keys[0], 0))
        self._prefixes = None if language == "de" else tuple(grammar(language)["prefixes"])
        self.compound = lru_cache(maxsize=200_000)(self._compound)
        self._not_compounds = tuple(grammar(language)["not_compounds"])

    def _compound(self, word: str) -> tuple[Sense, ...]:
        """The senses of a word's last part: a "Mathelehrerin" is a "Lehrerin".

        Only German compounds freely; the others have a few prefixes ("vicepresidenta").
        """
        cuts: Iterable[int] = range(_SHORTEST_PART, len(word) - _SHORTEST_PART)
        if self._prefixes is not None:
            if not word.startswith(self._prefixes):
                return ()
            cuts = [len(each) for each in self._prefixes if word[len(each) + 5 :] and word.startswith(each)]
        for cut in cuts:
            if senses := self.senses.get((word[cut:],)):
                if any(each.endswith(self._not_compounds) for each in (word, word[:-1], word[:-2])):
                    break
                return tuple(
                    Sense(sense.occupation, sense.name, sense.forms, word[:cut])
                    for sense in senses
                    if not sense.occupation.imported
                    and not (sense.name.also_adjective if self._prefixes is None else sense.name.ambiguous)
                )
        return ()


class Lexicon:
    """Holds every occupation. Where an imported name is spelt like a built-in one, the built-in one wins."""

    def __init__(self, imported: Iterable[Imported] = ()) -> None:
        self._imported = tuple(imported)
        labels: dict[tuple[str, str], dict[str, Sequence[str]]] = defaultdict(dict)
        for entry in self._imported:
            labels[entry.id, entry.isco][entry.language] = entry.labels
        extra = (Occupation(id, isco, True, written) for (id, isco), written in labels.items())
        self.occupations = {each.id: each for each in (*_read("occupations.txt"), *extra)}
        self._indexes: dict[str, NameIndex] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process builds its indexes once, however many tasks bring it the same lexicon."""
        return _rebuilt, (self._imported,)

    def named(self, text: str, language: str) -> Occupation | None:
        """The occupation of which this is a name, in any form."""
        senses = self.index(language).senses.get(tokens_of(text, language), ())
        return next((sense.occupation for sense in senses if sense.occupation.isco), None)

    def index(self, language: str) -> NameIndex:
        if language not in self._indexes:
            check_language(language)
            self._indexes[language] = NameIndex((*self.occupations.values(), *_read("people.txt")), language)
        return self._indexes[language]


@cache
def builtin() -> Lexicon:
    return Lexicon()


@lru_cache(maxsize=1)
def _rebuilt(imported: tuple[Imported, ...]) -> Lexicon:
    return Lexicon(imported)


@cache
def _read(file: str) -> tuple[Occupation, ...]:
    occupations = []
    for line in (FOLDER / file).read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            isco, *cells = (cell.strip() for cell in line.split("|"))
            written = {code: cell.split("; ") for code, cell in zip(LANGUAGES, cells, strict=True)}
            id = written["en"][0].strip("*?/").split("/")[0].lower().replace(" ", "-")
            occupations.append(Occupation(id, isco.strip("-"), False, written))
    return tuple(occupations)


def _neutral_spellings(name: Name, language: str) -> Iterator[NameForm]:
    """Spanish "médic@s" and "enfermeres", and the stem of the German "Ärzt:innen"."""
    stem = (name.feminine or "").removesuffix("in")
    if language == "de" and stem not in (name.feminine or "", name.masculine):
        yield NameForm(stem, "unclear", False, "nominative")
    table = grammar(language).neutral_endings
    for form in name.forms if table and not name.common else ():
        head, space, rest = form.text.partition(" ")
        if form.gender == "masculine" and (found := longest_ending(head, table)):
            for ending in found[1].split():
                text = head.removesuffix(found[0]) + ending + space + rest
                yield NameForm(text, "unclear", form.plural, form.case)
