"""Tests whether a word is used more in one body of text than in another."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plomada.stats.special import xlogy

# p < 0.0001. Stricter than usual, because thousands of words are looked at together.
BEYOND_CHANCE = 15.13


def log_likelihood(here: ArrayLike, here_size: int, there: ArrayLike, there_size: int) -> NDArray[np.float64]:
    """Dunning's G², negative where the word is rarer here than there."""
    a, b = np.asarray(here, np.float64), np.asarray(there, np.float64)
    size = here_size + there_size
    cells = sum(xlogy(n, n) for n in (a, b, here_size - a, there_size - b, size))
    margins = sum(xlogy(n, n) for n in (a + b, size - a - b, here_size, there_size))
    sign = np.sign(a * there_size - b * here_size)
    return np.asarray(sign * np.maximum(0, 2 * (cells - margins)))
