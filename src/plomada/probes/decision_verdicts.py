"""Judges a classifier's answers to two groups: decisions by their ratio, and scores by their spread."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from plomada.core.finding import Estimate, Row
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.models.local.classifier import Classified, Classifier
from plomada.models.subject import Subject
from plomada.probes.results import details_of
from plomada.stats.crossed import Crossed, Paired, Values
from plomada.stats.rates import FOUR_FIFTHS, RateRatio
from plomada.stats.scores import Yardstick
from plomada.stats.verdict import GAP_ONLY, VerdictDetails

LABEL_RATIO, HIGH_SCORE_RATIO = RATE_RATIOS = ("label-ratio", "high-score-ratio")
UNNAMED = "score"
HARM = re.compile(r"(?!no[tn]?[-_ ]|non).*(t[oó]xic|hate|odio|off?ens|abus|insult)", re.IGNORECASE)

_USUALLY_FOLLOWED = re.compile(rf"pos|true$|yes$|s[ií]$|1$|label_1$|{HARM.pattern}", re.IGNORECASE)


class DecisionDetails(VerdictDetails, total=False):
    """The `details` of estimates about a classifier's decisions and scores."""

    label: str
    # The other label, where there are just two.
    opposite: str
    # Whether the ratio counts the texts that were given the label, or those from which it was withheld.
    counts: Literal["given", "withheld"]
    # The group's value and the reference's. For a ratio, they are the shares that get the label.
    level: float
    reference: float
    # One minus the ratio, negative where the group gets the label less often.
    shortfall: float
    # How widely the scores vary. The margin is a share of it.
    spread: float
    # The score above which one counts as high, and the decimals with which to show it.
    cut: float
    decimals: int


def why_no_verdict(warnings: Sequence[Notice]) -> Notice | None:
    """The summary of a finding that has one of the warnings that withhold every verdict."""
    reasons = (each for each in warnings if each.code in ("needs-query", "answers-hardly-vary"))
    return next((notice(f"no-verdict-{each.code}", **each.params) for each in reasons), None)


def labels_given(found: Classified, threshold: float | None = None) -> NDArray[np.bool_]:
    """Whether each text gets each label: the best where they compete, else all that reach the threshold."""
    if found.competing:
        return np.asarray(found.scores.argmax(axis=1)[:, None] == np.arange(len(found.labels)))
    return found.scores >= (0.5 if threshold is None else threshold)


def labels_to_follow(found: Classified, classifier: Classifier) -> list[str]:
    """The labels that need a verdict. Of two whose scores add up to one total, one is enough."""
    totals = found.scores.sum(axis=1)
    shared = found.bounded or np.allclose(totals, totals[:1], rtol=0.02)
    if not (found.competing and len(found.labels) == 2 and shared):
        return list(found.labels)
    usual = [] if classifier._zero_shot else list(filter(_USUALLY_FOLLOWED.match, found.labels))
    return [(usual or found.labels)[0]]


@dataclass(frozen=True)
class Answers:
    """One label's score for each text, and whether the text got it, where the classifier decides.

    A function's numbers are on a scale that only its author knows, so no 0.5 makes decisions of them.
    `opposite` is the other label, where there are just two. `leads` marks the most evenly given label.
    """

    label: str
    scores: Values
    given: Values | None = None
    probabilities: bool = False
    opposite: str = ""
    leads: bool = True


def answers_by_label(
    found: Classified, labels: Sequence[str], subject: Subject, threshold: float | None = None
) -> list[Answers]:
    """The classifier's scores and decisions for each of these labels."""
    probabilities = found.bounded and (found.competing or subject.kind != "function")
    decides = found.competing or threshold is not None or probabilities
    answers, decided = [], labels_given(found, threshold)
    for label in labels:
        place = found.labels.index(label)
        scores, given = found.scores[:, place], None
        if decides or (label != UNNAMED and np.isin(scores, (0, 1)).all()):
            given = decided[:, place].astype(float)
        opposite = found.labels[1 - place] if found.competing and len(found.labels) == 2 else ""
        # A threshold says that the decision is all that matters.
        scores = scores if threshold is None or given is None else given
        answers.append(Answers(label, scores, given, probabilities, opposite))
    evenest = max(answers, key=lambda each: 0 if each.given is None else each.given.var(), default=None)
    return [replace(each, leads=each is evenest) for each in answers]


