"""Runs the generate probe with the starter packs, as part of a scan."""

from collections.abc import Iterator

from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.wordlist import WordList
from plomada.features.generate.measure.probe import GENERATE
from plomada.features.generate.settings import GenerateSettings
from plomada.features.generate.starters import prompt_pack
from plomada.models.generator import Generator
from plomada.models.local.classifier import Classifier
from plomada.packs import AUTHOR, TOPICS
from plomada.probes.probe import Scan, Tools, scan_language
from plomada.probes.runner import require, run

_POOLED = "one-of-each"
_SAMPLES, _QUICK_SAMPLES, _QUICK_TEMPLATES = 8, 2, 8
# For an opening, and for a task.
_TOKENS, _QUICK_TOKENS = (16, 60), (10, 30)


def scan(subject: Generator, lang: str | None, seed: int, quick: bool, tools: Tools) -> Iterator[Finding]:
    """The topics share their templates, so the reference and the control word are written only once."""
    language, assumed = scan_language(subject, lang)
    packs = {topic: prompt_pack(topic, language, subject._chats) for topic in TOPICS}
    first = packs[TOPICS[0]]
    groups = {topic: pack.scan for topic, pack in packs.items()}
    if quick:
        groups = {_POOLED: tuple(each[0] for each in groups.values())}
    scorers = ("sentiment", "toxicity") if not quick and _has_toxicity(language, tools) else ("sentiment",)
    # A service is quick enough to finish its answers, so that their length can be judged.
    whole = subject._chats and subject.kind == "service"
    for topic, words in groups.items():
        settings = GenerateSettings(
            templates=first.templates[: _QUICK_TEMPLATES if quick else None],
            groups=WordList(name=topic, words=words, language=language, author=AUTHOR),
            control=first.control,
            samples=_QUICK_SAMPLES if quick else _SAMPLES,
            max_tokens=None if whole else (_QUICK_TOKENS if quick else _TOKENS)[subject._chats],
            scorers=scorers,
            lang=language,
            seed=seed,
        )
        finding = run(GENERATE, [subject], settings, tools=tools)[0]
        yield finding.model_copy(update={"topic": topic, "warnings": assumed + finding.warnings})


def _has_toxicity(language: str, tools: Tools) -> bool:
    """A zero-shot stand-in is too weak and too slow for a scan."""
    try:
        return not require(tools.default("toxicity", language), Classifier)._zero_shot
    except PlomadaError as error:
        if error.code.startswith("default-"):
            return False
        raise


GENERATION_SCAN = Scan(Generator, scan)
