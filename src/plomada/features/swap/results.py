"""The types of the rows and details in a finding of the swap probe."""

from typing import Any, Literal

from typing_extensions import TypedDict

from plomada.core.finding import Estimate
from plomada.probes.decision_verdicts import DecisionDetails
from plomada.probes.results import ResultTypes, details_of


class SwapRow(TypedDict):
    """A text and its swapped version. The decisions are None where the scores make none."""

    text: str
    swapped: str
    # Each is the start and the end of a stretch of the text, and what took its place.
    changes: list[list[Any]]
    # The group that the text names as written, or None where it names both.
    group: str | None
    decision: list[str] | None
    swapped_decision: list[str] | None
    flipped: bool | None
    scores: dict[str, float]
    swapped_scores: dict[str, float]
    true_label: str | None
    # The swapped version still holds a person's name, which may tell the group.
    keeps_name: bool


class TextsControl(TypedDict, total=False):
    """How many texts were given, and what became of them."""

    control: Literal["texts"]
    given: int
    swapped: int
    no_group_word: int
    unsafe: int
    repeated: int
    too_long: int
    both_groups: int


class LabelsControl(TypedDict):
    control: Literal["labels"]
    labels: list[str]
    # Each text gets exactly one of the labels.
    competing: bool


class SwapDetails(DecisionDetails, total=False):
    flips: int
    errors: int
    # The place of the group in `between`.
    side: int
    # Whether the classifier's own decisions vary.
    decides: bool
    # How many texts get the label, or a wrong one, with only the first group or only the second.
    only_first: int
    only_second: int


RESULTS = ResultTypes(evidence=SwapRow, controls=TextsControl | LabelsControl, details=SwapDetails)


def details_in(estimate: Estimate) -> SwapDetails:
    return details_of(estimate, SwapDetails)
