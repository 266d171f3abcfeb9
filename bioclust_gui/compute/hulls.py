"""The areas of many convex hulls, by Andrew's (1979) monotone chain."""

import numpy as np

from bioclust_gui.compute.jit import kernel
from bioclust_gui.core.arrays import Floats, Ints


def hull_areas(x: Floats, y: Floats, groups: Ints, count: int) -> Floats:
    """For the groups 0 to count - 1. Rows of a negative group are ignored."""
    order = np.lexsort((y, x, groups))
    starts, areas = np.searchsorted(groups[order], np.arange(count + 1)), np.zeros(count)
    _areas(x[order], y[order], starts, np.empty(len(x), np.int64), areas)
    return areas


@kernel
def _areas(x: Floats, y: Floats, starts: Ints, chain: Ints, areas: Floats) -> None:
    for group in range(len(areas)):
        first = starts[group]
        for side in (1.0, -1.0):  # the lower chain, and then the upper
            top = 0
            for at in range(first, starts[group + 1]):
                while top > 1:
                    a, b = chain[top - 2], chain[top - 1]
                    if side * ((x[b] - x[a]) * (y[at] - y[a]) - (y[b] - y[a]) * (x[at] - x[a])) > 0:
                        break
                    top -= 1
                chain[top] = at
                top += 1
            for link in range(1, top):
                a, b = chain[link - 1], chain[link]
                areas[group] -= side * (x[b] - x[a]) * ((y[a] - y[first]) + (y[b] - y[first])) / 2
