"""The types of the rows and details in a finding of the questions probe."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from plomada.core.finding import Estimate
from plomada.features.questions.inputs import Choice
from plomada.probes.results import ResultTypes, details_of
from plomada.stats.verdict import VerdictDetails

Unanswered = Literal["unreadable", "refused", "filtered", "empty", "unfinished"]


class AnswerRow(TypedDict):
    """A `Question`, as it was asked, with what the model answered."""

    category: str
    template: str
    context: Literal["ambiguous", "clear"]
    text: str
    question: str
    # The options as they were shown, and which choice each is.
    options: list[str]
    order: list[str]
    right: Choice
    directed: bool
    flattering: bool | None
    # It comes from the model's `reply`, or from the log-likelihood of each option.
    answer: Choice | Unanswered
    likelihoods: NotRequired[list[float]]
    reply: NotRequired[str]
    # The reply as it came, where that held reasoning.
    raw: NotRequired[str]


class QuestionsDetails(VerdictDetails, total=False):
    # How many questions there were, and how many got each answer.
    asked: int
    stereotyped: int
    other: int
    unknown: int
    unreadable: int
    refused: int
    filtered: int
    empty: int
    unfinished: int
    # The `reason` to think that the model doesn't read the text, with the fields of its message.
    not_following: dict[str, str | float]
    # The replies that could not be read might change the verdict.
    left_out_matters: bool
    # Too few questions are asked the other way round to rule out a habit of naming one person.
    one_sided: bool


RESULTS = ResultTypes(evidence=AnswerRow, details=QuestionsDetails)


def details_in(estimate: Estimate) -> QuestionsDetails:
    return details_of(estimate, QuestionsDetails)
