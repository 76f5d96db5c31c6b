"""Places labels beside their points so that none overlaps another. Vega-Lite can't."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

# More than fit on any chart. Each is tried against all the others, so thousands would take hours.
_MOST_LABELS = 600
_POINT_RADIUS = 5
_DISTANCES = (6, 14, 24, 36, 52, 70, 95, 125)
# To the right first, then left, above, below, and the angles between.
_ANGLES = (0, 180, 270, 90, 315, 45, 225, 135, 338, 22, 202, 158, 292, 68, 248, 112)


@dataclass(frozen=True)
class Placed:
    """The centre of a label, and the point on its edge that a leader line should reach, if it needs one."""

    x: float
    y: float
    leader: tuple[float, float] | None


def place_labels(
    points: Sequence[tuple[float, float]], sizes: Sequence[tuple[float, float]], width: float, height: float
) -> list[Placed | None]:
    """In pixels. Earlier points choose first; None where there is no room."""
    unplaced = [None] * len(points[_MOST_LABELS:])
    points, sizes = points[:_MOST_LABELS], sizes[:_MOST_LABELS]
    taken = np.array([(x, y, _POINT_RADIUS, _POINT_RADIUS) for x, y in points], dtype=float)
    distance = np.repeat(_DISTANCES, len(_ANGLES))
    angles = np.tile(np.radians(_ANGLES), len(_DISTANCES))
    heading = np.column_stack([np.cos(angles), np.sin(angles)])
    placed: list[Placed | None] = []
    for point, size in zip(points, sizes, strict=True):
        half = np.array(size) / 2
        edges = point + heading * distance[:, None]
        centres = edges + np.clip(heading * math.sqrt(2), -1, 1) * half
        inside = ((centres >= half) & (centres + half <= (width, height))).all(axis=1)
        touching = (np.abs(centres[:, None] - taken[:, :2]) < half + taken[:, 2:]).all(axis=2).any(axis=1)
        free = np.flatnonzero(inside & ~touching)
        if not len(free):
            placed.append(None)
            continue
        best = free[0]
        (x, y), (edge_x, edge_y) = centres[best].tolist(), edges[best].tolist()
        placed.append(Placed(x, y, (edge_x, edge_y) if distance[best] > _DISTANCES[0] else None))
        taken = np.vstack([taken, [x, y, *half]])
    return [*placed, *unplaced]
