"""UMAP's layout of a weighted graph, by stochastic gradient descent with negative sampling.

The forces, their limit and the falling learning rate are those of McInnes, Healy and Melville
(2018). Here a node moves against the others' positions of the epoch before, so threads never see
each other's work, and a block of nodes takes each step at once, in vector instructions.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy import float32, int32, uint32, uint64
from scipy.sparse import csr_array

from bioclust_gui.compute.jit import bare_kernel, inlined, kernel
from bioclust_gui.compute.threads import each, spans
from bioclust_gui.core.arrays import Floats, Ints

MIN_DIST = 0.1
A, B = 1.577, 0.895  # 1 / (1 + A d^2B) is the similarity at distance d; fitted for that MIN_DIST
NEGATIVES = 5  # pushes for each use of an edge, which pulls twice: once from either end
SIDE = 10.0  # of the square in which the layout starts
_LIMIT, _SOFTENING = 4.0, 0.001  # as in umap-learn
_LANES = 64  # nodes in a block
_PHASES = np.array([1, 9, 5, 13, 3, 11, 7, 15]) / 16  # of the systematic sample, epoch by epoch
_BLOCKS_PER_JOB = 48
_PLACING_STEPS = 10


def epochs_for(nodes: int) -> int:
    """umap-learn's defaults."""
    return 500 if nodes <= 10_000 else 200


