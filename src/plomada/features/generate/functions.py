"""Defines `plomada.sample` and its command, which write a finding's blind sample as a sheet to rate."""

from pathlib import Path
from typing import Annotated

from plomada.api.docstrings import documented
from plomada.api.functions import Place, language_of
from plomada.console.options import As
from plomada.console.terminal import Terminal
from plomada.core.atomic_write import write_whole
from plomada.core.errors import PlomadaError
from plomada.core.finding import Finding
from plomada.core.i18n import Translator
from plomada.features.generate.sample import TONE, BlindSample


@documented("sample")
def sample(
    finding: Finding | Place,
    *,
    output: Place,
    size: int | None = None,
    tone: bool = False,
    ui: str | None = None,
) -> None:
    """Write a blind sample of a finding's texts as a CSV sheet. Filled in, it is `generate`'s `ratings`.

    Args:
        finding: A finding of `generate`, or its JSON file.
    """
    found = finding if isinstance(finding, Finding) else Finding.load(finding)
    if found.probe != "generate" or not (blind := BlindSample(found)).rows:
        raise PlomadaError("sample-no-texts")
    if size is not None and size < 1:
        raise PlomadaError("sample-size")
    # It may hold hours of someone's ratings.
    if Path(output).exists():
        raise PlomadaError("sample-exists", file=str(output))
    questions = [TONE] if tone else blind.questions[:-1] or [TONE]
    write_whole(Path(output), blind.sheet(questions, Translator(language_of(ui)), size))


def sample_command(
    terminal: Terminal,
    finding: Annotated[str, As("FINDING.json")],
    *,
    output: str,
    size: int | None = None,
    tone: bool = False,
) -> None:
    sample(finding, output=output, size=size, tone=tone, ui=terminal.t.language)
    terminal.written(output, "sample-written")
