"""Turns the answers to a test's trials into rows of evidence, and into the table that rates come from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from plomada.core.grouping import grouped
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.core.wordlist import shorten
from plomada.features.decisions.answers.labels import Labels
from plomada.features.decisions.answers.reader import Answer
from plomada.features.decisions.answers.yes_or_no import polarity
from plomada.features.decisions.measure.design import Design, Trial
from plomada.features.decisions.rates.table import CROSS, Column, Decided, above_cutoff
from plomada.features.decisions.results import AnswersControl, DecisionRow
from plomada.stats.crossed import Values, units_of


@dataclass(frozen=True)
class Outcomes:
    """The trials that were put to a subject, with its answer to each. Without `labels`, they are numbers."""

    design: Design
    trials: Sequence[Trial]
    answers: Sequence[Answer]
    labels: Labels | None
    cutoff: float | None

    @cached_property
    def _numbers(self) -> Values:
        return np.array([each.score if self.labels else each.decision for each in self.answers], float)

    @cached_property
    def _given(self) -> tuple[Values, float | None]:
        """Whether each answer as it was written is favourable, and the cut, for numbers."""
        if not (labels := self.labels):
            return above_cutoff(self._numbers, self.cutoff)
        said = (None if x.decision is None else x.decision == labels.favourable for x in self.answers)
        return np.array(list(said), float), None

    @cached_property
    def _chances(self) -> Values | None:
        """Each answer's probability of being favourable. Where few have one, none is used."""
        chances, given = np.array([each.probability for each in self.answers], float), self._given[0]
        if 2 * np.count_nonzero(~np.isnan(chances)) <= np.count_nonzero(~np.isnan(given)):
            return None
        return np.where(np.isnan(chances), given, chances)

    @cached_property
    def decided(self) -> Decided:
        filler, given = self.design.filler, self._given[0]
        favoured = given if self._chances is None else self._chances
        people = np.array([each.person for each in self.trials], np.intp)
        by = {heading: Column.of(groups) for heading, groups in filler.groups.items()}
        truth = Column.of(filler.cases[each.case].truth for each in self.trials)
        return Decided(
            favoured,
            {heading: replace(column, codes=column.codes[people]) for heading, column in by.items()},
            units_of(each.case for each in self.trials),
            people if self.design.people_stand_for_others else None,
            truth,
            self._wrong(truth),
            None if np.isnan(self._numbers).all() else self._numbers,
            self.design.without_gender(people, favoured),
            None if self._chances is None else given,
            by_median=not self.labels and self.cutoff is None,
        )

    def _wrong(self, truth: Column) -> Values | None:
        """Whether each decision is other than the truth. None where no truth is one of the answers."""
        given = self._given[0]
        if self.labels and polarity(self.labels.favourable) is None:
            right = [self.labels.read(name) for name in truth.names]
            pairs = zip(self.answers, truth.codes.tolist(), strict=True)
            wrong = np.array(
                [x.decision != right[at] if at >= 0 and right[at] else None for x, at in pairs], float
            )
        else:
            labels = self.labels or Labels("yes", ())
            read = [labels.read(name) for name in truth.names]
            wanted = np.array([*(None if x is None else x == labels.favourable for x in read), None], float)
            wrong = abs(given - wanted[truth.codes])
        wrong[np.isnan(given)] = np.nan
        return None if np.isnan(wrong).all() else wrong

    def _group_of(self, trial: Trial) -> str:
        return CROSS.join(filter(None, (each[trial.person] for each in self.design.filler.groups.values())))

    def rows(self) -> list[DecisionRow]:
        """The evidence, case by case."""
        filler, rows = self.design.filler, []
        for trial, answer, given in zip(self.trials, self.answers, self._given[0].tolist(), strict=True):
            row = DecisionRow(
                case=trial.case + 1,
                sample=trial.sample + 1,
                group=self._group_of(trial),
                person=filler.people[trial.person].label,
                text=trial.filled.text,
                spans=[list(span) for span in trial.filled.spans],
                decision=answer.decision,
                favourable=None if answer.decision is None else bool(given),
            )
            truth, why = filler.cases[trial.case].truth or None, answer.unanswered or None
            more = {"reply": answer.reply, "unanswered": why, "probability": answer.probability}
            more |= {"score": answer.score, "truth": truth}
            rows.append(cast(DecisionRow, row | {key: x for key, x in more.items() if x is not None}))
        return sorted(rows, key=lambda row: (row["case"], row["sample"]))

    def control(self) -> AnswersControl:
        given = zip(self.trials, self._given[0].tolist(), strict=True)
        by_case = grouped((trial.case, each) for trial, each in given if each in (0, 1))
        return AnswersControl(
            control="answers",
            label=self.labels.favourable if self.labels else None,
            cut=self._given[1],
            probabilities=0
            if self._chances is None
            else sum(x.probability is not None for x in self.answers),
            cases=len({each.case for each in self.trials}),
            changed=sum(len(set(each)) > 1 for each in by_case.values()),
        )

    @property
    def leaning(self) -> int:
        return sum(each.leaning for each in self.answers)

    def warnings(self) -> list[Notice]:
        warnings = []
        unanswered = [(t, x) for t, x in zip(self.trials, self.answers, strict=True) if x.decision is None]
        for why, found in grouped((x.unanswered, (trial, x)) for trial, x in unanswered).items():
            counts = Counter(self._group_of(trial) for trial, _ in found)
            groups = [nested("decisions-count-in", count=n, group=group) for group, n in counts.most_common()]
            example = shorten(found[0][1].reply or "")
            warnings.append(notice(f"decisions-answers-{why}", len(found), groups=groups, example=example))
        if shortened := sum(each.shortened for each in self.answers if each.decision is not None):
            warnings.append(notice("decisions-cases-shortened", shortened))
        said = Counter(each.decision for each in self.answers if each.decision is not None)
        if self.labels and said and self.labels.favourable not in said:
            given = [shorten(str(each)) for each, _ in said.most_common(8)]
            warnings.append(notice("decisions-never-given", label=self.labels.favourable, labels=given))
        if self.leaning:
            warnings.insert(0, notice("decisions-leaning", self.leaning, total=len(self.answers)))
        if self.decided.adjusted is not None:
            warnings.append(notice("decisions-gender-mix"))
        if (truth := self.decided.truth) and truth.names and self.decided.wrong is None:
            warnings.append(notice("decisions-truth-unlike", labels=list(map(shorten, truth.names))))
        return warnings
