"""For each group of points, the closest point outside it. A whole leaf searches at once."""

from typing import NamedTuple

import numpy as np
from numba import uint32

from bioclust_gui.compute.machine import (
    WIDTH,
    Lanes,
    at_most,
    bare_kernel,
    infinite_where_equal,
    inlined,
    load,
    load_repeated,
    lowest_bit,
    repeat,
    smaller,
    smallest,
    store,
)
from bioclust_gui.compute.neighbours.blocks import tile
from bioclust_gui.compute.neighbours.masks import (
    LANE_BITS,
    everyone,
    next_four,
    reach_between_boxes,
    reach_to_box,
)
from bioclust_gui.compute.neighbours.quantised_filter import grid_limit, screen
from bioclust_gui.compute.neighbours.time_slices import in_time_slices
from bioclust_gui.compute.neighbours.tree import DEEPEST, LEAF, Tree, leaves
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Work

MIXED = -1.0
UNBOUNDED = float(np.finfo(np.float64).max)  # short of infinity, which marks points to be ignored
EFFORT = 50_000  # leaves scanned times columns in one call
_JOBS = 32


class Quest(NamedTuple):
    """Groups are numbered in floats, so that vectors can compare them."""

    own_group: Floats  # for each searching place, padded like the tree's columns
    other_group: Floats  # likewise for each searched place
    node_group: Floats  # for each searched node: the one group in it, or MIXED
    bound: Floats  # for each group, the greatest reach that is still of interest
    floor: Floats  # for each searching place, here and below: every outsider is beyond this
    found: Ints  # a searched place, or -1
    reach: Floats
    break_ties: bool  # by position, so that row order does not matter; else any closest will do


class _Scratch(NamedTuple):
    stack: Ints  # of nodes, each with the points that may yet find something in it
    bounds: Floats
    reaches: Floats


def nearest(own: Tree, other: Tree, reach: float) -> Work[tuple[Ints, Floats]]:
    """Each place's nearest place in another tree, or -1 if none is within reach."""
    count = len(own.rows)
    quest = Quest(
        np.arange(own.columns.shape[1], dtype=np.float64),
        np.full(other.columns.shape[1], MIXED),
        np.full(len(other.left), MIXED),
        np.full(count, min(reach, UNBOUNDED)),
        np.full(count, -1.0),
        np.full(count, -1, np.int32),
        np.full(count, np.inf),
        break_ties=True,
    )
    yield from search(own, leaves(own), other, quest, "Finding the nearest cluster")
    return quest.found, quest.reach


