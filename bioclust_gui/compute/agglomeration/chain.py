"""Average and complete linkage by the nearest-neighbour chain (Murtagh 1983), under any distance.

The textbook algorithm starts from the whole matrix. Here a row's distances are measured only when
the chain reaches it, along with those of the rows nearby, and a merge frees a line of the table.
Each pair is still measured once, but far fewer are held at a time. Average linkage keeps sums
rather than means, so that whole-number distances tie exactly.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from bioclust_gui.compute.agglomeration.ward import BUILDING
from bioclust_gui.compute.jit import bare_kernel, inlined
from bioclust_gui.compute.simd.arithmetic import divide
from bioclust_gui.compute.simd.vectors import WIDTH, at_most, load, repeat
from bioclust_gui.compute.threads import spans
from bioclust_gui.compute.time_slices import in_time_slices
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.space import Space
from bioclust_gui.core.work import Progress, Work, silently

_BATCH = 32  # rows that are measured together
_JOB_SECONDS = 0.003
_CELLS_PER_STEP = 1 << 24
_SHRINKAGE = 0.7  # at which the table is packed
_UNMEASURED, _GONE = -1, -2
_DEPTH, _DONE = 0, 1


class _Table(NamedTuple):
    """Every cluster has a column. Those that have been measured also have a line."""

    cells: Floats  # lines by columns
    rows: Ints  # by column: one of the cluster's rows
    line: Ints  # by column; or _UNMEASURED or _GONE
    divisor: Floats  # by column: its size, or 1 for complete linkage; NaN if gone
    formed: Floats  # by column: the height of the merge that made it
    column: Ints  # by line, and -1 if it is free
    chain: Ints  # columns
    counts: Ints  # at _DEPTH, the chain's length; at _DONE, the merges so far


def merges(space: Space, order: Ints, complete: bool) -> Work[tuple[Ints, Floats]]:
    """A place in the order from either side of each merge, and its height, if that is finite."""
    count = len(order)
    ends, heights = np.empty((count - 1, 2), np.int64), np.empty(count - 1)
    table = _empty_table(count, min(count, 8 * _BATCH))
    table.rows[:count], table.line[:count], table.divisor[:count] = np.arange(count), _UNMEASURED, 1
    while alive := np.count_nonzero(table.line != _GONE):
        progress, waiting = Progress(BUILDING, 1 - alive / count), _waiting(table)
        full = np.count_nonzero(table.column < 0) < min(_BATCH, len(waiting))
        if full or alive + 2 * WIDTH < _SHRINKAGE * len(table.line):
            table = yield from silently(_packed(table), progress)
            continue
        if len(waiting):
            yield from silently(_measure(space, order, table, waiting), progress)
        _follow(table, complete, ends, heights)
        yield progress
    return ends[: table.counts[_DONE]], heights[: table.counts[_DONE]]


def _waiting(table: _Table) -> Ints:
    """The rows that are not yet measured, or none if the chain can go on without them."""
    depth = table.counts[_DEPTH]
    stuck = table.line[table.chain[depth - 1]] == _UNMEASURED if depth else table.column.max() < 0
    return np.flatnonzero((table.line == _UNMEASURED) & stuck)


def _empty_table(columns: int, lines: int) -> _Table:
    width = (columns // WIDTH + 1 | 1) * WIDTH  # an odd number of cache lines, lest lines collide
    return _Table(
        np.zeros((lines, width)),
        np.zeros(width, np.int64),
        np.full(width, _GONE),
        np.full(width, np.nan),
        np.zeros(width),
        np.full(lines, -1),
        np.zeros(width, np.int64),
        np.zeros(2, np.int64),
    )


def _packed(old: _Table) -> Work[_Table]:
    """The table without the clusters that have gone, and with lines to spare."""
    kept = np.flatnonzero(old.line != _GONE)
    measured = np.flatnonzero(old.line[kept] >= 0)
    new = _empty_table(len(kept), min(len(kept), 2 * len(measured) + 8 * _BATCH))
    for name in ("rows", "line", "divisor", "formed"):
        getattr(new, name)[: len(kept)] = getattr(old, name)[kept]
    lines = new.line[measured]
    new.line[measured], new.column[: len(measured)] = np.arange(len(measured)), measured
    new.counts[:] = old.counts
    new.chain[: old.counts[_DEPTH]] = np.searchsorted(kept, old.chain[: old.counts[_DEPTH]])
    copy = partial(_copy, old.cells, lines, kept, new.cells)
    yield from in_time_slices(lambda span: copy(*span), spans(len(lines), _BATCH), BUILDING)
    return new


def _measure(space: Space, order: Ints, table: _Table, waiting: Ints) -> Work[None]:
    """Give lines to the waiting rows that are nearest to the chain's last measured cluster."""
    depth = table.counts[_DEPTH]
    batch = waiting[:_BATCH]
    if depth > 1 and len(waiting) > _BATCH:
        distances = table.cells[table.line[table.chain[depth - 2]], waiting]
        batch = waiting[distances <= np.partition(distances, _BATCH - 1)[_BATCH - 1]][:_BATCH]
    lines, used = np.flatnonzero(table.column < 0)[: len(batch)], np.flatnonzero(table.column >= 0)
    own, others = order[table.rows[batch]], order[table.rows[waiting]]

    def fill(span: tuple[int, int]) -> None:
        part = slice(*span)
        block = np.require(space.between(own, others[part]), np.float64, ["C", "W"])
        _scatter(block, lines, waiting[part], table.cells)

    size = min(-(-len(waiting) // 2), int(_JOB_SECONDS / space.seconds_per_pair / len(batch)))
    yield from in_time_slices(fill, spans(len(waiting), max(size, _BATCH)), BUILDING)
    table.line[batch], table.column[lines] = lines, batch
    _mirror(table, used, batch)


@bare_kernel
def _copy(old: Floats, lines: Ints, columns: Ints, new: Floats, start: int, stop: int) -> None:
    for line in range(start, stop):
        source, target = old[lines[line]], new[line]
        for at in range(len(columns)):
            target[at] = source[np.uint64(columns[at])]


@bare_kernel
def _scatter(block: Floats, lines: Ints, columns: Ints, cells: Floats) -> None:
    for down in range(len(lines)):
        source, target = block[down], cells[lines[down]]
        for at in range(len(columns)):
            target[np.uint64(columns[at])] = source[at]


@bare_kernel
def _mirror(table: _Table, used: Ints, batch: Ints) -> None:
    """The earlier lines already hold their distances to the batch. Symmetry must be exact."""
    cells = table.cells
    for line in used:
        for column in batch:
            cells[table.line[column], table.column[line]] = cells[line, column]
    for at, column in enumerate(batch):
        cells[table.line[column], column] = np.inf
        for earlier in batch[:at]:
            cells[table.line[column], earlier] = cells[table.line[earlier], column]


@inlined
def _nearest(table: _Table, own: int, previous: int) -> int:
    """The previous cluster wins a tie, and otherwise the first. -1 if all are infinitely far."""
    cells, divisor = table.cells[table.line[own]], table.divisor
    least, found = np.inf, -1
    if previous >= 0:
        least, found = cells[previous] / (divisor[previous] * divisor[own]), previous
    for start in range(0, len(cells), WIDTH):
        means = divide(load(cells, start), load(divisor, start))
        if at_most(means, repeat(least * divisor[own] * (1 + 1e-15))):
            for column in range(start, start + WIDTH):
                mean = cells[column] / (divisor[column] * divisor[own])
                if mean < least:
                    least, found = mean, column
    return found


@inlined
def _remove(table: _Table, own: int) -> None:
    table.column[table.line[own]] = -1
    table.line[own], table.divisor[own] = _GONE, np.nan


@inlined
def _merge(table: _Table, kept: int, gone: int, complete: bool) -> None:
    into, other = table.cells[table.line[kept]], table.cells[table.line[gone]]
    if complete:
        for column in range(len(into)):
            into[column] = max(into[column], other[column])
    else:
        table.divisor[kept] += table.divisor[gone]
        for column in range(len(into)):
            into[column] += other[column]
    _remove(table, gone)
    for line in range(len(table.column)):
        if table.column[line] >= 0:
            table.cells[line, kept] = into[table.column[line]]


@bare_kernel
def _follow(table: _Table, complete: bool, ends: Ints, heights: Floats) -> None:
    """Extend the chain and merge at its end, until it reaches a row that is not yet measured."""
    chain, depth, done = table.chain, table.counts[_DEPTH], table.counts[_DONE]
    for _ in range(_CELLS_PER_STEP // len(table.line) + 1):
        if depth == 0:
            for line in range(len(table.column)):
                if table.column[line] >= 0:
                    chain[0], depth = table.column[line], 1
                    break
        if depth == 0 or table.line[chain[depth - 1]] == _UNMEASURED:
            break
        own, previous = chain[depth - 1], chain[depth - 2] if depth > 1 else -1
        found = _nearest(table, own, previous)
        if found < 0:
            _remove(table, own)
            depth -= 1
        elif found == previous:
            height = table.cells[table.line[own], found] / (
                table.divisor[own] * table.divisor[found]
            )
            # Rounding must not put a merge below one that it contains.
            table.formed[found] = max(height, table.formed[own], table.formed[found])
            ends[done, 0], ends[done, 1] = table.rows[found], table.rows[own]
            heights[done] = table.formed[found]
            _merge(table, found, own, complete)
            depth, done = depth - 2, done + 1
        else:
            for at in range(depth):
                if chain[at] == found:  # only rounding leads back into the chain
                    chain[0], depth = own, 1
                    break
            chain[depth] = found
            depth += 1
    table.counts[_DEPTH], table.counts[_DONE] = depth, done
