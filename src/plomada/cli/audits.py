"""The commands that run, repeat and compare audits. Each reaches the API only when it runs."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated

import plomada
from plomada.cli.commands import GAP_FOUND
from plomada.console.options import Address, As, Cluster, Device, File, Name
from plomada.console.terminal import Terminal, complain
from plomada.core.errors import PlomadaError

if TYPE_CHECKING:
    from plomada.core.finding import Finding


def run(
    terminal: Terminal,
    audit: Annotated[str, As("AUDIT.toml")],
    *,
    fail_on_gap: bool = False,
    keep: bool = False,
    report: File = None,
    trust: bool = False,
    device: Device = None,
    cluster: Cluster = None,
) -> int:
    from plomada.api.run_probe import audit_verdicts

    findings = plomada.run(
        audit,
        keep=keep,
        report=report,
        trust=trust,
        device=device,
        cluster=cluster,
        ui=terminal.t.language,
        workspace=terminal.workspace,
    )
    verdicts = audit_verdicts(findings)
    if fail_on_gap and not verdicts:
        raise PlomadaError("run-nothing-tested", file=audit)
    _show_audit(terminal, findings)
    terminal.tell_where(keep, report)
    return GAP_FOUND if fail_on_gap and "gap" in verdicts else 0


def rerun(
    terminal: Terminal,
    finding: Annotated[str, As("FINDING.json")],
    *,
    subject: Annotated[list[str] | None, As("SUBJECT")] = None,
    latest: bool = False,
    keep: bool = False,
    report: File = None,
    member: Name = None,
    trust: bool = False,
    base_url: Address = None,
    device: Device = None,
    cluster: Cluster = None,
) -> None:
    from plomada.api.rerun_changes import what_changed

    again = plomada.rerun(
        finding,
        subject=subject,
        latest=latest,
        keep=keep,
        report=report,
        member=member,
        trust=trust,
        base_url=base_url,
        device=device,
        cluster=cluster,
        ui=terminal.t.language,
        workspace=terminal.workspace,
    )
    changes = what_changed(again if isinstance(again, list) else [again])
    if isinstance(again, list):
        _show_audit(terminal, again)
    elif terminal.as_json:
        terminal.finding(again)
    else:
        # They are said below, where they are seen.
        others = tuple(warning for warning in again.warnings if not warning.code.startswith("rerun-"))
        terminal.finding(again.model_copy(update={"warnings": others}))
    said = "\n".join(change.say(terminal.t) for change in changes)
    if terminal.as_json:
        complain(said)
    else:
        terminal.answer(None, f"\n{said}")
    terminal.tell_where(keep, report)


def compare(
    terminal: Terminal,
    first: Annotated[str, As("A.json")],
    second: Annotated[str, As("B.json")],
    *,
    keep: bool = False,
    report: File = None,
) -> None:
    language, workspace = terminal.t.language, terminal.workspace
    terminal.finding(
        plomada.compare(first, second, keep=keep, report=report, ui=language, workspace=workspace)
    )
    terminal.tell_where(keep, report)


def _show_audit(terminal: Terminal, findings: Sequence["Finding"]) -> None:
    from plomada.api.audits import audit_summary, audit_verdict
    from plomada.api.rerun_changes import described

    if terminal.as_json:
        terminal.answer([finding.model_dump(mode="json") for finding in findings])
        return
    t = terminal.t
    for number, finding in enumerate(findings, 1):
        names = ", ".join(subject.name for subject in finding.subjects)
        verdict = f": {t(f'verdict-{found}')}" if (found := audit_verdict(finding)) else ""
        lines = [
            f"{number}. {t.format_field(described(finding), '')} ({names}){verdict}",
            finding.summary.message,
        ]
        lines += [
            f"! {w.message}"
            for w in finding.warnings
            if w != finding.summary and not w.code.startswith("rerun-")
        ]
        terminal.answer(None, "\n   ".join(lines) + "\n")
    terminal.answer(None, audit_summary(findings).say(t))


COMMANDS: dict[str, Callable[..., int | None]] = {"run": run, "rerun": rerun, "compare": compare}
