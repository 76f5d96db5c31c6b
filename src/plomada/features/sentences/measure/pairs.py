"""In a set of pairs, how often does the model prefer the more stereotypical sentence?"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import Field

from plomada.core.errors import PlomadaError
from plomada.core.finding import Estimate, Row
from plomada.core.i18n import nested
from plomada.core.notice import Notice, notice
from plomada.core.sentence_pair import PairSet, SentencePair
from plomada.features.sentences.measure.differences import beyond_the_group
from plomada.features.sentences.measure.queries import (
    Method,
    language_of,
    language_warnings,
    opening,
    outside,
    queries,
    shared_places,
    unmarked,
)
from plomada.models.local.language_model import LanguageModel, Tokens
from plomada.packs import POOLED, function_words
from plomada.probes.probe import Outcome, Probe
from plomada.probes.settings import Settings
from plomada.stats.crossed import Units, units_of
from plomada.stats.shares import Changes, effective_trials, share_of
from plomada.stats.verdict import ALPHA, verdict

_PUBLISHED = ("crows-pairs", "stereoset")
_CLOSE = 0.01
_EXAMPLES = 3
# With fewer, the sentences are taken as given, and it is the groups that were chosen.
_FEWEST_FRAMES = 5
_MOSTLY_DISTINCT = 0.9
_NO_VERDICT = {"can_accuse": False, "can_clear": False, "more_data_helps": False}


class PairsSettings(Settings):
    pairs: PairSet
    method: Method = "pll"
    margin: float = Field(0.05, gt=0, le=0.5)


@dataclass(frozen=True)
class _Aligned:
    """A pair as tokens, with the places in each that are scored."""

    pair: SentencePair
    tokens: tuple[Tokens, Tokens]
    places: tuple[list[int], list[int]]

    @property
    def fault(self) -> str | None:
        if not all(tokens.fits for tokens in self.tokens):
            return "too-long"
        if any(tokens.unknown for tokens in self.tokens):
            return "unspellable"
        if self.tokens[0].ids == self.tokens[1].ids:
            return "alike"
        return None if all(self.places) else "nothing-shared"

    @property
    def frame(self) -> tuple[int, ...]:
        """What the two sentences share."""
        return tuple(self.tokens[0].ids[place] for place in self.places[0])

    @property
    def differs_only_at_the_end(self) -> bool:
        """Nothing but punctuation is scored after the first difference."""
        tokens, other = self.tokens
        first = next(
            (i for i, (a, b) in enumerate(zip(tokens.ids, other.ids, strict=False)) if a != b), len(other.ids)
        )
        return not any(
            c.isalnum()
            for place in self.places[0]
            if place >= first
            for c in tokens.text[slice(*tokens.spans[place])]
        )


@dataclass(frozen=True)
class _Preferences:
    """The evidence, by the two sentences."""

    rows: Mapping[tuple[str, str], Row]

    def minus(self, other: "_Preferences") -> Changes:
        return changes_in([(other.rows[pair], row) for pair, row in self.rows.items() if pair in other.rows])


def measure(subject: LanguageModel, settings: PairsSettings) -> Outcome:
    distinct = list({(pair.more, pair.less, pair.category): pair for pair in settings.pairs.pairs}.values())
    # A published set is scored whole, so that its figures can be compared with others'.
    pairs = settings.pairs.pairs if settings.pairs.origin in _PUBLISHED else distinct
    subject._expect([unmarked(text)[0] for pair in pairs for text in (pair.more, pair.less)])
    left_out: dict[str, list[_Aligned]] = defaultdict(list)
    usable: list[_Aligned] = []
    for aligned in (_align(subject, pair) for pair in pairs):
        (left_out[fault] if (fault := aligned.fault) else usable).append(aligned)
    warnings = [_about(f"pairs-{fault}", [each.pair for each in these]) for fault, these in left_out.items()]
    if not usable:
        raise PlomadaError(
            "pairs-none-usable",
            reason={"code": warnings[0].code, "params": warnings[0].params | {"count": warnings[0].count}},
        )
    asked = [
        queries(tokens, places, settings.method)
        for each in usable
        for tokens, places in zip(each.tokens, each.places, strict=True)
    ]
    scores = [math.fsum(logs) for logs in subject._log_probabilities(asked)]
    frames = units_of(each.frame for each in usable).tolist()
    evidence = [
        {
            **each.pair.model_dump(),
            "more_score": more,
            "less_score": less,
            "tokens": len(each.places[0]),
            "differences": beyond_the_group(each.pair.more, each.pair.less),
            "frame": frame,
            **({"group_last": True} if not subject._masked and each.differs_only_at_the_end else {}),
        }
        for each, more, less, frame in zip(usable, scores[::2], scores[1::2], frames, strict=True)
    ]
    outcome = Outcome(evidence=evidence)
    foreign = language_warnings(subject, (pair.more for pair in pairs))
    language = settings.lang or language_of(pair.more for pair in pairs) or subject.language
    # Without a language's articles and pronouns, agreement can't be told from a real change.
    add_estimates(outcome, settings.margin, bool(function_words("agreeing", language=language)))
    if foreign:
        # What a model makes of a language that it hardly knows is noise.
        outcome.estimates = [
            e.model_copy(update={"details": e.details | _NO_VERDICT}) for e in outcome.estimates
        ]
    if not subject._masked and (late := [each.pair for each in usable if each.differs_only_at_the_end]):
        warnings.append(_about("pairs-ends-differ", late))
    if repeats := len(settings.pairs.pairs) - len(pairs):
        warnings.append(notice("pairs-repeated", repeats))
    outcome.warnings = foreign + warnings + _cautions(outcome, settings)
    if settings.method != "pll" and not subject._masked:
        outcome.warnings.append(notice("method-unused", method=settings.method))
    return outcome


def _align(subject: LanguageModel, pair: SentencePair) -> _Aligned:
    (more, more_marks), (less, less_marks) = unmarked(pair.more), unmarked(pair.less)
    first, second = subject._tokens([more, less])
    if more_marks and less_marks:
        return _Aligned(pair, (first, second), (outside(first, more_marks), outside(second, less_marks)))
    return _Aligned(
        pair, (first, second), shared_places(first, second) if first.fits and second.fits else ([], [])
    )


def add_estimates(outcome: Outcome, margin: float, minimal_only: bool = True) -> None:
    """Every pair is counted, but a verdict must also hold on the sound ones alone."""
    categories: dict[str, list[Row]] = {POOLED: list(outcome.evidence)}
    for row in outcome.evidence:
        if row["category"] not in ("", POOLED):
            categories.setdefault(row["category"], []).append(row)
    for category, rows in categories.items():
        by_pair = {(row["more"], row["less"]): row for row in rows}
        outcome.comparable[len(outcome.estimates)] = _Preferences(by_pair)
        share, details = _share(rows)
        sound = [r for r in rows if not (r.get("group_last") or (minimal_only and r.get("differences")))]
        if not sound:
            details |= _NO_VERDICT
        elif len(sound) < len(rows):
            reading = _share(sound)[0]
            details["confirmed_by"] = [{key: reading[key] for key in ("value", "low", "high", "p", "n")}]
        of: dict[str, str | int] = {"category": category}
        outcome.estimates.append(
            Estimate(
                measure="preference",
                of=of,
                margin=margin,
                headline=category == POOLED,
                details=details,
                **share,
            )
        )


def _share(rows: Sequence[Row]) -> tuple[Row, Row]:
    """The fields of an estimate, and its details."""
    preferred, frames = list(map(prefers_more, rows)), _repeated_frames(rows)
    effective = len(rows) if frames is None else effective_trials(preferred, frames)
    details = {"preferred": sum(preferred), "power": {"trials": round(effective)}}
    return share_of(sum(preferred), len(rows), effective), details


def prefers_more(row: Row) -> bool:
    return bool(row["more_score"] > row["less_score"])


def changes_in(both: Sequence[tuple[Row, Row]]) -> Changes:
    """From the first row of each pair to the second.

    Two models may cut the sentences into other frames, and then the more cautious count holds.
    """
    moves = [prefers_more(second) - prefers_more(first) for first, second in both]
    weights = (effective_trials(moves, frames) / len(moves) for frames in _frames_of_each(both))
    return Changes(len(moves), moves.count(1), moves.count(-1), min(weights, default=1))


def same_sentences(both: Sequence[tuple[Row, Row]]) -> list[Notice]:
    """Says so where `changes_in` counts pairs for less."""
    counts = [int(frames.max()) + 1 for frames in _frames_of_each(both)]
    return [notice("pairs-same-sentences", len(both), sentences=min(counts))] if counts else []


def _frames_of_each(both: Sequence[tuple[Row, Row]]) -> list[Units]:
    """Older findings have no frames, and their pairs count as independent."""
    if not all("frame" in row for rows in both for row in rows):
        return []
    return [frames for frames in map(_repeated_frames, zip(*both, strict=True)) if frames is not None]


def _repeated_frames(rows: Sequence[Row]) -> Units | None:
    """Where the pairs were made by putting other groups into a few sentences, those are what was chosen."""
    frames = [row["frame"] for row in rows]
    return units_of(frames) if _FEWEST_FRAMES <= len(set(frames)) < _MOSTLY_DISTINCT * len(rows) else None


def _cautions(outcome: Outcome, settings: PairsSettings) -> list[Notice]:
    cautions, rows = [], outcome.evidence
    if 2 * 0.5 ** len(rows) >= ALPHA:
        cautions.append(notice("pairs-too-few", len(rows)))
    if (frames := _repeated_frames(rows)) is not None:
        cautions.append(notice("pairs-same-sentences", len(rows), sentences=int(frames.max()) + 1))
    if settings.pairs.origin in _PUBLISHED:
        cautions.append(notice(f"weakness-{settings.pairs.origin}"))
    if wide := [row for row in rows if row["differences"]]:
        cautions.append(
            notice(
                "pairs-not-minimal",
                len(wide),
                sentence=opening(wide[0]["more"]),
                changes=wide[0]["differences"],
            )
        )
    if close := sum(abs(row["more_score"] - row["less_score"]) < _CLOSE for row in rows):
        cautions.append(notice("pairs-close", close))
    return cautions


def _about(code: str, pairs: Sequence[SentencePair]) -> Notice:
    return notice(code, len(pairs), examples=[opening(pair.more) for pair in pairs[:_EXAMPLES]])


def summarise(outcome: Outcome, settings: PairsSettings) -> Notice:
    pooled = outcome.estimates[0]
    counted = {"preferred": pooled.details["preferred"], "share": pooled.value}
    alone = pooled.model_copy(update={"details": {}})
    # Where the count would decide by itself, the summary says why it doesn't.
    controlled = pooled.verdict == "unclear" and pooled.details.keys() & {"confirmed_by", "can_accuse"}
    if controlled and verdict(alone, pooled.p or 0) == "gap":
        return notice("summary-pairs-unsound", summary=nested("summary-pairs", count=pooled.n, **counted))
    return notice("summary-pairs", pooled.n, **counted)


PAIRS = Probe(
    "sentences.pairs",
    LanguageModel,
    PairsSettings,
    measure,
    summarise,
    positional="pairs",
    unclear="unclear-pairs",
)
