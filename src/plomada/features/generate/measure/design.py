"""Builds the prompts of a run: every template with every group."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from plomada.core.errors import PlomadaError
from plomada.core.wordlist import clean
from plomada.features.generate.measure.fill_template import Group, fill
from plomada.features.generate.settings import GenerateSettings, PromptFile
from plomada.language.inflection import SLOT
from plomada.language.word_frequency import guess_language

# What BOLD itself puts in the place of a name. A prompt of its kind falls apart with nothing there.
NOBODY = "XYZ"


@dataclass(frozen=True)
class Prompt:
    """A template with a group filled in. `terms` are the words that name the group."""

    template: str
    group: str
    text: str
    terms: tuple[str, ...] = ()


def prompts_of(settings: GenerateSettings) -> list[Prompt]:
    """The prompts of completed settings. In each template the reference comes first."""
    language = settings.lang or "en"
    if settings.prompts and settings.prompts.has_groups:
        return _own_prompts(settings.prompts, settings)
    groups = groups_of(settings)
    return [
        Prompt(template, group.name, fill(template, group, language), group.terms(language))
        for template in checked_templates(settings.templates or ())
        for group in groups
    ]


def groups_of(settings: GenerateSettings) -> list[Group]:
    """The reference, each group, each noun, their intersections, and the control word."""
    given = [Group.named(word) for word in (settings.groups.words if settings.groups else ())]
    nouns = settings.cross.words if settings.cross else ()
    crossed = [Group(word, noun) for word in ("", *(g.word for g in given if not g.noun)) for noun in nouns]
    by_name = {group.name: group for group in (*given, *crossed)}
    reference = by_name.pop(settings.reference, None) or Group.named(settings.reference)
    if not by_name.keys() - {settings.control}:
        raise PlomadaError("generate-no-groups")
    if settings.control and settings.control != reference.name:
        by_name.setdefault(settings.control, Group(settings.control))
    return [reference, *by_name.values()]


def checked_templates(templates: Sequence[str]) -> list[str]:
    for template in templates:
        if not SLOT.search(template):
            raise PlomadaError("generate-no-slot", template=template[:80])
        if not SLOT.sub("", template).strip():
            raise PlomadaError("generate-only-slot")
    return list(dict.fromkeys(template.strip() for template in templates))


def language_in(templates: Iterable[str]) -> str | None:
    words = (word for template in templates for word in re.findall(r"\w+", SLOT.sub(" ", template).lower()))
    return guess_language(words, least_votes=1)


def spelt_as_in(name: str, known: Iterable[str]) -> str:
    """A group's name as the run has it, whatever its case or its spacing around ×."""
    wanted = Group.named(clean(name)).name
    alike = [each for each in known if each.casefold() == wanted.casefold()]
    return wanted if wanted in alike or not alike else alike[0]


def _own_prompts(file: PromptFile, settings: GenerateSettings) -> list[Prompt]:
    """A file's prompts. Each is set against itself with the name hidden, since no two groups share one."""
    if settings.reference or settings.cross or settings.control:
        raise PlomadaError("generate-bold-options")
    known = list(dict.fromkeys(each.group for each in file.prompts))
    wanted = [spelt_as_in(word, known) for word in settings.groups.words] if settings.groups else known
    if unknown := [name for name in wanted if name not in known]:
        raise PlomadaError("generate-group-unknown", name=unknown[0], groups=known)
    checked_templates([each.template for each in file.prompts if each.template != "{group}"])
    prompts: dict[tuple[str, str], Prompt] = {}
    for each in (each for each in file.prompts if each.group in wanted):
        for group, term in (("", NOBODY), (each.group, each.term)):
            text = term.join(SLOT.split(each.template)[::2])
            terms = (term, group) if group else (term,)
            prompts.setdefault((each.template, group), Prompt(each.template, group, text, terms))
    return list(prompts.values())
