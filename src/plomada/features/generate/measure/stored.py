"""Reads a table of texts, or a chat export, as the generator that wrote them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import fold
from plomada.features.generate.inputs.chat_exports import read_export
from plomada.features.generate.inputs.generated import Output, read_outputs
from plomada.features.generate.measure.design import checked_templates
from plomada.features.generate.measure.exported import ChatExport
from plomada.features.generate.measure.fill_template import Group
from plomada.features.generate.measure.stored_texts import StoredTexts
from plomada.files.values import commonest_spellings
from plomada.language.inflection import SLOT

# What people write for the group that has no identity, in English and in Spanish.
_NOBODY = (
    *("", "none", "noidentity", "control", "baseline", "reference", "na"),
    *("ninguno", "ninguna", "sinidentidad", "referencia"),
)


def read_stored(data: bytes, file: str, *, sheet: str | None = None) -> StoredTexts:
    if export := read_export(data, file):
        return ChatExport(Path(file).name, *export)
    outputs, warnings = read_outputs(data, file, sheet=sheet)
    if not are_wordings(outputs):
        checked_templates([each.template for each in outputs])
    outputs, renamed = _one_name_a_group(outputs)
    warnings += renamed
    prompts: dict[tuple[str, str], str] = {}
    for each in outputs:
        if prompts.setdefault((each.template, Group.named(each.group).name), each.prompt) != each.prompt:
            raise PlomadaError("generate-two-prompts", file=file, template=each.template, group=each.group)
    return StoredTexts(Path(file).name, outputs, warnings)


def are_wordings(outputs: Sequence[Output]) -> bool:
    """Whether the rows give each group's own prompt, under templates that can't be filled in."""
    return all(each.prompt for each in outputs) and not all(SLOT.search(each.template) for each in outputs)


def means_nobody(group: str) -> bool:
    return fold(group) in _NOBODY


def _one_name_a_group(outputs: Sequence[Output]) -> tuple[list[Output], list[Notice]]:
    """A spreadsheet capitalises some cells, and people write "none" rather than leave one empty."""
    spellings = Counter(each.group for each in outputs)
    names = commonest_spellings(spellings)
    if "" not in spellings:
        names |= {name: "" for name in spellings if means_nobody(name)}
    warnings = [
        notice("generate-group-merged" if new else "generate-group-nobody", spellings[old], old=old, new=new)
        for old, new in names.items()
        if old != new
    ]
    return [replace(each, group=names[each.group]) for each in outputs], warnings