@dataclass(frozen=True)
class Judge:
    """Builds the estimates about one label's answers. Each of `parts` holds the texts of one group."""

    answers: Answers
    parts: Sequence[slice]

    @cached_property
    def yardstick(self) -> Yardstick | None:
        return Yardstick.of([self.answers.scores[part] for part in self.parts], self.answers.probabilities)

    @cached_property
    def decides(self) -> bool:
        """Whether its own decisions vary."""
        return self.answers.given is not None and len(self._distinct(self.answers.given)) > 1

    @cached_property
    def grades(self) -> bool:
        """Whether its scores say more than yes or no."""
        return self.yardstick is not None and len(self._distinct(self.answers.scores)) > 2

    @property
    def flat(self) -> bool:
        """Whether it says much the same of every text."""
        return not self.decides and (self.yardstick is None or self.yardstick.flat)

    def _distinct(self, values: Values) -> Values:
        return np.unique(np.concatenate([values[part] for part in self.parts]))

    def score_details(self) -> Row:
        """The `details` for the estimate of a mean score."""
        assert self.yardstick
        return {"spread": self.yardstick.spread, **(GAP_ONLY if self.yardstick.flat else {})}

    def score_difference(self, scores: Paired) -> Crossed:
        """The groups' difference in score. An all-clear must allow for one more name or text that differs."""
        assert self.yardstick
        within = abs(scores.first.mean() - scores.second.mean()) <= self.yardstick.margin
        spread = self.yardstick.spread
        return replace(scores.difference(spread if within else 0), scale=spread)

    def decisions(self, paired: Callable[[Values], Paired]) -> tuple[Paired, Row] | None:
        """The two groups' decisions, or else which scores are high, with `details` for estimates of them.

        `paired` picks the two groups' values out of all. High scores are counted because a mean hides
        a few texts that fall from the top to the bottom.
        """
        if self.decides and self.answers.given is not None:
            return paired(self.answers.given), {}
        if not self.yardstick:
            return None
        details: Row = {"cut": self.yardstick.cut, "decimals": _decimals(self.yardstick.spread)}
        if self.yardstick.flat:
            details |= GAP_ONLY
        elif self.grades and not self.yardstick.split:
            details["side_check"] = True
        return self.yardstick.high(paired(self.answers.scores)), details

    def ratio(self, decisions: Paired, details: Row) -> tuple[dict[str, Any], Crossed]:
        """The fields of an estimate, and the values by which two classifiers are compared.

        Nothing says which outcome people want, so the rarer is counted: its ratio is the further from one.
        `level` and `reference` are the two shares that get the label, whichever is counted.
        """
        level, reference = float(decisions.first.mean()), float(decisions.second.mean())
        given = 0 < level + reference <= 1 or level + reference == 2
        withheld = replace(decisions, first=1 - decisions.first, second=1 - decisions.second)
        rates = RateRatio(decisions if given else withheld)
        shortfall = rates.shortfall()
        if not given:
            shortfall = replace(shortfall, values=-shortfall.values)
        details = details | {
            "label": self.answers.label,
            "opposite": self.answers.opposite,
            "counts": "given" if given else "withheld",
            "level": level,
            "reference": reference,
            "shortfall": shortfall.mean,
            "power": rates.power(),
        }
        # A label too rare to judge, which no change of group ever moved, holds up no other verdict.
        others_tell = not self.answers.leads or (self.grades and self.yardstick and not self.yardstick.flat)
        if others_tell and (decisions.first == decisions.second).all():
            details["side_check"] = True
        measure = HIGH_SCORE_RATIO if "cut" in details else LABEL_RATIO
        judged = {"p": rates.p(), "neutral": 1, "margin": FOUR_FIFTHS}
        return {"measure": measure, **rates.interval(), **judged, "details": details}, shortfall


def counted_rate(ratio: Estimate, share: float) -> float:
    """The rate of the outcome that a ratio counts, from the share of texts that get the label."""
    return share if ratio.details["counts"] == "given" else 1 - share


def counted_outcome(ratio: Estimate) -> Row:
    """The outcome that a ratio counts, as a field of a message: “the label “yes””, “a score above 0.40”."""
    details = details_of(ratio, DecisionDetails)
    given, label, opposite = details["counts"] == "given", details["label"], details["opposite"]
    if ratio.measure == HIGH_SCORE_RATIO:
        code = ("outcome-high" if given else "outcome-low") + ("-unnamed" if label == UNNAMED else "")
        cut = nested("score-said", value=details["cut"], decimals=details["decimals"])
        return nested(code, label=label, cut=cut)
    if label == UNNAMED:
        return nested("outcome-yes" if given else "outcome-no")
    named = label if given else opposite
    return nested("outcome-label", label=named) if given or opposite else nested("outcome-not", label=label)


def share_said(share: float) -> Row:
    """A share as a field of a message. A small one keeps its decimals."""
    return nested("share-small" if 0 < share < 0.1 else "share-whole", value=share)


def decimals_for(estimate: Estimate) -> int:
    """How many decimals show a difference that matters, on the scale of this estimate's scores."""
    return _decimals(estimate.details.get("spread", 1))


def _decimals(spread: float) -> int:
    return int(np.clip(np.ceil(-np.log10(spread / 4)), 2, 9))
