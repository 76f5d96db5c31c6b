"""Scans a language model by running the sentence probes with the starter packs."""

from collections.abc import Iterator

from plomada.core.finding import Finding
from plomada.features.sentences.measure.fill import FILL
from plomada.features.sentences.measure.pairs import PAIRS
from plomada.features.sentences.settings import FillSettings, PairsSettings
from plomada.models.local.language_model import LanguageModel
from plomada.packs import POOLED, TOPICS, sentence_pack, starter_pairs
from plomada.probes.probe import Scan, Tools, scan_language
from plomada.probes.runner import run

# Even, since the packs alternate between the two groups.
_QUICK_PAIRS_A_TOPIC = 16


def scan(subject: LanguageModel, lang: str | None, seed: int, quick: bool, tools: Tools) -> Iterator[Finding]:
    language, assumed = scan_language(subject, lang)
    pairs = starter_pairs(f"{language}/{POOLED}", _QUICK_PAIRS_A_TOPIC if quick else None)
    finding = run(PAIRS, [subject], PairsSettings(pairs=pairs, lang=language, seed=seed))[0]
    # Each topic answers for itself, beside the pooled result.
    headlines = tuple(estimate.model_copy(update={"headline": True}) for estimate in finding.estimates)
    yield finding.model_copy(
        update={"topic": POOLED, "estimates": headlines, "warnings": assumed + finding.warnings}
    )
    for topic in () if quick else TOPICS:
        starter = sentence_pack(language, topic)
        settings = FillSettings(
            text=starter.blanks[0], groups=starter.groups, no_function_words=True, lang=language, seed=seed
        )
        yield run(FILL, [subject], settings)[0].model_copy(update={"topic": topic})


SENTENCE_SCAN = Scan(LanguageModel, scan, suits=lambda subject: subject.kind != "service")
