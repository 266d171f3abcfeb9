"""The cluster with which another merges most cheaply, among the leaves of a k-d tree.

A merge costs the rise in the sum of squares: the squared distance between the centres, divided by
the sum of their weights. A weight is one over a size.
"""

from typing import NamedTuple

import numpy as np

from bioclust_gui.compute.jit import inlined, kernel
from bioclust_gui.compute.neighbours.blocks import tile
from bioclust_gui.compute.neighbours.tree import build, leaves
from bioclust_gui.compute.simd.arithmetic import multiply
from bioclust_gui.compute.simd.scalars import lowest_bit
from bioclust_gui.compute.simd.vectors import (
    WIDTH,
    add,
    add_gap,
    at_most,
    larger,
    load,
    load_repeated,
    repeat,
    smaller,
    store,
)
from bioclust_gui.core.arrays import Bools, Floats, Ints, read_only
from bioclust_gui.core.work import Work

_SLACK = 1 + 1e-15  # lets a product stand in for a quotient when ruling out
_UNBOUNDED = 1e307


class Clusters(NamedTuple):
    centres: Floats
    sizes: Floats  # 0 once merged into another
    nearest: Ints  # -1 if not known
    costs: Floats  # of merging with the nearest, or a lower bound if that is not known
    formed: Floats  # the cost of the merge that made it


class Index(NamedTuple):
    """The clusters in a k-d tree's order. Boxes only grow as their clusters move."""

    rows: Ints  # the cluster at each place
    places: Ints  # of each cluster
    columns: Floats  # columns by places; infinite where a cluster has gone
    padded_weights: Floats  # by place; 0 where a cluster has gone
    changed: Bools  # by place, in this round
    leaf: Ints  # by place
    starts: Ints  # of each leaf, and the end of the last
    low: Floats  # columns by leaves
    high: Floats
    heaviest: Floats  # the greatest weight in each leaf

    @property
    def weights(self) -> Floats:
        return self.padded_weights[: len(self.rows)]


def index_of(clusters: Clusters) -> Work[Index]:
    alive = np.flatnonzero(clusters.sizes).astype(np.int32)
    tree = yield from build(read_only(clusters.centres), alive, manhattan=False)
    nodes, count = leaves(tree), len(alive)
    starts = np.append(tree.start[nodes], count)
    places = np.empty(len(clusters.sizes), np.int64)
    places[tree.rows] = np.arange(count)
    weights = np.append(1 / clusters.sizes[tree.rows], np.zeros(WIDTH))
    spare = -len(nodes) % WIDTH
    low, high = np.full((2, len(tree.columns), len(nodes) + spare), np.inf)
    low[:, : len(nodes)], high[:, : len(nodes)] = tree.low[nodes].T, tree.high[nodes].T
    return Index(
        tree.rows,
        places,
        tree.columns,
        weights,
        np.zeros(count, np.bool_),
        np.repeat(np.arange(len(nodes)), np.diff(starts)),
        starts,
        low,
        high,
        np.append(np.maximum.reduceat(weights, starts[:-1]), np.zeros(spare)),
    )


@inlined
def move(clusters: Clusters, index: Index, kept: int, gone: int) -> None:
    place, vacated = index.places[kept], index.places[gone]
    leaf = index.leaf[place]
    index.padded_weights[place], index.padded_weights[vacated] = 1 / clusters.sizes[kept], 0
    for column in range(clusters.centres.shape[1]):
        value = clusters.centres[kept, column]
        index.columns[column, place], index.columns[column, vacated] = value, np.inf
        index.low[column, leaf] = min(index.low[column, leaf], value)
        index.high[column, leaf] = max(index.high[column, leaf], value)


