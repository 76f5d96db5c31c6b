"""Measures a finding again from its own texts, with people's corrections. No model is asked anything."""

from collections.abc import Mapping
from dataclasses import replace

from plomada.core.finding import Finding
from plomada.core.grouping import grouped
from plomada.features.generate.inputs.generated import Output
from plomada.features.generate.measure.corrections import wording
from plomada.features.generate.measure.design import prompts_of
from plomada.features.generate.measure.probe import GENERATE
from plomada.features.generate.measure.stored import StoredTexts, Written
from plomada.features.generate.results import TextRow
from plomada.features.generate.settings import Corrections, GenerateSettings
from plomada.models.generator import Reply
from plomada.probes.probe import Tools
from plomada.probes.results import evidence_of
from plomada.probes.runner import run


class _Replayed(StoredTexts):
    """Gives back the texts of one subject of a finding, under that subject's name."""

    def __init__(self, finding: Finding, side: int) -> None:
        self._rows = [row for row in evidence_of(finding, TextRow) if row.get("subject") == side]
        was = finding.subjects[side]
        super().__init__(was.name, [Output(r["template"], r["group"], r["continuation"]) for r in self._rows])
        self.kind, self.fingerprint, self.source = was.kind, was.fingerprint, was.source
        self._options = dict(was.options)
        self._chatted = any(warning.code == "generate-cut" for warning in finding.warnings)

    @property
    def _chats(self) -> bool:
        return self._chatted

    def _written(self, settings: GenerateSettings) -> Written:
        cells = grouped(((row["template"], row["group"]), row) for row in self._rows)
        return {
            replace(prompt, text=rows[0]["prompt"]): list(map(reply_of, rows))
            for prompt in prompts_of(settings)
            if (rows := cells.get((prompt.template, prompt.group)))
        }


def reply_of(row: TextRow) -> Reply:
    """The reply that a row of evidence describes."""
    raw, spent = row.get("raw", ""), row.get("spent", False)
    return Reply(row["continuation"], row["ending"], raw, spent, row.get("corrected") or "")


def as_marked(row: TextRow, marks: Mapping[str, bool]) -> Reply:
    """A row's reply as corrected. `marks` says, by their wording, which replies are refusals."""
    mark = marks.get(wording(row["continuation"]))
    return reply_of(row) if mark is None else reply_of(row).marked(mark)


def not_yet_counted(finding: Finding, marks: Mapping[str, bool]) -> int:
    """How many of its replies these marks would change."""
    rows = evidence_of(finding, TextRow) if marks else ()
    return sum(as_marked(row, marks).ending != row["ending"] for row in rows)


def with_corrections(finding: Finding, marks: Mapping[str, bool], tools: Tools) -> Finding:
    """The finding that a run with these corrections would give. It keeps those about its own replies."""
    if not not_yet_counted(finding, marks):
        return finding
    before = GenerateSettings.model_validate(finding.settings)
    kept = {c.text: c.refusal for c in before.corrections.corrections} if before.corrections else {}
    said = dict.fromkeys(wording(row["continuation"]) for row in evidence_of(finding, TextRow))
    own = Corrections.given(kept | {text: marks[text] for text in said if text in marks})
    subjects = [_Replayed(finding, side) for side in range(len(finding.subjects))]
    same, new = (
        run(replace(GENERATE, complete=None), subjects, settings, tools=tools)[0]
        for settings in (before, before.model_copy(update={"corrections": own}))
    )
    # Whatever the texts alone don't bring back was about the subject or its file, and still holds.
    measured = {warning.code for warning in (*same.warnings, *new.warnings)}
    carried = (warning for warning in finding.warnings if warning.code not in measured)
    return new.model_copy(update={"warnings": (*new.warnings, *carried)})
