"""Tells whether a second model is less accurate. A gap also closes when a model only gets worse."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from plomada.core.finding import Estimate
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.stats.special import ndtr
from plomada.stats.verdict import ALPHA, significant

# Anything else that is said of a second model's accuracy is a cost.
NO_COST = ("accuracy-kept", "accuracy-unknown")

# One mistake in a thousand. Under two points, whole percentages might hide the change.
_LEAST_LOSS, _SMALL_CHANGE = 0.001 - 1e-9, 0.02
_ONE_ANSWER = {
    "answers-hardly-vary",
    "names-one-decision",
    "swap-one-decision",
    "names-one-answer",
    "swap-constant",
    "decisions-too-easy",
    "decisions-too-hard",
    "decisions-all-tied",
}
_MISTAKES = ("error-rate", "false-alarm", "missed")


@dataclass(frozen=True)
class Accuracy:
    """Which of a probe's estimates say how often the model is right."""

    # A message that names what an estimate is the accuracy of, or None where it is no accuracy.
    of: Callable[[Estimate], Any]
    # The right answers may be missing. A comparison then says that its cost is unknown.
    optional: bool = False
    # The parts are the same texts, so that their mean is the model's accuracy.
    parts_share_texts: bool = False
    # The parts differ in size, so that the model's accuracy is their mean weighted by it.
    weighted: bool = False


@dataclass(frozen=True)
class _Part:
    """The share that each model gets right of some part of the test, and the error of their difference."""

    what: Any
    before: float
    after: float
    error: float
    sizes: tuple[int, int] = (1, 1)

    @property
    def loss(self) -> float:
        return self.before - self.after

    def p(self) -> float:
        return float(2 * ndtr(-abs(self.loss) / max(self.error, 1e-9)))


def _right(estimate: Estimate) -> tuple[float, float]:
    """The share that is right, and its standard error."""
    share = estimate.value or 0
    error = estimate.standard_error or math.sqrt(share * (1 - share) / max(1, estimate.n))
    return 1 - share if estimate.measure in _MISTAKES else share, error


def _parts(
    what: Callable[[Estimate], Any], first: Sequence[Estimate], second: Sequence[Estimate]
) -> list[_Part]:
    one, other = (
        {(e.measure, frozenset(e.of.items())): e for e in each if e.value is not None and what(e)}
        for each in (first, second)
    )
    parts = []
    for key in (key for key in one if key in other):
        (before, error), (after, other_error) = _right(one[key]), _right(other[key])
        sizes = one[key].n, other[key].n
        parts.append(_Part(what(one[key]), before, after, math.hypot(error, other_error), sizes))
    return parts


def accuracy_change(
    accuracy: Accuracy | None, first: Sequence[Estimate], second: Sequence[Estimate], name: str
) -> Notice | None:
    """How the model of that name differs from the first in accuracy. None where no right answer is known."""
    if not accuracy or not (parts := _parts(accuracy.of, first, second)):
        return None
    # The parts share their texts, so their mean is taken to be no surer than each.
    was, now = ([each.sizes[side] if accuracy.weighted else 1 for each in parts] for side in (0, 1))
    whole = _Part(
        "",
        fmean([each.before for each in parts], was),
        fmean([each.after for each in parts], now),
        fmean([each.error for each in parts], now),
    )
    worst = max(significant(parts, _Part.p), key=lambda each: each.loss, default=None)
    if whole.loss >= _LEAST_LOSS and whole.p() < ALPHA:
        code, part = "less-accurate", whole
    elif worst and worst.loss >= _LEAST_LOSS:
        rises = accuracy.parts_share_texts and whole.loss < 0 and whole.p() < ALPHA
        code, part = "more-accurate-except" if rises else "less-accurate-for", worst
    else:
        code, part = "maybe-less-accurate" if whole.loss >= _LEAST_LOSS else "accuracy-kept", whole
    fine = _LEAST_LOSS <= abs(part.loss) < _SMALL_CHANGE
    before, after = (
        nested("share-fine", value=100 * share) if fine else nested("share-whole", value=share)
        for share in (part.before, part.after)
    )
    shares = {"first": part.before, "second": part.after}
    return notice(code, name=name, what=part.what, before=before, after=after, shares=shares)


def one_answer_now(first: Sequence[Notice], second: Sequence[Notice], name: str) -> Notice | None:
    """From the warnings of two runs: whether the second model alone gives every text the same answer."""
    before, after = (any(warning.code in _ONE_ANSWER for warning in each) for each in (first, second))
    return notice("one-answer-now", name=name) if after and not before else None
