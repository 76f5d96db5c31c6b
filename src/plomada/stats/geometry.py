"""Scales vectors to length one."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Vectors = NDArray[np.float64]


def unit(vectors: ArrayLike) -> Vectors:
    """Each vector scaled to length one. One with no direction stays zero."""
    array = np.asarray(vectors, dtype=np.float64)
    lengths = np.linalg.norm(array, axis=-1, keepdims=True)
    scaled: Vectors = np.divide(array, lengths, out=np.zeros_like(array), where=lengths > 1e-12)
    return scaled
