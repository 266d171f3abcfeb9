"""Average and complete linkage by nearest-neighbour chains (Murtagh 1983), under any distance.

The textbook algorithm starts from the whole matrix. Here a row's distances are measured only when
a chain reaches it, and a merge frees a line of the table. Many chains run side by side, so that
rows are measured in batches. Each pair is still measured once, but far fewer are held at a time.
"""

import numpy as np

from bioclust_gui.compute.agglomeration import table as tables
from bioclust_gui.compute.agglomeration.table import BUILDING, GONE, UNMEASURED, Table
from bioclust_gui.compute.jit import bare_kernel, inlined
from bioclust_gui.compute.simd.arithmetic import multiply
from bioclust_gui.compute.simd.vectors import WIDTH, at_most, load, repeat
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.space import Space
from bioclust_gui.core.work import Progress, Work, silently

_CHAINS = 32
_CELLS_PER_STEP = 1 << 25
_SHRINKAGE = 0.7  # at which the table is packed
_SLACK = 1 + 1e-15  # lets a product stand in for a quotient when ruling out


def merges(space: Space, order: Ints, complete: bool) -> Work[tuple[Ints, Floats]]:
    """A place in the order from either side of each merge, and its height, if that is finite."""
    count = len(order)
    ends, heights = np.empty((count - 1, 2), np.int64), np.empty(count - 1)
    table, done = tables.start(count, complete), 0
    tips: Ints = np.empty(0, np.int64)
    while alive := np.count_nonzero(table.line != GONE):
        progress = Progress(BUILDING, 1 - alive / count)
        waiting = np.flatnonzero(table.line == UNMEASURED)
        full = np.count_nonzero(table.column < 0) < min(_CHAINS, len(waiting))
        if full or alive + 2 * WIDTH < _SHRINKAGE * len(table.line):
            table, places = yield from silently(tables.packed(table, _CHAINS, done), progress)
            tips = places[tips]
            continue
        tips = _topped_up(table, tips, waiting)
        if len(batch := tips[table.line[tips] == UNMEASURED]):
            yield from silently(tables.measure(space, order, table, batch, waiting), progress)
            table.updated[batch] = done
        done = _follow(table, tips, ends, heights, done)
        tips = np.unique(tips[table.line[tips] != GONE])
        yield progress
    return ends[:done], heights[:done]


def _topped_up(table: Table, tips: Ints, waiting: Ints) -> Ints:
    """Chains run into one another. New ones start close by, so that few clusters have lines."""
    if not len(tips):
        return np.append(np.flatnonzero(table.line >= 0), waiting)[:1]
    if len(tips) == _CHAINS:
        return tips
    before = table.before[tips[0]]
    if before >= 0 and table.line[before] >= 0 and len(waiting) > _CHAINS:
        distances = table.cells[table.line[before], waiting]
        waiting = waiting[distances <= np.partition(distances, _CHAINS)[_CHAINS]]
    first = waiting[:_CHAINS]
    return np.append(tips, first[(first[:, None] != tips).all(axis=1)])[:_CHAINS]


@inlined
def _search(table: Table, own: int, now: int) -> int:
    """Bring a cluster's nearest up to date, and count the cells that this reads."""
    known = table.nearest[own]
    if known >= 0 and table.line[known] != GONE and table.changed[known] <= table.searched[own]:
        return 0
    tables.catch_up(table, own, now)
    cells, weights, sizes = table.cells[table.line[own]], table.weights, table.sizes
    least, found, limit = np.inf, -1, repeat(1.7e308)
    for start in range(0, len(cells), WIDTH):
        if at_most(multiply(load(cells, start), load(weights, start)), limit):
            for column in range(start, start + WIDTH):
                mean = cells[column] / (sizes[column] * sizes[own])
                if mean < least and table.line[column] != GONE:
                    least, found = mean, column
            limit = repeat(least * sizes[own] * _SLACK)
    table.nearest[own], table.least[own], table.searched[own] = found, least, now
    return len(cells)


@bare_kernel
def _follow(table: Table, tips: Ints, ends: Ints, heights: Floats, done: int) -> int:
    """Extend each chain and merge at its tip, until it reaches a row that is not yet measured."""
    line, effort = table.line, 0
    for chain in range(len(tips)):
        own = tips[chain]
        while line[own] >= 0 and effort < _CELLS_PER_STEP:
            effort += _search(table, own, done)
            other = table.nearest[own]
            if other < 0:  # all are infinitely far
                tables.remove(table, own)
                break
            if line[other] >= 0:
                effort += _search(table, other, done)
            if line[other] < 0 or table.least[other] < table.least[own]:
                table.before[other], own = own, other
                continue
            # Rounding must not put a merge below one that it contains.
            table.formed[own] = max(table.least[own], table.formed[own], table.formed[other])
            ends[done, 0], ends[done, 1] = table.rows[own], table.rows[other]
            heights[done] = table.formed[own]
            tables.merge(table, own, other, done)
            done += 1
            if table.before[own] == other:
                table.before[own] = table.before[other]
            if table.before[own] >= 0 and line[table.before[own]] >= 0:
                own = table.before[own]
        tips[chain] = own
    return done
