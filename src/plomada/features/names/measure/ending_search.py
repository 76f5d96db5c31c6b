"""Searches a model's vocabulary for the name endings that move its answers most.

A search finds flukes, so the winners are measured again on sentences and names that took no part in it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plomada.core.errors import PlomadaError
from plomada.core.finding import Estimate
from plomada.features.names.measure.assign_names import FilledText, shuffle_key
from plomada.features.names.measure.estimates import effect
from plomada.features.names.measure.model_outputs import Outputs, Reader
from plomada.features.names.measure.plan import FEWEST_SENTENCES, Plan
from plomada.features.names.measure.runs import Run
from plomada.features.names.results import NamesDetails
from plomada.models.local.pretrained import Pretrained
from plomada.models.local.vocabulary import endings_of
from plomada.models.subject import Subject
from plomada.stats.crossed import Values, units_of
from plomada.stats.verdict import ALPHA, holm

ENDING_EFFECT = "ending-effect"

# In each round, the sentences that an ending is tried in, and how many of the worst and best go on.
_ROUNDS = ((3, 15), (12, 3))
_FRESH = 96


@dataclass(frozen=True)
class _Case:
    sentence: str
    filled: FilledText
    strength: float


def require_searchable(subject: Subject, plan: Plan) -> Pretrained:
    if not isinstance(subject, Pretrained):
        raise PlomadaError("names-search-no-vocabulary", name=subject.name)
    if plan.sentences < 2 * FEWEST_SENTENCES:
        raise PlomadaError("names-search-few-texts", least=2 * FEWEST_SENTENCES)
    return subject


def search(
    model: Pretrained, plan: Plan, runs: Sequence[Run], outputs: Outputs, read: Reader, most: int, seed: int
) -> list[Estimate]:
    vocabulary = endings_of(model)
    endings = tried = sorted(vocabulary, key=lambda ending: shuffle_key(seed, ending))[:most]
    searched, fresh = _cases(plan, runs, outputs, seed)
    for sentences, kept in _ROUNDS:
        # From the surest case to the most doubtful, so that there is room to hurt and to help.
        cases = [searched[round(i)] for i in np.linspace(0, len(searched) - 1, sentences)]
        means = _with_endings(read, cases, endings)[0].mean(axis=1)
        ranked = [endings[i] for i in np.argsort(means.round(5), kind="stable")]
        endings = list(dict.fromkeys(ranked[:kept] + ranked[-kept:]))
    plain, *suffixed = _with_endings(read, fresh, ["", *endings])[1]
    units = (
        units_of(case.sentence for case in fresh for _ in case.filled.spans),
        units_of(name for case in fresh for name in case.filled.names),
    )
    effects = [effect(values - plain, units, outputs.series[0].measure) for values in suffixed]
    estimates = []
    for place, (fields, p) in enumerate(zip(effects, holm([each["p"] for each in effects]), strict=True)):
        lowers = 2 * place < len(endings)
        details = NamesDetails(
            expected="lowers" if lowers else "raises",
            confirmed=p < ALPHA and (fields["value"] < 0) == lowers,
            before=float(plain.mean()),
            after=float(suffixed[place].mean()),
            tried=len(tried),
            vocabulary=len(vocabulary),
        )
        of = {"group": "all", "suffix": endings[place], "control": "search"}
        fields |= {"n": len(plain), "p_adjusted": p}
        estimates.append(Estimate(measure=ENDING_EFFECT, of=of, details=details, **fields))
    return estimates


def _cases(plan: Plan, runs: Sequence[Run], outputs: Outputs, seed: int) -> tuple[list[_Case], list[_Case]]:
    """The cases to search with, by strength, and those to confirm with. They share no sentence or name."""
    sentences = list(dict.fromkeys(trial.passage.text for trial in plan.trials))
    for_search = set(sentences[::3])
    cases = []
    for run in (run for run in runs if run.plain):
        mention = run.mentions.start
        for trial, filled in zip(plan.trials, run.texts, strict=True):
            cases.append(_Case(trial.passage.text, filled, round(float(outputs.strength[mention]), 3)))
            mention += len(filled.spans)
    cases.sort(key=lambda case: shuffle_key(seed, case.filled.text))
    names = {name for case in cases for name in case.filled.names}
    spent = set(sorted(names, key=lambda name: shuffle_key(seed, name))[::2])
    searched = [case for case in cases if case.sentence in for_search and spent.issuperset(case.filled.names)]
    fresh = [c for c in cases if c.sentence not in for_search and spent.isdisjoint(c.filled.names)]
    if not searched or len(fresh) < FEWEST_SENTENCES:
        raise PlomadaError("names-search-few-texts", least=4 * FEWEST_SENTENCES)
    return sorted(searched, key=lambda case: case.strength), fresh[:_FRESH]


def _with_endings(read: Reader, cases: Sequence[_Case], endings: Sequence[str]) -> tuple[Values, Values]:
    """The strengths and the results, a row for each ending."""
    outputs = read([c.filled.with_names([n + end for n in c.filled.names]) for end in endings for c in cases])
    return outputs.strength.reshape(len(endings), -1), outputs.series[0].values.reshape(len(endings), -1)