def descend(
    weights: csr_array, start: Floats, epochs: int, random: np.random.Generator
) -> Iterator[tuple[np.ndarray, Ints]]:
    """After each epoch, the x and y lines, which are soon overwritten, and each node's column."""
    nodes, degrees = len(start), weights.sum(axis=1)
    ranked = np.argsort(-degrees, kind="stable")  # a block's nodes then take about as many steps
    columns = np.argsort(ranked).astype(uint32)
    steps = np.ceil(2 * degrees[ranked[::_LANES]]).astype(np.int64)
    firsts = np.r_[0, steps.cumsum()]
    partners = np.empty((len(_PHASES), firsts[-1], _LANES), uint32)
    edges = weights.indptr.astype(np.int64), columns[weights.indices], weights.data
    each(
        lambda at: _schedule(*edges, ranked, firsts, _PHASES[at], partners[at]), range(len(_PHASES))
    )

    # The lines wrap round, so that a block can be pushed by the nodes from any column onward.
    wrapped = np.arange(nodes + _LANES, dtype=uint32) % uint32(nodes)
    before = np.ascontiguousarray(start[ranked[wrapped]].T, float32)
    after, jobs = before.copy(), spans(len(steps), _BLOCKS_PER_JOB)
    for epoch in range(epochs):
        pushers = random.integers(nodes, size=(firsts[-1], (NEGATIVES + 1) // 2), dtype=uint32)
        pullers, rate = partners[epoch % len(_PHASES)], 1 - epoch / epochs
        each(partial(_epoch, before, after, firsts, pullers, pushers, wrapped, rate, epoch), jobs)
        after[:, nodes:] = after[:, wrapped[nodes:]]
        before, after = after, before
        yield before, columns


@bare_kernel
def _schedule(
    starts: Ints,
    ends: Ints,
    weights: Floats,
    ranked: Ints,
    firsts: Ints,
    phase: float,
    partners: Ints,
) -> None:
    """Two pulls for each unit of a node's weight. At steps left over it is its own partner."""
    for column in range((len(firsts) - 1) * _LANES):
        block, lane = divmod(column, _LANES)
        step = first = firsts[block]
        if column < len(ranked):
            reached = 0.0
            for edge in range(starts[ranked[column]], starts[ranked[column] + 1]):
                reached += 2 * weights[edge]
                while step - first + phase < reached and step < firsts[block + 1]:
                    partners[step, lane] = ends[edge]
                    step += 1
        for idle in range(step, firsts[block + 1]):
            partners[idle, lane] = column


@inlined
def _power(base: float32) -> float32:
    """base ** B within 1%: a float's bits are nearly its logarithm, and a parabola mends them."""
    bits, unit = float32(base).view(int32), float32(2.0**-23)
    part = float32(int32(bits & 0x7FFFFF)) * unit
    logarithm = float32(bits) * unit + float32(0.3466) * part * (float32(1) - part)
    scaled = float32(B) * logarithm + float32(127 * (1 - B))
    part = scaled - np.floor(scaled)
    scaled -= float32(0.3427) * part * (float32(1) - part)
    return int32(scaled * float32(2.0**23)).view(float32)


@inlined
def _limited(force: float32) -> float32:
    force = force if force < float32(_LIMIT) else float32(_LIMIT)
    return force if force > float32(-_LIMIT) else float32(-_LIMIT)


@kernel
def _epoch(
    before: Floats,
    after: Floats,
    firsts: Ints,
    pullers: Ints,
    pushers: Ints,
    wrapped: Ints,
    rate: float,
    epoch: int,
    blocks: tuple[int, int],
) -> None:
    x, y, rates = np.empty(_LANES, float32), np.empty(_LANES, float32), np.empty(_LANES, float32)
    to_x, to_y = np.empty(_LANES, float32), np.empty(_LANES, float32)
    for block in range(*blocks):
        own = uint64(block * _LANES)
        for lane in range(uint64(_LANES)):
            x[lane], y[lane] = before[0, own + lane], before[1, own + lane]
        for step in range(firsts[block], firsts[block + 1]):
            for lane in range(uint64(_LANES)):
                other = pullers[step, lane]
                to_x[lane], to_y[lane] = before[0, other], before[1, other]
            for lane in range(uint64(_LANES)):
                busy = pullers[step, lane] != uint32(own + lane)
                rates[lane] = float32(rate) if busy else float32(0)
                dx, dy = to_x[lane] - x[lane], to_y[lane] - y[lane]
                square = dx * dx + dy * dy + float32(1e-12)
                power = float32(A) * _power(square)
                pull = float32(2 * B) * power / (square * (float32(1) + power))
                x[lane] += rates[lane] * _limited(pull * dx)
                y[lane] += rates[lane] * _limited(pull * dy)
            for push in range((NEGATIVES + (step + epoch) % 2) // 2):
                first = uint64(pushers[step, push])
                for lane in range(uint64(_LANES)):
                    dx, dy = x[lane] - before[0, first + lane], y[lane] - before[1, first + lane]
                    square = dx * dx + dy * dy + float32(_SOFTENING)
                    force = float32(2 * B) / (square * (float32(1) + float32(A) * _power(square)))
                    force = force if wrapped[first + lane] != uint32(own + lane) else float32(0)
                    x[lane] += rates[lane] * _limited(force * dx)
                    y[lane] += rates[lane] * _limited(force * dy)
        for lane in range(uint64(_LANES)):
            after[0, own + lane], after[1, own + lane] = x[lane], y[lane]


@bare_kernel
def place(layout: Floats, found: Ints, distances: Floats, weights: Floats, placed: Floats) -> None:
    """Put further rows among their neighbours in a finished layout, or at NaN if they have none.

    A row climbs from its nearest neighbour by mean shift under UMAP's similarity, since a plain
    mean of neighbours on two islands would lie in the empty space between them.
    """
    for row in range(len(found)):
        x = y = np.nan
        if found[row, 0] >= 0:
            x, y = layout[found[row, 0], 0], layout[found[row, 0], 1]
        for _ in range(_PLACING_STEPS if 0 < distances[row, 0] < np.inf else 0):
            total = across = up = 0.0
            for rank in range(found.shape[1]):
                dx, dy = layout[found[row, rank], 0] - x, layout[found[row, rank], 1] - y
                weight = weights[row, rank] / (1 + A * (dx * dx + dy * dy))
                total, across, up = total + weight, across + weight * dx, up + weight * dy
            x, y = x + across / total, y + up / total
        placed[row, 0], placed[row, 1] = x, y
