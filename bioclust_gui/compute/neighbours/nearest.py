"""The several nearest rows of points that may lack some values.

It is the k-d tree search of Friedman, Bentley and Finkel (1977), or a full scan in many columns.
"""

import numpy as np
from numba import int64

from bioclust_gui.compute.jit import bare_kernel, inlined, kernel
from bioclust_gui.compute.neighbours.masks import everyone
from bioclust_gui.compute.neighbours.tree import DEEPEST, LEAF, Tree, build, nodes_upward
from bioclust_gui.compute.neighbours.union_find import singletons
from bioclust_gui.compute.row_distance import squared_distance_skipping_nan
from bioclust_gui.compute.simd.scalars import lowest_bit
from bioclust_gui.compute.simd.vectors import WIDTH, add_gap, at_most, load, repeat, smallest, store
from bioclust_gui.compute.threads import spans
from bioclust_gui.compute.time_slices import in_time_slices
from bioclust_gui.core.arrays import Floats, Ints, read_only
from bioclust_gui.core.work import Work

WIDEST = 40  # columns in which a tree still helps a search from one point
_EFFORT = 30_000_000  # values compared in one call
_QUERIES_PER_JOB = 256
_QUERIES_IN_CACHE = 16
_TEXT = "Finding the nearest rows"


def nearest_rows(reference: Floats, queries: Floats, count: int) -> Work[Ints]:
    """For each query, up to `count` reference rows: nearest first, and ties to the lower index.

    The distance is Euclidean, over the columns in which the query is not NaN.
    """
    reference, count = read_only(reference), min(count, len(reference))
    if reference.shape[1] > WIDEST:
        return (yield from _among_all(reference, read_only(queries), count))
    tree = yield from build(reference, singletons(len(reference)), manhattan=False)
    rows, _ = yield from several_nearest(tree, queries, count)
    return rows


def _empty_lists(queries: int, count: int) -> tuple[Ints, Floats]:
    return np.full((queries, count), np.iinfo(np.int64).max), np.full((queries, count), np.inf)


