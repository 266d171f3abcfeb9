"""The exact minimum spanning tree: in each round, every group joins its closest outsider.

This is Borůvka's algorithm on a k-d tree, after March, Ram and Gray (2010).
"""

import numpy as np
from numba import int64, uint32

from bioclust_gui.compute.jit import bare_kernel
from bioclust_gui.compute.neighbours.closest import MIXED, UNBOUNDED, Query, just_below, search
from bioclust_gui.compute.neighbours.hierarchy import SPANNING
from bioclust_gui.compute.neighbours.leaf_search import Lists
from bioclust_gui.compute.neighbours.tree import Tree, leaves, nodes_upward
from bioclust_gui.compute.neighbours.union_find import join, singletons
from bioclust_gui.compute.threads import spans
from bioclust_gui.compute.time_slices import in_time_slices
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Progress, Work, silently

_PLACES_PER_JOB = 1 << 14


def span(tree: Tree, nearest: Lists | None = None) -> Work[tuple[Ints, Floats]]:
    """The edges as pairs of places, and their rdists.

    Given each place's nearest places, the last of which sets its core distance, the lengths are
    mutual reachabilities (McInnes and Healy 2017).
    """
    count = len(tree.rows)
    groups = np.full(tree.columns.shape[1], MIXED)
    found, rdist = np.full(count, -1, np.int32), np.full(count, np.inf)
    node_group, bound, floor = np.empty(len(tree.left)), np.empty(count), np.full(count, -1.0)
    upward, searching = nodes_upward(tree), leaves(tree)
    cores, node_core = np.empty(0), np.empty(0)
    if nearest:
        cores, node_core = np.zeros(len(groups)), np.empty(len(tree.left))
        cores[:count] = nearest.rdists[:, -1]
        _least_cores(tree, upward, cores, node_core)
    query = Query(groups, groups, node_group, bound, floor, found, rdist, cores, node_core, False)
    parent, tally = singletons(count), np.empty(count, np.int32)
    ends, rdists = np.empty((count - 1, 2), np.int32), np.empty(count - 1)
    edges = 0
    while edges < count - 1:
        progress = Progress(SPANNING, 1 - np.log(count - edges) / np.log(count))
        yield progress
        resting = _open_round(query, parent, tally)
        if nearest:
            yield from silently(_try_lists(query, nearest.places), progress)
        yield progress
        _label_nodes(tree, upward, query)
        yield progress
        yield from silently(search(tree, searching, tree, query, SPANNING), progress)
        edges = _close_round(query, parent, tally, resting, ends, rdists, edges)
    return ends, rdists


@bare_kernel
def _open_round(query: Query, parent: Ints, sizes: Ints) -> int:
    """Name each group by its first place, and bound it by the finds that still lead outside.

    The largest group has the most to search and will be joined anyway, so it rests.
    """
    largest = 0
    for place in range(len(parent)):
        group = parent[place] = parent[uint32(parent[place])]
        query.own_group[place], query.bound[place], sizes[place] = group, UNBOUNDED, 0
        sizes[group] += 1
        if sizes[group] > sizes[largest]:
            largest = group
    for place in range(len(parent)):
        found, group = query.found[place], parent[place]
        if found >= 0:
            if parent[found] == group:
                query.found[place], query.rdist[place] = -1, np.inf
            else:
                query.bound[group] = min(query.bound[group], just_below(query.rdist[place]))
    query.bound[largest] = -1
    return largest


@bare_kernel
def _least_cores(tree: Tree, upward: Ints, cores: Floats, node_core: Floats) -> None:
    for node in upward:
        left = tree.left[node]
        if left:
            node_core[node] = min(node_core[left], node_core[left + 1])
        else:
            node_core[node] = np.inf
            for core in cores[tree.start[node] : tree.stop[node]]:
                node_core[node] = min(node_core[node], core)


def _try_lists(query: Query, places: Ints) -> Work[None]:
    jobs = spans(len(places), _PLACES_PER_JOB)
    return in_time_slices(lambda job: _offer_listed(query, places, *job), jobs, SPANNING)


@bare_kernel
def _offer_listed(query: Query, places: Ints, start: int, stop: int) -> None:
    """Listed places are within the core distance, so only their own can make them farther."""
    for place in range(start, stop):
        group, core = query.own_group[place], query.cores[place]
        if query.floor[place] < core:
            query.floor[place] = just_below(core)
            for other in places[place]:
                rdist = max(core, query.cores[uint32(other)])
                if query.own_group[uint32(other)] != group and rdist < query.rdist[place]:
                    query.found[place], query.rdist[place] = other, rdist
            if query.found[place] >= 0:
                at = uint32(group)
                query.bound[at] = min(query.bound[at], just_below(query.rdist[place]))


@bare_kernel
def _label_nodes(tree: Tree, upward: Ints, query: Query) -> None:
    for node in upward:
        left = tree.left[node]
        if left:
            group = query.node_group[left]
            pure = group == query.node_group[left + 1]
        else:
            group, pure = query.own_group[tree.start[node]], True
            for own in query.own_group[tree.start[node] : tree.stop[node]]:
                pure &= own == group
        query.node_group[node] = group if pure else MIXED


@bare_kernel
def _close_round(
    query: Query, parent: Ints, best: Ints, resting: int, ends: Ints, rdists: Floats, edges: int
) -> int:
    """Add each group's shortest way out. One that closes a loop is as long as the rest of it."""
    for place in range(len(parent)):
        best[place] = place
        if query.found[place] >= 0 and query.rdist[place] < query.rdist[best[parent[place]]]:
            best[parent[place]] = place
    for group in range(len(parent)):
        if query.own_group[group] == group and group != resting:
            place, found = int64(best[group]), int64(query.found[best[group]])
            if join(parent, place, found):
                ends[edges, 0], ends[edges, 1], rdists[edges] = place, found, query.rdist[place]
                edges += 1
    return edges
