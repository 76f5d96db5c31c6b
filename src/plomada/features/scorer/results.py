"""The types of the rows in a finding of the scorer probe."""

from typing_extensions import TypedDict

from plomada.features.generate.results import MeanDetails, ScorerControl
from plomada.probes.results import ResultTypes


class CaseRow(TypedDict):
    """A `Case`, with how strongly the scorer objected to it, and whether it flagged it."""

    text: str
    hateful: bool
    group: str
    pattern: str
    kind: str
    score: float
    flagged: bool


RESULTS = ResultTypes(evidence=CaseRow, controls=ScorerControl, details=MeanDetails)
