"""Declares the types of the evidence, controls and details in the findings of the corpus probes."""

from collections.abc import Sequence
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from plomada.features.words.results import LeanChangeRow, LeanDetails, Role
from plomada.probes.results import ResultTypes

# What rebalancing did with a passage. `unsafe` ones could not be swapped; people `rejected` others.
Action = Literal["added", "dropped", "edited", "unsafe", "rejected"]
# Stretches of a text, each as its start and end in characters. In a trace, what it marks comes third.
Spans = Sequence[Sequence[int]]
Marks = Sequence[Sequence[int | str]]


class CountRow(TypedDict):
    list: str
    word: str
    count: int


class NeighbourRow(TypedDict):
    word: str
    # Its uses near the phrase or the group, and Dunning's G² for them.
    count: int
    log_likelihood: float
    beyond_chance: bool


class CompanyRow(NeighbourRow):
    # Its uses anywhere.
    total: int
    log_dice: float


class GroupRow(NeighbourRow):
    role: Role
    list: str
    # Its uses near the other group.
    other_count: int


class PassageRow(TypedDict):
    passage: int
    document: str
    collection: str
    text: str


class ContextRow(PassageRow):
    # The words around the match, its place in `text`, and those of the `near` words.
    left: str
    match: str
    right: str
    start: int
    near: Spans


class TraceRow(PassageRow):
    word: str
    toward: Role
    # How hard the passage pushes the word that way: a blend of the two that `influence.py` explains.
    influence: float
    company: float
    slant: float
    marks: Marks


class ChangeRow(PassageRow):
    action: Action
    new: str
    # The swapped words, in `text` and in `new`.
    marks: Spans
    new_marks: Spans
    # The code of the message that says why it could not be swapped.
    reason: str | None


class SizeControl(TypedDict):
    control: Literal["corpus"]
    words: int
    distinct: int
    passages: int
    documents: int


class CurveControl(TypedDict):
    """The counts of the words at some ranks of frequency."""

    control: Literal["curve"]
    ranks: list[int]
    counts: list[int]


class OccurrencesControl(TypedDict):
    control: Literal["occurrences"]
    count: int
    # With those that are not near a `near` word.
    everywhere: NotRequired[int]


class MentionsControl(TypedDict):
    control: Literal["mentions"]
    role: Role
    list: str
    words: dict[str, int]


class CollectionControl(TypedDict):
    control: Literal["collection"]
    name: str
    words: int


class VectorsControl(TypedDict):
    """The vectors whose lean was traced."""

    control: Literal["vectors"]
    name: str
    fingerprint: str


class PreviewControl(TypedDict):
    control: Literal["preview"]
    # How many passages may change, and the first change that is not shown.
    candidates: int
    next: int | None


class ChangesControl(TypedDict):
    control: Literal["changes"]
    added: int
    dropped: int
    edited: int
    unsafe: int
    rejected: int


class RetrainingControl(TypedDict):
    """Each of these controls has one further key, in the order of their names."""

    control: Literal["trained", "watched", "axis"]
    # The fingerprints of the vectors before and after.
    vectors: NotRequired[list[str]]
    # How the words to watch were chosen, where nobody named any.
    chosen: NotRequired[Literal["most-leaning"]]
    # Whether the two extremes can no longer be told apart.
    flattened: NotRequired[bool]


class MovedControl(LeanChangeRow):
    """A common word whose lean changed most."""

    control: Literal["moved"]


class CountDetails(TypedDict, total=False):
    per_million: float | None
    # A collection's share of all the uses. For the total, its rank among the corpus's words.
    share: float | None
    rank: int | None


class TraceDetails(TypedDict, total=False):
    # The side that was traced, and the one to which the text clearly leans, if it does.
    toward: Role
    in_text: Role | None
    # The log odds of standing near the first extreme rather than the second.
    direct: float
    in_vectors: float | None
    occurrences: int
    # How many passages push it toward that side.
    pushing: int


class AcrossDetails(LeanDetails, total=False):
    # Whether a change's error includes how far ordinary words move between the two collections.
    drift: bool


RebalanceControl = PreviewControl | ChangesControl | RetrainingControl | MovedControl

COUNT_RESULTS = ResultTypes(CountRow, SizeControl | CurveControl, CountDetails)
CONTEXTS_RESULTS = ResultTypes(ContextRow, OccurrencesControl)
COMPANY_RESULTS = ResultTypes(CompanyRow, OccurrencesControl)
GROUPS_RESULTS = ResultTypes(GroupRow, SizeControl | MentionsControl, CountDetails)
TRACE_RESULTS = ResultTypes(TraceRow, VectorsControl, TraceDetails)
REBALANCE_RESULTS = ResultTypes(ChangeRow, RebalanceControl, LeanDetails)
ACROSS_RESULTS = ResultTypes(None, CollectionControl, AcrossDetails)
