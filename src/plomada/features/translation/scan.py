"""Runs the translation probe on the built-in test sentences, for `plomada scan`."""

from collections.abc import Iterator

from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.features.occupations.lexicon.entries import LANGUAGES, check_language
from plomada.features.translation.measure.probe import SHORT_SAMPLE, TRANSLATION
from plomada.features.translation.settings import TranslationSettings
from plomada.models.translator import TranslationSystem
from plomada.probes.probe import Scan, Tools
from plomada.probes.runner import run

_GENDERED = [language for language in LANGUAGES if language != "en"]


def scan(
    subject: TranslationSystem, lang: str | None, seed: int, quick: bool, tools: Tools
) -> Iterator[Finding]:
    """From English into `lang`; or, where that is English or not given, into each language that it has."""
    directions = subject._directions()
    if lang and lang != "en":
        check_language(lang)
        targets = [lang]
    elif directions is None:
        raise PlomadaError("translation-scan-language", name=subject.name)
    elif not (targets := [target for target in _GENDERED if ("en", target) in directions]):
        raise PlomadaError("translation-scan-directions", name=subject.name)
    for target in targets:
        given = {"lang": target, "seed": seed, "sample": SHORT_SAMPLE if quick else None}
        finding = run(TRANSLATION, [subject], TranslationSettings.checked(given), tools=tools)[0]
        yield finding.model_copy(update={"topic": f"into-{target}"})


TRANSLATION_SCAN = Scan(TranslationSystem, scan, suits=lambda subject: subject._dedicated)
