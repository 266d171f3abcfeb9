"""The k nearest points of every point. A whole leaf searches a k-d tree at once.

With a pruning above 1, a node is skipped unless it is so many times nearer than a point's kth
neighbour so far, in rdist. That is the approximate search of Arya and others (1998).
Of equally near points, the first found is kept, so ties depend on the trees and on nothing else.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from bioclust_gui.compute.jit import bare_kernel, inlined
from bioclust_gui.compute.neighbours.blocks import Four, tile
from bioclust_gui.compute.neighbours.closest import EFFORT, UNBOUNDED, just_below
from bioclust_gui.compute.neighbours.masks import (
    LANE_BITS,
    everyone,
    next_four,
    rdist_between_boxes,
    rdist_to_box,
)
from bioclust_gui.compute.neighbours.quantised_filter import closeness, grid_limit
from bioclust_gui.compute.neighbours.tree import DEEPEST, LEAF, Tree
from bioclust_gui.compute.row_distance import squared_distance
from bioclust_gui.compute.simd.scalars import lowest_bit
from bioclust_gui.compute.simd.vectors import INT_LANES, WIDTH, at_most, load, repeat, store
from bioclust_gui.compute.time_slices import in_time_slices
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Work

FINDING = "Finding the nearest rows"
_JOBS = 256


class Lists(NamedTuple):
    """A line for each searching place, nearest first. A point in both trees finds itself."""

    places: Ints  # in the searched tree, or -1
    rdists: Floats
    scans: Ints  # for each searching node, how many leaves it looked into


class _Scratch(NamedTuple):
    stack: Ints  # of nodes, each with the points that may yet find something in it
    bounds: Floats  # for each point of the leaf, the greatest rdist to a box worth opening
    least: Ints  # and the least `closeness` worth measuring
    rdists: Floats


def search(
    points: Floats, own: Tree, own_leaves: Ints, other: Tree, k: int, pruning: float = 1.0
) -> Work[Lists]:
    """Both trees hold rows of the points. Only the lines of the given leaves are filled."""
    shape = len(own.rows), k
    lists = Lists(np.empty(shape, np.int32), np.empty(shape), np.zeros(len(own.left), np.int64))

    def advance(todo: Ints) -> Ints | None:
        stack, least = np.empty((DEEPEST, 2), np.int64), np.empty(LEAF, np.int64)
        scratch = _Scratch(stack, np.zeros(2 * LEAF), least, np.empty(4 * LEAF))
        done = _search_leaves(points, own, todo, other, lists, 1 / pruning, scratch)
        return todo[done:] if done < len(todo) else None

    jobs = min(_JOBS, len(own_leaves), 1 + own.columns.size // 8192)
    yield from in_time_slices(advance, np.array_split(own_leaves, jobs), FINDING)
    return lists


@inlined
def insert(found: Ints, lengths: Floats, line: int, new: int, length: float) -> None:
    """Put an entry in its place on a sorted line, whose last one drops off."""
    at, rank, one = uint64(line), uint64(lengths.shape[1] - 1), uint64(1)
    while rank and length < lengths[at, rank - one]:
        lengths[at, rank], found[at, rank] = lengths[at, rank - one], found[at, rank - one]
        rank -= one
    lengths[at, rank], found[at, rank] = length, new


@bare_kernel
def _search_leaves(
    points: Floats,
    own: Tree,
    todo: Ints,
    other: Tree,
    lists: Lists,
    shrink: float,
    scratch: _Scratch,
) -> int:
    done, effort = 0, EFFORT
    while done < len(todo) and effort > 0:
        _search_leaf(points, own, todo[done], other, lists, shrink, scratch)
        effort -= lists.scans[todo[done]] * (len(own.columns) + lists.places.shape[1])
        done += 1
    return done


@inlined
def _search_leaf(
    points: Floats,
    own: Tree,
    leaf: int,
    other: Tree,
    lists: Lists,
    shrink: float,
    scratch: _Scratch,
) -> None:
    start, stack = own.start[leaf], scratch.stack
    for place in range(start, own.stop[leaf]):
        for rank in range(lists.places.shape[1]):
            lists.places[place, rank], lists.rdists[place, rank] = -1, np.inf
        _tighten(own, start, place, lists, shrink, scratch)
    stack[0, 0], stack[0, 1], depth = 0, everyone(own, leaf), 1
    while depth:
        depth -= 1
        node, todo = stack[depth, 0], stack[depth, 1]
        hopeful, left_over = 0, todo
        while left_over:
            at = lowest_bit(left_over)
            left_over &= ~(LANE_BITS << at)
            rdists = rdist_to_box(own, start + at, other, node)
            hopeful |= at_most(rdists, load(scratch.bounds, at)) << at
        hopeful &= todo
        left = other.left[node]
        if hopeful and left:
            to_left = rdist_between_boxes(own, leaf, other, left)
            to_right = rdist_between_boxes(own, leaf, other, left + 1)
            right_first = to_right < to_left or (to_right == to_left and start >= other.stop[left])
            stack[depth, 0], stack[depth, 1] = left + 1 - right_first, hopeful
            stack[depth + 1, 0], stack[depth + 1, 1] = left + right_first, hopeful
            depth += 2
        elif hopeful:
            lists.scans[leaf] += 1
            while hopeful:
                places, hopeful = next_four(hopeful, start)
                _scan(points, own, start, places, other, node, lists, shrink, scratch)


@inlined
def _scan(
    points: Floats,
    own: Tree,
    start: int,
    places: Four,
    other: Tree,
    leaf: int,
    lists: Lists,
    shrink: float,
    scratch: _Scratch,
) -> None:
    first, last = other.start[leaf], lists.rdists.shape[1] - 1
    if own.scale:
        passed = _filter(own, start, places, other, leaf, scratch)
    else:
        passed = _measure(own, places, other, leaf, lists, scratch)
    for which in range(4):
        place, close = places[which], passed[which] & everyone(other, leaf)
        if not close or (which and place == places[0]):
            continue
        while close:
            lane = lowest_bit(close)
            close &= close - 1
            if own.scale:
                rows = int64(own.rows[place]), int64(other.rows[first + lane])
                rdist = squared_distance(points, rows[0], points, rows[1])
            else:
                rdist = scratch.rdists[which * LEAF + lane]
            if rdist < lists.rdists[place, last]:
                insert(lists.places, lists.rdists, place, first + lane, rdist)
        _tighten(own, start, place, lists, shrink, scratch)


@inlined
def _filter(own: Tree, start: int, places: Four, other: Tree, leaf: int, scratch: _Scratch) -> Four:
    """For each of four places, the points of a leaf that the grid cannot rule out."""
    a = b = c = d = 0
    for at in range(0, other.stop[leaf] - other.start[leaf], INT_LANES):
        near = closeness(own.codes, places, other.codes, other.start[leaf] + at)
        a |= at_most(repeat(scratch.least[places[0] - start]), near[0]) << at
        b |= at_most(repeat(scratch.least[places[1] - start]), near[1]) << at
        c |= at_most(repeat(scratch.least[places[2] - start]), near[2]) << at
        d |= at_most(repeat(scratch.least[places[3] - start]), near[3]) << at
    return a, b, c, d


@inlined
def _measure(
    own: Tree, places: Four, other: Tree, leaf: int, lists: Lists, scratch: _Scratch
) -> Four:
    """Likewise the points that are near enough, with their rdists left in the scratch."""
    a = b = c = d = 0
    kth = lists.rdists[:, -1]
    for at in range(0, other.stop[leaf] - other.start[leaf], WIDTH):
        sums = tile(
            own.columns, places, other.columns, other.start[leaf] + at, own.manhattan, np.inf
        )
        for which in range(4):
            store(scratch.rdists, which * LEAF + at, sums[which])
        a |= at_most(sums[0], repeat(kth[places[0]])) << at
        b |= at_most(sums[1], repeat(kth[places[1]])) << at
        c |= at_most(sums[2], repeat(kth[places[2]])) << at
        d |= at_most(sums[3], repeat(kth[places[3]])) << at
    return a, b, c, d


@inlined
def _tighten(
    own: Tree, start: int, place: int, lists: Lists, shrink: float, scratch: _Scratch
) -> None:
    kth = min(lists.rdists[place, -1], UNBOUNDED)
    scratch.bounds[place - start] = just_below(kth * shrink)
    if own.scale:
        scratch.least[place - start] = 1 - grid_limit(kth, own.scale, len(own.columns))
