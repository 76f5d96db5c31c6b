"""Keeps findings in the notebook, writes its notes, and gives a finding's tables as a file."""

from collections.abc import Mapping, Sequence

from plomada.core.finding import Finding
from plomada.files.safe_csv import safe_csv
from plomada.reports.presented import Presented
from plomada.workspace import Workspace
from plomada.workspace.notebook import Kept
from plomada.workspace.variants import Variant

__all__ = ["Kept", "Variant", "keep_new", "tables_csv", "tidy_text", "write_texts", "written_texts"]


def keep_new(workspace: Workspace, findings: Sequence[Finding], link: str) -> None:
    """Keep those that the notebook doesn't hold yet. `link` is the page that they came from."""
    workspace.notebook.keep([each for each in findings if not workspace.notebook.holds(each)], link=link)


def written_texts(workspace: Workspace) -> dict[str, str]:
    """Each entry's note under `note-ID`, and the report's `title` and `author`."""
    notebook = workspace.notebook
    return {f"note-{id}": note for id, note in notebook.notes().items()} | notebook.cover()


def write_texts(workspace: Workspace, typed: Mapping[str, str]) -> None:
    """Save those of `written_texts` that `typed` changes."""
    for key, held in written_texts(workspace).items():
        if (text := tidy_text(typed.get(key, held))) == held:
            continue
        if key.startswith("note-"):
            workspace.notebook.write_note(int(key.removeprefix("note-")), text)
        else:
            workspace.notebook.write_on_cover(key, text)


def tidy_text(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def tables_csv(shown: Presented) -> bytes:
    """Each table under its caption, with numbers left as numbers."""
    rows: list[list[str | float]] = []
    for table in shown.parts.tables:
        rows += [[table.caption], list(table.headings)]
        rows += [[cell.text if cell.number is None else cell.number for cell in row] for row in table.rows]
        rows.append([])
    return safe_csv(rows)
