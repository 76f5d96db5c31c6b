"""Defines the commands that download models beforehand, and that export and restore a project."""

from collections.abc import Callable
from typing import Annotated

from plomada.console.options import As
from plomada.console.terminal import Terminal
from plomada.core.errors import ServiceError
from plomada.core.i18n import nested


def download(
    terminal: Terminal,
    *,
    lang: Annotated[str, As("es|en")],
    only: Annotated[list[str] | None, As("PART")] = None,
    country: list[str] | None = None,
    dry_run: bool = False,
) -> int:
    from plomada.api.download import described, fetch, plan
    from plomada.api.subject_resolver import SubjectResolver
    from plomada.workspace import Workspace

    t = terminal.t
    needs = plan(SubjectResolver(Workspace(terminal.workspace)), lang, only or (), country or ())
    coming = [need for need in needs if not need.error]
    for need in coming:
        code = "prepare-size" if need.size else "prepare-no-size"
        terminal.tell(code, part=nested(f"prepare-{need.part}"), name=need.name, size=need.size)
    if total := sum(need.size for need in coming):
        terminal.tell("prepare-total", size=total)
    if not dry_run:
        fetch(needs)
    lines = []
    for need in needs:
        about = {"part": nested(f"prepare-{need.part}"), "name": need.name}
        if need.error:
            lines.append(t("prepare-lacks", problem=need.error.message(t.language), **about))
        elif need.passed_over:
            lines.append(t("prepare-instead", better=need.passed_over, **about))
    missing = sum(bool(need.error) for need in needs)
    if dry_run:
        lines.append(t("prepare-dry"))
    else:
        lines.append(t("prepare-incomplete" if missing else "prepare-done", count=missing, total=len(needs)))
    terminal.answer(described(needs, t.language, dry_run), "\n".join(lines))
    return ServiceError.exit_status if missing and not dry_run else 0


def project_export(terminal: Terminal, file: str) -> None:
    from plomada.api.projects import export_project, held

    said = export_project(file, terminal.workspace).described(file, terminal.t)
    terminal.answer_and_warn(said, terminal.t("project-exported", file=file, held=held(said)))


def project_restore(terminal: Terminal, file: str) -> None:
    from plomada.api.projects import held, restore_project

    said = restore_project(file, terminal.workspace).described(file, terminal.t)
    terminal.answer_and_warn(said, terminal.t("project-restored", file=file, held=held(said)))


COMMANDS: dict[str, Callable[..., int | None]] = {
    "download": download,
    "project.export": project_export,
    "project.restore": project_restore,
}
