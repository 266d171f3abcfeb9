"""Distances between allele profiles. Zero stands for a locus that was not called."""

import numpy as np
from numba import int32

from bioclust_gui.compute.jit import kernel
from bioclust_gui.core.arrays import Floats, Ints


def coded(values: Floats) -> Ints:
    """As 32-bit integers. Hashes that are larger are replaced by their ranks."""
    if values.max() < 2**31 and (values == np.rint(values)).all():
        return values.clip(0).astype(np.int32)
    ranks = np.unique(values, return_inverse=True)[1].reshape(values.shape) + 1
    return np.where(values > 0, ranks, 0).astype(np.int32)


def differences(profiles: Ints, needed: int, first: Ints, second: Ints) -> Floats:
    """Infinite for pairs that share fewer called loci than needed."""
    block = np.empty((len(first), len(second)))
    first, second = (np.require(rows, np.int64, ["C", "W"]) for rows in (first, second))
    _fill(profiles, needed, first, second, block)
    return block


@kernel
def _fill(profiles: Ints, needed: int, first: Ints, second: Ints, block: Floats) -> None:
    for i in range(len(first)):
        one = profiles[first[i]]
        for j in range(len(second)):
            other, shared, differing = profiles[second[j]], int32(0), int32(0)
            for locus in range(len(one)):
                both = (one[locus] != 0) & (other[locus] != 0)
                shared = int32(shared + both)
                differing = int32(differing + (both & (one[locus] != other[locus])))
            block[i, j] = differing if shared >= needed or first[i] == second[j] else np.inf
