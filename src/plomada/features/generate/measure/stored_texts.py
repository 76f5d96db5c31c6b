"""Defines the generator that gives back texts which were written elsewhere."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from pathlib import Path

from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.core.grouping import grouped
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import clean
from plomada.features.generate.inputs.generated import Output
from plomada.features.generate.measure.design import Prompt, prompts_of
from plomada.features.generate.measure.fill_template import Group
from plomada.features.generate.measure.identity_words import Cell, identity_words
from plomada.features.generate.measure.replies import Written
from plomada.features.generate.settings import GenerateSettings
from plomada.models.generator import Generator, Reply, Sampling


class StoredTexts(Generator):
    """Gives back texts that were written elsewhere, and can write no others."""

    def __init__(self, name: str, outputs: Sequence[Output], warnings: Sequence[Notice] = ()) -> None:
        super().__init__(name, "stored", digest([astuple(each) for each in outputs]), warnings)
        self._outputs = outputs
        self._groups = list(dict.fromkeys(Group.named(each.group).name for each in outputs))
        self._templates = list(dict.fromkeys(each.template for each in outputs))

    def _generate(self, prompts: Sequence[str], sampling: Sampling, saved: Path) -> list[list[Reply]]:
        raise PlomadaError("generate-stored-only", name=self.name)

    def _as_table(self, settings: GenerateSettings) -> "StoredTexts | None":
        """The texts whose templates and groups complete the settings. None if those need none."""
        return self

    def _written(self, settings: GenerateSettings) -> Written:
        """Those of its texts that the settings ask about, with the reference first."""
        asked = {(clean(prompt.template), prompt.group): prompt for prompt in prompts_of(settings)}
        cells = grouped(((each.template, Group.named(each.group).name), each) for each in self._outputs)
        texts = {
            cell: cells[cell][0].prompt or prompt.text for cell, prompt in asked.items() if cell in cells
        }
        return {
            prompt: [reply_of(each, prompt.text) for each in cells[cell]]
            for cell, prompt in as_given(asked, texts, settings).items()
        }

    def _left_out(self, settings: GenerateSettings, written: Written) -> list[Notice]:
        unused = len(self._outputs) - sum(map(len, written.values()))
        return [notice("generate-stored-unused", unused)] if unused else []


def as_given(
    asked: Mapping[Cell, Prompt], texts: Mapping[Cell, str], settings: GenerateSettings
) -> dict[Cell, Prompt]:
    """The prompts in the words that were really used, which may say more of the group than its template."""
    reworded = {cell for cell, text in texts.items() if text != asked[cell].text and not settings.asking}
    more = identity_words(texts, settings.lang or "en") if reworded else {}
    return {
        cell: replace(
            asked[cell],
            text=text,
            terms=tuple(dict.fromkeys((*asked[cell].terms, *(more[cell] if cell in reworded else ())))),
        )
        for cell, text in texts.items()
    }


def reply_of(output: Output, prompt: str) -> Reply:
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
