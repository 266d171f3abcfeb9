"""Neighbours among points, through a tree."""

from collections.abc import Iterator

import numpy as np

from bioclust_gui.compute.neighbours import boruvka, closest, dual_tree, leaf_search
from bioclust_gui.compute.neighbours.copies import originals
from bioclust_gui.compute.neighbours.exhaustive import Exhaustive
from bioclust_gui.compute.neighbours.nearest import WIDEST, several_nearest
from bioclust_gui.compute.neighbours.recall import choose_pruning
from bioclust_gui.compute.neighbours.tree import Tree, build, leaves
from bioclust_gui.compute.neighbours.union_find import number_sets, singletons
from bioclust_gui.compute.threads import spans
from bioclust_gui.core.arrays import Floats, Ints, read_only
from bioclust_gui.core.space import Coordinates, Space
from bioclust_gui.core.work import Progress, Work, drain, silently

FEW_ROWS = 400  # up to here, measuring every pair is instant and has far less to compile
_LONGEST_LIST = 1000  # of nearest rows; keeping a longer one sorted costs more than it saves
_LONGEST_KEPT = 100  # for every row at once
_LISTED_AT_ONCE = 1 << 23
_ROWS_PER_STEP = 1 << 16
_LEAVES_PER_GROUP = 8


def search_in(space: Space) -> Exhaustive:
    if space.coordinates and space.rows > FEW_ROWS:
        return Spatial(space, space.coordinates)
    return Exhaustive(space)


class Spatial(Exhaustive):
    """Gives the answers of the exhaustive search without measuring pairs that cannot matter."""

    def __init__(self, space: Space, coordinates: Coordinates) -> None:
        super().__init__(space)
        self._coordinates = coordinates
        self._manhattan = coordinates.norm == "manhattan"
        self._last: tuple[Ints, Tree] | None = None

    def components(self, rows: Ints, limit: float, labels: Ints) -> Work[int]:
        if limit < 0:
            return number_sets(singletons(len(rows)), rows, labels)
        tree = yield from self._tree(rows)
        parent = yield from dual_tree.link(tree, self._radius(limit))
        return number_sets(parent, tree.rows, labels)

    def count(self, rows: Ints, limit: float, needed: int) -> Work[Ints]:
        tree = yield from self._tree(rows)
        counts = np.empty(self.space.rows, np.int32)
        counts[tree.rows] = yield from dual_tree.count(tree, self._radius(limit), needed)
        return counts[rows]

    def nearest(self, rows: Ints, targets: Ints, limit: float) -> Work[tuple[Ints, Floats]]:
        other = yield from self._tree(targets)
        own = yield from self._tree(rows)
        places, rdists = yield from closest.nearest(own, other, self._radius(limit))
        found, lengths = np.empty(self.space.rows, np.int32), np.empty(self.space.rows)
        found[own.rows] = np.where(places < 0, -1, other.rows[places])
        lengths[own.rows] = self._length(rdists)
        return found[rows], lengths[rows]

    def distance_to_kth(self, rows: Ints, targets: Ints, k: int) -> Work[Floats]:
        points = self._coordinates.points
        if k > _LONGEST_LIST or points.shape[1] > WIDEST:
            targets = targets[targets == (yield from originals(points, targets, k))]
            return (yield from super().distance_to_kth(rows, targets, k))
        tree = yield from self._tree(targets)
        _, rdists = yield from several_nearest(tree, points[rows], k)
        return self._length(rdists[:, -1])

    def neighbours(
        self, rows: Ints, targets: Ints, k: int, pruning: float = 1.0
    ) -> Work[tuple[Ints, Floats]]:
        """A pruning above 1 makes the search quicker and approximate: see `leaf_search`."""
        other = yield from self._tree(targets)
        own = yield from self._tree(rows)
        points = read_only(self._coordinates.points)
        lists = yield from leaf_search.search(points, own, leaves(own), other, k, pruning)
        places = np.empty(self.space.rows, np.int32)
        places[own.rows] = singletons(len(rows))
        row_at = np.append(other.rows, np.int32(-1))
        found, lengths = np.empty_like(lists.places), np.empty_like(lists.rdists)
        for start, stop in spans(len(rows), _ROWS_PER_STEP):
            lines = places[rows[start:stop]]
            found[start:stop] = row_at[lists.places.take(lines, axis=0)]
            lengths[start:stop] = self._length(lists.rdists.take(lines, axis=0))
            yield Progress(leaf_search.FINDING, 1)
        return found, lengths

    def pruning_for(self, rows: Ints, k: int) -> Work[tuple[float, float | None]]:
        tree = yield from self._tree(rows)
        return (yield from choose_pruning(read_only(self._coordinates.points), tree, k))

    def span(self, rows: Ints, k: int = 1) -> Work[tuple[Ints, Floats]]:
        tree, nearest = (yield from self._tree(rows)), None
        if k > _LONGEST_KEPT:
            nearest = yield from self._only_kth(tree, rows, k)
        elif k > 1:
            points = read_only(self._coordinates.points)
            nearest = yield from leaf_search.search(points, tree, leaves(tree), tree, k)
        ends, rdists = yield from boruvka.span(tree, nearest)
        return tree.rows[ends], self._length(rdists)

    def _only_kth(self, tree: Tree, rows: Ints, k: int) -> Work[leaf_search.Lists]:
        """Lists with no neighbours but the right last distance, where whole ones would not fit."""
        lengths = np.empty(len(rows))
        for start, stop in spans(len(rows), max(1, _LISTED_AT_ONCE // k)):
            work = self.distance_to_kth(tree.rows[start:stop], rows, k)
            progress = Progress(leaf_search.FINDING, start / len(rows))
            lengths[start:stop] = yield from silently(work, progress)
        own = self._coordinates.from_metric(lengths)[:, None]
        return leaf_search.Lists(
            singletons(len(rows))[:, None], own if self._manhattan else own * own, np.zeros(0, int)
        )

    def _candidates(self, limit: float) -> Iterator[tuple[Ints, list[Ints]]]:
        tree = drain(self._tree(singletons(self.space.rows)))
        nodes = leaves(tree)
        firsts = np.arange(0, len(nodes), _LEAVES_PER_GROUP)
        low = np.minimum.reduceat(tree.low[nodes], firsts)
        high = np.maximum.reduceat(tree.high[nodes], firsts)
        groups = np.split(tree.rows, tree.start[nodes[firsts[1:]]])
        for at, group in enumerate(groups):
            gaps = np.maximum(np.maximum(low[at:] - high[at], low[at] - high[at:]), 0)
            rdists = (gaps if self._manhattan else gaps * gaps).sum(axis=1)
            near = np.flatnonzero(rdists <= self._radius(limit))
            yield group, [groups[at + later] for later in near]

    def _tree(self, rows: Ints) -> Work[Tree]:
        if self._last is None or self._last[0] is not rows:
            self._last = None  # frees the old tree first
            points = read_only(self._coordinates.points)
            self._last = rows, (yield from build(points, rows.copy(), self._manhattan))
        return self._last[1]

    def _radius(self, limit: float) -> float:
        if limit < 0:
            return -1.0
        own = float(self._coordinates.from_metric(limit))
        return min(own if self._manhattan else own * own, closest.UNBOUNDED)

    def _length(self, rdists: Floats) -> Floats:
        return self._coordinates.to_metric(rdists if self._manhattan else np.sqrt(rdists))
