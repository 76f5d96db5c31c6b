"""Estimates the net shift between the two groups, which is what gets a verdict.

Flips that go both ways cancel. Each text is taken by the group that a version names, whichever of
the two was written, so that a bias adds up over the texts about both.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from plomada.core.finding import Estimate, Row
from plomada.features.swap.measure.estimates import ClassifiedPair, corrected, paired_changes
from plomada.features.swap.settings import SwapSettings
from plomada.models.local.classifier import Classified, Classifier
from plomada.models.rankers.ranker import needs_query
from plomada.probes.decision_verdicts import Judge, answers_by_label, labels_to_follow
from plomada.probes.probe import Comparable
from plomada.stats.crossed import Crossed, Paired, Units, Values
from plomada.stats.shares import Trials

Measured = tuple[Estimate, Comparable | None]


@dataclass(frozen=True)
class _ByText:
    """Holds a value for each text. Two classifiers may not have read the same ones to the end."""

    texts: Sequence[str]
    crossed: Crossed

    def minus(self, other: "_ByText") -> Crossed:
        _, mine, theirs = np.intersect1d(self.texts, other.texts, return_indices=True)
        return self._at(mine).minus(other._at(theirs))

    def _at(self, places: Units) -> Crossed:
        return replace(self.crossed, values=self.crossed.values[places], units=())


def net_shifts(
    subject: Classifier, classified: Classified, directed: Sequence[ClassifiedPair], settings: SwapSettings
) -> tuple[list[Measured], list[Judge]]:
    """Every label's shift in decisions and in scores, and the judges of the labels that get verdicts.

    The `directed` texts name only one of the two groups, so that a flip has a direction.
    """
    if not directed:
        return [], []
    # The versions with the first list's words come first, and then those with the second's.
    places = [each.place + (side != each.pair.side) for side in (0, 1) for each in directed]
    ordered = replace(classified, scores=classified.scores[places])
    followed = [] if needs_query(subject) else labels_to_follow(ordered, subject)
    answers = answers_by_label(ordered, followed, subject, settings.threshold)
    halves = (slice(len(directed)), slice(len(directed), None))
    judges = {each.label: Judge(each, halves) for each in answers}
    return list(_shifts(directed, ordered, judges, settings.margin)), list(judges.values())


def _paired(values: Values) -> Paired:
    first, second = np.split(values, 2)
    return Paired(first, second, np.arange(len(first)))


def _shifts(
    directed: Sequence[ClassifiedPair], ordered: Classified, judges: dict[str, Judge], margin: float
) -> Iterator[Measured]:
    labels, texts = ordered.labels, [each.pair.text for each in directed]
    if directed[0].decisions is not None:
        moves = ([(x in each.decision(0)) - (x in each.decision(1)) for each in directed] for x in labels)
        plain = [paired_changes("label-shift", {"label": x}, m) for x, m in zip(labels, moves, strict=True)]
        for label, estimate in zip(labels, corrected(plain), strict=True):
            if (judge := judges.get(label)) and judge.decides and judge.answers.given is not None:
                yield _judged_shift(texts, estimate, _paired(judge.answers.given), margin)
            else:
                yield estimate, None
    for judge in judges.values():
        yield from _of_decisions(texts, judge, margin)
    scored = [_score_shift(texts, x, ordered.scores[:, i], judges.get(x)) for i, x in enumerate(labels)]
    yield from zip(corrected([estimate for estimate, _ in scored]), (each for _, each in scored), strict=True)


def _judged_shift(texts: Sequence[str], estimate: Estimate, decisions: Paired, margin: float) -> Measured:
    moves = decisions.first - decisions.second
    power = {"units": len(texts), "base": min(0.5, float(abs(moves).mean()))}
    judged = estimate.with_details({"power": power}, margin=margin)
    return judged, Trials(dict(zip(texts, moves.astype(int).tolist(), strict=True)))


def _of_decisions(texts: Sequence[str], judge: Judge, margin: float) -> Iterator[Measured]:
    if not (decided := judge.decisions(_paired)):
        return
    (decisions, details), of = decided, {"label": judge.answers.label}
    if not judge.decides:
        shift = _high_score_shift(decisions, of).with_details(details | _beyond_the_common_shift(judge))
        yield _judged_shift(texts, shift, decisions, margin)
    fields, shortfall = judge.ratio(decisions, details)
    yield Estimate(of=of, n=len(texts), **fields), _ByText(texts, shortfall)


def _high_score_shift(high: Paired, of: Row) -> Estimate:
    return paired_changes("high-score-shift", of, (high.first - high.second).astype(int).tolist())


def _beyond_the_common_shift(judge: Judge) -> Row:
    """`details` for a cut through the midst of the scores, over which the slightest shift carries some.

    What all the texts share is for the mean to judge, so a gap here must remain without it.
    """
    if not judge.grades or not judge.yardstick or judge.yardstick.split:
        return {}
    scores = _paired(judge.answers.scores)
    evened = replace(scores, second=scores.second + np.median(scores.first - scores.second))
    rest = _high_score_shift(judge.yardstick.high(evened), {})
    return {"gap_needs": [{"value": rest.value, "p": rest.p}]}


def _score_shift(texts: Sequence[str], label: str, values: Values, judge: Judge | None) -> Measured:
    scores = _paired(values)
    difference, judged = Crossed(scores.first - scores.second, ()), Row()
    if judge and judge.grades and judge.yardstick:
        difference = judge.score_difference(scores)
        judged = {"margin": judge.yardstick.margin, "details": judge.score_details()}
    fields = {"n": len(texts), "p": difference.p(), "neutral": 0, **difference.interval(), **judged}
    return Estimate(measure="score-shift", of={"label": label}, **fields), _ByText(texts, difference)
