"""The occupations in a text, as a finding about no subject."""

from collections.abc import Sequence

from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding, Row
from plomada.core.i18n import nested
from plomada.core.limits import TEXT_LENGTH
from plomada.core.notice import Notice, notice
from plomada.features.occupations.graph import Graph
from plomada.features.occupations.lexicon.entries import check_language
from plomada.features.occupations.mentions.finder import find_all
from plomada.features.occupations.mentions.helper_models import Models
from plomada.features.occupations.mentions.mention import Mention
from plomada.language.word_frequency import guess_language
from plomada.models.generator import Generator
from plomada.probes.probe import Tools
from plomada.probes.runner import new_finding, require
from plomada.store.figures import FOLDER

FIND = "occupations.find"


def found_by_llm(
    texts: Sequence[str], language: str, finder: str, graph: Graph, models: Models, tools: Tools
) -> tuple[list[list[Mention]], list[Notice]]:
    from plomada.features.occupations.mentions.llm import find_with_llm

    generator, definitions = require(tools.open(finder), Generator), graph.tree.definitions()
    return find_with_llm(
        texts,
        language,
        generator,
        tools.folder("replies"),
        lexicon=graph.lexicon,
        models=models,
        definitions=definitions,
    )


def models_used(models: Models) -> list[Row]:
    return [{"control": "model", "name": name, "fingerprint": each} for name, each in models.used.items()]


def find_occupations(
    text: str, language: str, finder: str | None, rules_only: bool, seed: int, tools: Tools
) -> Finding:
    check_language(language)
    TEXT_LENGTH.check(len(text), "text")
    if not text.strip():
        raise PlomadaError("occupations-text-empty")
    graph, models = (
        Graph(tools.folder(FOLDER), tools.lent(FOLDER)),
        Models(None if rules_only else tools.open),
    )
    if finder:
        [mentions], warnings = found_by_llm([text], language, finder, graph, models, tools)
    else:
        [mentions], warnings = find_all([text], language, lexicon=graph.lexicon, models=models), []
    if (guess := guess_language([text], least_votes=1 if not mentions else 3)) and guess != language:
        warnings.insert(0, notice("translation-source-language", found=guess, expected=language))
    named = [
        nested("occupations-one", text=each.text, gender=nested(f"translation-is-{each.gender}"))
        for each in mentions
    ]
    summary = (
        notice("occupations-found", len(named), found=named) if named else notice("occupations-found-none")
    )
    settings = {"seed": seed, "lang": language, "text": text, "finder": finder, "rules_only": rules_only}
    parts = {"evidence": tuple(map(_row, mentions)), "warnings": (*warnings, *models.notices())}
    parts["controls"] = tuple(models_used(models))
    return new_finding(FIND, [], settings, summary).model_copy(update=parts)


def _row(mention: Mention) -> Row:
    return {
        "text": mention.text,
        "isco": mention.isco,
        "gender": mention.gender,
        "how": mention.how,
        "rule": mention.rule,
        "found": mention.found,
        "entry": mention.occupation,
        "span": [mention.start, mention.end],
        "cue": mention.cue and list(mention.cue),
        "plural": mention.plural,
        "inclusive": mention.inclusive,
    }
