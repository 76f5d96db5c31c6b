"""Corrects a judge's share of yeses with people's ratings of a random sample.

This is prediction-powered inference (Angelopoulos et al. 2023), with the judge trusted only as far as it
foretells the ratings (their PPI++). Clusters are the units of sampling, and each has the same weight.
"""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# A cluster's texts, with repeats. Each stands for itself by a key.
Clusters = Mapping[str, Sequence[Hashable]]

# A judge that erred on none of n rated texts may still err on about three in n. So every variance
# has this many errors added to those that were seen, as Agresti and Coull add to a share.
_UNSEEN_ERRORS = 1.0


@dataclass(frozen=True)
class Corrected:
    """A corrected share, as a value for each cluster. Their mean is the share, and they vary as it does.

    `unseen` is the variance that they can't show. `sampling` is the part of the whole variance that
    rating every text would remove. `rated` of the `distinct` texts are rated.
    """

    values: dict[str, float]
    unseen: float
    sampling: float
    rated: int
    distinct: int

    def sampling_with(self, more: int) -> float:
        """What `sampling` would be with so many more ratings."""
        if self.rated + more >= self.distinct:
            return 0
        return self.sampling * (1 / (self.rated + more) - 1 / self.distinct) / self._unrated

    @property
    def _unrated(self) -> float:
        return 1 / self.rated - 1 / self.distinct


def corrected_share(
    clusters: Clusters, judged: Mapping[Hashable, float], rated: Mapping[Hashable, float]
) -> Corrected | None:
    """The share of yeses that people would give to all the texts. None if fewer than two are rated.

    Args:
        clusters: The keys of each cluster's texts. None may be empty.
        judged: The judge's answer to each text, from 0 to 1. It is empty where there is no judge.
        rated: The share of its raters who said yes, for each text that was rated.
    """
    weights: dict[tuple[int, Hashable], float] = {}
    for place, keys in enumerate(clusters.values()):
        for key in keys:
            weights[place, key] = weights.get((place, key), 0) + 1 / len(keys)
    is_rated = np.array([key in rated for _, key in weights], bool)
    if is_rated.sum() < min(2, len(weights)) or not weights:
        return None
    usual = fmean(judged.values()) if judged else 0
    guess = np.array([judged.get(key, usual) for _, key in weights], float)
    truth = np.array([rated.get(key, 0) for _, key in weights], float)
    weight, cluster = np.array(list(weights.values())), np.array([place for place, _ in weights])
    speaks_for = _speaks_for(weight, is_rated)
    # All that the share needs is sums, so leaving out a cluster is a subtraction.
    fit = (speaks_for * each for each in (1, guess, truth, guess * guess, guess * truth))
    terms = (weight * truth, weight * ~is_rated, weight * ~is_rated * guess, *fit)
    sums = np.array([np.bincount(cluster, each, len(clusters)) for each in terms])
    whole = sums.sum(axis=1, keepdims=True)
    # A cluster that holds every rating can't be left out of the fit.
    left = whole - sums
    left[3:] = np.where(left[3] > 1e-12, left[3:], whole[3:])
    total, without = float(_total(whole)[0]), _total(left)
    # The jackknife's pseudo-values, moved so that their mean is the share itself.
    values = total / len(clusters) + without.mean() - without
    base, trust = _line(whole)
    errors = (truth - base - trust * guess)[is_rated]
    unseen, sampling = _variances(weight / len(clusters), is_rated, errors)
    named = dict(zip(clusters, values.tolist(), strict=True))
    return Corrected(named, unseen, sampling, int(is_rated.sum()), len(weights))


def _speaks_for(weight: Floats, is_rated: NDArray[np.bool_]) -> Floats:
    """How much of the unrated texts each rated one stands for.

    A text with many copies is nearly sure to be drawn, and so says little about those that weren't.
    """
    if is_rated.all():
        return np.zeros(len(weight))
    from scipy.optimize import brentq

    relative = weight / weight.min()
    rate = brentq(
        lambda rate: -np.expm1(-rate * relative).sum() - is_rated.sum(), 0, math.log(len(weight)) + 1
    )
    share = is_rated * relative / np.expm1(np.minimum(rate * relative, 20))
    return np.asarray(share / share.sum())


def _line(sums: Floats) -> tuple[Floats, Floats]:
    """People's answer as a line in the judge's. The slope is kept between 0 and 1."""
    count = np.maximum(sums[3], 1e-300)
    guess, truth, squares, products = sums[4:] / count
    spread = squares - guess**2
    slope = np.divide(products - guess * truth, spread, out=np.ones(len(spread)), where=spread > 1e-9)
    trust = slope.clip(0, 1)
    return truth - trust * guess, trust


def _total(sums: Floats) -> Floats:
    """The rated texts count as they were rated, and the others as the line foretells."""
    base, trust = _line(sums)
    return np.asarray(sums[0] + base * sums[1] + trust * sums[2])


def _variances(weight: Floats, is_rated: NDArray[np.bool_], errors: Floats) -> tuple[float, float]:
    count, unrated = len(errors), weight[~is_rated]
    each = (float(errors @ errors) + _UNSEEN_ERRORS) / count
    # An unrated text with many copies moves the share by itself, and no rated one shows how far.
    heavy = each * float((unrated * (unrated - np.median(weight)).clip(min=0)).sum())
    reach = float(unrated.sum()) / count
    return heavy + _UNSEEN_ERRORS / count * reach, heavy + each * reach
