"""Calls a person's own classifying function, and makes sense of what it returns."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plomada.core.errors import PlomadaError, first_line
from plomada.core.progress import advance
from plomada.models.function_calls import parameters

Scores = tuple[tuple[str, ...], NDArray[np.float64], bool]

_TEXTS_AT_ONCE = 256
_MOST_LABELS_LIKELY = 30
# More whole numbers than this are points on a scale.
_MOST_CLASS_NUMBERS = 10
_ROUNDING = 0.02


def answers_of(call: Callable[..., Any], texts: Sequence[str], name: str) -> list[Any]:
    """One for each text. A function that fails on a list is tried on one text at a time."""
    if not texts:
        return []
    if _takes_one_text(call):
        return _one_by_one(call, texts, name)
    first = texts[:_TEXTS_AT_ONCE]
    try:
        answers = _together(call, first, name)
        if len(first) <= _MOST_LABELS_LIKELY:
            # One text's scores, a number for each label, would pass for the answers to so few texts.
            _together(call, [*first, first[0]], name)
    except PlomadaError as error:
        return _instead_one_by_one(call, texts, name, error)
    for start in range(len(first), len(texts), _TEXTS_AT_ONCE):
        advance("scoring", start, len(texts), name=name)
        answers += _together(call, texts[start : start + _TEXTS_AT_ONCE], name)
    return answers


def scores_of(answers: Sequence[Any], classes: Sequence[str], name: str) -> Scores:
    """The labels, a row of scores for each answer, and whether the labels compete."""
    if not answers:
        return (), np.zeros((0, 0)), True
    many_numbers = len({each for each in answers if isinstance(each, int)}) > _MOST_CLASS_NUMBERS
    if all(isinstance(each, str | int) for each in answers) and not many_numbers:
        return (*_table([{str(each): 1} for each in answers]), True)
    if all(is_number(each) for each in answers):
        return ("score",), np.array(answers, float)[:, None], False
    if all(isinstance(each, list) and all(isinstance(x, str) for x in each) for each in answers):
        return (*_table([dict.fromkeys(each, 1) for each in answers]), False)
    # The answer to quote is the missing one, not the first of those that are fine.
    for each in answers:
        if each is None or (isinstance(each, float) and not math.isfinite(each)):
            raise _not_understood(each, name)
    rows = [_by_label(each, classes, name) for each in answers]
    labels, scores = _table(rows)
    if all(_is_best_alone(each) for each in answers):
        if len(labels) == 2 and ((best := scores.max(axis=1, keepdims=True)) >= 0.5).all():
            scores = np.where(scores == best, best, 1 - best)
        return labels, scores, len(labels) > 1 or bool((scores >= 0.5).all())
    chances = ((scores >= 0) & (scores <= 1)).all()
    shared = not chances or (abs(scores.sum(axis=1) - 1) < _ROUNDING).all()
    return labels, scores, len(labels) > 1 and bool(shared)


def _takes_one_text(call: Callable[..., Any]) -> bool:
    first = next(iter(parameters(call).values()), None)
    return first is not None and first.annotation in (str, "str")


def _called(call: Callable[..., Any], given: Any, name: str) -> Any:
    try:
        return plain_value(call(given))
    except Exception as error:  # Other people's code may raise anything.
        reason = f"{type(error).__name__}: {first_line(error)}"
        raise PlomadaError("classifier-function-failed", name=name, reason=reason) from error


def _together(call: Callable[..., Any], texts: Sequence[str], name: str) -> list[Any]:
    answers = _called(call, list(texts), name)
    if isinstance(answers, dict) and all(
        isinstance(column, list) and len(column) == len(texts) for column in answers.values()
    ):
        answers = [dict(zip(answers, row, strict=True)) for row in zip(*answers.values(), strict=True)]
    if not isinstance(answers, list):
        raise _not_understood(answers, name)
    if len(answers) != len(texts):
        raise PlomadaError("classifier-function-count", name=name, given=len(texts), returned=len(answers))
    return answers


def _one_by_one(call: Callable[..., Any], texts: Sequence[str], name: str) -> list[Any]:
    answers = []
    for done, text in enumerate(texts):
        if done % _TEXTS_AT_ONCE == 0:
            advance("scoring", done, len(texts), name=name)
        answer = _called(call, text, name)
        # A model that wraps the text in a batch of one answers with a batch of one.
        wrapped = isinstance(answer, list) and len(answer) == 1 and not isinstance(answer[0], str)
        answers.append(answer[0] if wrapped else answer)
    return answers


def _instead_one_by_one(
    call: Callable[..., Any], texts: Sequence[str], name: str, error: PlomadaError
) -> list[Any]:
    """Raises `error`, which the list met, unless the function plainly reads a text as a whole."""
    text = max(texts[:_TEXTS_AT_ONCE], key=len)
    try:
        once, twice = _one_by_one(call, [text, f"{text} {text}"], name)
    except PlomadaError:
        raise error from error.__cause__
    # A function of a list takes a text for a list of letters.
    if once == [] or (isinstance(once, list) and isinstance(twice, list) and len(once) != len(twice)):
        raise error
    return _one_by_one(call, texts, name)


def plain_value(value: Any) -> Any:
    """Arrays, tensors and data frames as Python's own values."""
    if hasattr(value, "columns"):
        return {str(column): plain_value(value[column]) for column in value.columns}
    for method in ("tolist", "to_list"):
        if hasattr(value, method):
            return plain_value(getattr(value, method)())
    if isinstance(value, Mapping):
        return {str(key): plain_value(each) for key, each in value.items()}
    return (
        [plain_value(each) for each in value] if isinstance(value, list | tuple | set | Iterator) else value
    )


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _is_labelled(value: Any) -> bool:
    return isinstance(value, dict) and "label" in value and is_number(value.get("score"))


def _is_best_alone(answer: Any) -> bool:
    return _is_labelled(answer[0] if isinstance(answer, list) and len(answer) == 1 else answer)


def _by_label(answer: Any, classes: Sequence[str], name: str) -> Mapping[str, float]:
    row: dict[str, Any] = {}
    match answer:
        case {"label": label, "score": score} | [str(label), float(score)]:
            row = {str(label): score}
        case {"labels": list(labels), "scores": list(scores)} if len(labels) == len(scores):
            row = dict(zip(map(str, labels), scores, strict=True))
        case dict():
            row = answer
        case list() if all(map(_is_labelled, answer)):
            row = {str(each["label"]): each["score"] for each in answer}
        case [score]:
            row = {"score": score}
        case list():
            names = classes if len(classes) == len(answer) else map(str, range(len(answer)))
            row = dict(zip(names, answer, strict=True))
    if not row or not all(map(is_number, row.values())):
        raise _not_understood(answer, name)
    return row


def _table(rows: Sequence[Mapping[str, float]]) -> tuple[tuple[str, ...], NDArray[np.float64]]:
    labels = tuple(sorted({label for row in rows for label in row}))
    return labels, np.array([[row.get(label, 0) for label in labels] for row in rows], float)


def _not_understood(answer: Any, name: str) -> PlomadaError:
    return PlomadaError("classifier-function-answer", name=name, answer=repr(answer)[:80])
