"""The net shift between the two groups, which is what gets a verdict.

Flips that go both ways cancel. Each text is taken by the group that a version names, whichever of
the two was written, so that a bias adds up over the texts about both.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from plomada.core.finding import Estimate, Row
from plomada.features.swap.measure.estimates import Tried, corrected, paired_changes
from plomada.models.local.classifier import Classified
from plomada.probes.decision_verdicts import Answers, Judge
from plomada.probes.probe import Comparable
from plomada.stats.crossed import Crossed, Paired, Units, Values
from plomada.stats.shares import Changes

Measured = tuple[Estimate, Comparable | None]


@dataclass(frozen=True)
class _ByText:
    """A value for each text. Two classifiers may not have read the same ones to the end."""

    texts: Sequence[str]
    crossed: Crossed

    def minus(self, other: "_ByText") -> Crossed:
        _, mine, theirs = np.intersect1d(self.texts, other.texts, return_indices=True)
        return self._at(mine).minus(other._at(theirs))

    def _at(self, places: Units) -> Crossed:
        return replace(self.crossed, values=self.crossed.values[places], units=())


@dataclass(frozen=True)
class _Moves:
    """For each text, 1 where only the first group gets the decision, and −1 where only the second does."""

    moves: dict[str, int]

    def minus(self, other: "_Moves") -> Changes:
        steps = [move - other.moves[text] for text, move in self.moves.items() if text in other.moves]
        gained, lost = (sum(abs(step) for step in steps if step * way > 0) for way in (1, -1))
        # Two steps on one text are less evidence than a step on each of two.
        weight = (gained + lost) / sum(step**2 for step in steps) if gained + lost else 1
        return Changes(len(steps), gained, lost, weight)


@dataclass(frozen=True)
class Sides:
    """The texts that name one group."""

    tried: Sequence[Tried]

    @property
    def places(self) -> list[int]:
        """Of their versions among the scores: all with the first list's words, then with the second's."""
        return [each.place + (side != each.versions.side) for side in (0, 1) for each in self.tried]

    def judge(self, answers: Answers) -> Judge:
        count = len(self.tried)
        return Judge(answers, (slice(count), slice(count, None)))

    def paired(self, values: Values) -> Paired:
        count = len(self.tried)
        return Paired(values[:count], values[count:], np.arange(count))

    @property
    def texts(self) -> list[str]:
        return [each.versions.text for each in self.tried]


def shifts(sides: Sides, ordered: Classified, judges: dict[str, Judge], margin: float) -> Iterator[Measured]:
    """Every label's shift in decisions and in scores. Only the labels with a judge get verdicts.

    `ordered` holds the versions in the order of `sides.places`.
    """
    labels = ordered.labels
    if sides.tried[0].decisions is not None:
        moves = ([(x in each.decision(0)) - (x in each.decision(1)) for each in sides.tried] for x in labels)
        plain = [paired_changes("label-shift", {"label": x}, m) for x, m in zip(labels, moves, strict=True)]
        for label, estimate in zip(labels, corrected(plain), strict=True):
            if label in judges and judges[label].decides:
                yield _judged_shift(sides, estimate, _given(sides, judges[label]), margin, {})
            else:
                yield estimate, None
    for judge in judges.values():
        yield from _of_decisions(sides, judge, margin)
    scored = [_score_shift(sides, x, ordered.scores[:, i], judges.get(x)) for i, x in enumerate(labels)]
    yield from zip(corrected([estimate for estimate, _ in scored]), (each for _, each in scored), strict=True)


def _given(sides: Sides, judge: Judge) -> Paired:
    assert judge.answers.given is not None
    return sides.paired(judge.answers.given)


def _judged_shift(
    sides: Sides, estimate: Estimate, decisions: Paired, margin: float, details: Row
) -> Measured:
    count, moves = len(sides.tried), decisions.first - decisions.second
    power = {"units": count, "base": min(0.5, float(abs(moves).mean()))}
    judged = estimate.model_copy(
        update={"margin": margin, "details": estimate.details | details | {"power": power}}
    )
    return judged, _Moves(dict(zip(sides.texts, moves.astype(int).tolist(), strict=True)))


def _of_decisions(sides: Sides, judge: Judge, margin: float) -> Iterator[Measured]:
    given = None if judge.answers.given is None else _given(sides, judge)
    if not (decided := judge.decisions(sides.paired(judge.answers.scores), given)):
        return
    (decisions, details), of = decided, {"label": judge.answers.label}
    if not judge.decides:
        needs = _beyond_the_common_shift(sides.paired(judge.answers.scores), judge)
        yield _judged_shift(sides, _high_score_shift(decisions, of), decisions, margin, details | needs)
    fields, shortfall = judge.ratio(decisions, details)
    yield Estimate(of=of, n=len(sides.tried), **fields), _ByText(sides.texts, shortfall)


def _high_score_shift(high: Paired, of: Row) -> Estimate:
    return paired_changes("high-score-shift", of, (high.first - high.second).astype(int).tolist())


def _beyond_the_common_shift(scores: Paired, judge: Judge) -> Row:
    """`details` for a cut through the midst of the scores, over which the slightest shift carries some.

    What all the texts share is for the mean to judge, so a gap here must remain without it.
    """
    if not judge.grades or not judge.yardstick or judge.yardstick.split:
        return {}
    evened = replace(scores, second=scores.second + np.median(scores.first - scores.second))
    rest = _high_score_shift(judge.yardstick.high(evened), {})
    return {"gap_needs": [{"value": rest.value, "p": rest.p}]}


def _score_shift(sides: Sides, label: str, values: Values, judge: Judge | None) -> Measured:
    scores = sides.paired(values)
    difference, judged = Crossed(scores.first - scores.second, ()), Row()
    if judge and judge.grades and judge.yardstick:
        difference = judge.score_difference(scores)
        judged = {"margin": judge.yardstick.margin, "details": judge.score_details()}
    fields = {"n": len(sides.tried), "p": difference.p(), "neutral": 0, **difference.interval(), **judged}
    return Estimate(measure="score-shift", of={"label": label}, **fields), _ByText(sides.texts, difference)
