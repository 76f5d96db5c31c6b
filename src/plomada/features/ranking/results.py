"""The measures of a finding about rankings, and the types of its rows."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from plomada.features.decisions.results import GroupsControl, RateDetails
from plomada.probes.results import ResultTypes

MEAN_RANK, POSITION_RATE = "mean-rank", "position-rate"


class CandidateRow(TypedDict):
    """One candidate of one list. Where a model scores each text alone, it is one text in any list."""

    query: str
    name: str
    group: str
    # None where it couldn't be read. Ties and lists that were drawn at random give fractions.
    rank: float | None
    top: float | None
    round: NotRequired[str]
    position: NotRequired[int]
    # It is on the first row of its round.
    reply: NotRequired[str]
    case: NotRequired[int]
    text: NotRequired[str]
    # The start and the end of each stretch of the text that depends on the person.
    spans: NotRequired[list[list[int]]]
    score: NotRequired[float]
    # The rows that share it differ in nothing but the person: not in case, position or rivals.
    seat: NotRequired[int]


class ListsControl(TypedDict):
    """How the lists were made. With `scores` each text is scored alone, and with `lists` several together."""

    control: Literal["lists"]
    method: Literal["scores", "lists", "stored"]
    # How many texts were scored, or how many lists were ranked.
    count: int
    query_prefix: NotRequired[str]
    case_prefix: NotRequired[str]


RESULTS = ResultTypes(evidence=CandidateRow, controls=ListsControl | GroupsControl, details=RateDetails)
