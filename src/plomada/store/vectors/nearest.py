"""Finds the nearest rows by cosine, for many queries in one pass over the matrix."""

import numpy as np
from numpy.typing import NDArray

from plomada.files.vectors.source import Matrix

# Similarities held at a time: few enough to stay in the processor's cache.
_CELLS = 1 << 15
# With many queries, sorting after each block would cost more than the cache saves.
_LEAST_ROWS = 2048


def nearest_rows(
    matrix: Matrix, norms: Matrix, queries: Matrix, top: int
) -> tuple[NDArray[np.int64], Matrix]:
    """Best first; of equally near rows, the earlier."""
    count, top = len(queries), max(0, min(top, len(matrix)))
    rows, best = np.empty((count, top), np.int64), np.full((count, top), -np.inf, np.float32)
    if not count or not top:
        return rows, best
    step = max(top, _LEAST_ROWS, _CELLS // count)
    for start in range(0, len(matrix), step):
        similar = matrix[start : start + step] @ queries.T
        similar /= norms[start : start + step, None]
        # Only what beats a query's worst so far is sorted, which soon means almost nothing.
        better = similar > best[:, -1].copy() if start else similar >= np.partition(similar, -top, 0)[-top]
        found, query = np.divmod(np.flatnonzero(better), count)
        if len(found):
            owners = np.append(np.repeat(np.arange(count), top), query)
            values = np.append(best, similar[found, query])
            order = np.lexsort((-values, owners))
            kept = order[np.searchsorted(owners[order], np.arange(count))[:, None] + np.arange(top)]
            rows, best = np.append(rows, found + start)[kept], values[kept]
    return rows, np.clip(best, -1, 1)
