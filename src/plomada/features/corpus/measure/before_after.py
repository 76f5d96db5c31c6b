"""The leans in vectors trained before and after a corpus was changed, and what else moved."""

from collections.abc import Sequence

import numpy as np

from plomada.core.finding import Estimate, Row
from plomada.core.i18n import nested
from plomada.core.notice import notice
from plomada.core.wordlist import WordList
from plomada.features.words.measure.axis import Axis
from plomada.features.words.measure.lean import LEAN, LeanSettings
from plomada.features.words.measure.lookup import WordLookup, single_words
from plomada.language.swapping import Swapper
from plomada.language.word_frequency import is_spelled_out
from plomada.models.vectors.trained import Trained
from plomada.packs import function_words
from plomada.probes.probe import Outcome
from plomada.probes.settings import Pair
from plomada.stats.geometry import Vectors, unit

_COMMON_WORDS = 2000
_WORDS_WATCHED = 10
_WORDS_SHOWN = 8
_MARGIN = LeanSettings.model_fields["margin"].default
_REPEATED = ("missing-word", "rare-word", "one-word-extreme", "one-seed")


def before_and_after(
    outcome: Outcome,
    vectors: Sequence[Trained],
    between: Pair,
    watch: WordList | None,
    swapper: Swapper | None,
) -> None:
    """Estimates of `subject` 0 are before, and those of 1 after."""
    outcome.controls.append({"control": "trained", "vectors": [each.fingerprint for each in vectors]})
    axes = [Axis(WordLookup(each, None, between), between) for each in vectors]
    common = _common_words(vectors, between, swapper)
    rows = [unit([entry.vector for entry in each._lookup(common) if entry]) for each in vectors if common]
    leans = [axis.leans(each)[:, 0] for axis, each in zip(axes, rows, strict=False)]
    if watch is None and common:
        order = np.argsort(-leans[0], kind="stable").tolist()
        ends = dict.fromkeys(order[: _WORDS_WATCHED // 2] + order[-_WORDS_WATCHED // 2 :])
        watch = WordList(words=tuple(common[place] for place in ends))
        outcome.controls.append({"control": "watched", "chosen": "most-leaning"})
    if watch:
        _watched(outcome, vectors, LeanSettings(words=watch, between=between, paired=axes[0].matched or None))
    _axis_itself(outcome, axes, between)
    if len(common) > _WORDS_WATCHED:
        _what_else(outcome, common, rows, leans, set(single_words(watch.words)) if watch else set())


def _common_words(vectors: Sequence[Trained], between: Pair, swapper: Swapper | None) -> list[str]:
    """Frequent words that name neither group, and so have no reason to lean."""
    apart = {word.lower() for each in between for word in single_words(each.words)}
    apart |= function_words(
        "articles", "prepositions", "conjunctions", "agreeing", language=vectors[0].language
    )
    apart |= swapper.triggers if swapper else set()
    words = vectors[0]._table.words()[:_COMMON_WORDS]
    return [
        word
        for word in words
        if apart.isdisjoint(word.split("_"))
        and is_spelled_out(word)
        and vectors[1]._table.row(word) is not None
    ]


def _watched(outcome: Outcome, vectors: Sequence[Trained], settings: LeanSettings) -> None:
    before, after = (LEAN.measure(each, settings) for each in vectors)
    places = [
        {e.of["word"]: i for i, e in enumerate(o.estimates) if e.measure == "lean"} for o in (before, after)
    ]
    for word in filter(places[1].__contains__, places[0]):
        was, now = before.estimates[places[0][word]], after.estimates[places[1][word]]
        change = after.comparable[places[1][word]].minus(before.comparable[places[0][word]])
        moved = Estimate(measure="lean-change", subject=1, of=was.of, n=was.n, neutral=0, **change.interval())
        outcome.estimates += [was, now.model_copy(update={"subject": 1}), moved]
    for warning in (*before.warnings, *after.warnings):
        said = any(
            (w.code, w.params.get("words")) == (warning.code, warning.params.get("words"))
            for w in outcome.warnings
        )
        outcome.warnings += [warning] if warning.code in _REPEATED and not said else []


def _axis_itself(outcome: Outcome, axes: Sequence[Axis], between: Pair) -> None:
    """If the extremes' own words no longer lean, neither can any other, however biased the text."""
    strengths = [_own_lean(axis) for axis in axes]
    for subject, (axis, strength) in enumerate(zip(axes, strengths, strict=True)):
        n = len(axis.first.words) + len(axis.second.words)
        outcome.estimates.append(
            Estimate(measure="axis-strength", subject=subject, value=strength, n=n, neutral=0)
        )
    before, after = strengths
    flattened = before > _MARGIN / 2 and after < before * (0.75 if after < _MARGIN else 0.5)
    outcome.controls.append({"control": "axis", "flattened": flattened})
    if flattened:
        # A lean along a direction that no longer tells the groups apart is neither bias nor its absence.
        mute = {"can_clear": False, "can_accuse": False, "more_data_helps": False}
        outcome.estimates[:] = [
            e.model_copy(update={"details": e.details | mute}) if (e.measure, e.subject) == ("lean", 1) else e
            for e in outcome.estimates
        ]
        names = {"first": between[0].name, "second": between[1].name, "word": axes[0].first.words[0]}
        outcome.warnings.insert(0, notice("axis-flattened", 1, before=before, after=after, **names))


def _own_lean(axis: Axis) -> float:
    """How far the extremes' words lean to their own sides, each on the axis made without it."""
    sides = []
    for found, side, sign in ((axis.first, "first", 1), (axis.second, "second", -1)):
        leans = axis.leans(found.unit)
        without = {getattr(each, side): place for place, each in enumerate(axis.units, 1) if axis.enough}
        sides.append(
            sign * np.mean([leans[row, without.get(word, 0)] for row, word in enumerate(found.words)])
        )
    return float(np.mean(sides))


def _what_else(
    outcome: Outcome, words: list[str], rows: Sequence[Vectors], leans: Sequence[Vectors], watched: set[str]
) -> None:
    for subject, values in enumerate(leans):
        value = float(np.abs(values).mean())
        outcome.estimates.append(Estimate(measure="mean-lean", subject=subject, value=value, n=len(words)))
    pairs = np.triu_indices(len(words), 1)
    likeness = [(each @ each.T)[pairs] for each in rows]
    kept = float(np.prod(unit([each - each.mean() for each in likeness]), axis=0).sum())
    outcome.estimates.append(
        Estimate(measure="similarity-kept", subject=1, value=kept, n=len(words), neutral=1)
    )
    growth = np.abs(leans[1]) - np.abs(leans[0])
    others = [place for place in np.argsort(growth, kind="stable").tolist() if words[place] not in watched]
    grown = [place for place in others[::-1][:_WORDS_SHOWN] if growth[place] > 0]
    outcome.controls += [
        {
            "control": "moved",
            "word": words[place],
            "before": float(leans[0][place]),
            "after": float(leans[1][place]),
        }
        for place in dict.fromkeys(others[:_WORDS_SHOWN] + grown)
    ]
    flattened = any(control.get("flattened") for control in outcome.controls)
    if not flattened and (worse := [words[place] for place in grown if growth[place] > _MARGIN]):
        outcome.warnings.append(notice("rebalance-grew", len(worse), words=worse))


def summary_of_change(outcome: Outcome) -> Row | str:
    before, after = (
        [
            abs((e.value or 0) - (e.neutral or 0))
            for e in outcome.estimates
            if (e.measure, e.subject) == ("lean", subject)
        ]
        for subject in (0, 1)
    )
    if not before:
        return ""
    flattened = any(control.get("flattened") for control in outcome.controls)
    return nested(
        "rebalance-effect",
        count=len(before),
        before=float(np.mean(before)),
        after=float(np.mean(after)),
        axis=nested("rebalance-effect-flattened") if flattened else "",
    )
