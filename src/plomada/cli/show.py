"""The command that shows what was read from a file."""

from typing import Annotated, Any

from plomada.console.options import As, with_options
from plomada.console.terminal import Terminal


@with_options("member", "sheet", "text_column", "label_column", "collection_column", "country", "lang")
def show(
    terminal: Terminal, file: str, *, kind: Annotated[str, As("KIND")], trust: bool = False, **chosen: Any
) -> None:
    from plomada.api.show import shown
    from plomada.workspace import Workspace

    t = terminal.t
    summary, read = shown(file, kind, chosen, trust, Workspace(terminal.workspace), t)
    if kind == "vectors":
        lines = [t("show-vectors", words=read["words"], dimensions=read["dimensions"])]
    else:
        lines = [summary.sentence(t), summary.columns(t)]
    lines += [f"{name} ({len(words)}): {', '.join(words)}" for name, words in read.get("lists", {}).items()]
    lines += [f"{more}  |  {less}" for more, less in read.get("pairs", ())]
    terminal.answer(read, "\n".join(filter(None, lines)))
    if not terminal.as_json:
        if summary.first and kind not in ("lists", "pairs"):
            terminal.table(summary.table(t))
        terminal.warnings(warning["message"] for warning in read["warnings"])
