"""A 64-bit hash of each row. Sorting by it shuffles rows in a way that ignores their file order.

Each value is offset by its column and scrambled by an xorshift-multiply mixer, as in SplitMix64
(Steele, Lea and Flood 2014). Seeding draws from this order, so changing it changes labels.
"""

import numpy as np
from numba import uint64

from bioclust_gui.compute.jit import bare_kernel, inlined
from bioclust_gui.compute.threads import each, spans
from bioclust_gui.core.arrays import Floats, Ints, read_only

_GOLDEN_RATIO = 0x9E3779B97F4A7C15  # 2**64 divided by it
_MULTIPLIER = 0xD6E8FEB86659FD93  # any odd number with well-mixed bits would do
_SIGN, _INFINITY, _NAN = 1 << 63, 0x7FF0 << 48, 0x7FF8 << 48  # as bits of a float64
_CELLS_PER_JOB = 1 << 18


def row_hashes(values: Floats) -> Ints:
    """A uint64 for each row. Minus zero counts as zero, and every NaN as the same value."""
    bits = read_only(np.asarray(values, np.float64)).view(np.uint64)
    hashes = np.empty(len(bits), np.uint64)
    jobs = spans(len(bits), _CELLS_PER_JOB // (bits.shape[1] + 1) + 1)
    each(lambda span: _hash_rows(bits, hashes, *span), jobs)
    return hashes


@inlined
def hash_row(bits: Ints, row: int) -> np.uint64:
    """For kernels, which pass the float64 matrix viewed as uint64."""
    total = uint64(0)
    for column in range(bits.shape[1]):
        value = bits[uint64(row), column]
        magnitude = value & ~uint64(_SIGN)
        if magnitude == 0:
            value = magnitude
        elif magnitude > uint64(_INFINITY):
            value = uint64(_NAN)
        value += uint64(column + 1) * uint64(_GOLDEN_RATIO)
        value = (value ^ (value >> uint64(32))) * uint64(_MULTIPLIER)
        value = (value ^ (value >> uint64(32))) * uint64(_MULTIPLIER)
        total += value ^ (value >> uint64(32))
    return total


@bare_kernel
def _hash_rows(bits: Ints, hashes: Ints, start: int, stop: int) -> None:
    for row in range(start, stop):
        hashes[row] = hash_row(bits, row)
