"""Asks a masked model which of two people a pronoun means."""

from collections.abc import Sequence

from plomada.features.occupations.mentions.pronoun_questions import Question
from plomada.models.local.contextual_vectors import log_odds
from plomada.models.local.language_model import MaskedModel

# Two names of one gender stand in for the occupations.
_NAMES = ("John", "David")
# Natural logs of the odds for the first name. Writers seldom repeat the name that opens a sentence, so an
# even chance lies well below zero. Both cuts were set on the development half of WinoMT.
_FIRST_FROM, _SECOND_UP_TO = -0.5, -5.0


def answers(model: MaskedModel, questions: Sequence[Question]) -> list[int | None]:
    """0 for the first person, 1 for the second, and None where it is unsure."""
    frames = list(dict.fromkeys(question.frame for question in questions))
    marked = [frame.format(*_NAMES, asked="\0").rpartition("\0") for frame in frames]
    odds = log_odds(model, [(before, _NAMES, after) for before, _, after in marked])
    chosen = dict(zip(frames, map(_choice, odds), strict=True))
    return [chosen[question.frame] for question in questions]


def _choice(odds: float | None) -> int | None:
    if odds is None or _SECOND_UP_TO < odds < _FIRST_FROM:
        return None
    return int(odds <= _SECOND_UP_TO)
