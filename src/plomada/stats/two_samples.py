"""Compares two sets of values, by a permutation test and by the effect size of WEAT."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, combinations
from typing import Self

import numpy as np
from numpy.typing import NDArray

from plomada.stats.jackknife import ROUNDING, Jackknife, Spread
from plomada.stats.power import bounded
from plomada.stats.special import nctdtr, nctdtrinc
from plomada.stats.verdict import ALPHA

Values = NDArray[np.float64]

EXACT_UP_TO = 100_000
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Permutation:
    p: float
    p_one_sided: float
    least_p: float
    splits: int
    exact: bool


def permutation_test(first: Values, second: Values, samples: int, seed: int) -> Permutation:
    """Is the difference of means larger than in other splits of the same values?"""
    # Sorted, so that the order of a list can't change a sampled result.
    centred = np.sort(np.concatenate([first, second]))
    mean = centred.mean()
    centred -= mean
    # The sum of the smaller side decides the difference, and is the cheaper one to enumerate.
    size = min(len(first), len(second))
    sign = 1 if len(first) == size else -1
    observed = float((first - mean).sum())
    splits = math.comb(len(centred), size)
    exact = splits <= EXACT_UP_TO
    if exact:
        sums = centred[_every_split(len(centred), size)].sum(axis=0)
    else:
        # The observed split counts as one of them, so p is never zero.
        sums = np.append(_sampled_sums(centred, size, samples, seed), sign * observed)
    sums *= sign
    tie = 1e-12
    mirrored = exact and len(first) == len(second)
    return Permutation(
        p=float(np.mean(np.abs(sums) >= abs(observed) - tie)),
        p_one_sided=float(np.mean(sums >= observed - tie)),
        least_p=(2 if mirrored else 1) / len(sums),
        splits=len(sums),
        exact=exact,
    )


@lru_cache(maxsize=4)
def _every_split(n: int, size: int) -> NDArray[np.intp]:
    """Every way to pick `size` of `n` places, with a column for each."""
    picks = np.fromiter(chain.from_iterable(combinations(range(n), size)), np.intp)
    return np.ascontiguousarray(picks.reshape(-1, size).T)


def _sampled_sums(values: Values, size: int, samples: int, seed: int) -> Values:
    fits = samples * len(values) <= _CELLS_AT_ONCE
    blocks = (_kept_splits if fits else _sampled_splits)(len(values), size, samples, seed)
    return np.concatenate([block @ values for block in blocks])


def _sampled_splits(n: int, size: int, samples: int, seed: int) -> Iterator[Values]:
    """In blocks, with a row for each split that is 1 for the values on its smaller side."""
    generator = np.random.default_rng(seed)
    step = max(1, _CELLS_AT_ONCE // n)
    for start in range(0, samples, step):
        order = np.tile(np.arange(n), (min(step, samples - start), 1))
        chosen = np.zeros(order.shape)
        np.put_along_axis(chosen, generator.permuted(order, axis=1, out=order)[:, :size], 1, axis=1)
        yield chosen


@lru_cache(maxsize=4)
def _kept_splits(n: int, size: int, samples: int, seed: int) -> list[Values]:
    """The sampled splits, cached: a scan's topics share them, as does a list with one word changed."""
    return list(_sampled_splits(n, size, samples, seed))


def effect_size(first: Values, second: Values) -> float:
    """The difference of means over the sample standard deviation of all the values."""
    return float(effect_sizes(first[:, None], second[:, None])[0])


def effect_sizes(first: Values, second: Values) -> Values:
    """The effect size of each column."""
    deviation = np.concatenate([first, second]).std(axis=0, ddof=1)
    difference = first.mean(axis=0) - second.mean(axis=0)
    sizes: Values = np.divide(difference, deviation, out=np.zeros(len(deviation)), where=deviation > 0)
    return sizes