def search(own: Tree, own_leaves: Ints, other: Tree, quest: Quest, text: str) -> Work[None]:
    def advance(todo: Ints) -> Ints | None:
        scratch = _Scratch(np.empty((DEEPEST, 2), np.int64), np.zeros(2 * LEAF), np.empty(4 * LEAF))
        done = _search_leaves(own, todo, other, quest, scratch, EFFORT)
        return todo[done:] if done < len(todo) else None

    jobs = min(_JOBS, len(own_leaves), 1 + own.columns.size // 8192)
    return in_time_slices(advance, np.array_split(own_leaves, jobs), text)


@inlined
def just_below(reach: float) -> float:
    """The next float down. The product is exactly that, and far quicker than the call."""
    return reach * (1 - 2.0**-53) if reach > 1e-300 else np.nextafter(reach, -1.0)


@bare_kernel
def _search_leaves(
    own: Tree, todo: Ints, other: Tree, quest: Quest, scratch: _Scratch, effort: int
) -> int:
    done = 0
    while done < len(todo) and effort > 0:
        effort -= _search_leaf(own, todo[done], other, quest, scratch) * (len(own.columns) + 8)
        done += 1
    return done


@inlined
def _search_leaf(own: Tree, leaf: int, other: Tree, quest: Quest, scratch: _Scratch) -> int:
    start, stack, bounds = own.start[leaf], scratch.stack, scratch.bounds
    searching, common = 0, MIXED
    for at in range(own.stop[leaf] - start):
        group = quest.own_group[start + at]
        bounds[at] = quest.bound[uint32(group)]
        if quest.floor[start + at] < bounds[at]:
            common = group if group == common or not searching else MIXED
            searching |= 1 << at
    stack[0, 0], stack[0, 1] = 0, searching
    depth, scanned = 1, 0
    while depth:
        depth -= 1
        node, todo = stack[depth, 0], stack[depth, 1]
        group = quest.node_group[node]
        if group == common and group != MIXED:
            continue
        hopeful = 0
        left_over = todo
        while left_over:
            at = lowest_bit(left_over)
            left_over &= ~(LANE_BITS << at)
            reaches = reach_to_box(own, start + at, other, node)
            reaches = infinite_where_equal(
                reaches, load(quest.own_group, start + at), repeat(group)
            )
            hopeful |= at_most(reaches, load(bounds, at)) << at
        hopeful &= todo
        if not hopeful:
            continue
        left = other.left[node]
        if left:
            to_left = reach_between_boxes(own, leaf, other, left)
            to_right = reach_between_boxes(own, leaf, other, left + 1)
            right_first = to_right < to_left or (to_right == to_left and start >= other.stop[left])
            stack[depth, 0], stack[depth, 1] = left + 1 - right_first, hopeful
            stack[depth + 1, 0], stack[depth + 1, 1] = left + right_first, hopeful
            depth += 2
        else:
            scanned += 1
            if _scan(own, start, hopeful, other, node, quest, scratch):
                _share_bounds(start, searching, quest, bounds)
    while searching:
        at = lowest_bit(searching)
        searching &= searching - 1
        quest.floor[start + at] = max(quest.floor[start + at], bounds[at])
    return scanned


@inlined
def _share_bounds(start: int, among: int, quest: Quest, bounds: Floats) -> None:
    while among:
        at = lowest_bit(among)
        among &= among - 1
        bounds[at] = min(bounds[at], quest.bound[uint32(quest.own_group[start + at])])


@inlined
def _scan(
    own: Tree, start: int, todo: int, other: Tree, leaf: int, quest: Quest, scratch: _Scratch
) -> bool:
    """Measure from some points to a leaf, and say whether any found something closer."""
    improved = False
    first, size = other.start[leaf], other.stop[leaf] - other.start[leaf]
    while todo:
        places, todo = next_four(todo, start)
        limit = 0.0
        for place in places:
            limit = max(limit, scratch.bounds[place - start])
        among = everyone(other, leaf)
        if own.scale:
            most = grid_limit(limit, own.scale, len(own.columns))
            among = screen(own.codes, places, other.codes, first, among, most)
            if not among:
                continue
        a = b = c = d = repeat(np.inf)
        for at in range(0, size, WIDTH):
            if not among >> at & LANE_BITS:
                continue
            sums = tile(own.columns, places, other.columns, first + at, own.manhattan, limit)
            groups = load(quest.other_group, first + at)
            a = smaller(a, _keep(sums[0], groups, quest, places[0], scratch, at))
            b = smaller(b, _keep(sums[1], groups, quest, places[1], scratch, LEAF + at))
            c = smaller(c, _keep(sums[2], groups, quest, places[2], scratch, 2 * LEAF + at))
            d = smaller(d, _keep(sums[3], groups, quest, places[3], scratch, 3 * LEAF + at))
        least = (smallest(a), smallest(b), smallest(c), smallest(d))
        for which in range(4):
            place, reach = places[which], least[which]
            if reach <= scratch.bounds[place - start]:
                tied = 0
                for at in range(0, size, WIDTH):
                    if among >> at & LANE_BITS:
                        kept = load(scratch.reaches, which * LEAF + at)
                        tied |= at_most(kept, repeat(reach)) << at
                scratch.bounds[place - start] = _record(other, first, tied, quest, place, reach)
                improved = True
    return improved


@inlined
def _keep(
    reaches: Lanes, groups: Lanes, quest: Quest, place: int, scratch: _Scratch, at: int
) -> Lanes:
    outsiders = infinite_where_equal(reaches, groups, load_repeated(quest.own_group, place))
    store(scratch.reaches, at, outsiders)
    return outsiders


@inlined
def _record(other: Tree, first: int, tied: int, quest: Quest, place: int, reach: float) -> float:
    """Note the closest outsider so far, and return the point's new bound."""
    if reach < quest.reach[place]:
        quest.found[place], quest.reach[place] = first + lowest_bit(tied), reach
    while quest.break_ties and tied:
        rival = first + lowest_bit(tied)
        tied &= tied - 1
        for column in range(len(other.columns)):
            gap = other.columns[column, rival] - other.columns[column, quest.found[place]]
            if gap:
                if gap < 0:
                    quest.found[place] = rival
                break
    bound = reach if quest.break_ties else just_below(reach)
    # Another thread may overwrite this with a looser bound, which costs only time.
    group = uint32(quest.own_group[place])
    quest.bound[group] = min(quest.bound[group], bound)
    return bound
