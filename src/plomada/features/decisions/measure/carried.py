"""Reads the replies that someone carried by hand from a chat window, as a subject that decides."""

from collections.abc import Sequence
from pathlib import Path

from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.core.limits import read_file
from plomada.core.notice import notice
from plomada.core.wordlist import clean
from plomada.features.decisions.answers.reader import Answers
from plomada.features.decisions.measure.deciders import Decider, Request
from plomada.features.decisions.measure.design import Design
from plomada.features.decisions.settings import DecisionSettings
from plomada.features.names.inputs.names import GENDER, GROUP
from plomada.files.large_tables import Source, open_table
from plomada.files.safe_csv import safe_csv, unguarded
from plomada.files.tables import read_table
from plomada.models.generator import Reply

PROMPT, REPLY = ("prompt", "consigna"), ("reply", "respuesta")
_RECORDED = (*GROUP, *GENDER, "decision", "decisión")
# Nobody carries more by hand, and a larger file is not read twice.
_MOST_BYTES = 5_000_000


class CarriedReplies(Decider):
    """Holds the reply to each prompt. A prompt is the instruction, and then the case."""

    def __init__(self, name: str, rows: Sequence[tuple[str, str]]) -> None:
        super().__init__(name, "stored", digest(sorted(rows)))
        self.rows = rows

    def _decide(self, request: Request) -> Answers:
        known = {clean(prompt): reply for prompt, reply in reversed(self.rows)}
        given = [known.get(clean(request.sampling.before(text))) for text in request.texts]
        replies = [Reply.of_anyone(each) for each in given if each]
        if not replies:
            raise PlomadaError("decisions-carried-other", name=self.name)
        if unused := max(0, len(self.rows) - len(replies)):
            self._warn(notice("decisions-carried-unused", unused))
        found = request.reader.read(replies)
        answers = iter(found.answers)
        return Answers([next(answers) if each else None for each in given], found.labels)


def prompts_to_carry(settings: DecisionSettings) -> list[str]:
    """The prompts of a test, case by case, so that someone who stops early has whole cases."""
    trials = sorted(Design(settings).trials, key=lambda each: (each.sample, each.case))
    sampling = Request((), settings, None, Path()).sampling
    return list(dict.fromkeys(sampling.before(each.filled.text) for each in trials))


def prompts_table(prompts: Sequence[str]) -> bytes:
    """A CSV file in which the replies are to be filled in."""
    return safe_csv([[PROMPT[0], REPLY[0]], *([prompt, ""] for prompt in prompts)])


def read_carried(source: Source, file: str, *, sheet: str | None = None) -> CarriedReplies | None:
    """The replies in a table of prompts and replies. None for any other, such as one that has groups."""
    try:
        if (source.stat().st_size if isinstance(source, Path) else len(source)) >= _MOST_BYTES:
            return None
        # The headings come first, since a small archive may hold a million recorded decisions.
        head = open_table(source, file, sheet, (PROMPT, REPLY)).head
        if None in (head.find(*PROMPT), head.find(*REPLY)) or head.find(*_RECORDED) is not None:
            return None
        data = read_file(source, file) if isinstance(source, Path) else source
        table = read_table(data, file, sheet=sheet, known=(PROMPT, REPLY))
    except (PlomadaError, OSError):
        return None
    cells = ((unguarded(table.cell(row, *each)) for each in (PROMPT, REPLY)) for row in table.rows)
    carried = CarriedReplies(file, [(prompt, reply) for prompt, reply in cells if reply.strip()])
    carried.warnings = tuple(table.warnings)
    return carried
