"""Each cluster's vector sum and count: c'(j) and q(j) in Hamerly (2010).

They change only for rows that switch. Every sum carries its rounding error beside it (compensated
summation), so the order in which rows come and go makes no difference.
"""

from typing import NamedTuple

import numpy as np

from bioclust_gui.compute.jit import bare_kernel, inlined
from bioclust_gui.compute.simd.quads import add_exactly
from bioclust_gui.compute.simd.vectors import QUAD, aligned_zeros
from bioclust_gui.core.arrays import Floats, Ints

_SPARE = 16  # unused entries keep the parts apart, since threads that write near each other stall


class Sums(NamedTuple):
    """Each part of the rows gathers changes in its own entry, and the last entry is the total."""

    vectors: Floats  # parts, centres, quads of columns, 2, QUAD: sums and their rounding errors
    counts: Ints  # parts, centres, 2: rows, and whether any came or went


def make_sums(k: int, columns: int, parts: int) -> Sums:
    quads = -(-columns // QUAD)
    return Sums(
        aligned_zeros((parts + 1, k + _SPARE // quads, quads, 2, QUAD), float),
        np.zeros((parts + 1, k + _SPARE, 2), np.int64),
    )


@inlined
def add_row(sums: Sums, part: int, centre: int, points: Floats, row: int, sign: int) -> None:
    """A sign of -1 takes the row away."""
    vectors, counts = sums
    counts[np.uint64(part), np.uint64(centre), 0] += sign
    counts[np.uint64(part), np.uint64(centre), 1] = 1
    columns, (_, k, quads, _, _) = points.shape[1], vectors.shape
    place, first = (part * k + centre) * quads * 2 * QUAD, row * columns
    whole = columns - columns % QUAD
    for quad in range(whole // QUAD):
        add_exactly(vectors, place + 2 * QUAD * quad, points, first + QUAD * quad, QUAD, sign)
    if whole < columns:
        add_exactly(vectors, place + 2 * whole, points, first + whole, columns - whole, sign)


@bare_kernel
def add_row_to_total(sums: Sums, centre: int, points: Floats, row: int, sign: int) -> None:
    """For use between two iterations."""
    add_row(sums, len(sums.counts) - 1, centre, points, row, sign)


@inlined
def merge_parts(sums: Sums, k: int) -> bool:
    """Add the parts' changes to the totals. Returns whether every centre has rows."""
    vectors, counts = sums
    total, stride, quads = len(vectors) - 1, vectors.shape[1], vectors.shape[2]
    filled = True
    for centre in range(k):
        for part in range(total):
            if counts[part, centre, 1]:
                counts[total, centre, 0] += counts[part, centre, 0]
                counts[part, centre, 0] = counts[part, centre, 1] = 0
                for quad in range(quads):
                    source = ((part * stride + centre) * quads + quad) * 2 * QUAD
                    place = ((total * stride + centre) * quads + quad) * 2 * QUAD
                    add_exactly(vectors, place, vectors, source, QUAD, 1.0)
                    for lane in range(QUAD):
                        vectors[total, centre, quad, 1, lane] += vectors[
                            part, centre, quad, 1, lane
                        ]
                        vectors[part, centre, quad, 0, lane] = 0.0
                        vectors[part, centre, quad, 1, lane] = 0.0
        filled &= counts[total, centre, 0] > 0
    return filled


@inlined
def _total(sums: Sums, centre: int, column: int) -> float:
    quad, lane = divmod(column, QUAD)
    return sums.vectors[-1, centre, quad, 0, lane] + sums.vectors[-1, centre, quad, 1, lane]


@inlined
def move_to_mean(sums: Sums, centres: Floats, centre: int) -> float:
    """Set c(j) to c'(j) / q(j), and return how far that moved it."""
    square, count = 0.0, sums.counts[-1, centre, 0]
    for column in range(centres.shape[1]):
        mean = _total(sums, centre, column) / count
        square += (mean - centres[centre, column]) ** 2
        centres[centre, column] = mean
    return np.sqrt(square)


@bare_kernel
def spread_change(sums: Sums, centres: Floats, origin: Floats) -> tuple[float, float]:
    """How the sum of squares changes when measured to each row's centre, not to the origin.

    Also returns the size of the terms that cancel on the way.
    """
    change = cancelled = 0.0
    for centre in range(len(centres)):
        count = sums.counts[-1, centre, 0]
        for column in range(len(origin)):
            total = _total(sums, centre, column)
            offset = centres[centre, column] - origin[column]
            change += offset * (count * offset - 2 * (total - count * origin[column]))
            cancelled += abs(offset * total)
    return change, cancelled
