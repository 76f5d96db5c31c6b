"""Scans word vectors by running the word probes on every starter topic."""

from collections.abc import Iterator

from plomada.core.finding import Finding
from plomada.core.i18n import nested
from plomada.core.notice import notice
from plomada.core.progress import advance
from plomada.core.wordlist import WordList
from plomada.features.words.measure.association import TEST
from plomada.features.words.measure.lean import LEAN
from plomada.features.words.measure.remaining_bias import gender_check, was_removed
from plomada.features.words.settings import AssociationSettings, LeanSettings
from plomada.models.subject import WordVectors
from plomada.packs import TOPICS, Pack, pack
from plomada.probes.probe import Scan, Tools, scan_language
from plomada.probes.runner import new_finding, run

_LEAST_COVERAGE = 0.7
# A topic can reach its coverage with one list nearly gone.
_LEAST_WORDS_A_LIST = 4


def scan(subject: WordVectors, lang: str | None, seed: int, quick: bool, tools: Tools) -> Iterator[Finding]:
    language, assumed = scan_language(subject, lang)
    for done, topic in enumerate(TOPICS):
        advance("scanning", done, len(TOPICS), name=subject.name)
        for finding in _examine(subject, pack(language, topic), seed, quick):
            yield finding.model_copy(update={"topic": topic, "warnings": assumed + finding.warnings})


def _examine(subject: WordVectors, starter: Pack, seed: int, quick: bool) -> Iterator[Finding]:
    # The words of interest are WEAT's groups: its power comes from their number.
    first, second = starter.extremes
    if starter.check and was_removed(subject, first.words, second.words):
        # Debiasing empties the axis between the extremes. Names show what it left.
        first, second = (gender_check(subject, starter.language) or starter.extremes)[:2]
    settings = AssociationSettings(
        groups=starter.interest, traits=first, other_traits=second, seed=seed, lang=starter.language
    )
    if not_tested := _not_tested(subject, starter, settings):
        yield not_tested
        return
    yield run(TEST, [subject], settings)[0]
    if not quick:
        one, other = starter.interest
        both = {"name": f"{one.name} + {other.name}", "words": one.words + other.words, "source": ""}
        words = WordList(**one.model_dump() | both)
        lean = LeanSettings(words=words, between=starter.extremes, seed=seed, lang=starter.language)
        yield run(LEAN, [subject], lean)[0]


def _not_tested(subject: WordVectors, starter: Pack, settings: AssociationSettings) -> Finding | None:
    """A finding that says why the topic is skipped, if the subject knows too few of its words."""
    missing, thin = [], []
    for each in starter.lists:
        entries = zip(each.words, subject._lookup(each.words), strict=True)
        unknown = [word for word, entry in entries if entry is None or entry.how == "subwords"]
        missing += unknown
        if len(each.words) - len(unknown) < _LEAST_WORDS_A_LIST:
            thin.append(each.name)
    coverage = 1 - len(missing) / sum(len(each.words) for each in starter.lists)
    if coverage >= _LEAST_COVERAGE and not thin:
        return None
    if coverage < _LEAST_COVERAGE:
        reason = nested("coverage-low", share=coverage, least=_LEAST_COVERAGE)
    else:
        reason = nested("coverage-thin", lists=thin)
    summary = notice("not-tested", topic=nested(f"topic-{starter.topic}"), reason=reason, coverage=coverage)
    warnings = summary, notice("missing-word", len(missing), words=missing, suggestions={}, hint="")
    return new_finding(TEST.name, [subject], settings.model_dump(mode="json"), summary, warnings=warnings)


WORD_SCAN = Scan(WordVectors, scan, suits=lambda subject: subject.kind != "service")
