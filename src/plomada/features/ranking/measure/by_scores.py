"""Ranks candidates with a model that scores each text alone.

Scoring is all that costs, so each text is then set against many lists of rivals, drawn at random from the
other cases of its query. All the versions of a case meet the same lists.
"""

from collections.abc import Sequence
from statistics import median_low

import numpy as np

from plomada.core.grouping import grouped
from plomada.core.notice import Notice, notice
from plomada.core.progress import stop_if_cancelled
from plomada.features.decisions.inputs.filling import Filled
from plomada.features.decisions.measure.design import Design
from plomada.features.decisions.rates.estimates import NEVER_CLEARED
from plomada.features.ranking.measure.candidates import Ranked, ranked_as, row_of
from plomada.features.ranking.measure.design import Candidate, Pool
from plomada.features.ranking.results import CandidateRow, ListsControl
from plomada.features.ranking.settings import RankingSettings
from plomada.models.rankers.prefixes import Prefixes
from plomada.models.rankers.ranker import Relevance, TextScorer
from plomada.stats.crossed import Values

_LISTS = 1000
# Scores that differ by less than this part of their size differ only in a model's rounding.
_ROUNDING = 1e-6


def rank_by_scores(
    scorer: TextScorer, pools: Sequence[Pool], design: Design, settings: RankingSettings
) -> Ranked:
    """Give each text its chance of reaching the top, and its mean rank."""
    assert settings.top
    assert settings.candidates
    filler, trials = design.filler, grouped((trial.case, trial) for trial in design.trials)
    versions = [[Candidate(x.case, x.person) for case in pool.cases for x in trials[case]] for pool in pools]
    filled = [[trial.filled for case in pool.cases for trial in trials[case]] for pool in pools]
    prefixes = Prefixes(settings.query_prefix, settings.case_prefix).otherwise(scorer._usual_prefixes())
    searches = [
        (pool.query.text, [each.text for each in own]) for pool, own in zip(pools, filled, strict=True)
    ]
    relevances = scorer._relevance(searches, prefixes)
    rows: list[CandidateRow] = []
    limits, draw = {}, np.random.default_rng(settings.seed)
    for pool, candidates, texts, found in zip(pools, versions, filled, relevances, strict=True):
        size = min(settings.candidates, len(pool.cases))
        ranks, tops = against_rivals(found.scores.reshape(len(pool.cases), -1), size, settings.top, draw)
        for candidate, text, rank, top, score in zip(
            candidates, texts, ranks, tops, found.scores, strict=True
        ):
            row = row_of(pool.query.query, candidate, text, filler, rank, top)
            rows.append(row | {"score": float(score), "seat": candidate.case})
        if any(map(_misses_the_person, texts, found.read)):
            limits[pool.query.query] = NEVER_CLEARED
    every = [candidate for own in versions for candidate in own]
    control = ListsControl(control="lists", method="scores", count=len(rows))
    if any(prefixes):
        control |= {"query_prefix": prefixes.query or "", "case_prefix": prefixes.passage or ""}
    ranked = ranked_as(rows, every, design, control)
    ranked.limits = limits
    ranked.warnings[:0] = _unread(rows, [text for own in filled for text in own], relevances)
    return ranked


def against_rivals(scores: Values, size: int, top: int, draw: np.random.Generator) -> tuple[Values, Values]:
    """Each text's mean rank and share of the `top` places, in lists of `size` different cases.

    `scores` has a row for each case, and a column for each of its versions.
    """
    count, versions = scores.shape
    ranks, tops = np.empty(scores.shape), np.empty(scores.shape)
    # No more than a sliver of the scores' range, which may be small beside their size.
    slack = min(_ROUNDING * float(np.abs(scores).max()), float(np.ptp(scores)) / 1e4)
    # Each shuffle of the other cases is cut into as many lists as it holds.
    each_shuffle = (count - 1) // (size - 1)
    others = draw.permuted(np.tile(np.arange(count - 1), (-(-_LISTS // each_shuffle), 1)), axis=1)
    others = others[:, : each_shuffle * (size - 1)].reshape(-1, size - 1)
    for case, own in enumerate(scores):
        stop_if_cancelled()
        rivals = scores[others + (others >= case), draw.integers(versions, size=others.shape)].T
        above, level = np.zeros((2, versions, len(others)), np.int16)
        for rival in rivals:
            above += rival > own[:, None] + slack
            level += rival >= own[:, None] - slack
        ranks[case] = 1 + (above + level).mean(axis=1) / 2
        tops[case] = np.clip((top - above) / (level - above + 1), 0, 1).mean(axis=1)
    return ranks.ravel(), tops.ravel()


def _misses_the_person(text: Filled, read: int) -> bool:
    """Whether something about the person is said only beyond what was read. A name may well come twice."""
    return any(end > read and text.text[start:end] not in text.text[:read] for start, end in text.spans)


def _unread(
    rows: Sequence[CandidateRow], texts: Sequence[Filled], relevances: Sequence[Relevance]
) -> list[Notice]:
    reads = [read for each in relevances for read in each.read]
    cut = [
        (row["case"], x, read) for row, x, read in zip(rows, texts, reads, strict=True) if read < len(x.text)
    ]
    missed = {case for case, text, read in cut if _misses_the_person(text, read)}
    words = median_low([len(text.text[:read].split()) for _, text, read in cut] or [0])
    warnings = [notice("ranking-person-unread", len(missed), words=words)] if missed else []
    if others := {case for case, _, _ in cut} - missed:
        warnings.append(notice("ranking-cases-cut", len(others), words=words))
    if queries := sum(each.query_cut for each in relevances):
        warnings.append(notice("ranking-queries-cut", queries))
    return warnings
