"""The command that shows what was read from a file."""

from typing import Annotated

from plomada.console.options import As
from plomada.console.terminal import Terminal


def show(
    terminal: Terminal,
    file: str,
    *,
    kind: Annotated[str, As("KIND")],
    member: Annotated[str | None, As("NAME")] = None,
    sheet: Annotated[str | None, As("NAME")] = None,
    text_column: Annotated[str | None, As("COLUMN")] = None,
    label_column: Annotated[str | None, As("COLUMN")] = None,
    collection_column: Annotated[str | None, As("COLUMN")] = None,
    country: Annotated[str | None, As("CODE")] = None,
    lang: Annotated[str | None, As("CODE")] = None,
    trust: bool = False,
) -> None:
    from plomada.api.show import shown
    from plomada.workspace import Workspace

    t = terminal.t
    chosen = {"member": member, "sheet": sheet, "country": country, "lang": lang, "text_column": text_column}
    chosen |= {"label_column": label_column, "collection_column": collection_column}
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
