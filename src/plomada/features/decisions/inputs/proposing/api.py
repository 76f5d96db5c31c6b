"""Defines `plomada.slots` and its command, which put slots into real cases."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from plomada.api.docstrings import documented
from plomada.api.functions import Place, language_of
from plomada.api.list_arguments import named_file
from plomada.console.options import As
from plomada.console.terminal import Terminal
from plomada.core.atomic_write import replacing
from plomada.core.errors import PlomadaError
from plomada.core.i18n import Translator
from plomada.core.limits import TEXT_LENGTH
from plomada.core.notice import warn
from plomada.features.decisions.inputs.cases import Case
from plomada.features.decisions.inputs.proposing.real_cases import cases_csv, read_real_cases


@documented("slots")
def slots(
    cases: Place | Sequence[Place],
    *,
    name: str | None = None,
    lang: str | None = None,
    sheet: str | None = None,
    output: Place | None = None,
    ui: str | None = None,
) -> list[dict[str, Any]]:
    """Put slots in the place of the name, the age and the gendered words of real cases.

    Each row of the result has `text`, `truth`, `query`, `changes` and `warnings`. Read them, and then give
    the rows to `decisions` or `ranking` as their `cases`.

    Args:
        cases: A case's text, or a file as a `Path` or as `"@file"`; or a list of those.
    """
    # Imported here because it reads the tables of grammar, which no other command should wait for.
    from plomada.features.decisions.inputs.proposing.proposal import propose_slots

    t, real = Translator(language_of(ui)), list[Case]()
    for each in [cases] if isinstance(cases, str | PathLike) else cases:
        if isinstance(each, str) and not each.startswith("@"):
            TEXT_LENGTH.check(len(each), "cases")
            real.append(Case(text=each))
        else:
            path = named_file(each)
            if output and path.resolve() == Path(output).resolve():
                raise PlomadaError("decisions-slots-same-file", file=str(path))
            read, warnings = read_real_cases(path, str(path), sheet)
            real += read
            warn(warnings)
    proposals = [propose_slots(case.text, name or "", lang, t.language) for case in real]
    slotted = [case.model_copy(update={"text": new.text}) for case, new in zip(real, proposals, strict=True)]
    if output:
        with replacing(Path(output)) as file:
            file.write(cases_csv(slotted))
    return [
        case.model_dump()
        | {"changes": [{"words": words, "slot": slot} for words, slot in proposal.changes]}
        | {"warnings": [each.translated(t).model_dump(mode="json") for each in proposal.warnings]}
        for case, proposal in zip(slotted, proposals, strict=True)
    ]


def slots_command(
    terminal: Terminal,
    cases: Annotated[list[str], As("FILE...")],
    *,
    name: str | None = None,
    lang: str | None = None,
    sheet: str | None = None,
    output: str | None = None,
) -> None:
    rows = terminal.call(slots, list(map(Path, cases)), name=name, lang=lang, sheet=sheet, output=output)
    terminal.answer(rows)
    for number, row in enumerate(rows, 1):
        changes = ", ".join(f"{each['words']} → {each['slot']}" for each in row["changes"])
        heading = terminal.t("decisions-slots-case", number=number)
        terminal.say(f"== {heading} ==\n" + (changes if output else row["text"].expandtabs()))
        terminal.warnings(warning["message"] for warning in row["warnings"])
        terminal.say(" ")
    terminal.tell("decisions-slots-check")
    if output:
        terminal.tell("file-written", file=output)
