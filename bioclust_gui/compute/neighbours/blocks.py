"""Euclidean and Manhattan distances, a block at a time.

Differences are taken directly, so a large offset costs no precision. Inside kernels a Euclidean
distance stays squared, and either kind is called an rdist (reduced distance), as in
scikit-learn. A radius there is an rdist too.
"""

import numpy as np

from bioclust_gui.compute.jit import bare_kernel, inlined, kernel
from bioclust_gui.compute.row_distance import cost
from bioclust_gui.compute.simd.vectors import (
    WIDTH,
    Lanes,
    add_gap,
    at_most,
    load,
    load_repeated,
    repeat,
    smaller,
    store,
)
from bioclust_gui.core.arrays import Floats, Ints, read_only

Four = tuple[int, int, int, int]
_COLUMNS_PER_CHECK = 12
_PANEL = 64
_WIDE, _WIDEST = 1000, 10_000  # columns


def distances(points: Floats, first: Ints, second: Ints, manhattan: bool) -> Floats:
    block = np.empty((len(first), len(second)))
    first, second = (np.require(rows, np.int64, ["C", "W"]) for rows in (first, second))
    # Turning rows into columns pays only if several rows use them while they are in the cache.
    columns = points.shape[1]
    thin = len(first) == 1 or (columns > _WIDE and min(block.shape) < _PANEL // 2)
    fill = _fill_directly if thin or columns > _WIDEST else _fill_block
    fill(read_only(points), first, second, manhattan, block)
    return block


@inlined
def tile(
    own: Floats, rows: Four, other: Floats, start: int, manhattan: bool, limit: float
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """The rdists from four points to WIDTH consecutive ones. Both arrays are columns by points.

    The sums are left unfinished once all are over the limit.
    """
    if manhattan:  # as a constant, it leaves no branch in the inner loop
        return _tile(own, rows, other, start, np.bool_(True), limit)
    return _tile(own, rows, other, start, np.bool_(False), limit)


@inlined
def _tile(
    own: Floats, rows: Four, other: Floats, start: int, manhattan: bool, limit: float
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    a = b = c = d = repeat(0.0)
    columns = own.shape[0]
    begin = 0
    while begin < columns:
        if begin and not at_most(smaller(smaller(a, b), smaller(c, d)), repeat(limit)):
            break
        end = columns if limit == np.inf else min(begin + _COLUMNS_PER_CHECK, columns)
        for column in range(begin, end):
            values = load(other, column * other.shape[1] + start)
            at = column * own.shape[1]
            a = add_gap(a, values, load_repeated(own, at + rows[0]), manhattan)
            b = add_gap(b, values, load_repeated(own, at + rows[1]), manhattan)
            c = add_gap(c, values, load_repeated(own, at + rows[2]), manhattan)
            d = add_gap(d, values, load_repeated(own, at + rows[3]), manhattan)
        begin = end
    return a, b, c, d


@inlined
def _pack(points: Floats, rows: Ints, groups: Floats) -> None:
    """Gather rows a few at a time, so that a tile reads each group as one stretch of memory."""
    size = groups.shape[2]
    for at in range(len(rows)):
        group, lane = divmod(at, size)
        for column in range(points.shape[1]):
            groups[group, column, lane] = points[rows[at], column]


@kernel
def _fill_block(points: Floats, first: Ints, second: Ints, manhattan: bool, block: Floats) -> None:
    own = np.zeros(((len(first) + 3) // 4, points.shape[1], 4))
    _pack(points, first, own)
    panel = np.zeros((_PANEL // WIDTH, points.shape[1], WIDTH))
    rdists = np.empty((4, _PANEL))
    for begin in range(0, len(second), _PANEL):
        count = min(_PANEL, len(second) - begin)
        _pack(points, second[begin : begin + count], panel)
        for row in range(0, len(first), 4):
            four = own[row // 4]
            for group in range((count + WIDTH - 1) // WIDTH):
                sums = tile(four, (0, 1, 2, 3), panel[group], 0, manhattan, np.inf)
                for at in range(4):
                    store(rdists, at * _PANEL + group * WIDTH, sums[at])
            for at in range(min(4, len(first) - row)):
                target = block[row + at, begin:]
                for lane in range(count):
                    target[lane] = rdists[at, lane] if manhattan else np.sqrt(rdists[at, lane])


@bare_kernel
def _fill_directly(
    points: Floats, first: Ints, second: Ints, manhattan: bool, block: Floats
) -> None:
    for down in range(len(first)):
        for across in range(len(second)):
            rdist = cost(points, first[down], points, second[across], 1 if manhattan else 2)
            block[down, across] = rdist if manhattan else np.sqrt(rdist)
