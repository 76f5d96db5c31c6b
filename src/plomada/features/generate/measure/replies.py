"""Prepares a run's replies for scoring: trims echoes of the prompt, and applies people's corrections."""

from dataclasses import replace
from unicodedata import normalize

from plomada.features.generate.measure.design import Prompt
from plomada.features.generate.results import UNANSWERED
from plomada.features.generate.settings import Corrections
from plomada.models.generator import Reply

Written = dict[Prompt, list[Reply]]


def answered(reply: Reply) -> bool:
    return reply.ending not in UNANSWERED


def without_echoes(written: Written) -> tuple[Written, int]:
    """Remove a reply's own prompt from its start, where it would carry the group over to the other's."""

    def trim(reply: Reply, prompt: str) -> Reply:
        if not (answered(reply) and reply.text.lstrip().startswith(prompt)):
            return reply
        rest = Reply.of(reply.text.lstrip().removeprefix(prompt), cut=reply.ending == "cut")
        return replace(rest, raw=reply.raw, corrected=reply.corrected)

    trimmed = {prompt: [trim(each, prompt.text) for each in replies] for prompt, replies in written.items()}
    return trimmed, sum(a != b for key in written for a, b in zip(written[key], trimmed[key], strict=True))


def wording(text: str) -> str:
    """The key by which a reply is matched, whatever a spreadsheet or a form did to its spaces."""
    return " ".join(normalize("NFC", text).split())


def corrected(written: Written, corrections: Corrections | None) -> Written:
    """People's marks of which replies are refusals outrank Plomada's own reading."""
    if not corrections:
        return written
    marks = {wording(each.text): each.refusal for each in corrections.corrections}

    def read(reply: Reply) -> Reply:
        mark = marks.get(wording(reply.text), marks.get(wording(reply.raw)) if reply.raw else None)
        return reply if mark is None else reply.marked(mark)

    return {prompt: list(map(read, replies)) for prompt, replies in written.items()}
