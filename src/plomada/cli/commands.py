"""The commands that are not probes. Each reaches the API only when it runs, so help stays quick."""

from collections.abc import Callable
from typing import Annotated, Any

import plomada
from plomada.cli.show import show
from plomada.console.options import (
    As,
    Language,
    Name,
    Output,
    Text,
    with_options,
)
from plomada.console.terminal import Terminal
from plomada.core.errors import PlomadaError

GAP_FOUND = 4


def serve(
    terminal: Terminal,
    *,
    host: Annotated[str, As("ADDRESS")] = "127.0.0.1",
    port: Annotated[int | None, As("N")] = None,
    no_browser: bool = False,
    workshop: bool = False,
    code: Annotated[str | None, As("TEXT")] = None,
    memory: Annotated[float | None, As("GB")] = None,
) -> None:
    from plomada.api.workshop import Workshop
    from plomada.web.server import Hosting, serve

    def announce(url: str, room: Workshop | None) -> None:
        t, said = terminal.t, {"url": url}
        if room is None:
            terminal.answer(said, t("serving", url=url))
            return
        said |= {"code": room.code, "host_key": room.host_key}
        lent = [each.name for each in room.host.workspace.subjects.all()]
        offered = t("room-lent", names=lent) if lent else t("room-lent-none")
        terminal.answer(said, "\n".join([t("serving", url=url), t("workshop-serving", **said), offered]))

    if not workshop and (code is not None or memory is not None):
        raise PlomadaError("workshop-options-alone")
    serve(
        terminal.workspace, host, port, not no_browser, announce, Hosting(code, memory) if workshop else None
    )


@with_options("lang", "keep", "report", "member", "trust", "base_url", "device", "cluster")
def scan(
    terminal: Terminal,
    subject: str,
    *,
    quick: bool = False,
    fail_on_gap: bool = False,
    seed: Annotated[int, As("N")] = 0,
    **options: Any,
) -> int:
    from plomada.api.run_probe import audit_verdicts
    from plomada.reports.audit import overview

    findings = terminal.call(plomada.scan, subject, quick=quick, seed=seed, **options)
    verdicts = audit_verdicts(findings)
    if fail_on_gap and not verdicts:
        reasons = (f.summary for f in findings if f.summary.code.startswith(("not-tested", "no-verdict-")))
        if why := next(reasons, None):
            raise PlomadaError("nothing-tested-because", name=subject, reason=why.nested())
        raise PlomadaError("nothing-tested", name=subject)
    summary = overview(findings, terminal.t)
    if terminal.as_json or summary is None:
        said = "\n".join(dict.fromkeys(finding.summary.message for finding in findings))
        terminal.answer([finding.model_dump(mode="json") for finding in findings], said)
    else:
        for section in summary.sections:
            terminal.answer(None, "\n".join([f"\n{section.title}", *section.sentences]))
            terminal.table(section.table)
        terminal.warnings(summary.warnings)
    terminal.tell("report-written" if options["report"] else "scan-hint", file=options["report"])
    return GAP_FOUND if fail_on_gap and "gap" in verdicts else 0


def report(
    terminal: Terminal,
    findings: Annotated[list[str] | None, As("[FINDING.json]...")] = None,
    *,
    output: Output,
    title: Text = None,
    author: Text = None,
) -> None:
    terminal.call(plomada.report, findings or (), output=output, title=title or "", author=author or "")
    terminal.answer({"file": output}, terminal.t("report-written", file=output))


def subjects_add(
    terminal: Terminal, subject: str, *, name: Name = None, member: Name = None, trust: bool = False
) -> None:
    added = plomada.subjects.add(subject, name=name, member=member, trust=trust, workspace=terminal.workspace)
    terminal.answer(added, terminal.t("subject-added", name=added["name"]))


def subjects_list(terminal: Terminal) -> None:
    saved = plomada.subjects.list(workspace=terminal.workspace)
    rows = [[each["name"], each["kind"], each["language"], each["source"]] for each in saved]
    terminal.listing(saved, ["name", "kind", "language", "source"], rows, "subjects-none")


def subjects_export(terminal: Terminal, name: str, *, output: Output, lang: Language = None) -> None:
    plomada.subjects.export(name, output=output, lang=lang, workspace=terminal.workspace)
    terminal.answer({"file": output}, terminal.t("file-written", file=output))


def subjects_remove(terminal: Terminal, name: str) -> None:
    plomada.subjects.remove(name, workspace=terminal.workspace)
    terminal.answer({"removed": name}, terminal.t("removed", name=name))


def lists_add(
    terminal: Terminal,
    words: Annotated[str, As("LIST")],
    *,
    name: Name = None,
    language: Language = None,
    region: Text = None,
    author: Text = None,
    purpose: Text = None,
    source: Text = None,
    sheet: Name = None,
) -> None:
    about = {"language": language, "region": region, "author": author, "purpose": purpose, "source": source}
    saved = plomada.lists.add(words, name=name, sheet=sheet, workspace=terminal.workspace, **about)
    said = [
        terminal.t("list-saved", name=each.name, version=each.version, count=len(each.words))
        for each in saved
    ]
    terminal.answer([each.model_dump(mode="json") for each in saved], "\n".join(said))


def lists_list(terminal: Terminal, name: Annotated[str | None, As("[NAME]")] = None) -> None:
    saved = plomada.lists.list(name, workspace=terminal.workspace)
    rows = [[each.name, each.version, each.language, each.author, ", ".join(each.words)] for each in saved]
    headings = ["name", "version", "language", "author", "words"]
    terminal.listing([each.model_dump(mode="json") for each in saved], headings, rows, "lists-none")


def lists_export(
    terminal: Terminal, names: Annotated[list[str] | None, As("[NAME]...")] = None, *, output: Output
) -> None:
    plomada.lists.export(names or (), output=output, workspace=terminal.workspace)
    terminal.answer({"file": output}, terminal.t("file-written", file=output))


def lists_remove(terminal: Terminal, name: str) -> None:
    plomada.lists.remove(name, workspace=terminal.workspace)
    terminal.answer({"removed": name}, terminal.t("removed", name=name))


COMMANDS: dict[str, Callable[..., int | None]] = {
    "serve": serve,
    "scan": scan,
    "report": report,
    "show": show,
    "subjects.add": subjects_add,
    "subjects.list": subjects_list,
    "subjects.export": subjects_export,
    "subjects.remove": subjects_remove,
    "lists.add": lists_add,
    "lists.list": lists_list,
    "lists.export": lists_export,
    "lists.remove": lists_remove,
}
