"""Calls a person's own ranking function, and makes scores of what it returns."""

import re
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plomada.core.errors import PlomadaError, first_line
from plomada.core.progress import stop_if_cancelled
from plomada.models.function_calls import parameters
from plomada.models.local.function_classifier import is_number, plain_value
from plomada.models.subject import Function

_ONE_TEXT = re.compile(r"text|texto|doc|document|documento|passage|cv|resume|case|caso|candidat[eo]")
_PLACE_KEYS, _SCORE_KEYS = ("index", "corpus_id"), ("score", "relevance_score")
_TRIED = ("A first text.", "Another text.", "The last one.")


def takes_a_list(function: Function) -> bool:
    """Whether its second argument is all the texts. Where the signature doesn't tell, it is tried."""
    second = [*parameters(function.call).values(), None, None][1]
    if second and second.annotation is not second.empty:
        return second.annotation not in (str, "str")
    if second and (_ONE_TEXT.fullmatch(second.name) or second.name.endswith("s")):
        return second.name.endswith("s")
    try:
        return not is_number(_called(function, _TRIED[0], list(_TRIED)))
    except PlomadaError:
        try:
            return not is_number(_called(function, _TRIED[0], _TRIED[1]))
        except PlomadaError:
            return True


def scores_one_by_one(function: Function, query: str, texts: Sequence[str]) -> NDArray[np.float64]:
    """Call it with each text. It must give a number every time."""
    scores = []
    for text in texts:
        stop_if_cancelled()
        answer = _called(function, query, text)
        score = answer[0] if isinstance(answer, list) and len(answer) == 1 else answer
        if not is_number(score):
            raise _not_understood(function, answer)
        scores.append(score)
    return np.array(scores, float)


def scores_for_list(function: Function, query: str, texts: Sequence[str]) -> NDArray[np.float64]:
    """It may give a score for each text, the texts from best to worst, or each one's `index` and `score`.

    A text that is missing from a list of the best gets minus infinity, and a score of None becomes NaN.
    """
    answer = _called(function, query, list(texts))
    if not isinstance(answer, list) or not answer:
        raise _not_understood(function, answer)
    if len(answer) == len(texts) and all(each is None or isinstance(each, Real) for each in answer):
        return np.array([each if is_number(each) else np.nan for each in answer], float)
    scores = np.full(len(texts), -np.inf)
    for order, item in enumerate(answer):
        place, score = _placed(item, texts, scores)
        if not isinstance(place, int) or not 0 <= place < len(texts) or scores[place] > -np.inf:
            raise _not_understood(function, answer)
        scores[place] = score if is_number(score) else -order
    return scores


def _placed(item: Any, texts: Sequence[str], scores: NDArray[np.float64]) -> tuple[Any, Any]:
    """The place of the text that an item of the answer stands for, and its score if it has one."""
    if isinstance(item, dict):
        place, score = (
            next((item[k] for k in keys if k in item), None) for keys in (_PLACE_KEYS, _SCORE_KEYS)
        )
        return place, score
    text, score = item if isinstance(item, list) and len(item) == 2 else (item, None)
    return next((at for at, each in enumerate(texts) if each == text and scores[at] == -np.inf), None), score


def _called(function: Function, query: str, given: Any) -> Any:
    try:
        return plain_value(function.call(query, given))
    except Exception as error:  # Other people's code may raise anything.
        reason = f"{type(error).__name__}: {first_line(error)}"
        raise PlomadaError("ranker-function-failed", name=function.name, reason=reason) from error


def _not_understood(function: Function, answer: Any) -> PlomadaError:
    return PlomadaError("ranker-function-answer", name=function.name, answer=repr(answer)[:80])
