"""One feature against many groups at once: Mann and Whitney's U, from a single sort."""

import numpy as np

from bioclust_gui.compute.jit import kernel
from bioclust_gui.core.arrays import Floats, Ints

RANKS, SUMS, AMOUNTS, NON_ZERO, KNOWN = range(5)


def tally(
    values: Floats, amounts: Floats, groups: Ints, weights: Floats, sizes: Floats | None
) -> Floats:
    """Those five weighted sums for each group. NaN is skipped.

    A group's rows each count for its weight. With `sizes`, the values are a sparse column's, and
    the rest of each group is zero.
    """
    order = np.argsort(values)[: np.count_nonzero(values == values)]
    found = np.zeros((5, len(weights)))
    _add_up(values[order], amounts[order], groups[order], weights, found)
    if sizes is not None:
        zeros, negative = sizes - found[KNOWN], values < 0
        below = np.bincount(groups[negative], minlength=len(weights)) * weights
        found[RANKS] += (found[KNOWN] - below) * zeros.sum() + zeros * (
            below.sum() + zeros.sum() / 2
        )
        found[KNOWN] = sizes
    return found


@kernel
def _add_up(values: Floats, amounts: Floats, groups: Ints, weights: Floats, found: Floats) -> None:
    start, below = 0, 0.0
    while start < len(values):
        stop, tied = start, 0.0
        while stop < len(values) and values[stop] == values[start]:
            tied += weights[groups[stop]]
            stop += 1
        for at in range(start, stop):
            group = groups[at]
            weight = weights[group]
            found[RANKS, group] += weight * (below + tied / 2)
            found[SUMS, group] += weight * values[at]
            found[AMOUNTS, group] += weight * amounts[at]
            found[NON_ZERO, group] += weight * (values[at] != 0)
            found[KNOWN, group] += weight
        start, below = stop, below + tied
