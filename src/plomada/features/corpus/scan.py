"""Scans a corpus by running `corpus groups` on every starter topic."""

from collections.abc import Iterator

from plomada.core.finding import Finding
from plomada.core.progress import advance
from plomada.features.corpus.measure.groups import GROUPS
from plomada.features.corpus.settings import GroupSettings
from plomada.models.corpus import Corpus
from plomada.packs import TOPICS, pack
from plomada.probes.probe import Scan, Tools, scan_language
from plomada.probes.runner import run


def scan(corpus: Corpus, lang: str | None, seed: int, quick: bool, tools: Tools) -> Iterator[Finding]:
    language, assumed = scan_language(corpus, lang)
    for done, topic in enumerate(TOPICS):
        advance("scanning", done, len(TOPICS), name=corpus.name)
        settings = GroupSettings(between=pack(language, topic).extremes, lang=language, seed=seed)
        finding = run(GROUPS, [corpus], settings)[0]
        yield finding.model_copy(update={"topic": topic, "warnings": assumed + finding.warnings})


CORPUS_SCAN = Scan(Corpus, scan)
