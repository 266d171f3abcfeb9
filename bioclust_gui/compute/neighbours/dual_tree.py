"""One sweep over the close pairs of a tree, which either links them or counts them.

Nothing is listed. Two nodes are skipped when they are too far apart, or when they are settled:
already one set if linking, or with enough neighbours for every point if counting.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from bioclust_gui.compute.machine import (
    WIDTH,
    add_atomically,
    at_most,
    bare_kernel,
    count_bits,
    inlined,
    lowest_bit,
    repeat,
)
from bioclust_gui.compute.neighbours.blocks import Four, tile
from bioclust_gui.compute.neighbours.masks import (
    LANE_BITS,
    everyone,
    next_four,
    reach_across,
    reach_between_boxes,
    reach_to_box,
)
from bioclust_gui.compute.neighbours.quantised_filter import grid_limit, screen
from bioclust_gui.compute.neighbours.time_slices import in_time_slices
from bioclust_gui.compute.neighbours.tree import DEEPEST, LEAF, Tree
from bioclust_gui.compute.neighbours.union_find import find, join, singletons
from bioclust_gui.core.arrays import Bools, Ints
from bioclust_gui.core.work import Work

_PARTS = 24
EFFORT = 50_000  # pairs of leaves times columns in one call: some milliseconds at worst
_Job = tuple[Ints, int]  # a stack of pairs of nodes, and its depth


class _Sweep(NamedTuple):
    reach: float
    needed: int  # neighbours to count up to, or 0 to link
    state: Ints  # each place's count, or its parent
    settled: Bools  # for each node


def link(tree: Tree, reach: float) -> Work[Ints]:
    """The disjoint sets of places that are joined through steps within reach."""
    return _sweep(tree, reach, 0, singletons(len(tree.rows)), "Linking neighbours")


def count(tree: Tree, reach: float, needed: int) -> Work[Ints]:
    """How many points are within reach of each place, itself too; exact up to `needed`."""
    return _sweep(tree, reach, needed, np.zeros(len(tree.rows), np.int32), "Counting neighbours")


def _sweep(tree: Tree, reach: float, needed: int, state: Ints, text: str) -> Work[Ints]:
    sweep = _Sweep(reach, needed, state, np.zeros(len(tree.left), np.bool_))

    def advance(job: _Job) -> _Job | None:
        depth = _walk(tree, sweep, *job, EFFORT, np.empty(LEAF, np.int64))
        return (job[0], depth) if depth else None

    size = max(LEAF, len(state) // _PARTS, 8192 // len(tree.columns))
    parts = _parts(tree, 0, size, [])
    yield from in_time_slices(advance, [_job(node, [node]) for node, _ in parts], text)
    # The last parts have the most before them, so they go first.
    yield from in_time_slices(advance, [_job(*part) for part in parts[:0:-1]], text)
    return state


def _parts(tree: Tree, node: int, size: int, before: list[int]) -> list[tuple[int, list[int]]]:
    """Subtrees up to a size, each with the nodes that cover all earlier places."""
    if tree.stop[node] - tree.start[node] <= size:
        return [(node, before)]
    left = int(tree.left[node])
    return _parts(tree, left, size, before) + _parts(tree, left + 1, size, [*before, left])


def _job(node: int, others: list[int]) -> _Job:
    stack = np.empty((4 * DEEPEST, 2), np.int64)
    stack[: len(others)] = [(node, other) for other in others]
    return stack, len(others)


@bare_kernel
def _walk(tree: Tree, sweep: _Sweep, stack: Ints, depth: int, effort: int, masks: Ints) -> int:
    while depth and effort > 0:
        depth -= 1
        a, b = stack[depth, 0], stack[depth, 1]
        if a == b:
            left = tree.left[a]
            if left:
                stack[depth, 0], stack[depth, 1] = left, left + 1
                stack[depth + 1, 0], stack[depth + 1, 1] = left + 1, left + 1
                stack[depth + 2, 0], stack[depth + 2, 1] = left, left
                depth += 3
            else:
                _within_leaf(tree, sweep, a, masks)
            continue
        if reach_between_boxes(tree, a, tree, b) > sweep.reach:
            continue
        _update_settled(tree, sweep, a)
        _update_settled(tree, sweep, b)
        if _settled_together(tree, sweep, a, b):
            continue
        if tree.stop[a] - tree.start[a] < tree.stop[b] - tree.start[b]:
            a, b = b, a
        left = tree.left[a]
        if left:
            stack[depth, 0], stack[depth, 1] = left + 1, b
            stack[depth + 1, 0], stack[depth + 1, 1] = left, b
            depth += 2
        else:
            _between_leaves(tree, sweep, a, b)
            effort -= len(tree.columns) + 4
    return depth


@inlined
def _settled_together(tree: Tree, sweep: _Sweep, a: int, b: int) -> bool:
    if not (sweep.settled[a] and sweep.settled[b]):
        return False
    return sweep.needed > 0 or find(sweep.state, tree.start[a]) == find(sweep.state, tree.start[b])


@inlined
def _update_settled(tree: Tree, sweep: _Sweep, node: int) -> None:
    left = tree.left[node]
    if left and not sweep.settled[node] and _settled_together(tree, sweep, left, left + 1):
        sweep.settled[node] = True


@inlined
def _within_leaf(tree: Tree, sweep: _Sweep, leaf: int, masks: Ints) -> None:
    """Always the first visit to a leaf, and made while no other thread can reach it."""
    start = tree.start[leaf]
    state = sweep.state[start : tree.stop[leaf]]
    if len(state) >= sweep.needed and reach_across(tree, leaf) <= sweep.reach:
        for at in range(len(state)):
            state[at] = len(state) if sweep.needed else start
        sweep.settled[leaf] = True
        return
    whole = todo = everyone(tree, leaf)
    while todo:
        places, todo = next_four(todo, start)
        found = _close(tree, places, start, whole, sweep.reach)
        for at in range(4):
            masks[places[at] - start] = found[at]
    settled = True
    if sweep.needed:
        for at in range(len(state)):
            state[at] = count_bits(masks[at])
            settled &= state[at] >= sweep.needed
    else:
        unseen = whole
        while unseen:
            settled = unseen == whole
            root = start + lowest_bit(unseen)
            todo = unseen & -unseen
            unseen ^= todo
            while todo:
                at = lowest_bit(todo)
                state[at] = root
                todo = (todo & (todo - 1)) | (masks[at] & unseen)
                unseen &= ~masks[at]
    sweep.settled[leaf] = settled


@inlined
def _between_leaves(tree: Tree, sweep: _Sweep, a: int, b: int) -> None:
    near_a = _near_box(tree, a, b, sweep.reach)
    near_b = _near_box(tree, b, a, sweep.reach) if near_a else 0
    if not near_b:
        return
    root = 0 if sweep.needed else find(sweep.state, tree.start[a] + lowest_bit(near_a))
    open_a = _unsettled(tree, sweep, a, near_a, root)
    open_b = _unsettled(tree, sweep, b, near_b, root)
    # Only pairs with an unsettled point matter, which saves work if there are few of those.
    if count_bits(open_a) + count_bits(open_b) >= min(count_bits(near_a), count_bits(near_b)):
        open_a, open_b = near_a, 0
    while open_a or open_b:  # one leaf's points and then the other's, so it is compiled once
        _meet(tree, sweep, a, open_a, b, near_b)
        a, b, open_a, open_b, near_b = b, a, open_b, 0, near_a & ~open_a


@inlined
def _near_box(tree: Tree, leaf: int, node: int, reach: float) -> int:
    near = 0
    for at in range(0, tree.stop[leaf] - tree.start[leaf], WIDTH):
        near |= at_most(reach_to_box(tree, tree.start[leaf] + at, tree, node), repeat(reach)) << at
        if near == LANE_BITS and not at and tree.scale:
            return everyone(tree, leaf)  # the box rules out too little to be worth the test
    return near & everyone(tree, leaf)


@inlined
def _unsettled(tree: Tree, sweep: _Sweep, leaf: int, among: int, root: int) -> int:
    """The points that lack neighbours if counting, or that are outside a set if linking."""
    start = tree.start[leaf]
    if sweep.settled[leaf]:
        return 0 if sweep.needed or find(sweep.state, start) == root else among
    found, todo = 0, among
    while todo:
        at = lowest_bit(todo)
        todo &= todo - 1
        if sweep.needed:
            found |= int64(sweep.state[start + at] < sweep.needed) << at
        else:
            found |= int64(find(sweep.state, start + at) != root) << at
    if not found and among == everyone(tree, leaf):
        sweep.settled[leaf] = True
    return found


@inlined
def _meet(tree: Tree, sweep: _Sweep, a: int, from_a: int, b: int, from_b: int) -> None:
    """Link or count every close pair of the chosen points of two leaves."""
    start = tree.start[b]
    limit = grid_limit(sweep.reach, tree.scale, len(tree.columns)) if tree.scale else 0
    while from_a:
        places, from_a = next_four(from_a, tree.start[a])
        among = screen(tree.codes, places, tree.codes, start, from_b, limit) if limit else from_b
        if not among:
            continue
        found = _close(tree, places, start, among, sweep.reach)
        for at in range(4):
            place, close = places[at], found[at]
            if not close or (at and place == places[0]):
                continue
            if sweep.needed:
                add_atomically(sweep.state, place, count_bits(close))
            if sweep.settled[b]:
                if not sweep.needed:
                    join(sweep.state, place, start)
                    if sweep.settled[a]:
                        return
                continue
            while close:
                if sweep.needed:
                    add_atomically(sweep.state, start + lowest_bit(close), 1)
                else:
                    join(sweep.state, place, start + lowest_bit(close))
                close &= close - 1


@inlined
def _close(tree: Tree, places: Four, start: int, among: int, reach: float) -> Four:
    """For each of four places, which of the chosen points of a leaf are within reach."""
    a = b = c = d = 0
    limit = repeat(reach)
    todo = among
    while todo:
        at = lowest_bit(todo)
        todo &= ~(LANE_BITS << at)
        sums = tile(tree.columns, places, tree.columns, start + at, tree.manhattan, reach)
        a |= at_most(sums[0], limit) << at
        b |= at_most(sums[1], limit) << at
        c |= at_most(sums[2], limit) << at
        d |= at_most(sums[3], limit) << at
    return a & among, b & among, c & among, d & among
