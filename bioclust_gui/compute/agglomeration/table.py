"""The distances that the chains need: from the clusters that they have reached to all the others.

Average linkage keeps sums rather than means, so that whole-number distances tie exactly. Writing a
merge into every line would miss the cache each time, so a line catches up from a log when used.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from bioclust_gui.compute.jit import bare_kernel, inlined
from bioclust_gui.compute.simd.vectors import WIDTH
from bioclust_gui.compute.threads import spans
from bioclust_gui.compute.time_slices import in_time_slices
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.space import Space
from bioclust_gui.core.work import Progress, Work

BUILDING = "Building the tree"
UNMEASURED, GONE = -1, -2
_JOB_SECONDS = 0.002
_LINES_PER_JOB = 1024


class Table(NamedTuple):
    """Every cluster has a column. Those that have been measured also have a line."""

    complete: bool
    log: Ints  # the kept and the gone column of each merge; those from before a packing are spent
    room: Floats  # the memory of the cells, which costs nothing until it is written to
    cells: Floats  # lines by columns
    column: Ints  # by line, and -1 if it is free; the rest are by column
    line: Ints  # or UNMEASURED or GONE
    rows: Ints  # one of the cluster's rows
    sizes: Floats  # always 1 under complete linkage
    weights: Floats  # one over the size, and NaN if the cluster has gone
    formed: Floats  # the height of the merge that made it
    least: Floats  # the distance to the nearest
    updated: Ints  # the number of merges made when its line last caught up
    searched: Ints  # when the nearest was found
    changed: Ints  # and when the cluster last grew
    nearest: Ints  # a column, or -1
    before: Ints  # the column from which a chain came, or -1


def _empty(complete: bool, log: Ints, room: Floats, columns: int, lines: int) -> Table:
    """With at least so many lines, in the given room if they fit."""
    width = (columns // WIDTH + 1 | 1) * WIDTH  # an odd number of cache lines, lest lines collide
    if len(room) < lines * width:
        room = np.empty(min(columns, 2 * lines) * width)
    lines = min(columns, len(room) // width)
    cells = room[: lines * width].reshape(lines, width)
    rows, updated, searched, changed = np.zeros((4, width), np.int64)
    nearest, before = np.full((2, width), -1)
    formed, least = np.zeros((2, width))
    return Table(
        complete, log, room, cells, np.full(lines, -1), np.full(width, GONE), rows, np.ones(width),
        np.full(width, np.nan), formed, least, updated, searched, changed, nearest, before,
    )  # fmt: skip


def start(count: int, complete: bool) -> Table:
    table = _empty(complete, np.empty((count, 2), np.uint32), np.empty(0), count, count // 6 + 1)
    table.rows[:count], table.line[:count], table.weights[:count] = np.arange(count), UNMEASURED, 1
    return table


def packed(old: Table, spare: int, now: int) -> Work[tuple[Table, Ints]]:
    """The table without the clusters that have gone, and the new place of each old column."""
    kept, lines = np.flatnonzero(old.line != GONE), np.flatnonzero(old.column >= 0)
    needed = min(len(kept), len(lines) * 9 // 8 + spare)
    new = _empty(old.complete, old.log, old.room, len(kept), needed)
    places = np.full(len(old.line) + 1, -1)
    places[kept] = np.arange(len(kept))
    for name in Table._fields[Table._fields.index("line") :]:
        getattr(new, name)[: len(kept)] = getattr(old, name)[kept]
    new.nearest[:], new.before[:] = places[new.nearest], places[new.before]
    new.updated[:] = now
    new.column[: len(lines)] = places[old.column[lines]]
    new.line[new.column[: len(lines)]] = np.arange(len(lines))
    for first, last in spans(len(lines), _LINES_PER_JOB // 4):
        _copy(old, lines[first:last], kept, new.cells[first:last], now)
        yield Progress(BUILDING)
    return new, places


def measure(space: Space, order: Ints, table: Table, batch: Ints, waiting: Ints) -> Work[None]:
    """Give lines to some of the waiting rows."""
    lines, earlier = np.flatnonzero(table.column < 0)[: len(batch)], np.flatnonzero(table.line >= 0)
    own = order[table.rows[batch]]

    def fill(columns: Ints) -> None:
        block = space.between(own, order[table.rows[columns]])
        _scatter(np.require(block, np.float64, ["C", "W"]), lines, columns, table.cells)

    size = max(len(batch), int(_JOB_SECONDS / space.seconds_per_pair / len(batch)))
    parts = 2 * -(-len(waiting) // (2 * size))  # an even number, for two threads
    jobs: list[Callable[[], None]] = [
        partial(fill, waiting[slice(*span)])
        for span in spans(len(waiting), max(len(batch), -(-len(waiting) // parts)))
    ]
    jobs += [
        partial(_mirror, table.cells, table.line, earlier[slice(*span)], batch, lines)
        for span in spans(len(earlier), _LINES_PER_JOB // 2)
    ]
    yield from in_time_slices(lambda job: job(), jobs, BUILDING)
    table.line[batch], table.column[lines] = lines, batch
    table.cells[lines, batch] = np.inf


@bare_kernel
def _copy(old: Table, lines: Ints, columns: Ints, new: Floats, now: int) -> None:
    """Safe within one room, since no cell moves to a later address."""
    for line in range(len(lines)):
        catch_up(old, old.column[lines[line]], now)
        source, target = old.cells[lines[line]], new[line]
        for at in range(len(columns)):
            target[at] = source[np.uint64(columns[at])]


@bare_kernel
def _scatter(block: Floats, lines: Ints, columns: Ints, cells: Floats) -> None:
    for down in range(len(lines)):
        source, target = block[down], cells[lines[down]]
        for at in range(len(columns)):
            target[np.uint64(columns[at])] = source[at]


@bare_kernel
def _mirror(cells: Floats, line: Ints, earlier: Ints, batch: Ints, lines: Ints) -> None:
    """The earlier clusters' lines already hold their distances to the batch."""
    for at in range(len(batch)):
        target, column = cells[lines[at]], np.uint64(batch[at])
        for other in earlier:
            target[np.uint64(other)] = cells[np.uint64(line[np.uint64(other)]), column]


@inlined
def remove(table: Table, own: int) -> None:
    table.column[table.line[own]] = -1
    table.line[own], table.weights[own] = GONE, np.nan


@inlined
def catch_up(table: Table, own: int, now: int) -> None:
    """Bring a cluster's line up to so many merges."""
    cells, log = table.cells[table.line[own]], table.log
    for at in range(np.uint64(table.updated[own]), np.uint64(now)):
        kept, gone = cells[log[at, 0]], cells[log[at, 1]]
        cells[log[at, 0]] = max(kept, gone) if table.complete else kept + gone
    table.updated[own] = now


@inlined
def merge(table: Table, kept: int, gone: int, now: int) -> None:
    catch_up(table, kept, now)
    catch_up(table, gone, now)
    into, other = table.cells[table.line[kept]], table.cells[table.line[gone]]
    if table.complete:
        for column in range(len(into)):
            into[column] = max(into[column], other[column])
    else:
        table.sizes[kept] += table.sizes[gone]
        table.weights[kept] = 1 / table.sizes[kept]
        for column in range(len(into)):
            into[column] += other[column]
    table.log[now, 0], table.log[now, 1] = kept, gone
    table.changed[kept], table.nearest[kept] = now + 1, -1
    remove(table, gone)
