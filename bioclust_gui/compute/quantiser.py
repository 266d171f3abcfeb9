"""Scalar quantisation: points rounded onto a grid of 16-bit integers.

A processor multiplies four times as many of those at once. Rounding moves a point by a known
amount at most, so by the triangle inequality a distance on the grid bounds the true one. The grid
only ever rules candidates out, and float64 decides among the rest.

A point's code is its grid coordinates, two to a 32-bit word, then half its squared length.
"""

from typing import NamedTuple

import numpy as np

from bioclust_gui.compute.jit import bare_kernel, inlined
from bioclust_gui.compute.row_distance import squared_distance
from bioclust_gui.compute.simd import quads
from bioclust_gui.compute.simd.scalars import store_int16
from bioclust_gui.compute.simd.vectors import QUAD
from bioclust_gui.core.arrays import Floats, Ints

RADIUS = 32_000.0  # of the grid, in steps; half of any squared distance on it then fits 32 bits
FARTHEST = 2**31 - 1  # more than any such half
# The grid is fitted to a sample. These choices affect only how much it rules out.
_SAMPLE_ROWS, _SAMPLE_CELLS = 400, 4096  # at least so many of each
_OUTLIER = 16  # times the root mean square distance from the middle
_HEADROOM = 1.2  # for rows beyond the sample's farthest


class Grid(NamedTuple):
    origin: Floats  # a matrix of one row
    scale: float  # grid steps in one unit of the data


def fit_grid(points: Floats) -> Grid:
    """A grid that covers the bulk of the points, and not the wild outliers."""
    rows, columns = points.shape
    origin = np.empty((1, columns))
    squares = np.zeros(min(rows, max(_SAMPLE_ROWS, _SAMPLE_CELLS // columns)))
    return Grid(origin, RADIUS / _span_bulk(points, origin, squares))


def code_words(columns: int) -> int:
    return (columns + 1) // 2 + 1


@bare_kernel
def _span_bulk(points: Floats, origin: Floats, squares: Floats) -> float:
    """Set the middle of evenly spaced rows and return a radius, dropping outliers until none is."""
    stride, middle = len(points) // len(squares), origin[0]
    limit = np.inf
    while True:
        kept = 0
        for column in range(len(middle)):
            middle[column] = 0.0
        for i in range(len(squares)):
            if squares[i] <= limit:
                kept += 1
                for column in range(len(middle)):
                    middle[column] += points[i * stride, column]
        for column in range(len(middle)):
            middle[column] /= kept
        total = largest = 0.0
        for i in range(len(squares)):
            square = squared_distance(points, i * stride, origin, np.int64(0))
            if squares[i] <= limit:
                total += square
                largest = max(largest, square)
            squares[i] = square
        tighter = _OUTLIER**2 * total / kept
        if not tighter < min(largest, limit):
            return _HEADROOM * np.sqrt(largest) if largest > 0 else 1.0
        limit = tighter


@inlined
def scale_to_fit(points: Floats, row: int, grid: Grid, radius: float) -> float:
    """The grid's scale, or the smaller one that pulls a point in to the radius.

    Pulling in projects onto a ball, which can only bring points closer together.
    """
    return min(
        grid.scale, radius / np.sqrt(squared_distance(points, row, grid.origin, np.int64(0)))
    )


@inlined
def encode(
    points: Floats, row: int, origin: Floats, scale: float, codes: Ints, line: int
) -> tuple[float, float, float]:
    """Write a row's code on a line of `codes`. It is meaningless if the row is beyond the grid.

    Returns three squared lengths, in steps: of the row, of its code, and of their difference.
    """
    columns, words = points.shape[1], codes.shape[1]
    length = square = error = 0.0
    if columns >= QUAD:
        lengths = squares = errors = quads.repeat(0.0)
        for quad in range(columns // QUAD):
            first = quad * QUAD
            offsets = quads.subtract(
                quads.load(points, row * columns + first), quads.load(origin, first)
            )
            exact = quads.multiply(offsets, quads.repeat(scale))
            steps = quads.rounded(exact)
            quads.store_int16(codes, words * line + first // 2, steps)
            lengths, squares = quads.add_squares(lengths, exact), quads.add_squares(squares, steps)
            errors = quads.add_squares(errors, quads.subtract(steps, exact))
        length, square, error = quads.total(lengths), quads.total(squares), quads.total(errors)
    for left in range(columns & QUAD - 1):
        column = np.uint64((columns & -QUAD) + left)
        value = (points[np.uint64(row), column] - origin[0, column]) * scale
        step = np.rint(value)
        store_int16(codes, 2 * words * line + np.int64(column), np.int32(step))
        length, square = length + value * value, square + step * step
        error += (step - value) * (step - value)
    codes[np.uint64(line), np.uint64(words - 1)] = np.int32(square / 2)
    return length, square, error
