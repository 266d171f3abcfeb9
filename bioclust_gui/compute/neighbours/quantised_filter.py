"""A quick test that rules out most pairs of points with many columns, and never a close one.

Points are rounded onto a grid of 16-bit integers, where a processor does four times as much at
once. Rounding changes a distance by a known amount at most. What passes is measured in float64.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import int64, types, uint64

from bioclust_gui.compute.instructions import (
    LANES,
    WIDTH,
    add,
    add_products,
    if_less,
    load,
    repeat,
)
from bioclust_gui.compute.machine import bare_kernel, inlined, lowest_bit, operation
from bioclust_gui.compute.neighbours.blocks import Four
from bioclust_gui.core.arrays import Floats, Ints

FEWEST_COLUMNS = 8
_RADIUS = 30_000.0  # of the grid, in steps; half of any squared distance then fits 32 bits
_NO_LIMIT = 2e9
_SAMPLE_CELLS = 30_000


class Grid(NamedTuple):
    origin: Floats
    scale: float  # steps in one unit of the data, or 0 if there is to be no screening


def grid_for(points: Floats, manhattan: bool) -> Grid:
    """The same for any tree of these points. It fits the bulk of them, and not the outliers."""
    if manhattan or points.shape[1] < FEWEST_COLUMNS or points.size < _SAMPLE_CELLS:
        return Grid(np.empty(0), 0.0)
    sample = points[:: max(1, min(points.size // _SAMPLE_CELLS, len(points) // 20))]
    origin = np.median(sample, axis=0)
    radius = 3 * np.quantile(np.linalg.norm(sample - origin, axis=1), 0.9)
    return Grid(origin, float(_RADIUS / radius) if radius > 1e-100 else 0.0)


@bare_kernel
def encode(points: Floats, rows: Ints, grid: Grid, codes: Ints, start: int, stop: int) -> None:
    """A place's code is its steps, two to a word, and then minus half its squared length."""
    for place in range(start, stop):
        point, square = points[rows[place]], 0.0
        for column in range(len(point)):
            square += (point[column] - grid.origin[column]) ** 2
        # Pulling outliers in to the grid's edge can only bring points closer together.
        scale = min(grid.scale, _RADIUS / np.sqrt(square))
        length = word = 0
        for column in range(len(point)):
            steps = int64(np.rint((point[column] - grid.origin[column]) * scale))
            length += steps * steps
            word = word | steps << 16 if column & 1 else steps & 0xFFFF
            codes[column >> 1, place] = word
        codes[-1, place] = -(length >> 1)


@inlined
def grid_limit(reach: float, scale: float, columns: int) -> int:
    """Half the squared grid distance that no pair within reach attains."""
    return int(min((np.sqrt(max(reach, 0.0)) * scale + np.sqrt(columns) + 2) ** 2 / 2, _NO_LIMIT))


@operation(types.int64, LANES, LANES)
def _above(builder: Any, first: Any, second: Any) -> Any:
    flags = builder.icmp_signed(">", first, second)
    return builder.zext(builder.bitcast(flags, ir.IntType(WIDTH)), ir.IntType(64))


@inlined
def screen(own: Ints, places: Four, other: Ints, start: int, among: int, limit: int) -> int:
    """Which of the chosen points of a leaf may be within the limit of one of four places."""
    words = len(own) - 1
    passed, todo = 0, among
    while todo:
        at = lowest_bit(todo)
        todo &= ~((1 << WIDTH) - 1 << at)
        a = b = c = d = load(other, words * other.shape[1] + start + at)
        for word in range(words):
            values = load(other, word * other.shape[1] + start + at)
            a = add_products(a, values, repeat(own[word, uint64(places[0])]))
            b = add_products(b, values, repeat(own[word, uint64(places[1])]))
            c = add_products(c, values, repeat(own[word, uint64(places[2])]))
            d = add_products(d, values, repeat(own[word, uint64(places[3])]))
        a = add(a, repeat(own[words, uint64(places[0])]))
        b = add(b, repeat(own[words, uint64(places[1])]))
        c = add(c, repeat(own[words, uint64(places[2])]))
        d = add(d, repeat(own[words, uint64(places[3])]))
        a, c = if_less(a, b, b, a), if_less(c, d, d, c)
        passed |= _above(if_less(a, c, c, a), repeat(-limit)) << at
    return passed & among
