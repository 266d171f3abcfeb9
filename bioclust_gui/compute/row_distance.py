"""The distance between two rows, summed in one fixed order.

Left to reorder a sum or fuse a multiplication, the compiler rounds differently for each processor,
and the last bit then settles ties between centres. These loops spell their vectors out instead.
All arrays are C-ordered float64 matrices with the same number of columns.
"""

import numpy as np

from bioclust_gui.compute.jit import inlined
from bioclust_gui.compute.simd import quads
from bioclust_gui.compute.simd.vectors import QUAD, Lanes, add
from bioclust_gui.core.arrays import Floats

_LONG_ROW = 32  # columns; it sets the order of summation, so changing it changes how ties fall
_SKIP_NAN = 0  # in place of a power


@inlined
def squared_distance(a: Floats, i: int, b: Floats, j: int) -> float:
    return _sum(a, i, b, j, np.int64(2))


@inlined
def squared_distance_skipping_nan(a: Floats, i: int, b: Floats, j: int) -> float:
    return _sum(a, i, b, j, np.int64(_SKIP_NAN))


@inlined
def cost(a: Floats, i: int, b: Floats, j: int, power: int) -> float:
    """The squared distance for power 2, the Manhattan distance for power 1."""
    # As a constant, the power leaves no branch in the loops.
    return _sum(a, i, b, j, np.int64(2)) if power == 2 else _sum(a, i, b, j, np.int64(1))


@inlined
def _add_quad(totals: Lanes, a: Floats, first: int, b: Floats, second: int, power: int) -> Lanes:
    gaps = quads.subtract(quads.load(a, first), quads.load(b, second))
    if power == 1:
        return quads.add_magnitudes(totals, gaps)
    return quads.add_squares(totals, quads.zero_for_nan(gaps) if power == _SKIP_NAN else gaps)


@inlined
def _sum(a: Floats, i: int, b: Floats, j: int, power: int) -> float:
    columns = a.shape[1]
    first, second = np.int64(i) * columns, np.int64(j) * columns
    total, done = 0.0, 0
    if columns >= QUAD:
        # Four running sums in a long row, so that an addition need not wait for the one before.
        p = q = r = s = quads.repeat(0.0)
        while columns >= _LONG_ROW and done + 4 * QUAD <= columns:
            p = _add_quad(p, a, first + done, b, second + done, power)
            q = _add_quad(q, a, first + done + QUAD, b, second + done + QUAD, power)
            r = _add_quad(r, a, first + done + 2 * QUAD, b, second + done + 2 * QUAD, power)
            s = _add_quad(s, a, first + done + 3 * QUAD, b, second + done + 3 * QUAD, power)
            done += 4 * QUAD
        if done:
            p = add(add(p, q), add(r, s))
        for _ in range((columns - done) // QUAD):
            p = _add_quad(p, a, first + done, b, second + done, power)
            done += QUAD
        total = quads.total(p)
    for left in range(columns & QUAD - 1):
        column = np.uint64(done + left)
        gap = a[np.uint64(i), column] - b[np.uint64(j), column]
        if power != _SKIP_NAN or gap == gap:
            total += abs(gap) if power == 1 else gap * gap
    return total
