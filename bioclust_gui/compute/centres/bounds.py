"""Hamerly's bounds (Making k-means even faster, 2010), which show that a row keeps its centre.

The paper gives row i an upper bound u(i) on the distance to its centre a(i), and a lower bound l(i)
on the distance to any other. While l(i) > u(i), the label stands. When each centre j moves by p(j),
u(i) grows by p(a(i)) and l(i) shrinks by the largest p of another centre.

Only l(i) - u(i) matters, and it shrinks alike for all rows of a centre. So the shrinkage is added
up once for each centre, as its drift, and a row stores l(i) - u(i) plus the drift at the time. No
row is then written unless its bounds fail. Hamerly and Drake (2015) key their heaps the same way.
The paper's s(j) test and its tightening of u(i) are left out: a row that fails is scored in full.

Distances are in the grid steps of `quantiser`.
"""

from typing import Any, NamedTuple

import numpy as np

from bioclust_gui.compute.jit import inlined
from bioclust_gui.compute.simd.integers import not_above
from bioclust_gui.compute.simd.scalars import lowest_bit
from bioclust_gui.compute.simd.vectors import INT_LANES
from bioclust_gui.core.arrays import Floats, Ints

_WORD = 64  # rows in one word of flags; the arrays of rows have as much room after them
_ROUND_UP = 1 + 3e-7  # more than a gap and a drift can lose between them as float32


class Bounds(NamedTuple):
    labels: Ints  # a(i)
    lower_minus_upper: Any  # float32: l(i) - u(i) when last measured, plus the drift until then
    moved: Floats  # p(j)
    drift: Floats  # for each centre: by how much its rows' l(i) - u(i) have shrunk in all
    drift_ceiling: Any  # float32: the drift, rounded up


def make_bounds(rows: int, k: int) -> Bounds:
    labels = np.empty(rows + _WORD, np.int32)
    labels[rows:] = 0
    gaps = np.empty(rows + _WORD, np.float32)
    return Bounds(labels, gaps, np.zeros(k), np.zeros(k), np.zeros(k, np.float32))


def forget(bounds: Bounds) -> None:
    """Make every row's bounds fail."""
    for values in bounds.lower_minus_upper, bounds.drift, bounds.drift_ceiling:
        values.fill(0)


@inlined
def set_bounds(bounds: Bounds, row: int, centre: int, lower_minus_upper: float) -> None:
    bounds.lower_minus_upper[row] = bounds.drift[centre] + lower_minus_upper


@inlined
def update_bounds(bounds: Bounds) -> None:
    """The paper's Update-Bounds, once `moved` is set."""
    longest = second = 0.0
    for moved in bounds.moved:
        longest, second = max(longest, moved), max(second, min(longest, moved))
    for centre in range(len(bounds.moved)):
        moved = bounds.moved[centre]
        bounds.drift[centre] += moved + (second if moved == longest else longest)
        bounds.drift_ceiling[centre] = bounds.drift[centre] * _ROUND_UP


@inlined
def list_failed(bounds: Bounds, start: int, stop: int, queue: Ints) -> int:
    """Put the rows with l(i) <= u(i) in the queue, and count them."""
    queued = int(np.int64(0))  # a plain 0 would compile the callees twice
    for word in range((stop - start + _WORD - 1) // _WORD):
        first = start + word * _WORD
        bits = np.uint64(0)
        for lane in range(0, _WORD, INT_LANES):
            failed = not_above(
                bounds.lower_minus_upper, bounds.drift_ceiling, bounds.labels, first + lane
            )
            bits |= failed << np.uint64(lane)
        bits &= ~np.uint64(0) >> np.uint64(max(0, first + _WORD - stop))
        while bits:
            queue[np.uint64(queued)] = first + lowest_bit(bits)
            queued += 1
            bits &= bits - np.uint64(1)
    return queued
