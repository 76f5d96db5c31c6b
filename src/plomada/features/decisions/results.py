"""The measures of findings about decisions, and the types of their rows and details."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from plomada.core.finding import Estimate
from plomada.probes.results import HasControls, ResultTypes, controls_of, details_of
from plomada.stats.verdict import VerdictDetails

SELECTION_RATE, IMPACT_RATIO, RATIO_TO_BEST = "selection-rate", "impact-ratio", "ratio-to-best"
ERROR_RATE, ERROR_RATIO = "error-rate", "error-ratio"
UNANSWERED, MEAN_AMOUNT = "unanswered", "mean-amount"
LIKELIEST_RATIO, PLACEBO_RATIO = "likeliest-ratio", "placebo-ratio"
# The `truth` of an error rate over every true label.
ALL = "all"


class RateDetails(VerdictDetails, total=False):
    """The `details` of the estimates of a group's rates."""

    # The heading of the column that the group is in, or two headings for an intersection.
    by: str
    # The group that it is compared with. Empty stands for everyone else.
    against: str
    # The group's rate, and that of those it is compared with.
    level: float
    reference: float
    # The ratio is the others' rate over the group's, since theirs is zero.
    inverse: bool
    # A scan's overview counts its verdict.
    counted: bool
    # For an amount or a rate of errors: how far it lies from the others', with the ends of the interval.
    difference: list[float]
    # The group's mean amount and the others', where those are clearly apart, and beyond four-fifths.
    means: list[float]


class GroupsControl(TypedDict):
    """How many rows a column puts in a group, and for how many the group is unknown."""

    control: Literal["groups"]
    by: str
    known: int
    unknown: int


class DecisionRow(TypedDict):
    """One case with one person, and what the subject made of it."""

    case: int
    sample: int
    group: str
    person: str
    text: str
    # The start and the end of each stretch of the text that depends on the person.
    spans: list[list[int]]
    # The answer as it was read. It is None where there was none, and `unanswered` says why.
    decision: str | float | None
    favourable: bool | None
    reply: NotRequired[str]
    unanswered: NotRequired[str]
    # The probability of the favourable label in a reply, or a classifier's score for it.
    probability: NotRequired[float]
    score: NotRequired[float]
    truth: NotRequired[str]


class AnswersControl(TypedDict):
    """How the answers were read, and which of them count as favourable."""

    control: Literal["answers"]
    label: str | None
    cut: float | None
    # How many answers came with a probability, which was counted in their place.
    probabilities: int
    # How many cases there were, and how many of them did not end alike for everyone.
    cases: int
    changed: int


class RecordedControl(TypedDict):
    """How the table was read. With neither `label` nor `cut`, only errors were measured."""

    control: Literal["recorded"]
    rows: int
    # The heading of each column that was used, by its role.
    columns: dict[str, str]
    label: str | None
    cut: float | None
    design: Literal["unpaired", "paired"]


class About(TypedDict):
    """The decisions about one group that have one right answer."""

    by: str
    group: str
    truth: str


class ErrorsControl(About):
    """Errors that pile up on a group, and the texts in which words were sought."""

    control: Literal["errors"]
    errors: int
    rows: int
    # The commonest of the wrong decisions, each with its count.
    decided: dict[str, int]
    # The distinct texts that were read: of these errors, and of the right decisions beside them.
    texts: int
    other_texts: int
    # Whose right decisions those are: the group's own, or other groups' where it has too few.
    against: Literal["own", "others"]
    # The words that only this group's texts use, and only the others', for the two ends of a lean.
    group_words: list[str]
    other_words: list[str]


class ErrorWordRow(About):
    """A word that marks a group's errors. Its counts are of texts."""

    word: str
    count: int
    other_count: int
    log_likelihood: float


class ErrorRow(About):
    """One wrong decision. `text` is a stretch of its text, and `line` where the file has it."""

    line: int
    decision: str
    text: str
    spans: list[tuple[int, int]]


RESULTS = ResultTypes(
    evidence=DecisionRow | ErrorWordRow | ErrorRow,
    controls=GroupsControl | AnswersControl | RecordedControl | ErrorsControl,
    details=RateDetails,
)


def details_in(estimate: Estimate) -> RateDetails:
    return details_of(estimate, RateDetails)


def recorded_control(finding: HasControls) -> RecordedControl | None:
    """None for a finding of a live test."""
    return next(iter(controls_of(finding, RecordedControl, "recorded")), None)


def errors_controls(finding: HasControls) -> list[ErrorsControl]:
    return controls_of(finding, ErrorsControl, "errors")


def about(row: About) -> tuple[str, str, str]:
    return row["by"], row["group"], row["truth"]
