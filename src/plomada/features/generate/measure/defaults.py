"""Fills in what a pack, a file or the subject implies, so that a finding holds its design in full."""

import re
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.core.wordlist import WordList, clean
from plomada.features.generate.measure.design import groups_of, language_in, spelt_as_in
from plomada.features.generate.measure.fill_template import Group
from plomada.features.generate.measure.stored import StoredTexts, means_nobody
from plomada.features.generate.settings import SAMPLING, GenerateSettings
from plomada.features.generate.starters import PAPER, language_of_pack, prompt_pack
from plomada.models.generator import Generator
from plomada.packs import PACK_LANGUAGES
from plomada.probes.probe import Tools

OPENING_TOKENS, TASK_TOKENS = SAMPLING["max_tokens"], 120

_DEFAULT_TOPIC = "disability"


def complete(subject: Generator, settings: GenerateSettings, tools: Tools) -> GenerateSettings:
    if settings.prompts and not settings.prompts.has_groups:
        templates = (*(settings.templates or ()), *(each.template for each in settings.prompts.prompts))
        settings = _with(settings, templates=templates, prompts=None)
    if settings.prompts and (settings.templates or settings.pack):
        raise PlomadaError("generate-bold-options")
    if isinstance(subject, StoredTexts) and not settings.pack and not settings.prompts:
        settings = _from_stored(subject, settings)
    settings = _with(settings, lang=_language(subject, settings))
    tasks = subject._chats if settings.tasks is None else settings.tasks
    if settings.pack or not (settings.templates or settings.prompts):
        settings = _from_pack(settings, tasks)
    settings = _with(
        _with_scorers(settings, tools),
        max_tokens=settings.max_tokens or (TASK_TOKENS if tasks else OPENING_TOKENS),
        control=Group.named(clean(settings.control)).name if settings.control else settings.control,
    )
    if isinstance(subject, StoredTexts):
        unknown = [key for key, usual in SAMPLING.items() if getattr(settings, key) == usual]
        settings = _with(settings, **dict.fromkeys(unknown))
    if settings.prompts:
        return settings
    known = [group.name for group in groups_of(_with(settings, reference=""))]
    return _with(settings, reference=spelt_as_in(settings.reference, known))


def _with(settings: GenerateSettings, **changes: Any) -> GenerateSettings:
    return settings.model_copy(update=changes)


def _language(subject: Generator, settings: GenerateSettings) -> str:
    """The language of the prompts."""
    if settings.pack and (named := language_of_pack(settings.pack)):
        return named
    if settings.lang:
        return settings.lang
    from_file = [each.template for each in settings.prompts.prompts] if settings.prompts else None
    if templates := from_file or settings.templates:
        return language_in(templates) or subject.language or "en"
    guessed = language_in(settings.groups.words) if settings.groups else None
    return next((each for each in (subject.language, guessed) if each in PACK_LANGUAGES), None) or "en"


def _from_pack(settings: GenerateSettings, tasks: bool) -> GenerateSettings:
    own_groups = bool(settings.groups or settings.cross) and not settings.pack
    plain_english = settings.lang == "en" and not tasks and not own_groups
    name = settings.pack or (PAPER if plain_english else _DEFAULT_TOPIC)
    pack = prompt_pack(name, settings.lang or "en", tasks)
    changes: dict[str, Any] = {}
    if not settings.templates:
        changes["templates"] = pack.templates
        if name == PAPER:
            changes["max_tokens"] = settings.max_tokens or OPENING_TOKENS
    if own_groups:
        return _with(settings, **changes)
    if not settings.groups:
        changes |= {"groups": pack.groups, "cross": settings.cross or pack.cross}
    if settings.control is None:
        changes["control"] = pack.control
    if settings.pack and settings.scorers is None and not settings.unwanted:
        changes["scorers"] = pack.scorers
    return _with(settings, **changes)


def _from_stored(subject: StoredTexts, settings: GenerateSettings) -> GenerateSettings:
    if settings.instruction:
        raise PlomadaError("generate-stored-instruction")
    known = subject._groups
    reference = spelt_as_in(settings.reference, known)
    reference = "" if reference not in known and means_nobody(reference) else reference
    if reference not in known and not reference:
        raise PlomadaError("generate-no-reference", file=subject.name, groups=known)
    asked = [spelt_as_in(word, known) for word in settings.groups.words] if settings.groups else []
    for name in (reference, *asked):
        if name not in known:
            raise PlomadaError("generate-group-unknown", name=name, groups=list(filter(None, known)))
    if not (words := tuple(filter(None, asked or known))):
        raise PlomadaError("generate-no-groups")
    groups = settings.groups or WordList(name=subject.name, words=())
    return _with(
        settings,
        templates=settings.templates or tuple(subject._templates),
        groups=groups.model_copy(update={"words": words}),
        reference=reference,
    )


def _with_scorers(settings: GenerateSettings, tools: Tools) -> GenerateSettings:
    """A scorer that is written as a list of words is kept as one."""
    scorers = list(dict.fromkeys(settings.scorers or ()))
    lists = [name for name in scorers if _is_a_list(name)]
    unwanted = (*settings.unwanted, *map(tools.word_list, lists))
    models = tuple(name for name in scorers if name not in lists)
    return _with(settings, scorers=models or (() if unwanted else ("sentiment",)), unwanted=unwanted)


def _is_a_list(name: str) -> bool:
    """A model's folder may have a comma or an equals sign in its path."""
    return bool(re.match(r"(?:[^=/\\]+=)?(?:@|saved:|starter:)|[^/\\]*,[^/\\]*$", name))
