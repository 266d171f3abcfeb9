"""HDBSCAN's choice of clusters by excess of mass (Campello, Moulavi and Sander 2013).

The condensed tree is never stored: one pass over the dendrogram's order scores each cluster as it
ends. Equally long edges are cut together, as in the paper, so row order changes nothing.
scikit-learn cuts them one by one, and may give a row on a saddle to either side.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bioclust_gui.compute.jit import bare_kernel, inlined
from bioclust_gui.compute.neighbours.clusters import strong_rows
from bioclust_gui.compute.neighbours.hierarchy import Hierarchy, arrange
from bioclust_gui.compute.neighbours.spatial import search_in
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.space import Space
from bioclust_gui.core.work import Work

_TIE = 1e-9  # lengths this close, relatively, differ only by rounding


@dataclass(frozen=True, eq=False)
class Selection:
    """Clusters as runs of a hierarchy's positions, from left to right."""

    starts: Ints
    stops: Ints
    limits: Floats  # the length at which each joins another

    def at(self, positions: Ints) -> Ints:
        """The cluster at each position, or -1."""
        ends = np.column_stack([self.starts, self.stops]).ravel()
        passed = np.searchsorted(ends, positions, side="right").astype(np.int32)
        return np.where(passed & 1, passed >> 1, -1)


class _Branch(NamedTuple):
    """A run that holds together. Densities are inverse lengths, the paper's lambda."""

    start: int
    size: int
    mass: float  # the sum of the densities at which its rows leave its topmost cluster
    below: float  # the stability of the best choice among that cluster's descendants


class _Open(NamedTuple):
    """A stack of the splits whose last part is yet to come."""

    length: Floats
    start: Ints
    large: Ints  # how many parts so far are large enough to be clusters
    first_start: Ints  # the first of those, as a branch
    first_size: Ints
    first_mass: Floats
    below: Floats  # the first's; once there are two, the split's own


def reachability_tree(space: Space, min_samples: int) -> Work[Hierarchy]:
    """The spanning tree under mutual reachability. Poorly covered rows stay out of it."""
    rows = strong_rows(space)
    ends: Ints = np.empty((0, 2), np.int32)
    lengths = np.empty(0)
    if len(rows) >= min_samples:
        ends, lengths = yield from search_in(space).span(rows, min_samples)
    return (yield from arrange(space.rows, ends, lengths, _TIE))


def select(tree: Hierarchy, min_size: int) -> Selection:
    """The root is never chosen, so there are no clusters or at least two."""
    rows = len(tree.gaps)
    min_size = min(min_size, rows + 1)
    lengths, masses, below = np.empty((3, rows + 1))
    starts, large, first_starts, first_sizes = np.empty((4, rows + 1), np.int64)
    stack = _Open(lengths, starts, large, first_starts, first_sizes, masses, below)
    found = np.empty((2 * rows // min_size + 1, 3))
    unit = float(tree.lengths[-1]) if tree.lengths.any() else 1.0
    runs = found[: _choose(tree.gaps, unit, min_size, stack, found)]
    runs = runs[np.lexsort((-runs[:, 1], runs[:, 0]))]
    # A chosen cluster overrules any that were chosen inside it.
    runs = runs[np.diff(np.maximum.accumulate(runs[:, 1]), prepend=0) > 0]
    return Selection(runs[:, 0].astype(np.int64), runs[:, 1].astype(np.int64), runs[:, 2].copy())


@bare_kernel
def _choose(gaps: Floats, unit: float, min_size: int, stack: _Open, found: Floats) -> int:
    depth = count = 0
    for stop in range(1, len(gaps) + 1):
        branch = _Branch(stop - 1, 1, 0.0, 0.0)
        last = stop == len(gaps)
        gap = np.inf if last else gaps[stop]
        while depth and (last or stack.length[depth - 1] < gap):
            depth -= 1
            count = _add(stack, depth, branch, unit, min_size, found, count)
            branch = _close(stack, depth, stop, unit)
        if not depth or stack.length[depth - 1] > gap:
            stack.length[depth], stack.start[depth], stack.large[depth] = gap, branch.start, 0
            depth += 1
        count = _add(stack, depth - 1, branch, unit, min_size, found, count)
    return count


@inlined
def _add(
    stack: _Open, at: int, part: _Branch, unit: float, min_size: int, found: Floats, count: int
) -> int:
    if part.size < min_size:
        return count
    stack.large[at] += 1
    if stack.large[at] == 1:
        stack.first_start[at], stack.first_size[at] = part.start, part.size
        stack.first_mass[at], stack.below[at] = part.mass, part.below
        return count
    if stack.large[at] == 2:
        first = _Branch(
            stack.first_start[at], stack.first_size[at], stack.first_mass[at], stack.below[at]
        )
        stack.below[at] = 0.0
        count = _judge(stack, at, first, unit, found, count)
    return _judge(stack, at, part, unit, found, count)


@inlined
def _judge(stack: _Open, at: int, cluster: _Branch, unit: float, found: Floats, count: int) -> int:
    """List a cluster if it is at least as stable as its descendants."""
    stability = cluster.mass - cluster.size * (unit / stack.length[at])
    stack.below[at] += max(stability, cluster.below)
    if stability < cluster.below:
        return count
    found[count, 0], found[count, 1] = cluster.start, cluster.start + cluster.size
    found[count, 2] = stack.length[at]
    return count + 1


@inlined
def _close(stack: _Open, at: int, stop: int, unit: float) -> _Branch:
    start, density = stack.start[at], unit / stack.length[at]
    size = stop - start
    if stack.large[at] == 1:  # the cluster goes on, and the small parts fall out of it
        mass = stack.first_mass[at] + (size - stack.first_size[at]) * density
        return _Branch(start, size, mass, stack.below[at])
    return _Branch(start, size, size * density, stack.below[at] if stack.large[at] else 0.0)
