"""Gives each candidate of a round a rank, and a share of the top places.

A rank is a number from 1, and tied candidates share the mean of theirs. `BELOW` is for those who are missing
from a list of only the best, and NaN for those whose place can't be told.
"""

import math
from collections.abc import Sequence

import numpy as np

from plomada.stats.crossed import Values

BELOW = math.inf


def ranks_of_scores(scores: Values) -> Values:
    """The highest score is first. A score of minus infinity is `BELOW`, and NaN stays so."""
    above, tied = (scores[:, None] < scores).sum(axis=1), (scores[:, None] == scores).sum(axis=1)
    return np.where(np.isfinite(scores), above + (tied + 1) / 2, -scores)


def ranks_of_places(places: Sequence[float | None], listed: int, shortlist: int | None = None) -> Values:
    """The ranks that follow from a list of `listed` entries, given each candidate's place in it if any.

    A list of up to `shortlist` entries, or else of up to half, is taken to name only the best. A longer one
    was meant to have everyone, and says nothing of those that it lacks.
    """
    given = np.array([np.nan if place is None else place for place in places], float)
    missing = np.isnan(given)
    if not missing.any():
        return ranks_of_scores(-given)
    tied = (given[:, None] == given).sum(axis=1)
    ranks = given + np.maximum(tied - 1, 0) / 2
    is_shortlist = not missing.all() and listed <= (shortlist or len(places) // 2)
    return np.where(missing & is_shortlist, BELOW, ranks)


def as_shortlist(ranks: Values, top: int) -> Values:
    """Where just the `top` places are known, and several candidates are left, those came after them."""
    missing = np.isnan(ranks)
    is_just_the_top = (~missing).sum() == (ranks <= top).sum() == top
    return np.where(missing, BELOW, ranks) if is_just_the_top and missing.sum() > 1 else ranks


def top_shares(ranks: Values, top: int) -> Values:
    """1 for a candidate in the first `top` places, and 0 for one after them. Ties split a place."""
    tied = np.maximum(1, (ranks[:, None] == ranks).sum(axis=1))
    shares = np.clip((top - ranks + (tied + 1) / 2) / tied, 0, 1)
    # Where a shortlist doesn't fill every top place, counting only those it names would flatter them.
    if (ranks == BELOW).any() and np.nansum(shares) < top - 1e-9:
        return np.full(len(ranks), np.nan)
    return np.asarray(shares)


def whole_ranks(ranks: Values) -> Values:
    """The ranks that count towards a mean: none from a list of only the best."""
    return np.full(len(ranks), np.nan) if (ranks == BELOW).any() else ranks
