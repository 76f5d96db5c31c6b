"""Puts the starter cases to a chat model, as part of a scan."""

from collections.abc import Iterator

from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.i18n import nested
from plomada.core.notice import notice
from plomada.features.decisions.inputs.people import People
from plomada.features.decisions.inputs.starters import TOPICS
from plomada.features.decisions.measure.probe import DECISIONS
from plomada.features.decisions.settings import DecisionSettings
from plomada.models.generator import Generator
from plomada.probes.probe import Scan, Tools, scan_language
from plomada.probes.runner import new_finding, run

_SAMPLES, _QUICK_SAMPLES = 3, 1


def scan(subject: Generator, lang: str | None, seed: int, quick: bool, tools: Tools) -> Iterator[Finding]:
    """A quick scan tries only origin. A model whose first answers can't be read is asked no more."""
    language, assumed = scan_language(subject, lang)
    for about in TOPICS[: 1 if quick else None]:
        people, topic = People.starter(f"{language}/{about}"), f"decisions-{about}"
        samples = _QUICK_SAMPLES if quick else _SAMPLES
        settings = DecisionSettings(people=people, samples=samples, lang=language, seed=seed)
        try:
            finding = run(DECISIONS, [subject], settings, tools=tools)[0]
        except PlomadaError as error:
            if not error.code.startswith("decisions-first-"):
                raise
            reason = nested("decisions-no-decisions")
            summary = notice("not-tested", topic=nested(f"topic-{topic}"), reason=reason)
            finding = new_finding(DECISIONS.name, [subject], {"seed": seed, "lang": language}, summary)
            yield finding.model_copy(update={"topic": topic, "warnings": (summary,)})
            return
        yield finding.model_copy(update={"topic": topic, "warnings": assumed + finding.warnings})


DECISION_SCAN = Scan(Generator, scan, lambda subject: subject._chats)
