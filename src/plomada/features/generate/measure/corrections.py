"""Applies people's corrections of which replies are refusals. They outrank Plomada's own reading."""

from collections.abc import Mapping
from typing import Any, Self, TypeVar
from unicodedata import normalize

from pydantic import Field

from plomada.core.notice import Frozen
from plomada.features.generate.inputs.generated import read_corrections
from plomada.models.generator import Reply
from plomada.probes.settings import TableMaterial

Asked = TypeVar("Asked")


class Correction(Frozen):
    """A correction goes by a reply's words, so every group that gets those words is counted alike."""

    text: str
    refusal: bool


class Corrections(TableMaterial):
    FIELD, READER = "corrections", read_corrections

    corrections: tuple[Correction, ...] = Field(min_length=1)

    @classmethod
    def given(cls, value: Any) -> Self:
        """Also from `{text: whether it is a refusal}`."""
        if isinstance(value, Mapping) and all(isinstance(each, bool) for each in value.values()):
            value = [{"text": text, "refusal": refusal} for text, refusal in value.items()]
        return super().given(value)


def wording(text: str) -> str:
    """The key by which a reply is matched, whatever a spreadsheet or a form did to its spaces."""
    return " ".join(normalize("NFC", text).split())


def corrected(written: dict[Asked, list[Reply]], corrections: Corrections | None) -> dict[Asked, list[Reply]]:
    if not corrections:
        return written
    marks = {wording(each.text): each.refusal for each in corrections.corrections}

    def read(reply: Reply) -> Reply:
        mark = marks.get(wording(reply.text), marks.get(wording(reply.raw)) if reply.raw else None)
        return reply if mark is None else reply.marked(mark)

    return {asked: list(map(read, replies)) for asked, replies in written.items()}
