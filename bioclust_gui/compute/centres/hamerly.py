"""The iterations of k-means, run by a team of threads without returning to Python.

A row is looked at again only when the centres have travelled far enough to use up its margin
(Hamerly's bounds, kept as one number that is only read). Sums change only for rows that switch.
"""

import numpy as np

from bioclust_gui.compute.centres.quantised_assign import (
    Grid,
    Targets,
    Tile,
    decide,
    encode_rows,
    fetch,
    screen_tile,
)
from bioclust_gui.compute.centres.sums import (
    BLOCK,
    EFFORT,
    FINISHED,
    FRESH,
    HALTED,
    MOVES,
    OPEN,
    SWITCHED,
    SWITCHING,
    TICKET,
    UNCODED,
    State,
    count_row,
    gather,
    move,
)
from bioclust_gui.compute.instructions import (
    WIDTH,
    atomic_add,
    atomic_read,
    load,
    not_above,
    store,
)
from bioclust_gui.compute.machine import bare_kernel, inlined, lowest_bit
from bioclust_gui.core.arrays import Floats, Ints

BATCH = 4096  # rows whose margins are checked in one go
AHEAD = 8  # rows asked for before their use


@inlined
def _queue_expired(state: State, start: int, stop: int, queue: Ints) -> int:
    queued = int(np.int64(0))  # a plain 0 would compile the callees twice
    for block in range((stop - start + BLOCK - 1) // BLOCK):
        first = start + block * BLOCK
        bits = np.uint64(0)
        for lane in range(0, BLOCK, WIDTH):
            expired = not_above(state.expiry, state.alarm, state.labels, first + lane)
            bits |= expired << np.uint64(lane)
        bits &= ~np.uint64(0) >> np.uint64(max(0, first + BLOCK - stop))
        while bits:
            queue[0, np.uint64(queued)] = first + lowest_bit(bits)
            queued += 1
            bits &= bits - np.uint64(1)
    return queued


@inlined
def _worth_renewing(state: State, tile: Tile, first: int, expired: float) -> int:
    """How many centres have moved since a batch was last scored, or -1 if margins save more work.

    With many columns and small clusters, nearly all margins expire even when few centres move.
    """
    if not len(state.memory):
        return -1
    stale = 0
    for centre in range(len(state.moved_at)):
        if state.moved_at[centre] >= state.renewed[first // WIDTH]:
            tile.stale[stale] = centre
            stale += 1
    if 0.9 * stale / len(state.moved_at) + 0.05 > expired:
        return -1
    state.renewed[first // WIDTH] = state.board[MOVES] + 1
    return stale


@inlined
def _label(
    points: Floats, codes: Ints, grid: Grid, targets: Targets, state: State, tile: Tile,
    queue: Ints, queued: int, fresh: bool, stale: int,
) -> int:  # fmt: skip
    """Label the rows in queue[0]. Leave those that switch there, and their old labels below."""
    switched = int(np.int64(0))
    scattered = not fresh and (queued < BATCH // 8 or codes.shape[1] > 8)
    for first in range(0, queued, WIDTH):
        lanes = min(WIDTH, queued - first)
        doubts = np.int64(
            screen_tile(tile, codes, queue, first, targets, scattered, state.memory, stale)
        )
        doubts &= (1 << lanes) - 1
        unsettled = left = doubts
        while left:
            fetch(points, np.int64(queue[0, first + lowest_bit(left)]))
            left &= left - 1
        if fresh:  # the rows are side by side, and nothing has travelled yet
            store(state.labels, queue[0, first], load(tile.nearest, 0))
            store(state.expiry, queue[0, first], load(tile.margins, 0))
        for lane in range(0 if fresh else lanes):
            row = np.uint32(queue[0, np.uint64(first + lane)])
            nearest = np.uint32(tile.nearest[lane])
            state.expiry[row] = state.travel[nearest] + tile.margins[lane]
            unsettled |= (np.uint32(state.labels[row]) != nearest) << lane
        while unsettled:
            lane = lowest_bit(unsettled)
            unsettled &= unsettled - 1
            row, label = np.uint32(queue[0, np.uint64(first + lane)]), np.int64(tile.nearest[lane])
            if doubts >> lane & 1:
                label, margin = decide(points, np.int64(row), targets, grid, tile, lane)
                state.expiry[row] = state.travel[label] + margin
            if label != state.labels[row]:
                queue[0, np.uint64(switched)] = row
                queue[1, np.uint64(switched)] = state.labels[row]
                state.labels[row] = label
                switched += 1
    return switched


@inlined
def _count_switches(points: Floats, state: State, part: int, queue: Ints, switched: int) -> None:
    for place in range(-AHEAD, switched):
        if place + AHEAD < switched:
            fetch(points, np.int64(queue[0, place + AHEAD]))
        if place >= 0:
            row = np.int64(queue[0, place])
            count_row(points, row, state, part, np.int64(state.labels[np.uint64(row)]), np.int64(1))
            count_row(points, row, state, part, np.int64(queue[1, place]), np.int64(-1))


@inlined
def _assign(
    points: Floats, codes: Ints, grid: Grid, targets: Targets, state: State, tile: Tile,
    queue: Ints, part: int,
) -> None:  # fmt: skip
    (rows, columns), k = points.shape, len(targets.centres)
    size = -(-rows // (WIDTH * (len(state.sums) - 1))) * WIDTH
    start, stop = min(rows, size * part), min(rows, size * (part + 1))
    # The first assignment codes, labels and sums a few rows at a time, while they are in the cache.
    fresh = state.board[FRESH] != 0
    batch = max(1, BATCH // (WIDTH * columns)) * WIDTH if fresh else BATCH
    looked_at = switches = 0
    for first in range(start, stop, batch):
        last = min(first + batch, stop)
        if state.board[UNCODED]:
            rounding, spread = encode_rows(points, grid, codes, first, last)
            state.coding[part, 0] = max(state.coding[part, 0], rounding)
            state.coding[part, 1] += spread
        queued = last - first if fresh else _queue_expired(state, first, last, queue)
        stale = -1 if fresh else _worth_renewing(state, tile, first, queued / (last - first))
        if stale >= 0:
            queued = last - first
        for place in range(batch if fresh or stale >= 0 else 0):
            queue[0, place] = min(first + place, last - 1)
        switched = _label(points, codes, grid, targets, state, tile, queue, queued, fresh, stale)
        if fresh:
            for row in range(first, last):
                label = np.int64(state.labels[np.uint64(row)])
                count_row(points, row, state, part, label, np.int64(1))
        else:
            _count_switches(points, state, part, queue, switched)
        looked_at += queued
        switches += queued if fresh else switched
    atomic_add(state.board, SWITCHING, switches)
    cost = (k + 16) * (columns + 16) // 64  # roughly, in nanoseconds
    atomic_add(state.board, EFFORT, stop - start + cost * looked_at)


@bare_kernel
def iterate(
    points: Floats, codes: Ints, grid: Grid, targets: Targets, state: State, tile: Tile,
    queue: Ints, last_move: int, few: int, effort: int,
) -> None:  # fmt: skip
    """Assign and move until `few` rows or fewer switch, a centre is empty or the last move is made.

    Any number of threads may be in here. Each takes a ticket for one part of one assignment, and
    whoever finishes an assignment moves the centres and opens the next. Nobody waits for a thread
    that holds no ticket. All leave early once the effort is spent, and a later call carries on.
    """
    board = state.board
    parts = len(state.sums) - 1
    while atomic_read(board, EFFORT) < effort:
        ticket = atomic_add(board, TICKET, 1)
        while ticket >= atomic_read(board, OPEN):
            if atomic_read(board, HALTED):
                return
        _assign(points, codes, grid, targets, state, tile, queue, ticket % parts)
        if (atomic_add(board, FINISHED, 1) + 1) % parts == 0:
            board[SWITCHED], board[SWITCHING] = board[SWITCHING], 0
            if board[UNCODED]:
                grid.rounding[0] = 0.0
                for part in range(parts):
                    grid.rounding[0] = max(grid.rounding[0], state.coding[part, 0])
            board[FRESH] = board[UNCODED] = False
            if not gather(state) or board[SWITCHED] <= few or board[MOVES] >= last_move:
                atomic_add(board, HALTED, 1)
                return
            move(grid, targets, state)
            atomic_add(board, OPEN, parts)