@kernel
def search(clusters: Clusters, index: Index, places: Ints) -> None:
    """Find the nearest for the clusters at some places, which should be close to one another."""
    fours, width = (len(places) + 3) // 4, len(index.columns)
    own, centres = np.empty(4 * fours, np.int64), np.empty((fours, width, 4))
    costs, found = np.empty(4 * fours), np.empty(4 * fours, np.int64)
    lanes, box = np.empty(4 * WIDTH), np.empty((2, width))
    box[0, :], box[1, :] = np.inf, -np.inf
    for at in range(4 * fours):
        own[at], costs[at], found[at] = places[min(at, len(places) - 1)], _UNBOUNDED, -1
        for column in range(width):
            value = centres[at // 4, column, at % 4] = clusters.centres[index.rows[own[at]], column]
            box[0, column], box[1, column] = min(box[0, column], value), max(box[1, column], value)
    _search(index, own, centres, box, costs, found, lanes)
    for at in range(len(places)):
        cluster = index.rows[own[at]]
        clusters.nearest[cluster], clusters.costs[cluster] = index.rows[found[at]], costs[at]


@inlined
def _search(
    index: Index, own: Ints, centres: Floats, box: Floats, costs: Floats, found: Ints, lanes: Floats
) -> None:
    for at in range(len(own)):  # its own leaf gives each a first bound
        if at % 4 == 0 or index.leaf[own[at]] != index.leaf[own[at - 1]]:
            _scan(index, index.leaf[own[at]], centres[at // 4], at & ~3, own, costs, found, lanes)
    cost = weight = 0.0
    for at in range(len(own)):
        cost, weight = max(cost, costs[at]), max(weight, index.padded_weights[own[at]])
    groups, home = len(index.heaviest) // WIDTH, index.leaf[own[len(own) // 2]] // WIDTH
    for step in range(2 * max(home + 1, groups - home)):
        group = home + step // 2 if step % 2 == 0 else home - 1 - step // 2
        if not 0 <= group < groups or not _within_reach(index, group * WIDTH, box, cost, weight):
            continue
        for first in range(0, len(own), 4):
            four = centres[first // 4]
            hopeful = _hopeful_leaves(index, group * WIDTH, four, first, own, costs)
            while hopeful:
                leaf = group * WIDTH + lowest_bit(hopeful)
                hopeful &= hopeful - 1
                _scan(index, leaf, four, first, own, costs, found, lanes)


@inlined
def _within_reach(index: Index, start: int, box: Floats, cost: float, weight: float) -> int:
    """As `_hopeful_leaves`, for any cluster in a box."""
    total = repeat(0.0)
    for column in range(box.shape[1]):
        cell = column * index.low.shape[1] + start
        above = larger(load(index.low, cell), load_repeated(box, column))
        below = smaller(load(index.high, cell), load_repeated(box, box.shape[1] + column))
        total = add_gap(total, above, smaller(above, below), False)
    weights = add(load(index.heaviest, start), repeat(weight))
    return at_most(total, multiply(weights, repeat(cost * _SLACK)))


@inlined
def _hopeful_leaves(
    index: Index, start: int, four: Floats, first: int, own: Ints, costs: Floats
) -> int:
    """A bit for each of WIDTH leaves, set if its box may hold the nearest of any of the four."""
    heaviest, hopeful = load(index.heaviest, start), 0
    for at in range(4):
        total = repeat(0.0)
        for column in range(len(four)):
            value, cell = load_repeated(four, 4 * column + at), column * index.low.shape[1] + start
            inside = smaller(larger(value, load(index.low, cell)), load(index.high, cell))
            total = add_gap(total, value, inside, False)
        weights = add(heaviest, load_repeated(index.padded_weights, own[first + at]))
        hopeful |= at_most(total, multiply(weights, repeat(costs[first + at] * _SLACK)))
    return hopeful


@inlined
def _scan(
    index: Index,
    leaf: int,
    four: Floats,
    first: int,
    own: Ints,
    costs: Floats,
    found: Ints,
    lanes: Floats,
) -> None:
    weights = index.padded_weights
    for start in range(index.starts[leaf], index.starts[leaf + 1], WIDTH):
        squares = tile(four, (0, 1, 2, 3), index.columns, start, False, np.inf)
        theirs, close = load(weights, start), 0
        for at in range(4):
            both = add(theirs, load_repeated(weights, own[first + at]))
            limit = multiply(both, repeat(costs[first + at] * _SLACK))
            close |= at_most(squares[at], limit) << at * WIDTH
        if not close:
            continue
        for at in range(4):
            store(lanes, at * WIDTH, squares[at])
        while close:
            lane = lowest_bit(close)
            close &= close - 1
            at, place = first + lane // WIDTH, start + lane % WIDTH
            cost = lanes[lane] / (weights[own[at]] + weights[place])
            if place != own[at] and (cost < costs[at] or (cost == costs[at] and place < found[at])):
                costs[at], found[at] = cost, place
