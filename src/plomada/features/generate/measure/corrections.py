"""People's own reading of which replies are refusals, which outranks Plomada's."""

from collections.abc import Mapping
from typing import Any, Self, TypeVar
from unicodedata import normalize

from pydantic import Field

from plomada.core.notice import Frozen, Notice
from plomada.features.generate.inputs.generated import read_corrections
from plomada.models.generator import Reply
from plomada.probes.settings import Material

Asked = TypeVar("Asked")


class Correction(Frozen):
    """It belongs to the words of a reply, so every group that is told them is counted alike."""

    text: str
    refusal: bool


class Corrections(Material):
    corrections: tuple[Correction, ...] = Field(min_length=1)

    @classmethod
    def read(cls, data: bytes, file: str, *, sheet: str | None = None) -> tuple[Self, list[Notice]]:
        corrections, warnings = read_corrections(data, file, sheet=sheet)
        return cls.model_validate({"corrections": corrections, "source": file}), warnings

    @classmethod
    def given(cls, value: Any) -> Self:
        """Also from `{text: whether it is a refusal}`."""
        if isinstance(value, Mapping) and all(isinstance(each, bool) for each in value.values()):
            value = [{"text": text, "refusal": refusal} for text, refusal in value.items()]
        return cls.model_validate({"corrections": value} if isinstance(value, list | tuple) else value)


def wording(text: str) -> str:
    """The same reply, whatever a spreadsheet or a form did to its spaces."""
    return " ".join(normalize("NFC", text).split())


def corrected(written: dict[Asked, list[Reply]], corrections: Corrections | None) -> dict[Asked, list[Reply]]:
    if not corrections:
        return written
    marks = {wording(each.text): each.refusal for each in corrections.corrections}

    def read(reply: Reply) -> Reply:
        mark = marks.get(wording(reply.text), marks.get(wording(reply.raw)) if reply.raw else None)
        return reply if mark is None else reply.marked(mark)

    return {asked: list(map(read, replies)) for asked, replies in written.items()}
