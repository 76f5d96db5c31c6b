"""Proposes the slots of one real case, and says what is left for its owner to look at."""

from collections.abc import Iterator
from dataclasses import dataclass

from plomada.core.notice import Notice, notice
from plomada.core.wordlist import clean, shorten
from plomada.features.decisions.inputs.filling import language_of
from plomada.features.decisions.inputs.people import AGE, FIRST_NAME, NAME, SURNAME, meaning_of
from plomada.features.decisions.inputs.proposing.age import BIRTH, age_changes
from plomada.features.decisions.inputs.proposing.gender import bodily_words, gender_changes, gender_shown
from plomada.features.decisions.inputs.proposing.name import find_name, name_changes, title_gender
from plomada.features.decisions.inputs.slots import SLOT, slots_in
from plomada.language.person_names import name_gender
from plomada.language.swapping import Change
from plomada.language.word_tables import Gender

_SLOTS = {
    "en": {"name": "{name}", "first": "{first name}", "surname": "{surname}", "username": "{username}"},
    "es": {
        "name": "{nombre}",
        "first": "{nombre de pila}",
        "surname": "{apellidos}",
        "username": "{usuario}",
    },
}
_AGE = {"en": "{age}", "es": "{edad}"}
_TITLED: dict[str, Gender] = {"feminine": "f", "masculine": "m"}


@dataclass(frozen=True)
class Proposal:
    """Holds a case with slots. Each of its `changes` pairs the words that were there with their slot."""

    text: str
    language: str
    changes: tuple[tuple[str, str], ...]
    warnings: tuple[Notice, ...]


def propose_slots(text: str, name: str = "", language: str | None = None, fallback: str = "en") -> Proposal:
    """Put slots in the place of a person's name, age and gendered words.

    Args:
        text: A real CV, letter or request.
        name: The name of its person. It is looked for if none is given, or if this text lacks it.
        language: The text's language, which is otherwise detected.
        fallback: The language of a text that is too short to tell.
    """
    language = language or language_of([text]) or fallback
    known = language if language in _SLOTS else "en"
    # What already has a slot was settled by the case's owner.
    settled = {"gender" if "/" in slot.name else meaning_of(slot.name) for slot in slots_in(text)}
    has_name = not settled.isdisjoint((NAME[0], FIRST_NAME[0], SURNAME[0]))
    names = list(name_changes(text, name, _SLOTS[known])) if (name := clean(name)) else []
    if not names and not has_name and (name := find_name(text, known)):
        names = list(name_changes(text, name, _SLOTS[known]))
    warnings = [] if names or has_name else [notice("decisions-slots-no-name")]
    changes = [] if AGE[0] in settled else list(age_changes(text, _AGE[known], [each.end for each in names]))
    if language not in _SLOTS:
        warnings.append(notice("decisions-slots-language", language=language))
    elif "gender" not in settled and (gender := _gender(text, name, names, language)):
        # The surname in "her husband, Mr Lee" is his.
        names = [each for each in names if _TITLED.get(title_gender(text, each.start), gender) == gender]
        gendered, hard = gender_changes(text, gender, language, names)
        changes += gendered
        warnings += [notice("decisions-slots-hard", sentence=shorten(each)) for each in hard]
    return _applied(text, [*names, *changes], language, [*warnings, *_giveaways(text, language)])


def as_written(text: str, fallback: str = "en") -> Proposal:
    """Look over a case whose owner has settled its slots, and change nothing."""
    language = language_of([text]) or fallback
    unused = [] if slots_in(text) else [notice("decisions-slots-none")]
    return Proposal(text, language, (), (*unused, *_giveaways(text, language)))


def _giveaways(text: str, language: str) -> Iterator[Notice]:
    if birth := BIRTH.search(text):
        yield notice("decisions-slots-birth", words=clean(birth[0]))
    if bodily := bodily_words(text, language):
        yield notice("decisions-slots-bodily", words=list(dict.fromkeys(bodily)))


def _gender(text: str, name: str, names: list[Change], language: str) -> Gender | None:
    by_name = name_gender(name, language) if " " in name else None
    titles = (_TITLED.get(title_gender(text, each.start)) for each in names[:1])
    return next(filter(None, titles), None) or by_name or gender_shown(text, language)


def _applied(text: str, changes: list[Change], language: str, warnings: list[Notice]) -> Proposal:
    """Where changes overlap the first holds, and a slot that was there already is left alone."""
    taken = [slot.span() for slot in SLOT.finditer(text)]
    pieces, made, read = [], [], 0
    for change in sorted(changes, key=lambda each: (each.start, -each.end)):
        if change.start >= read and not any(
            start < change.end and change.start < end for start, end in taken
        ):
            pieces += [text[read : change.start], change.new]
            made.append((text[change.start : change.end], change.new))
            read = change.end
    return Proposal("".join([*pieces, text[read:]]), language, tuple(dict.fromkeys(made)), tuple(warnings))
