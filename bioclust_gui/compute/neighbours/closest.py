"""For each group of points, the closest point outside it. A whole leaf searches at once.

It is a branch-and-bound search of a k-d tree, with one bound for each group.
"""

from typing import NamedTuple

import numpy as np
from numba import uint32

from bioclust_gui.compute.jit import bare_kernel, inlined
from bioclust_gui.compute.neighbours.blocks import Four, tile
from bioclust_gui.compute.neighbours.masks import (
    LANE_BITS,
    everyone,
    next_four,
    rdist_between_boxes,
    rdist_to_box,
)
from bioclust_gui.compute.neighbours.quantised_filter import grid_limit, maybe_close
from bioclust_gui.compute.neighbours.tree import DEEPEST, LEAF, Tree, leaves
from bioclust_gui.compute.simd.scalars import lowest_bit
from bioclust_gui.compute.simd.vectors import (
    WIDTH,
    Lanes,
    at_most,
    infinite_where_equal,
    larger,
    load,
    load_repeated,
    repeat,
    smaller,
    smallest,
    store,
)
from bioclust_gui.compute.time_slices import in_time_slices
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Work

MIXED = -1.0
UNBOUNDED = float(np.finfo(np.float64).max)  # short of infinity, which marks points to be ignored
EFFORT = 50_000  # leaves scanned times columns in one call
_JOBS = 32


class Query(NamedTuple):
    """Groups are numbered in floats, so that vectors can compare them."""

    own_group: Floats  # for each searching place, padded like the tree's columns
    other_group: Floats  # likewise for each searched place
    node_group: Floats  # for each searched node: the one group in it, or MIXED
    bound: Floats  # for each group, the greatest rdist that is still of interest
    floor: Floats  # for each searching place, here and below: every outsider is beyond this
    found: Ints  # a searched place, or -1
    rdist: Floats
    # Core distances as rdists, padded, or none. With them there is one tree, and no two places
    # count as closer than the core distance of either: their mutual reachability.
    cores: Floats
    node_core: Floats  # the least in each node
    break_ties: bool  # by position, so that row order does not matter; else any closest will do


class _Scratch(NamedTuple):
    stack: Ints  # of nodes, each with the points that may yet find something in it
    bounds: Floats
    rdists: Floats


def nearest(own: Tree, other: Tree, radius: float) -> Work[tuple[Ints, Floats]]:
    """Each place's nearest place in another tree, or -1 if none is within the radius."""
    count = len(own.rows)
    query = Query(
        np.arange(own.columns.shape[1], dtype=np.float64),
        np.full(other.columns.shape[1], MIXED),
        np.full(len(other.left), MIXED),
        np.full(count, min(radius, UNBOUNDED)),
        np.full(count, -1.0),
        np.full(count, -1, np.int32),
        np.full(count, np.inf),
        np.empty(0),
        np.empty(0),
        break_ties=True,
    )
    yield from search(own, leaves(own), other, query, "Finding the nearest cluster")
    return query.found, query.rdist


