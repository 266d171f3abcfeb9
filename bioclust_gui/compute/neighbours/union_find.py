"""Disjoint sets that several threads may join at once. A parent never lies after its child.

Sets are linked by index with compare-and-swap, and paths are split (Jayanti and Tarjan 2016).
A join is retried only when another has succeeded, so no thread ever waits.
"""

import numpy as np
from numba import int64, uint32

from bioclust_gui.compute.jit import inlined, kernel
from bioclust_gui.compute.simd.scalars import compare_and_swap
from bioclust_gui.core.arrays import Ints


def singletons(count: int) -> Ints:
    return np.arange(count, dtype=np.int32)


@inlined
def find(parent: Ints, member: int) -> int:
    at = uint32(member)  # an unsigned index needs no check for counting from the end
    above = uint32(parent[at])
    while parent[above] != above:
        parent[at] = parent[above]
        at, above = above, uint32(parent[above])
    return int64(above)


@inlined
def join(parent: Ints, first: int, second: int) -> bool:
    """Unite two members' sets, and say whether they were apart."""
    while True:
        first, second = find(parent, first), find(parent, second)
        if first == second:
            return False
        later = max(first, second)
        if compare_and_swap(parent, later, later, min(first, second)):
            return True


@kernel
def number_sets(parent: Ints, rows: Ints, labels: Ints) -> int:
    """Label each member's row with its set, from 0, and count the sets. Uses up `parent`."""
    count = 0
    for member in range(len(parent)):
        if parent[member] == member:
            parent[member] = count
            count += 1
        else:
            parent[member] = parent[parent[member]]
        labels[rows[member]] = parent[member]
    return count
