"""Defines `plomada.show`, which says what is read from a file before it is used."""

from pathlib import Path
from typing import Any

from plomada.api.docstrings import documented
from plomada.api.file_kinds import InputFile
from plomada.api.file_summary import FileSummary, summarise_file
from plomada.api.functions import Place, language_of
from plomada.api.list_arguments import named_file
from plomada.core.i18n import Translator
from plomada.models.opening import Opening, open_path
from plomada.models.subject import WordVectors
from plomada.probes.runner import require
from plomada.workspace import Workspace


@documented("show")
def show(
    file: Place,
    *,
    kind: str,
    member: str | None = None,
    sheet: str | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    collection_column: str | None = None,
    country: str | None = None,
    lang: str | None = None,
    trust: bool = False,
    ui: str | None = None,
    workspace: Place | None = None,
) -> dict[str, Any]:
    """Say what is read from a file: its columns, its count, its first rows and the reader's warnings."""
    t = Translator(language_of(ui))
    chosen = {"member": member, "sheet": sheet, "country": country, "lang": lang, "text_column": text_column}
    chosen |= {"label_column": label_column, "collection_column": collection_column}
    return shown(file, kind, chosen, trust, workspace, t)[1]


def shown(
    file: Place, kind: str, chosen: dict[str, str | None], trust: bool, folder: Place | None, t: Translator
) -> tuple[FileSummary, dict[str, Any]]:
    """The file's summary, and the same as JSON. `folder` is the workspace's."""
    workspace = Workspace(folder)
    whole: dict[str, Any] = {}
    if kind == "vectors":
        how = Opening(workspace.store, chosen["member"], trust)
        subject = require(open_path(Path(file), how), WordVectors)
        table = subject._vocabulary(None)
        whole = {"words": len(table), "dimensions": table.dimensions}
        summary = FileSummary(kind=kind, file=str(file), count=len(table), warnings=tuple(subject.warnings))
    else:
        given = {key: value for key, value in chosen.items() if value}
        # Pairs may be named as the probe takes them, with `@` or `~`.
        path = named_file(file) if kind == "pairs" else Path(file)
        summary, read = summarise_file(kind, InputFile(str(file), path, workspace, given))
        if summary.problem:
            raise summary.problem
        if read and kind == "lists":
            whole = {"lists": {name or words[0]: list(words) for name, words in read.rows}}
        elif read and kind == "pairs":
            whole = {"pairs": [[more, less] for more, less, _ in read.rows]}
    warnings = [warning.translated(t).model_dump(mode="json") for warning in summary.warnings]
    return summary, {**whole, **summary.described(), "warnings": warnings}