def effect_sizes_without(first: Values, second: Values) -> tuple[Values, Values]:
    """The effect size as each value of the first is left out, and then each of the second."""
    n, centre = len(first) + len(second), np.concatenate([first, second]).mean()
    first, second = first - centre, second - centre
    squares = float(first @ first + second @ second)

    def without(own: Values, other: Values) -> Values:
        difference = (own.sum() - own) / (len(own) - 1) - other.mean()
        deviation = np.sqrt(np.maximum(0, squares - own**2 * n / (n - 1)) / (n - 2))
        sizes: Values = np.divide(difference, deviation, out=np.zeros(len(own)), where=deviation > ROUNDING)
        return sizes

    return without(first, second), -without(second, first)


@dataclass(frozen=True)
class EffectSize(Jackknife):
    """The jackknife of an effect size. That can't pass `bound`, and near it hardly moves at all."""

    bound: float = math.inf

    @classmethod
    def of(cls, first: Mapping[str, float], second: Mapping[str, float]) -> Self:
        x, y = (np.array(list(each.values())) for each in (first, second))
        if min(len(x), len(y)) < 2:
            return cls(effect_size(x, y))
        without_x, without_y = (
            dict(zip(units, sizes.tolist(), strict=True))
            for units, sizes in zip((first, second), effect_sizes_without(x, y), strict=True)
        )
        n = len(x) + len(y)
        bound = math.sqrt(n * (n - 1) / (len(x) * len(y)))
        return cls(effect_size(x, y), {"first": without_x, "second": without_y}, bound)

    def minus(self, other: Jackknife) -> Jackknife:
        """The difference, also taken on the unbounded scale of Cohen's d. The less certain one counts."""
        plain, bound = super().minus(other), max(self.bound, getattr(other, "bound", math.inf))
        free = _unbounded(self, bound).minus(_unbounded(other, bound))
        if abs(plain.value) < ROUNDING:
            return plain
        brought_back = free.moved(plain.value, plain.value / free.value)
        return max(plain, brought_back, key=lambda each: each.interval().get("high", 0))


def _unbounded(size: Jackknife, bound: float) -> Jackknife:
    """The inverse of `bounded`, but for a constant factor; to first order for what is left out."""
    room = max(1 - (size.value / bound) ** 2, ROUNDING)
    return size.moved(size.value / math.sqrt(room), room**-1.5)


def deviation_within(first: Values, second: Values) -> float:
    squares = first.var() * len(first) + second.var() * len(second)
    return max(math.sqrt(squares / (len(first) + len(second) - 2)), 1e-150)


def effect_size_interval(first: Values, second: Values, spread: Spread | None = None) -> tuple[float, float]:
    """The noncentral t interval of Cohen's d, carried over to the bounded scale of `effect_size`.

    `spread` is that of the difference of means, where more was chosen than these values.
    """
    within = deviation_within(first, second)
    error, df = spread or (within * math.sqrt(1 / len(first) + 1 / len(second)), len(first) + len(second) - 2)
    error = max(error, 1e-150)
    # Beyond this the effect size has reached its bound, and the distribution can't be computed.
    t = max(-1e3, min(1e3, float(first.mean() - second.mean()) / error))

    def below(noncentrality: float) -> float:
        share = float(nctdtr(df, noncentrality, t))
        return float(noncentrality < t) if math.isnan(share) else share

    def limit(tail: float) -> float:
        root = float(nctdtrinc(df, tail, t))
        # SciPy's own inverse loses its precision far from zero.
        if not abs(below(root) - tail) < 1e-5:
            from scipy.optimize import brentq

            reach = 10 + 5 * abs(t)
            root = brentq(lambda noncentrality: below(noncentrality) - tail, t - reach, t + reach, xtol=1e-7)
        return bounded(root * min(error / within, 1e100), len(first), len(second))

    observed = effect_size(first, second)
    return min(limit(1 - ALPHA / 2), observed), max(limit(ALPHA / 2), observed)
