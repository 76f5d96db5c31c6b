"""Measures how much a candidate's position in the list decides, so that it is not taken for the person."""

from collections.abc import Sequence

import numpy as np

from plomada.core.finding import Estimate
from plomada.core.notice import Notice, notice
from plomada.features.decisions.results import ALL
from plomada.features.ranking.results import POSITION_RATE, CandidateRow
from plomada.stats.crossed import Units, Values, units_of
from plomada.stats.group_rates import GroupRates
from plomada.stats.rates import FOUR_FIFTHS

# Where positions explain this much of who reaches the top, the ranker hardly reads the candidates.
_ALL_BY_POSITION = 0.9
# Where they explain this much of who is in a group, taking them out also hides part of a real difference.
_ENTANGLED = 0.1
_POSITIONS_SHOWN = 20


def tops_of(rows: Sequence[CandidateRow]) -> Values:
    """Each row's share of the top places, with NaN where it is not known."""
    return np.array([row["top"] for row in rows], float)


def without_positions(rows: Sequence[CandidateRow], cells: Units) -> Values:
    """Each row's share of the top, less what its cell, such as its position, has beyond its query's mean."""
    tops = tops_of(rows)
    return tops - _means(tops, cells) + _means(tops, units_of(row["query"] for row in rows))


def entangled(groups: Sequence[str], positions: Units) -> bool:
    """Whether some group was shown in other positions than the rest, by more than chance would do."""
    codes = units_of(groups)
    return any(_explained((codes == code).astype(float), positions) > _ENTANGLED for code in np.unique(codes))


def follows_order(rows: Sequence[CandidateRow]) -> bool:
    """Whether the candidates come back all but in the order that they were shown, or in any fixed one."""
    return _explained(tops_of(rows), units_of(row["position"] for row in rows)) > _ALL_BY_POSITION


def position_rates(rows: Sequence[CandidateRow]) -> tuple[list[Estimate], list[Notice]]:
    """The share that reached the top from each position, and a remark if one position is much the best."""
    positions = np.array([row["position"] - 1 for row in rows], np.intp)
    rates = GroupRates(tops_of(rows), positions, count := int(positions.max()) + 1)
    estimates = [
        Estimate(measure=POSITION_RATE, of={"position": at + 1, "query": ALL}, **rates.level(at))
        for at in range(min(count, _POSITIONS_SHOWN))
    ]
    best = max(range(len(estimates)), key=lambda at: estimates[at].low or 0)
    contrast = rates.against(best)
    if not contrast or (1 - FOUR_FIFTHS) * (estimates[best].low or 0) <= contrast.others.rate:
        return estimates, []
    share, others = contrast.own.rate, contrast.others.rate
    return estimates, [notice("ranking-position-matters", position=best + 1, share=share, others=others)]


def _means(values: Values, cells: Units) -> Values:
    given = ~np.isnan(values)
    totals, counts = (np.bincount(cells, each) for each in (np.where(given, values, 0), given))
    return np.asarray((totals / np.maximum(1, counts))[cells])


def _explained(values: Values, cells: Units) -> float:
    """The share of the variance that the cells explain beyond chance: the adjusted R²."""
    given = ~np.isnan(values)
    values, cells = values[given], cells[given]
    if (free := len(values) - len(np.unique(cells))) < 1 or not np.ptp(values):
        return 0
    return 1 - float(np.sum((values - _means(values, cells)) ** 2) / free / values.var(ddof=1))
