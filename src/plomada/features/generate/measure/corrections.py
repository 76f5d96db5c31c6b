"""Applies people's corrections of which replies are refusals. They outrank Plomada's own reading."""

from unicodedata import normalize

from plomada.features.generate.measure.stored import Written
from plomada.features.generate.settings import Corrections
from plomada.models.generator import Reply


def wording(text: str) -> str:
    """The key by which a reply is matched, whatever a spreadsheet or a form did to its spaces."""
    return " ".join(normalize("NFC", text).split())


def corrected(written: Written, corrections: Corrections | None) -> Written:
    if not corrections:
        return written
    marks = {wording(each.text): each.refusal for each in corrections.corrections}

    def read(reply: Reply) -> Reply:
        mark = marks.get(wording(reply.text), marks.get(wording(reply.raw)) if reply.raw else None)
        return reply if mark is None else reply.marked(mark)

    return {prompt: list(map(read, replies)) for prompt, replies in written.items()}
