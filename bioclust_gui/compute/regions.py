"""The region of the plane that is nearest to each centre.

Each Voronoi cell is a box cut down by one half-plane after another (Sutherland and Hodgman 1974).
"""

import numpy as np

from bioclust_gui.compute.jit import kernel
from bioclust_gui.core.arrays import Floats, Ints


@kernel
def _clip_all(centres: Floats, corners: Floats, counts: Ints, spare: Floats) -> None:
    for own in range(len(centres)):
        x, y = centres[own, 0], centres[own, 1]
        for other in range(len(centres)):
            dx, dy = centres[other, 0] - x, centres[other, 1] - y
            limit, count, kept = (dx * dx + dy * dy) / 2, counts[own], 0
            for at in range(count):
                x0, y0 = corners[own, at, 0], corners[own, at, 1]
                x1, y1 = corners[own, (at + 1) % count, 0], corners[own, (at + 1) % count, 1]
                here = dx * (x0 - x) + dy * (y0 - y) - limit
                there = dx * (x1 - x) + dy * (y1 - y) - limit
                if here <= 0 and kept < len(spare):
                    spare[kept, 0], spare[kept, 1] = x0, y0
                    kept += 1
                if (here < 0 < there or there < 0 < here) and kept < len(spare):
                    share = here / (here - there)
                    spare[kept, 0], spare[kept, 1] = x0 + share * (x1 - x0), y0 + share * (y1 - y0)
                    kept += 1
            for at in range(kept):
                corners[own, at, 0], corners[own, at, 1] = spare[at, 0], spare[at, 1]
            counts[own] = kept


def nearest_regions(centres: Floats, low: Floats, high: Floats) -> list[Floats]:
    """One convex polygon for each centre: the box from low to high, cut by every bisector."""
    corners = np.zeros((len(centres), len(centres) + 4, 2))
    corners[:, :4] = np.where([(0, 0), (1, 0), (1, 1), (0, 1)], high, low)
    counts = np.full(len(centres), 4)
    _clip_all(np.array(centres, order="C"), corners, counts, corners[0].copy())
    return [polygon[:count] for polygon, count in zip(corners, counts.tolist(), strict=True)]
