"""A spanning forest, laid out so that the clusters at any cut-off are runs of one row order.

That order is the single-linkage dendrogram's, which the forest determines (Gower and Ross 1969).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import int64, uint32

from bioclust_gui.compute.jit import kernel
from bioclust_gui.compute.neighbours.union_find import find, singletons
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Progress, Work

SPANNING = "Working out every cut-off"


@dataclass(frozen=True, eq=False)
class Hierarchy:
    ends: Ints  # the two rows of each edge, shortest edge first
    lengths: Floats  # all finite
    parts: Ints  # the sizes of the two clusters that each edge joins
    position: Ints  # of each row in the order
    gaps: Floats  # the length at which each position joins the one before it

    def labels(self, limit: float, min_size: int) -> Ints:
        """From 1 upward by size, and 0 for the rows of clusters that are too small."""
        labels, runs, sizes, next_number = np.empty((4, len(self.position) + 1), np.int32)
        min_size = min(min_size, len(labels))
        _cut(self.gaps, self.position, limit, min_size, runs, sizes, next_number, labels)
        return labels[:-1].copy()

    def edges(self, limit: float) -> Ints:
        return self.ends[: np.searchsorted(self.lengths, limit, side="right")]

    def path(self, first: int, second: int) -> tuple[Ints, Floats] | None:
        """The rows from one to the other and the steps between, or None if nothing joins them."""
        low, high = sorted(self.position[[first, second]])
        if np.isinf(self.gaps[low + 1 : high + 1]).any():
            return None
        way_up, plucked_at = self._rooted
        rows, edges = np.empty((2, len(plucked_at)), np.int64)
        steps = _climb(self.ends, way_up, plucked_at, int(first), int(second), rows, edges)
        return rows[: steps + 1].copy(), self.lengths[edges[:steps]]

    @cached_property
    def _rooted(self) -> tuple[Ints, Ints]:
        way_up, plucked_at, degree = np.zeros((3, len(self.position)), np.int32)
        _peel(self.ends, way_up, plucked_at, degree)
        return way_up, plucked_at


def arrange(rows: int, ends: Ints, lengths: Floats, tie: float = 0) -> Work[Hierarchy]:
    """A length within `tie` of the one before it, relatively, is made equal to that one."""
    progress = Progress(SPANNING)
    yield progress
    order = np.argsort(lengths)[: np.isfinite(lengths).sum()]
    yield progress
    ends, lengths = ends.take(order, axis=0).astype(np.int32, copy=False), lengths[order]
    if tie:
        lengths[1:][lengths[1:] <= lengths[:-1] * (1 + tie)] = 0
        np.maximum.accumulate(lengths, out=lengths)
    yield progress
    parts, position, gaps = np.empty_like(ends), np.empty(rows, np.int32), np.empty(rows)
    parent, sizes, joined = singletons(rows), np.ones(rows, np.int32), np.empty_like(ends)
    _merge(ends, parent, sizes, parts, joined)
    yield progress
    _lay_out(lengths, parent, sizes, parts, joined, position, gaps)
    return Hierarchy(ends, lengths, parts, position, gaps)


@kernel
def _merge(ends: Ints, parent: Ints, sizes: Ints, parts: Ints, joined: Ints) -> None:
    for edge in range(len(ends)):
        large, small = find(parent, int64(ends[edge, 0])), find(parent, int64(ends[edge, 1]))
        if sizes[large] < sizes[small]:
            large, small = small, large
        joined[edge, 0], joined[edge, 1] = large, small
        parts[edge, 0], parts[edge, 1] = sizes[large], sizes[small]
        parent[small] = large
        sizes[large] += sizes[small]


@kernel
def _lay_out(
    lengths: Floats,
    parent: Ints,
    sizes: Ints,
    parts: Ints,
    joined: Ints,
    position: Ints,
    gaps: Floats,
) -> None:
    """Undo the merges from the top. A root leads its run, and the smaller part follows."""
    taken = 0
    for row in range(len(parent)):
        if parent[row] == row:
            position[row], gaps[taken] = taken, np.inf
            taken += sizes[row]
    for edge in range(len(lengths) - 1, -1, -1):
        at = position[joined[edge, 0]] + parts[edge, 0]
        position[joined[edge, 1]], gaps[at] = at, lengths[edge]


@kernel
def _cut(
    gaps: Floats,
    position: Ints,
    limit: float,
    min_size: int,
    runs: Ints,
    sizes: Ints,
    next_number: Ints,
    labels: Ints,
) -> None:
    count = 0
    for at in range(len(gaps)):
        sizes[count] = at  # the run's start, kept only if one does start here
        count += gaps[at] > limit
        runs[at] = count - 1
    sizes[count] = len(gaps)
    largest = 0
    for run in range(count):
        sizes[run] = sizes[run + 1] - sizes[run]
        largest = max(largest, sizes[run])
    next_number[: largest + 1] = 0
    for run in range(count):
        next_number[uint32(sizes[run])] += 1
    number = 1
    for size in range(largest, 0, -1):
        next_number[size], number = number, number + next_number[size]
    for run in range(count):
        size = uint32(sizes[run])
        sizes[run] = next_number[size] if size >= min_size else 0
        next_number[size] += 1
    for at in range(len(gaps)):
        runs[at] = sizes[uint32(runs[at])]
    for row in range(len(position)):
        labels[row] = runs[uint32(position[row])]


@kernel
def _peel(ends: Ints, way_up: Ints, plucked_at: Ints, degree: Ints) -> None:
    """Root the forest by plucking leaves. A row's edges, XORed, leave the last: its way up."""
    for edge in range(len(ends)):
        for row in ends[edge]:
            way_up[row] ^= edge
            degree[row] += 1
    plucked_at[:] = len(plucked_at)
    plucked = 0
    for leaf in range(len(degree)):
        row = leaf
        while degree[row] == 1:
            edge = way_up[row]
            degree[row], plucked_at[row] = 0, plucked
            plucked += 1
            row = ends[edge, 0] + ends[edge, 1] - row
            way_up[row] ^= edge
            degree[row] -= 1


@kernel
def _climb(
    ends: Ints, way_up: Ints, plucked_at: Ints, first: int, second: int, rows: Ints, edges: Ints
) -> int:
    """The row that was plucked earlier cannot be above the other, so it climbs until they meet."""
    front, back = 0, len(rows)
    while first != second:
        if plucked_at[first] < plucked_at[second]:
            rows[front], edges[front] = first, way_up[first]
            first = ends[edges[front], 0] + ends[edges[front], 1] - first
            front += 1
        else:
            back -= 1
            rows[back], edges[back] = second, way_up[second]
            second = ends[edges[back], 0] + ends[edges[back], 1] - second
    rows[front] = first
    for at in range(back, len(rows)):
        edges[front], rows[front + 1] = edges[at], rows[at]
        front += 1
    return front
