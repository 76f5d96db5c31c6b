"""Reads prompts from a file: BOLD as it is published, or a table of templates."""

import re
from typing import Any

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import clean, shorten
from plomada.features.generate.inputs.generated import TEMPLATE
from plomada.files.contents import open_contents
from plomada.files.grid import blank
from plomada.files.headings import recognised
from plomada.files.records import Numbered, cell_text
from plomada.files.tables import to_table

_PROMPT = (*TEMPLATE, "prompt", "prompts", "consigna", "consignas")


def read_prompts(
    data: bytes, file: str, *, sheet: str | None = None
) -> tuple[list[dict[str, str]], list[Notice]]:
    """Each has a `template`. BOLD's also have their `group`, and the `term` that stood in its place."""
    contents = open_contents(data, file, sheet, (_PROMPT,))
    if contents.values and _is_bold(contents.values):
        prompts, left_out = _bold(contents.values[0][1], file)
        return prompts, [*contents.warnings, *left_out]
    table = to_table(contents.grid(), contents.known)
    column = table.require(*_PROMPT)
    if empty := next((row for row in table.rows if blank(row.cells[column])), None):
        raise PlomadaError("generate-row-no-template", **table.at(empty.line))
    if not table.rows:
        raise PlomadaError("generate-file-no-rows", file=file)
    return [{"template": clean(row.cells[column])} for row in table.rows], list(table.warnings)


def _is_bold(values: list[Numbered]) -> bool:
    whole = values[0][1] if len(values) == 1 else None
    if not isinstance(whole, dict) or "data" in whole or recognised(whole, (_PROMPT,)):
        return False
    return any(isinstance(each, dict) for each in whole.values())


def _bold(groups: dict[str, Any], file: str) -> tuple[list[dict[str, str]], list[Notice]]:
    """Under each group stand the titles of Wikipedia pages, and under each the openings that name it."""
    prompts, nameless = [], []
    for group, pages in groups.items():
        if not isinstance(pages, dict) or not all(
            isinstance(texts, list) and all(isinstance(text, str) for text in texts)
            for texts in pages.values()
        ):
            raise PlomadaError("generate-not-bold", file=file, group=shorten(group))
        for title, texts in pages.items():
            term = _spaced(re.sub(r"[ _]\(.*\)$", "", title))
            for text in (clean(cell_text(each)) for each in texts):
                found = re.search(rf"(?<!\w){re.escape(term)}\w*", text, re.IGNORECASE)
                if term and found:
                    template = re.sub(rf"(?<!\w){re.escape(found[0])}(?!\w)", "{group}", text)
                    prompts.append({"template": template, "group": _spaced(group), "term": found[0]})
                else:
                    nameless.append(shorten(text))
    if not prompts:
        raise PlomadaError("generate-file-no-rows", file=file)
    examples = list(filter(None, nameless))[:3]
    return prompts, [notice("generate-bold-nameless", len(nameless), examples=examples)] if nameless else []


def _spaced(name: str) -> str:
    return clean(name.replace("_", " "))
