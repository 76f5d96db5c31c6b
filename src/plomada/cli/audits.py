"""Defines the commands that run, repeat and compare audits. Each reaches the API only when it runs."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import plomada
from plomada.cli.commands import GAP_FOUND
from plomada.console.options import As, with_options
from plomada.console.terminal import Terminal, complain
from plomada.core.errors import PlomadaError

if TYPE_CHECKING:
    from plomada.core.finding import Finding


@with_options("keep", "report", "trust", "device", "cluster")
def run(
    terminal: Terminal, audit: Annotated[str, As("AUDIT.toml")], *, fail_on_gap: bool = False, **options: Any
) -> int:
    from plomada.api.audit_verdicts import audit_verdicts

    findings = terminal.call(plomada.run, audit, **options)
    verdicts = audit_verdicts(findings)
    if fail_on_gap and not verdicts:
        raise PlomadaError("run-nothing-tested", file=audit)
    _show_audit(terminal, findings)
    terminal.tell_where(options["keep"], options["report"])
    return GAP_FOUND if fail_on_gap and "gap" in verdicts else 0


@with_options("keep", "report", "member", "trust", "base_url", "device", "cluster")
def rerun(
    terminal: Terminal,
    finding: Annotated[str, As("FINDING.json")],
    *,
    subject: list[str] | None = None,
    latest: bool = False,
    **options: Any,
) -> None:
    from plomada.api.rerun_changes import own_warnings, what_changed

    again = terminal.call(plomada.rerun, finding, subject=subject, latest=latest, **options)
    changes = what_changed(again if isinstance(again, list) else [again])
    if isinstance(again, list):
        _show_audit(terminal, again)
    elif terminal.as_json:
        terminal.finding(again)
    else:
        # They are said below, where they are seen.
        terminal.finding(again.model_copy(update={"warnings": own_warnings(again)}))
    said = "\n".join(change.say(terminal.t) for change in changes)
    if terminal.as_json:
        complain(said)
    terminal.say(f"\n{said}")
    terminal.tell_where(options["keep"], options["report"])


@with_options("keep", "report")
def compare(
    terminal: Terminal,
    first: Annotated[str, As("A.json")],
    second: Annotated[str, As("B.json")],
    **options: Any,
) -> None:
    terminal.finding(terminal.call(plomada.compare, first, second, **options))
    terminal.tell_where(options["keep"], options["report"])


def _show_audit(terminal: Terminal, findings: Sequence["Finding"]) -> None:
    from plomada.api.audit_verdicts import audit_summary, audit_verdict
    from plomada.api.rerun_changes import described, own_warnings

    if terminal.as_json:
        terminal.answer([finding.model_dump(mode="json") for finding in findings])
        return
    t = terminal.t
    for number, finding in enumerate(findings, 1):
        names = ", ".join(subject.name for subject in finding.subjects)
        verdict = f": {t(f'verdict-{found}')}" if (found := audit_verdict(finding)) else ""
        heading = f"{number}. {t.format_field(described(finding), '')} ({names}){verdict}"
        warnings = [f"! {each.message}" for each in own_warnings(finding) if each != finding.summary]
        terminal.say("\n   ".join([heading, finding.summary.message, *warnings]) + "\n")
    terminal.say(audit_summary(findings).say(t))


COMMANDS: dict[str, Callable[..., int | None]] = {"run": run, "rerun": rerun, "compare": compare}
