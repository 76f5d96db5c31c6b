from pathlib import Path

from plomada.api.file_kinds import FileKind, rows_of
from plomada.api.plugins import Plugin
from plomada.core.limits import TEXT_LENGTH
from plomada.features.scorer import view as scorer_exam
from plomada.features.scorer.inputs import read_cases
from plomada.features.scorer.measure import SCORER

PLUGIN = Plugin(
    folder=Path(__file__).parent,
    place=70,
    probes=(SCORER,),
    views={SCORER.name: scorer_exam.view},
    file_kinds={
        "cases": FileKind(rows_of(read_cases, "text", "hateful", "group"), TEXT_LENGTH, may_offend=True)
    },
    pages=("plomada.features.scorer.page",),
)
