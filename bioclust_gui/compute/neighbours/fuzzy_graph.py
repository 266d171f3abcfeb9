"""Weights for a neighbour graph: UMAP's fuzzy union (McInnes, Healy and Melville 2018).

These are scanpy's connectivities. Each row's weights fall from 1 at its nearest neighbour, at the
rate that makes them sum to the binary logarithm of the neighbourhood's size.
"""

import math

import numpy as np
from scipy.sparse import csr_array

from bioclust_gui.compute.jit import bare_kernel
from bioclust_gui.compute.neighbours.graph import NeighbourGraph
from bioclust_gui.compute.threads import spans
from bioclust_gui.compute.time_slices import in_time_slices
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Progress, Work

_TEXT = "Weighing the neighbours"
_ROWS_PER_JOB = 4096
_TOLERANCE, _STEEPEST = 1e-5, 1000  # as in umap-learn; the rate is per mean distance


def memberships(distances: Floats) -> Work[Floats]:
    """A weight for each of the sorted distances on each line, and 0 for an infinite one."""
    weights = np.empty_like(distances)
    jobs = spans(len(distances), _ROWS_PER_JOB)
    yield from in_time_slices(lambda job: _weigh(distances, weights, *job), jobs, _TEXT)
    return weights


def fuzzy_graph(graph: NeighbourGraph, order: Ints) -> Work[csr_array]:
    """The symmetric matrix of weights, in which node i is row order[i]."""
    rows, k = graph.indices.shape
    node = np.empty(rows, np.int32)
    node[order] = np.arange(rows)
    weights = yield from memberships(graph.distances.take(order, axis=0))
    ends = node[graph.indices.take(order, axis=0)]
    starts = np.arange(rows + 1, dtype=np.int32) * k
    outward = csr_array((weights.ravel(), ends.ravel(), starts), (rows, rows))
    outward.eliminate_zeros()
    yield Progress(_TEXT)
    inward = outward.T.tocsr()
    yield Progress(_TEXT)
    outward = inward.T.tocsr()  # the quickest way to sort each line
    yield Progress(_TEXT)
    return outward + inward - outward * inward


@bare_kernel
def _weigh(distances: Floats, weights: Floats, start: int, stop: int) -> None:
    target = math.log2(distances.shape[1] + 1)
    for row in range(start, stop):
        nearest = mean = 0.0
        finite = 0
        for distance in distances[row]:
            if distance < np.inf:
                nearest = nearest or distance
                mean += distance / distances.shape[1]
                finite += 1
        weights[row] = 0.0
        rate = 0.0
        while True:  # Newton's method, which climbs to the root of a convex, falling sum
            total = slope = 0.0
            for rank in range(finite):
                beyond = max(distances[row, rank] - nearest, 0.0) / (mean or 1.0)
                weight = weights[row, rank] = math.exp(-beyond * rate)
                total, slope = total + weight, slope + weight * beyond
            if total - target < _TOLERANCE or rate == _STEEPEST or not slope:
                break
            rate = min(rate + math.log(total / target) * total / slope, _STEEPEST)
