"""Finds the occupations in one text, and reports them as a finding that has no subject."""

from collections.abc import Sequence

from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.i18n import nested
from plomada.core.limits import TEXT_LENGTH
from plomada.core.notice import Notice, notice
from plomada.features.occupations.graph import Graph
from plomada.features.occupations.lexicon.grammar import check_language
from plomada.features.occupations.mentions.finder import find_all
from plomada.features.occupations.mentions.helper_models import Models
from plomada.features.occupations.mentions.llm import find_with_llm
from plomada.features.occupations.mentions.mention import Mention
from plomada.features.occupations.results import MentionRow, ModelControl
from plomada.language.word_frequency import guess_language
from plomada.models.generator import Generator
from plomada.probes.probe import Tools
from plomada.probes.results import ResultTypes
from plomada.probes.runner import new_finding, require
from plomada.store.figures import FOLDER

FIND = "occupations.find"
RESULTS = ResultTypes(evidence=MentionRow, controls=ModelControl)


class MentionReader:
    """Holds what one run reads occupations with: the workspace's lexicon, helper models and a `finder`."""

    def __init__(self, finder: str | None, rules_only: bool, tools: Tools) -> None:
        self._finder, self._tools = finder, tools
        self._warnings: list[Notice] = []
        self.graph = Graph(tools.folder(FOLDER), tools.lent(FOLDER))
        self.models = Models(None if rules_only else tools.open)

    def found_by_llm(self, texts: Sequence[str], language: str) -> list[list[Mention]] | None:
        """The mentions that the finder names in each text, or None where there is no finder."""
        if not self._finder:
            return None
        generator, saved = require(self._tools.open(self._finder), Generator), self._tools.folder("replies")
        found, self._warnings = find_with_llm(texts, language, generator, saved, self.models, self.graph)
        return found

    def warnings(self) -> list[Notice]:
        return self._warnings + self.models.notices()

    def controls(self) -> list[ModelControl]:
        used = self.models.used.items()
        return [{"control": "model", "name": name, "fingerprint": fingerprint} for name, fingerprint in used]


def find_occupations(
    text: str, language: str, finder: str | None, rules_only: bool, seed: int, tools: Tools
) -> Finding:
    check_language(language)
    TEXT_LENGTH.check(len(text), "text")
    if not text.strip():
        raise PlomadaError("occupations-text-empty")
    reader = MentionReader(finder, rules_only, tools)
    by_llm = reader.found_by_llm([text], language)
    [mentions] = by_llm or find_all([text], language, lexicon=reader.graph.lexicon, models=reader.models)
    warnings = reader.warnings()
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
    evidence, controls = tuple(map(_row, mentions)), tuple(reader.controls())
    parts = {"evidence": evidence, "controls": controls, "warnings": tuple(warnings)}
    return new_finding(FIND, [], settings, summary, **parts)


def _row(mention: Mention) -> MentionRow:
    return {
        "text": mention.text,
        "isco": mention.isco,
        "gender": mention.gender,
        "how": mention.how,
        "rule": mention.rule,
        "found": mention.found,
        "entry": mention.occupation,
        "span": [mention.start, mention.end],
        "cue": list(mention.cue) if mention.cue else None,
        "plural": mention.plural,
        "inclusive": mention.inclusive,
    }
