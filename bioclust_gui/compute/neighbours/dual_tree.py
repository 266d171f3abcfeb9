"""One traversal over the close pairs of a tree, which either links them or counts them.

Nothing is listed. Two nodes are skipped when they are too far apart, or when they are settled:
already one set if linking, or with enough neighbours for every point if counting.

It is a dual-tree range search (Gray and Moore 2000). EFFORT and the sizes of parts only set how
the work is sliced.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from bioclust_gui.compute.jit import bare_kernel, inlined
from bioclust_gui.compute.neighbours.blocks import Four, tile
from bioclust_gui.compute.neighbours.masks import (
    LANE_BITS,
    everyone,
    next_four,
    rdist_across,
    rdist_between_boxes,
    rdist_to_box,
)
from bioclust_gui.compute.neighbours.quantised_filter import grid_limit, maybe_close
from bioclust_gui.compute.neighbours.tree import DEEPEST, LEAF, Tree
from bioclust_gui.compute.neighbours.union_find import find, join, singletons
from bioclust_gui.compute.simd.scalars import atomic_add, count_bits, lowest_bit
from bioclust_gui.compute.simd.vectors import WIDTH, at_most, repeat
from bioclust_gui.compute.time_slices import in_time_slices
from bioclust_gui.core.arrays import Bools, Ints
from bioclust_gui.core.work import Work

_PARTS = 24
EFFORT = 50_000  # pairs of leaves times columns in one call: some milliseconds at worst
_Job = tuple[Ints, int]  # a stack of pairs of nodes, and its depth


class _Traversal(NamedTuple):
    radius: float
    needed: int  # neighbours to count up to, or 0 to link
    state: Ints  # each place's count, or its parent
    settled: Bools  # for each node


def link(tree: Tree, radius: float) -> Work[Ints]:
    """The disjoint sets of places that are joined through steps within the radius."""
    return _traverse(tree, radius, 0, singletons(len(tree.rows)), "Linking neighbours")


def count(tree: Tree, radius: float, needed: int) -> Work[Ints]:
    """How many points are within the radius of each place, itself too; exact up to `needed`."""
    return _traverse(
        tree, radius, needed, np.zeros(len(tree.rows), np.int32), "Counting neighbours"
    )


def _traverse(tree: Tree, radius: float, needed: int, state: Ints, text: str) -> Work[Ints]:
    traversal = _Traversal(radius, needed, state, np.zeros(len(tree.left), np.bool_))

    def advance(job: _Job) -> _Job | None:
        depth = _walk(tree, traversal, *job, EFFORT, np.empty(LEAF, np.int64))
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
def _walk(
    tree: Tree, traversal: _Traversal, stack: Ints, depth: int, effort: int, masks: Ints
) -> int:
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
                _within_leaf(tree, traversal, a, masks)
            continue
        if rdist_between_boxes(tree, a, tree, b) > traversal.radius:
            continue
        _update_settled(tree, traversal, a)
        _update_settled(tree, traversal, b)
        if _settled_together(tree, traversal, a, b):
            continue
        if tree.stop[a] - tree.start[a] < tree.stop[b] - tree.start[b]:
            a, b = b, a
        left = tree.left[a]
        if left:
            stack[depth, 0], stack[depth, 1] = left + 1, b
            stack[depth + 1, 0], stack[depth + 1, 1] = left, b
            depth += 2
        else:
            _between_leaves(tree, traversal, a, b)
            effort -= len(tree.columns) + 4
    return depth


@inlined
def _settled_together(tree: Tree, traversal: _Traversal, a: int, b: int) -> bool:
    if not (traversal.settled[a] and traversal.settled[b]):
        return False
    return traversal.needed > 0 or find(traversal.state, tree.start[a]) == find(
        traversal.state, tree.start[b]
    )


@inlined
def _update_settled(tree: Tree, traversal: _Traversal, node: int) -> None:
    left = tree.left[node]
    if left and not traversal.settled[node] and _settled_together(tree, traversal, left, left + 1):
        traversal.settled[node] = True


@inlined
def _within_leaf(tree: Tree, traversal: _Traversal, leaf: int, masks: Ints) -> None:
    """Always the first visit to a leaf, and made while no other thread can get to it."""
    start = tree.start[leaf]
    state = traversal.state[start : tree.stop[leaf]]
    if len(state) >= traversal.needed and rdist_across(tree, leaf) <= traversal.radius:
        for at in range(len(state)):
            state[at] = len(state) if traversal.needed else start
        traversal.settled[leaf] = True
        return
    whole = todo = everyone(tree, leaf)
    while todo:
        places, todo = next_four(todo, start)
        found = _close(tree, places, start, whole, traversal.radius)
        for at in range(4):
            masks[places[at] - start] = found[at]
    settled = True
    if traversal.needed:
        for at in range(len(state)):
            state[at] = count_bits(masks[at])
            settled &= state[at] >= traversal.needed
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
    traversal.settled[leaf] = settled


@inlined
def _between_leaves(tree: Tree, traversal: _Traversal, a: int, b: int) -> None:
    near_a = _near_box(tree, a, b, traversal.radius)
    near_b = _near_box(tree, b, a, traversal.radius) if near_a else 0
    if not near_b:
        return
    root = 0 if traversal.needed else find(traversal.state, tree.start[a] + lowest_bit(near_a))
    open_a = _unsettled(tree, traversal, a, near_a, root)
    open_b = _unsettled(tree, traversal, b, near_b, root)
    # Only pairs with an unsettled point matter, which saves work if there are few of those.
    if count_bits(open_a) + count_bits(open_b) >= min(count_bits(near_a), count_bits(near_b)):
        open_a, open_b = near_a, 0
    while open_a or open_b:  # one leaf's points and then the other's, so it is compiled once
        _meet(tree, traversal, a, open_a, b, near_b)
        a, b, open_a, open_b, near_b = b, a, open_b, 0, near_a & ~open_a


@inlined
def _near_box(tree: Tree, leaf: int, node: int, radius: float) -> int:
    near = 0
    for at in range(0, tree.stop[leaf] - tree.start[leaf], WIDTH):
        near |= at_most(rdist_to_box(tree, tree.start[leaf] + at, tree, node), repeat(radius)) << at
        if near == LANE_BITS and not at and tree.scale:
            return everyone(tree, leaf)  # the box rules out too little to be worth the test
    return near & everyone(tree, leaf)


@inlined
def _unsettled(tree: Tree, traversal: _Traversal, leaf: int, among: int, root: int) -> int:
    """The points that lack neighbours if counting, or that are outside a set if linking."""
    start = tree.start[leaf]
    if traversal.settled[leaf]:
        return 0 if traversal.needed or find(traversal.state, start) == root else among
    found, todo = 0, among
    while todo:
        at = lowest_bit(todo)
        todo &= todo - 1
        if traversal.needed:
            found |= int64(traversal.state[start + at] < traversal.needed) << at
        else:
            found |= int64(find(traversal.state, start + at) != root) << at
    if not found and among == everyone(tree, leaf):
        traversal.settled[leaf] = True
    return found


@inlined
def _meet(tree: Tree, traversal: _Traversal, a: int, from_a: int, b: int, from_b: int) -> None:
    """Link or count every close pair of the chosen points of two leaves."""
    start = tree.start[b]
    limit = grid_limit(traversal.radius, tree.scale, len(tree.columns)) if tree.scale else 0
    while from_a:
        places, from_a = next_four(from_a, tree.start[a])
        among = (
            maybe_close(tree.codes, places, tree.codes, start, from_b, limit) if limit else from_b
        )
        if not among:
            continue
        found = _close(tree, places, start, among, traversal.radius)
        for at in range(4):
            place, close = places[at], found[at]
            if not close or (at and place == places[0]):
                continue
            if traversal.needed:
                atomic_add(traversal.state, place, count_bits(close))
            if traversal.settled[b]:
                if not traversal.needed:
                    join(traversal.state, place, start)
                    if traversal.settled[a]:
                        return
                continue
            while close:
                if traversal.needed:
                    atomic_add(traversal.state, start + lowest_bit(close), 1)
                else:
                    join(traversal.state, place, start + lowest_bit(close))
                close &= close - 1


@inlined
def _close(tree: Tree, places: Four, start: int, among: int, radius: float) -> Four:
    """For each of four places, which of the chosen points of a leaf are within the radius."""
    a = b = c = d = 0
    limit = repeat(radius)
    todo = among
    while todo:
        at = lowest_bit(todo)
        todo &= ~(LANE_BITS << at)
        sums = tile(tree.columns, places, tree.columns, start + at, tree.manhattan, radius)
        a |= at_most(sums[0], limit) << at
        b |= at_most(sums[1], limit) << at
        c |= at_most(sums[2], limit) << at
        d |= at_most(sums[3], limit) << at
    return a & among, b & among, c & among, d & among