def _among_all(reference: Floats, queries: Floats, count: int) -> Work[Ints]:
    rows, rdists = _empty_lists(len(queries), count)
    step = max(1, _EFFORT // (_QUERIES_IN_CACHE * reference.shape[1]))

    def advance(corner: tuple[int, int]) -> tuple[int, int] | None:
        first, start = corner
        own, stop = slice(first, first + _QUERIES_IN_CACHE), min(start + step, len(reference))
        _offer_all(reference, start, stop, queries[own], rows[own], rdists[own])
        return (first, stop) if stop < len(reference) else None

    jobs = [(first, 0) for first in range(0, len(queries), _QUERIES_IN_CACHE)]
    yield from in_time_slices(advance, jobs, _TEXT)
    return rows


def several_nearest(tree: Tree, queries: Floats, count: int) -> Work[tuple[Ints, Floats]]:
    """The rows, and their rdists."""
    queries = read_only(queries)
    rows, rdists = _empty_lists(len(queries), count)
    lowest_row = np.empty(len(tree.left), np.int64)
    _find_lowest_rows(tree, nodes_upward(tree), lowest_row)

    def advance(span: tuple[int, int]) -> tuple[int, int] | None:
        done = _search(tree, lowest_row, queries, *span, rows, rdists)
        return (done, span[1]) if done < span[1] else None

    yield from in_time_slices(advance, spans(len(queries), _QUERIES_PER_JOB), _TEXT)
    return rows, rdists


@kernel
def _find_lowest_rows(tree: Tree, upward: Ints, lowest_row: Ints) -> None:
    for node in upward:
        left = tree.left[node]
        if left:
            lowest_row[node] = min(lowest_row[left], lowest_row[left + 1])
        else:
            lowest_row[node] = tree.rows[tree.start[node]]
            for row in tree.rows[tree.start[node] : tree.stop[node]]:
                lowest_row[node] = min(lowest_row[node], row)


@kernel
def _search(
    tree: Tree, lowest_row: Ints, queries: Floats, at: int, stop: int, rows: Ints, rdists: Floats
) -> int:
    stack, floors = np.empty(DEEPEST, np.int64), np.empty(DEEPEST)
    columns, lanes = np.empty(queries.shape[1], np.uint64), np.empty(LEAF)
    effort = 0
    while at < stop and effort < _EFFORT:
        query, own_rows, own_rdists = queries[at], rows[at], rdists[at]
        width = 0
        for column in range(len(query)):
            columns[width] = column
            width += not np.isnan(query[column])
        present = columns[:width]
        stack[0], floors[0], depth = 0, 0.0, 1
        while depth:
            depth -= 1
            node = stack[depth]
            if not _before(floors[depth], lowest_row[node], own_rdists[-1], own_rows[-1]):
                continue
            near = tree.left[node]
            if near:
                far = near + 1
                to_near = _rdist_to_box(tree, near, query, present)
                to_far = _rdist_to_box(tree, far, query, present)
                if _before(to_far, lowest_row[far], to_near, lowest_row[near]):
                    near, far, to_near, to_far = far, near, to_far, to_near
                stack[depth], floors[depth] = far, to_far
                stack[depth + 1], floors[depth + 1] = near, to_near
                depth += 2
            else:
                _scan(tree, node, query, present, own_rows, own_rdists, lanes)
                effort += (tree.stop[node] - tree.start[node]) * (width + len(own_rows))
        at += 1
    return at


@inlined
def _before(rdist: float, row: int, other_rdist: float, other_row: int) -> bool:
    return rdist < other_rdist or (rdist == other_rdist and row < other_row)


@inlined
def _rdist_to_box(tree: Tree, node: int, query: Floats, present: Ints) -> float:
    """In vectors only to round exactly as the rdist to a point does, on which ties depend."""
    total = repeat(0.0)
    for column in present:
        value = query[column]
        inside = min(max(value, tree.low[node, column]), tree.high[node, column])
        total = add_gap(total, repeat(value), repeat(inside), tree.manhattan)
    return smallest(total)


@inlined
def _scan(
    tree: Tree, leaf: int, query: Floats, present: Ints, rows: Ints, rdists: Floats, lanes: Floats
) -> None:
    start, size = tree.start[leaf], tree.stop[leaf] - tree.start[leaf]
    lanes[:] = 0
    for column in present:
        first, value = int64(column) * tree.columns.shape[1] + start, repeat(query[column])
        for at in range(0, size, WIDTH):
            values = load(tree.columns, first + at)
            store(lanes, at, add_gap(load(lanes, at), values, value, tree.manhattan))
    for at in range(0, size, WIDTH):
        close = at_most(load(lanes, at), repeat(rdists[-1])) << at & everyone(tree, leaf)
        while close:
            lane = lowest_bit(close)
            close &= close - 1
            _offer(rows, rdists, int64(tree.rows[start + lane]), lanes[lane])


@inlined
def _offer(rows: Ints, rdists: Floats, row: int, rdist: float) -> None:
    """Put a row in its place in a sorted list, if it has one."""
    rank = len(rows)
    while rank and _before(rdist, row, rdists[rank - 1], rows[rank - 1]):
        rank -= 1
        if rank + 1 < len(rows):
            rdists[rank + 1], rows[rank + 1] = rdists[rank], rows[rank]
    if rank < len(rows):
        rdists[rank], rows[rank] = rdist, row


@bare_kernel
def _offer_all(
    reference: Floats, start: int, stop: int, queries: Floats, rows: Ints, rdists: Floats
) -> None:
    for row in range(start, stop):
        for at in range(len(queries)):
            _offer(
                rows[at],
                rdists[at],
                row,
                squared_distance_skipping_nan(queries, at, reference, row),
            )
