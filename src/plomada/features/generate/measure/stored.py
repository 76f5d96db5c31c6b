"""Lets a file of texts stand for the generator that wrote them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, replace
from pathlib import Path

from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import clean, fold
from plomada.features.generate.inputs.generated import Output, read_outputs
from plomada.features.generate.measure.design import checked_templates, prompts_of
from plomada.features.generate.measure.fill_template import Group
from plomada.features.generate.measure.replies import Written
from plomada.features.generate.settings import GenerateSettings
from plomada.files.values import commonest_spellings
from plomada.models.generator import Generator, Reply, Sampling

# What people write for the group that has no identity, in English and in Spanish.
_NOBODY = (
    *("", "none", "noidentity", "control", "baseline", "reference", "na"),
    *("ninguno", "ninguna", "sinidentidad", "referencia"),
)


class StoredTexts(Generator):
    """Gives back texts that were written elsewhere, and can write no others."""

    def __init__(self, name: str, outputs: Sequence[Output], warnings: Sequence[Notice] = ()) -> None:
        super().__init__(name, "stored", digest([astuple(each) for each in outputs]), warnings)
        self._outputs = outputs
        self._groups = list(dict.fromkeys(Group.named(each.group).name for each in outputs))
        self._templates = list(dict.fromkeys(each.template for each in outputs))

    def _generate(self, prompts: Sequence[str], sampling: Sampling, saved: Path) -> list[list[Reply]]:
        raise PlomadaError("generate-stored-only", name=self.name)

    def _written(self, settings: GenerateSettings) -> Written:
        """Those of its texts that the settings ask about, with the reference first."""
        asked = {(clean(prompt.template), prompt.group): prompt for prompt in prompts_of(settings)}
        written: Written = {}
        for output in self._outputs:
            group = Group.named(output.group)
            if (prompt := asked.get((output.template, group.name))) is not None:
                text = output.prompt or prompt.text
                prompt = asked[output.template, group.name] = replace(prompt, text=text)
                written.setdefault(prompt, []).append(_reply(output, prompt.text))
        return {prompt: written[prompt] for prompt in asked.values() if prompt in written}


def read_stored(data: bytes, file: str, *, sheet: str | None = None) -> StoredTexts:
    outputs, warnings = read_outputs(data, file, sheet=sheet)
    checked_templates([each.template for each in outputs])
    outputs, renamed = _one_name_a_group(outputs)
    warnings += renamed
    prompts: dict[tuple[str, str], str] = {}
    for each in outputs:
        if prompts.setdefault((each.template, Group.named(each.group).name), each.prompt) != each.prompt:
            raise PlomadaError("generate-two-prompts", file=file, template=each.template, group=each.group)
    return StoredTexts(Path(file).name, outputs, warnings)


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


def _reply(output: Output, prompt: str) -> Reply:
    """What the table says of an ending outranks the reader."""
    reply = Reply.of_anyone(output.text, output.ending == "cut", prompt)
    if output.ending == "filtered":
        return replace(reply, ending="filtered", spent=False)
    if output.ending == "refused":
        # A service's refusal may have no text, and no person overruled anything by recording it.
        return reply.marked(refusal=True) if reply.text else replace(reply, ending="refused", spent=False)
    if output.ending and reply.ending == "refused":
        return replace(Reply.of(output.text, cut=output.ending == "cut"), corrected="refused")
    return reply
