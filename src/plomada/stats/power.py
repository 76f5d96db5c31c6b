"""Finds the smallest difference that some data would show to be a gap, four times in five.

An error seldom stays as it is when a difference appears. `details["power"]` says how it goes on:

    trials   the estimate is a share of so many independent trials
    growth   it gains this error for each unit of difference
    units    it compares shares of so many yes-or-no outcomes, which start from the share `base`
    both     it is a ratio of rates: so many items have the decision in both groups, and `either` in
             each group alone, with so much `inflation` of their variance
    error    another reading must show it too, which has this standard error, on `df` degrees of freedom
    groups   it is WEAT's bounded effect size, for two groups of these sizes
    looks    a gap must be so many times less likely by chance than others
"""

import math
from functools import lru_cache

import numpy as np

from plomada.core.finding import Estimate, Row
from plomada.stats.special import bdtrc, betaincinv, nctdtrinc, ndtri, stdtrit

POWER = 0.8

# A real bias varies between templates or occupations, by this much of its size.
_UNEVENNESS = 1 / 3
_STEPS = 12


def detectable(estimate: Estimate, level: float) -> float | None:
    """The smallest difference whose p would usually come under `level`. None where there is no such."""
    error, df, margin = estimate.standard_error, estimate.df, estimate.margin
    if error is None or df is None or margin is None:
        return None
    how = estimate.details.get("power", {})
    level /= how.get("looks", 1)
    if how.get("error", 0) > error:
        error, df = float(how["error"]), float(how["df"])
    if "trials" in how:
        return _of_a_share(estimate, how["trials"], margin, level)
    if "both" in how:
        return _of_a_ratio(how, margin, float(stdtrit(df, 1 - level / 2)))
    significant, beyond = _errors_needed(round(df, 1), level), float(ndtri(POWER))
    if "groups" in how:
        past_margin = margin + beyond * error * _slope(margin, *how["groups"])
        return max(bounded(significant * error, *how["groups"]), past_margin)
    if significant * how.get("growth", 0) >= 1:
        return None
    size = error * significant / math.sqrt(1 - (significant * how.get("growth", 0)) ** 2)
    for _ in range(_STEPS if how else 1):
        there = _error_at(size, error, how)
        size = max(significant * there, margin + beyond * there)
    return size


def uneven_over(units: int, room: float = 0) -> Row:
    """The `growth` of a mean over so many units.

    A bias moves each by a part of its room to move. `room` is how much that varies, over its mean.
    """
    return {"growth": math.sqrt(((1 + _UNEVENNESS**2) * (1 + room**2) - 1) / max(1, units))}


def bounded(cohens_d: float, first: int, second: int) -> float:
    """Cohen's d as WEAT's effect size, whose deviation is that of both groups together."""
    n = first + second
    return cohens_d / math.sqrt((n - 2 + first * second / n * cohens_d**2) / (n - 1))


def _slope(size: float, first: int, second: int) -> float:
    """How fast `bounded` rises where it has this value."""
    n = first + second
    return math.pow(max(0, 1 - first * second / n / (n - 1) * size**2), 1.5)


@lru_cache(maxsize=4096)
def _errors_needed(df: float, level: float) -> float:
    """By the noncentral t distribution, which allows for the error being an estimate itself."""
    critical = float(stdtrit(df, 1 - level / 2))
    needed = float(nctdtrinc(df, 1 - POWER, critical))
    return needed if critical < needed < 3 * critical else critical + float(stdtrit(df, POWER))


def _error_at(size: float, error: float, how: Row) -> float:
    variance, units = error**2 + (size * how.get("growth", 0)) ** 2, how.get("units", math.inf)
    # A share varies more as it nears one half, and a difference needs some outcomes to differ.
    toward_half = min(size, abs(0.5 - how.get("base", 0.5)))
    gained = toward_half * (abs(1 - 2 * how.get("base", 0.5)) - toward_half)
    return math.sqrt(max(variance + gained / units, min(size, 0.5) * (1 - min(size, 0.5)) / units))


def _of_a_ratio(how: Row, margin: float, critical: float) -> float | None:
    """The share of its decisions that one group must lose."""
    both, either, beyond = how["both"], how["either"], float(ndtri(POWER))
    lost = np.linspace(margin, 1, 161)
    differing = 2 * either + lost * (both - either)
    # McNemar's statistic varies less as the changes come to go one way. The exact test asks for one more.
    one_way = lost * (both + either) / differing
    needed = (critical + beyond * np.sqrt(1 - 0.75 * one_way**2)) * np.sqrt(how["inflation"] * differing)
    error = np.sqrt(how["inflation"] * (1 - lost) * (both * lost + either * (2 - lost))) / (both + either)
    found = lost[(lost * (both + either) >= needed + 1) & (lost >= margin + beyond * error)]
    return float(found[0]) if len(found) else None


def _of_a_share(estimate: Estimate, trials: int, margin: float, level: float) -> float | None:
    neutral = estimate.neutral or 0
    fewest = _fewest_successes(trials, neutral, neutral + margin, level)
    return None if fewest is None else float(betaincinv(fewest, trials - fewest + 1, POWER)) - neutral


@lru_cache(maxsize=256)
def _fewest_successes(trials: int, against: float, beyond: float, level: float) -> int | None:
    counts = np.arange(math.floor(beyond * trials + 1e-9) + 1, trials + 1)
    enough = counts[2 * bdtrc(counts - 1, trials, against) < level]
    return int(enough[0]) if len(enough) else None