def search(own: Tree, own_leaves: Ints, other: Tree, query: Query, text: str) -> Work[None]:
    def advance(todo: Ints) -> Ints | None:
        scratch = _Scratch(np.empty((DEEPEST, 2), np.int64), np.zeros(2 * LEAF), np.empty(4 * LEAF))
        done = _search_leaves(own, todo, other, query, scratch, EFFORT)
        return todo[done:] if done < len(todo) else None

    jobs = min(_JOBS, len(own_leaves), 1 + own.columns.size // 8192)
    return in_time_slices(advance, np.array_split(own_leaves, jobs), text)


@inlined
def just_below(rdist: float) -> float:
    """The next float down. The product is exactly that, and far quicker than the call."""
    return rdist * (1 - 2.0**-53) if rdist > 1e-300 else np.nextafter(rdist, -1.0)


@bare_kernel
def _search_leaves(
    own: Tree, todo: Ints, other: Tree, query: Query, scratch: _Scratch, effort: int
) -> int:
    done = 0
    while done < len(todo) and effort > 0:
        effort -= _search_leaf(own, todo[done], other, query, scratch) * (len(own.columns) + 8)
        done += 1
    return done


@inlined
def _search_leaf(own: Tree, leaf: int, other: Tree, query: Query, scratch: _Scratch) -> int:
    start, stack, bounds = own.start[leaf], scratch.stack, scratch.bounds
    searching, common = 0, MIXED
    for at in range(own.stop[leaf] - start):
        group = query.own_group[start + at]
        bounds[at] = query.bound[uint32(group)]
        if query.floor[start + at] < bounds[at]:
            common = group if group == common or not searching else MIXED
            searching |= 1 << at
    stack[0, 0], stack[0, 1] = 0, searching
    depth, scanned = 1, 0
    while depth:
        depth -= 1
        node, todo = stack[depth, 0], stack[depth, 1]
        group = query.node_group[node]
        if group == common and group != MIXED:
            continue
        hopeful = 0
        left_over = todo
        while left_over:
            at = lowest_bit(left_over)
            left_over &= ~(LANE_BITS << at)
            rdists = rdist_to_box(own, start + at, other, node)
            if len(query.cores):
                cores = larger(load(query.cores, start + at), load_repeated(query.node_core, node))
                rdists = larger(rdists, cores)
            rdists = infinite_where_equal(rdists, load(query.own_group, start + at), repeat(group))
            hopeful |= at_most(rdists, load(bounds, at)) << at
        hopeful &= todo
        if not hopeful:
            continue
        left = other.left[node]
        if left:
            to_left = rdist_between_boxes(own, leaf, other, left)
            to_right = rdist_between_boxes(own, leaf, other, left + 1)
            right_first = to_right < to_left or (to_right == to_left and start >= other.stop[left])
            stack[depth, 0], stack[depth, 1] = left + 1 - right_first, hopeful
            stack[depth + 1, 0], stack[depth + 1, 1] = left + right_first, hopeful
            depth += 2
        else:
            scanned += 1
            if _scan(own, start, hopeful, other, node, query, scratch):
                _share_bounds(start, searching, query, bounds)
    while searching:
        at = lowest_bit(searching)
        searching &= searching - 1
        query.floor[start + at] = max(query.floor[start + at], bounds[at])
    return scanned


@inlined
def _share_bounds(start: int, among: int, query: Query, bounds: Floats) -> None:
    while among:
        at = lowest_bit(among)
        among &= among - 1
        bounds[at] = min(bounds[at], query.bound[uint32(query.own_group[start + at])])


@inlined
def _scan(
    own: Tree, start: int, todo: int, other: Tree, leaf: int, query: Query, scratch: _Scratch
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
            among = maybe_close(own.codes, places, other.codes, first, among, most)
            if not among:
                continue
        a = b = c = d = repeat(np.inf)
        for at in range(0, size, WIDTH):
            if not among >> at & LANE_BITS:
                continue
            sums = tile(own.columns, places, other.columns, first + at, own.manhattan, limit)
            if len(query.cores):
                sums = _reachabilities(sums, query.cores, places, first + at)
            groups = load(query.other_group, first + at)
            a = smaller(a, _keep(sums[0], groups, query, places[0], scratch, at))
            b = smaller(b, _keep(sums[1], groups, query, places[1], scratch, LEAF + at))
            c = smaller(c, _keep(sums[2], groups, query, places[2], scratch, 2 * LEAF + at))
            d = smaller(d, _keep(sums[3], groups, query, places[3], scratch, 3 * LEAF + at))
        least = (smallest(a), smallest(b), smallest(c), smallest(d))
        for which in range(4):
            place, rdist = places[which], least[which]
            if rdist <= scratch.bounds[place - start]:
                tied = 0
                for at in range(0, size, WIDTH):
                    if among >> at & LANE_BITS:
                        kept = load(scratch.rdists, which * LEAF + at)
                        tied |= at_most(kept, repeat(rdist)) << at
                scratch.bounds[place - start] = _record(other, first, tied, query, place, rdist)
                improved = True
    return improved


@inlined
def _reachabilities(
    rdists: tuple[Lanes, Lanes, Lanes, Lanes], cores: Floats, places: Four, start: int
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    others = load(cores, start)
    return (
        larger(rdists[0], larger(others, load_repeated(cores, places[0]))),
        larger(rdists[1], larger(others, load_repeated(cores, places[1]))),
        larger(rdists[2], larger(others, load_repeated(cores, places[2]))),
        larger(rdists[3], larger(others, load_repeated(cores, places[3]))),
    )


@inlined
def _keep(
    rdists: Lanes, groups: Lanes, query: Query, place: int, scratch: _Scratch, at: int
) -> Lanes:
    outsiders = infinite_where_equal(rdists, groups, load_repeated(query.own_group, place))
    store(scratch.rdists, at, outsiders)
    return outsiders


@inlined
def _record(other: Tree, first: int, tied: int, query: Query, place: int, rdist: float) -> float:
    """Note the closest outsider so far, and return the point's new bound."""
    if rdist < query.rdist[place]:
        query.found[place], query.rdist[place] = first + lowest_bit(tied), rdist
    while query.break_ties and tied:
        rival = first + lowest_bit(tied)
        tied &= tied - 1
        for column in range(len(other.columns)):
            gap = other.columns[column, rival] - other.columns[column, query.found[place]]
            if gap:
                if gap < 0:
                    query.found[place] = rival
                break
    bound = rdist if query.break_ties else just_below(rdist)
    # Another thread may overwrite this with a looser bound, which costs only time.
    group = uint32(query.own_group[place])
    query.bound[group] = min(query.bound[group], bound)
    return bound
