"""Trees as they are drawn: leaves in a line, and one join between each leaf and the next."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Progress, Work

ORDERING = Progress("Laying out the tree")
_BINS_OUTSIDE = 100  # on each side of the view, for the branches that reach into it


@dataclass(frozen=True, eq=False)
class Outline:
    """Branches to draw. Each rises from its foot to its parent's height, and runs across to it."""

    first: Ints  # the leaves under it
    end: Ints
    foot: Floats
    top: Floats
    parent: Floats  # where along the leaves

    @property
    def middle(self) -> Floats:
        return (self.first + self.end) / 2


@dataclass(frozen=True, eq=False)
class Branches:
    """The leaf at place i spans i to i + 1, and join i stands between it and the next."""

    order: Ints  # the row at each place
    heights: Floats  # of the joins; infinite between parts that no tree connects
    ranks: Ints  # a parent's is above its children's, even at the same height
    first: Ints  # the places under each join
    end: Ints

    @staticmethod
    def of_tree(tree: Floats, scores: Floats) -> Work["Branches"]:
        """From a linkage matrix, with the branch of the lower mean score first."""
        from bioclust_gui.compute.dendrogram import leaf_order, ordered

        yield ORDERING
        tree = ordered(tree, scores)
        order, count = leaf_order(tree), len(tree) + 1
        children = tree[:, :2].astype(np.int64)
        leftmost = np.concatenate([np.arange(count), children[:, 0]])
        while leftmost.max() >= count:  # pointer jumping, which doubles the depth each time
            yield ORDERING
            leftmost = leftmost.take(leftmost)
        starts = _inverse(order).take(leftmost)
        ranks = _inverse(starts.take(children[:, 1]) - 1)
        yield ORDERING
        first = starts[count:].take(ranks)
        return Branches(order, tree[ranks, 2], ranks, first, first + tree[ranks, 3].astype(int))

    @staticmethod
    def unjoined(order: Ints) -> "Branches":
        joins = np.arange(len(order) - 1)
        return Branches(order, np.full(len(joins), np.inf), joins, joins, joins + 2)

    def with_parts(self, parts: Sequence[tuple[int, "Branches"]]) -> "Branches":
        """Unjoined leaves, of which each run from a given place follows a tree of its own."""
        order, heights = self.order.copy(), self.heights.copy()
        first, end = self.first.copy(), self.end.copy()
        ranks = self.ranks + len(order)
        for start, part in parts:
            joins = slice(start, start + len(part.heights))
            order[start : joins.stop + 1] = self.order[start + part.order]
            heights[joins], ranks[joins] = part.heights, part.ranks
            first[joins], end[joins] = start + part.first, start + part.end
        return Branches(order, heights, ranks, first, end)

    @cached_property
    def rising(self) -> Floats:
        """The finite heights."""
        return np.sort(self.heights[np.isfinite(self.heights)])

    @property
    def tallest(self) -> float:
        return float(self.rising[-1]) if len(self.rising) else 0.0

    @cached_property
    def _keys(self) -> Ints:
        return self.ranks.astype(np.int64) * len(self.order) + np.arange(len(self.ranks))

    def outline(self, low: float, high: float, bins: int) -> Outline:
        """The tree between two places, with only the highest join in each of so many bins."""
        count = len(self.order)
        step = max(int(np.ceil((high - low) / bins)), 1)
        start, stop = max(int(low) - 1, 0) // step * step, min(int(high) + 1, count - 1)
        edges = np.concatenate(
            [
                np.linspace(0, start, _BINS_OUTSIDE),
                np.arange(start, stop, step),
                np.linspace(stop, count - 1, _BINS_OUTSIDE),
            ]
        )
        edges = np.unique(edges[edges < count - 1].astype(np.int64))
        keys = np.maximum.reduceat(self._keys, edges) if len(edges) else edges
        joins = keys % count
        # Runs of leaves and the joins between them alternate, with ranks of -1 for the runs.
        bounds = np.concatenate([[0], joins + 1, [count]])
        ranks, first, end = np.full((3, 2 * len(joins) + 1), -1)
        foot = np.zeros(len(ranks))
        first[::2], end[::2] = bounds[:-1], bounds[1:]
        ranks[1::2], first[1::2], end[1::2] = keys, self.first[joins], self.end[joins]
        foot[1::2] = self.heights[joins]
        parents = _parents(ranks.tolist())
        drawn = np.flatnonzero((parents >= 0) & np.isfinite(foot[parents]))
        above = parents[drawn]
        return Outline(first[drawn], end[drawn], foot[drawn], foot[above], (first + end)[above] / 2)


def _inverse(permutation: Ints) -> Ints:
    inverse = np.empty(len(permutation), np.int64)
    inverse[permutation] = np.arange(len(permutation))
    return inverse


def _parents(ranks: list[int]) -> Ints:
    """In the Cartesian tree of the ranks, with -1 for its root."""
    parents, open_ = [-1] * len(ranks), list[int]()
    for at, rank in enumerate(ranks):
        below = -1
        while open_ and ranks[open_[-1]] < rank:
            below = open_.pop()
        if below >= 0:
            parents[below] = at
        if open_:
            parents[at] = open_[-1]
        open_.append(at)
    return np.array(parents)
