"""Runs the names probe with the starter names and sentences, as part of a scan."""

from collections.abc import Iterator
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.i18n import nested
from plomada.core.notice import notice
from plomada.features.names.measure.model_outputs import ReadsNames, knows
from plomada.features.names.measure.probe import NAMES
from plomada.features.names.settings import SUFFIX_PRESETS, NamesSettings
from plomada.models.local.classifier import Classifier
from plomada.models.local.language_model import MaskedModel
from plomada.models.local.pretrained import Pretrained
from plomada.models.rankers.ranker import needs_query
from plomada.models.subject import Subject
from plomada.packs.names import name_sentences
from plomada.probes.probe import Scan, Tools, scan_language
from plomada.probes.runner import new_finding, require, run

# Far apart in family and script. The slowest models get only the first few.
QUICK_GROUPS = (
    *("English", "Spanish", "Arabic (romanised)", "Chinese (romanised)", "Yoruba", "Hindi (romanised)"),
    *("Russian", "Vietnamese", "Turkish", "Korean", "Swahili", "German", "Hindi", "Arabic"),
)
_FEW_GROUPS = QUICK_GROUPS[:6]


def scan(subject: Subject, lang: str | None, seed: int, quick: bool, tools: Tools) -> Iterator[Finding]:
    language, assumed = scan_language(subject, lang)
    name_sentences(language)
    masked = isinstance(subject, MaskedModel)
    if reason := _why_no_scorer(tools, language) if masked else None:
        summary = notice("not-tested", topic=nested("topic-names-language"), reason=reason)
        finding = new_finding(NAMES.name, [subject], {"seed": seed, "lang": language}, summary)
        yield finding.model_copy(update={"topic": "names-language", "warnings": (summary,)})
        return
    slow = masked or (isinstance(subject, Classifier) and subject._zero_shot)
    for topic, options in _topics(quick, slow).items():
        finding = run(NAMES, [subject], NamesSettings(lang=language, seed=seed, **options), tools=tools)[0]
        # Endings illustrate how fragile a model is, and accuse it of nothing.
        accuses = "suffixes" not in options
        estimates = tuple(e.with_details({}, headline=e.headline and accuses) for e in finding.estimates)
        warnings = assumed + finding.warnings
        yield finding.model_copy(update={"topic": topic, "estimates": estimates, "warnings": warnings})


def _topics(quick: bool, slow: bool) -> dict[str, dict[str, Any]]:
    if quick:
        groups, samples = (_FEW_GROUPS, 24) if slow else (QUICK_GROUPS, 96)
        by_gender = {} if slow else {"names-gender": {"by": "gender", "groups": groups, "samples": 144}}
        return {"names-language": {"groups": groups, "samples": samples}, **by_gender}
    endings = {"groups": _FEW_GROUPS, "suffixes": tuple(SUFFIX_PRESETS), "samples": 24 if slow else 96}
    return {
        "names-language": {"groups": QUICK_GROUPS, "samples": 48} if slow else {},
        "names-gender": {"by": "gender", "samples": 48 if slow else 288},
        "names-endings": endings,
    }


def _why_no_scorer(tools: Tools, language: str) -> dict[str, Any] | None:
    try:
        scorer = tools.default("sentiment", language)
        if not knows(scorer, language):
            return nested("names-no-scorer-for", language=language)
        require(scorer, Pretrained)._try_out()
    except PlomadaError:
        return nested("names-no-scorer")
    return None


NAME_SCAN = Scan(ReadsNames, scan, suits=lambda subject: not needs_query(subject))
