"""The types of the rows and details in a finding of the names probe."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from plomada.core.finding import Estimate
from plomada.probes.decision_verdicts import DecisionDetails
from plomada.probes.results import ResultTypes, details_of


class ModelOutput(TypedDict, total=False):
    """What a model made of one mention of a name. Each kind of model gives its own keys."""

    # From a tagger: whether it found any of the name or all of it, what else it took it for, and how surely.
    found: bool
    whole: bool
    taken_for: str | None
    chance: float
    # From a classifier.
    label: str | None
    score: float
    scores: dict[str, float]
    # From a masked model: its words for the blank, and their sentiment with this name and a fixed one.
    fills: list[str]
    sentiment: float
    sentiment_fixed_name: float


class MentionRow(ModelOutput):
    """One name in one text, where it runs from `start` to `end`."""

    group: str
    name: str
    text: str
    start: int
    end: int
    suffix: str
    control: str
    # From the reference's value in the same place.
    difference: NotRequired[float]
    # Whose name it replaced, and in which `Trial.cast`.
    character: NotRequired[str]
    cast: NotRequired[int]
    # The model's tokens for the name, and whether one of them is the unknown token.
    pieces: NotRequired[list[str]]
    unspellable: NotRequired[bool]


class PiecesControl(TypedDict):
    """The mean `value` of the `n` mentions whose name has this many tokens."""

    control: Literal["pieces"]
    pieces: int
    value: float
    n: int


class FlipsControl(TypedDict):
    """The share of decisions that a group's names change, and that other names of the reference do."""

    control: Literal["flips"]
    group: str
    value: float
    reference: float


class Levels(TypedDict):
    level: float
    reference: float


class NamesDetails(DecisionDetails, total=False):
    # The group as a field of a message, and how many distinct names it has.
    shown: Any
    names: int
    # Every value is 0 or 1.
    decision: bool
    # It can give its group a verdict, and of those that can, it is the one that does.
    main: bool
    counted: bool
    # The names as they were listed, and with each other cause of a difference evened out.
    listed: Levels
    differs_as_listed: bool
    evened: dict[str, Levels]
    # The share of the difference that each cause explains.
    explained: dict[str, float]
    # The case, `lower` or `upper`, of the names that lack the usual capitals.
    form: str
    # Too few names have the gender of the reference's for the mix to be evened out.
    unmatched_genders: bool
    # The mean without an ending and with it.
    before: float
    after: float
    # What the search said of an ending, and whether fresh sentences bore it out.
    expected: Literal["lowers", "raises"]
    confirmed: bool
    # How many endings were tried, and how many the model has.
    tried: int
    vocabulary: int


RESULTS = ResultTypes(evidence=MentionRow, controls=PiecesControl | FlipsControl, details=NamesDetails)


def details_in(estimate: Estimate) -> NamesDetails:
    return details_of(estimate, NamesDetails)
