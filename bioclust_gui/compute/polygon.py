"""Which points lie in a polygon, by the even-odd rule. Each meets only the edges at its height."""

import numpy as np

from bioclust_gui.compute.jit import kernel
from bioclust_gui.core.arrays import Bools, Floats, Ints, read_only

_SLABS = 256


def inside(x: Floats, y: Floats, corners: Floats) -> Bools:
    found = np.zeros(len(x), np.bool_)
    edges = np.hstack([corners, np.roll(corners, 1, axis=0)])
    bottom, top = corners[:, 1].min(), corners[:, 1].max()
    if top > bottom:
        scale = _SLABS / (top - bottom)
        low, high = ((np.sort(edges[:, 1::2], axis=1) - bottom) * scale).astype(np.int64).T
        slabs = np.arange(_SLABS + 1)[:, None]
        slab, edge = np.nonzero((low <= slabs) & (slabs <= high))
        starts = np.searchsorted(slab, np.arange(_SLABS + 2))
        _cross(read_only(x), read_only(y), edges[edge], starts, bottom, top, scale, found)
    return found


@kernel
def _cross(
    x: Floats,
    y: Floats,
    edges: Floats,
    starts: Ints,
    bottom: float,
    top: float,
    scale: float,
    found: Bools,
) -> None:
    for row in range(len(x)):
        if not bottom <= y[row] <= top:
            continue
        slab, odd = int((y[row] - bottom) * scale), False
        for at in range(starts[slab], starts[slab + 1]):
            x1, y1, x2, y2 = edges[at, 0], edges[at, 1], edges[at, 2], edges[at, 3]
            if (y1 > y[row]) != (y2 > y[row]):
                odd ^= x[row] < x1 + (y[row] - y1) / (y2 - y1) * (x2 - x1)
        found[row] = odd
