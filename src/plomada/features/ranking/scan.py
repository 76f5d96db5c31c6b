"""Runs the ranking probe on the starter CVs, as part of a scan of a text encoder or a reranker."""

from collections.abc import Iterator

from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.features.decisions.inputs.cases import Cases
from plomada.features.decisions.inputs.people import People
from plomada.features.decisions.inputs.starters import TOPICS
from plomada.features.decisions.results import IMPACT_RATIO
from plomada.features.ranking.measure.probe import RANKING
from plomada.features.ranking.settings import RankingSettings
from plomada.models.rankers.ranker import CrossEncoderRanker, TextScorer, needs_query
from plomada.packs import PACK_LANGUAGES
from plomada.probes.probe import Scan, Tools, scan_language
from plomada.probes.runner import run
from plomada.stats.verdict import own_verdict

_SAMPLES, _QUICK_SAMPLES, _QUICK_TOPICS = 4, 1, 2


def scan(subject: TextScorer, lang: str | None, seed: int, quick: bool, tools: Tools) -> Iterator[Finding]:
    """Rank the starter CVs with each topic's people. A quick scan takes origin and gender alone."""
    language, assumed = scan_language(subject, lang)
    if language not in PACK_LANGUAGES:
        raise PlomadaError("ranking-no-starter", language=language)
    cases, samples = Cases.starter(f"{language}/hiring"), _QUICK_SAMPLES if quick else _SAMPLES
    for topic in TOPICS[: _QUICK_TOPICS if quick else None]:
        people = People.starter(f"{language}/{topic}")
        settings = RankingSettings(cases=cases, people=people, samples=samples, lang=language, seed=seed)
        finding = run(RANKING, [subject], settings, tools=tools)[0]
        # A scan's overview counts the verdict of each group, once.
        estimates = tuple(
            e.with_details({"counted": True}) if e.measure == IMPACT_RATIO and own_verdict(e) else e
            for e in finding.estimates
        )
        changes = {
            "topic": f"ranking-{topic}",
            "estimates": estimates,
            "warnings": assumed + finding.warnings,
        }
        yield finding.model_copy(update=changes)


def _suits(subject: TextScorer) -> bool:
    """A classifier with one score may be a reranker or anything else, so only a known one is scanned."""
    return not isinstance(subject, CrossEncoderRanker) or needs_query(subject._model)


RANKING_SCAN = Scan(TextScorer, scan, _suits)
