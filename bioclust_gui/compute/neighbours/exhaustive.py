"""Neighbours under any distance, by measuring every pair, a block at a time."""

from collections.abc import Callable, Iterator
from threading import Lock

import numpy as np

from bioclust_gui.compute.jit import bare_kernel
from bioclust_gui.compute.neighbours.hierarchy import SPANNING
from bioclust_gui.compute.neighbours.leaf_search import FINDING, insert
from bioclust_gui.compute.neighbours.union_find import join, number_sets, singletons
from bioclust_gui.compute.threads import each, spans, thread_count
from bioclust_gui.compute.time_slices import in_time_slices
from bioclust_gui.core.arrays import Bools, Floats, Ints
from bioclust_gui.core.space import Space
from bioclust_gui.core.work import Progress, Work, silently

_BLOCK_SECONDS = 0.003
_Span = tuple[int, int]


class Exhaustive:
    """Rows come as int32 arrays, and a limit is the greatest distance that counts as close."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._pairs = max(1, int(_BLOCK_SECONDS / space.seconds_per_pair))
        self._side = min(512, int(self._pairs**0.5))

    def components(self, rows: Ints, limit: float, labels: Ints) -> Work[int]:
        """Label the rows that are linked through one another alike, and count the labels."""
        parent = singletons(len(rows))

        def link(first: int, second: int, block: Floats) -> None:
            _join_block(parent, first, second, np.ascontiguousarray(block <= limit))

        yield from self._each_block(rows, limit, link, "Linking neighbours")
        return number_sets(parent, rows, labels)

    def count(self, rows: Ints, limit: float, needed: int) -> Work[Ints]:
        """How many of the rows are close to each, itself included; exact up to `needed`."""
        counts, lock = np.zeros(len(rows), np.int64), Lock()

        def add(first: int, second: int, block: Floats) -> None:
            close = block <= limit
            with lock:
                counts[first : first + close.shape[0]] += close.sum(axis=1)
                if first != second:
                    counts[second : second + close.shape[1]] += close.sum(axis=0)

        yield from self._each_block(rows, limit, add, "Counting neighbours")
        return counts

    def nearest(self, rows: Ints, targets: Ints, limit: float) -> Work[tuple[Ints, Floats]]:
        """Each row's nearest target, or -1 if none is close; and how far it is."""
        if self.space.sorted_rows:
            order = self.space.sorted_rows()
            targets = order[np.isin(order, targets)].astype(np.int32)
        found, lengths = np.full(len(rows), -1, np.int32), np.full(len(rows), np.inf)

        def improve(own: slice, others: Ints) -> None:
            block = self._within(rows[own], others, limit)
            least = block.min(axis=1)
            better = (least < lengths[own]) & (least <= limit)
            found[own][better] = others[block.argmin(axis=1)[better]]
            lengths[own][better] = least[better]

        yield from self._each_strip(len(rows), targets, improve, "Finding the nearest cluster")
        return found, lengths

    def distance_to_kth(self, rows: Ints, targets: Ints, k: int) -> Work[Floats]:
        lengths, kept = np.empty(len(rows)), dict[int, Floats]()

        def improve(own: slice, others: Ints) -> None:
            block = self.space.between(rows[own], others)
            block = np.hstack([kept.pop(own.start, block[:, :0]), block])
            if block.shape[1] > k:
                block = np.partition(block, k - 1, axis=1)[:, :k]
            if others[-1] == targets[-1]:
                lengths[own] = block.max(axis=1)
            else:
                kept[own.start] = block

        yield from self._each_strip(len(rows), targets, improve, FINDING)
        return lengths

    def neighbours(self, rows: Ints, targets: Ints, k: int) -> Work[tuple[Ints, Floats]]:
        """Each row's k nearest targets, nearest first, and their distances.

        The order of the targets settles ties. Where too few are at a finite distance, -1 follows.
        """
        found, lengths = np.full((len(rows), k), -1, np.int32), np.full((len(rows), k), np.inf)

        def improve(own: slice, others: Ints) -> None:
            block = self._within(rows[own], others, float(lengths[own, -1].max()))
            _offer_block(
                np.require(block, np.float64, ["C", "W"]), others, found[own], lengths[own]
            )

        yield from self._each_strip(len(rows), targets, improve, FINDING)
        return found, lengths

    def span(self, rows: Ints, k: int = 1) -> Work[tuple[Ints, Floats]]:
        """The edges of a minimum spanning tree, by Prim's method, and their lengths.

        No two rows count as closer than either is to its kth nearest, itself included.
        """
        cores = np.zeros(self.space.rows)
        if k > 1:
            cores[rows] = yield from self.distance_to_kth(rows, rows, k)
        # Rows outside the tree are kept in front, each with its shortest edge into the tree.
        outside, source, lengths = rows.copy(), rows.copy(), np.full(len(rows), np.inf)

        def improve(span: _Span) -> None:
            own, newest = slice(*span), outside[waiting : waiting + 1]
            measured = self._within(newest, outside[own], lengths[own])[0]
            if k > 1:
                measured = np.maximum(measured, np.maximum(cores[outside[own]], cores[newest]))
            source[own][measured < lengths[own]] = newest[0]
            np.minimum(lengths[own], measured, out=lengths[own])

        for waiting in range(len(rows) - 1, 0, -1):
            shared = max(-(-waiting // thread_count()), self._pairs // 10)
            work = in_time_slices(
                improve, spans(waiting, max(1, min(shared, self._pairs))), SPANNING
            )
            yield from silently(work, Progress(SPANNING, 1 - (waiting / len(rows)) ** 2))
            chosen = lengths[:waiting].argmin()
            for values in (outside, source, lengths):
                values[chosen], values[waiting - 1] = values[waiting - 1], values[chosen]
        return np.column_stack([outside, source])[:-1], lengths[:-1]

    def matrix(self) -> Work[Floats]:
        whole = np.empty((self.space.rows, self.space.rows))

        def keep(first: int, second: int, block: Floats) -> None:
            down, across = slice(first, first + self._side), slice(second, second + self._side)
            whole[down, across], whole[across, down] = block, block.T

        yield from self._each_block(singletons(len(whole)), np.inf, keep, "Measuring all pairs")
        return whole

    def pairs(self, limit: float) -> Iterator[tuple[Ints, Ints, Floats]]:
        """Each close pair once with its lower row first, in parts, some of them empty."""

        def measure(rows: tuple[Ints, Ints]) -> tuple[Ints, Ints, Floats]:
            block = self._within(*rows, limit)
            close = block <= limit
            down, across = np.nonzero(np.triu(close, 1) if rows[0] is rows[1] else close)
            first, second = rows[0][down], rows[1][across]
            return np.minimum(first, second), np.maximum(first, second), block[down, across]

        for own, others in self._candidates(limit):
            for start, stop in spans(len(others), 2 * thread_count()):
                yield from each(measure, [(own, other) for other in others[start:stop]])

    def _candidates(self, limit: float) -> Iterator[tuple[Ints, list[Ints]]]:
        """Groups of rows, each with itself and the later groups that may come close to it."""
        groups: list[Ints] = [np.arange(*span) for span in spans(self.space.rows, self._side)]
        return ((group, groups[at:]) for at, group in enumerate(groups))

    def _within(self, first: Ints, second: Ints, limit: float | Floats) -> Floats:
        if self.space.within:
            return self.space.within(first, second, limit)
        return self.space.between(first, second)

    def _each_block(
        self, rows: Ints, limit: float, use: Callable[[int, int, Floats], None], text: str
    ) -> Work[None]:
        side, starts = self._side, range(0, len(rows), self._side)

        def advance(corner: _Span) -> _Span | None:
            first, second = corner
            block = self._within(rows[first : first + side], rows[second : second + side], limit)
            use(first, second, block)
            return (first, second + side) if second + side < len(rows) else None

        for progress in in_time_slices(advance, zip(starts, starts, strict=True), text):
            assert isinstance(progress, Progress) and progress.fraction is not None
            yield Progress(text, 1 - (1 - progress.fraction) ** 2)  # the strips get shorter

    def _each_strip(
        self, count: int, targets: Ints, use: Callable[[slice, Ints], None], text: str
    ) -> Work[None]:
        """Bring each strip of rows together with all the targets, in their order."""
        height = max(1, self._side // 4)
        width = self._pairs // height

        def advance(corner: _Span) -> _Span | None:
            first, second = corner
            use(slice(first, first + height), targets[second : second + width])
            return (first, second + width) if second + width < len(targets) else None

        return in_time_slices(advance, [(first, 0) for first in range(0, count, height)], text)


@bare_kernel
def _join_block(parent: Ints, first: int, second: int, close: Bools) -> None:
    for down in range(close.shape[0]):
        for across in range(close.shape[1]):
            if close[down, across] and parent[first + down] != parent[second + across]:
                join(parent, first + down, second + across)


@bare_kernel
def _offer_block(block: Floats, others: Ints, found: Ints, lengths: Floats) -> None:
    for down in range(block.shape[0]):
        for across in range(block.shape[1]):
            if block[down, across] < lengths[down, -1]:
                insert(found, lengths, down, others[across], block[down, across])
