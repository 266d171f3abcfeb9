"""The state of a k-means run, and the sums from which its centres move."""

from typing import Any, NamedTuple

import numpy as np

from bioclust_gui.compute.centres.quantised_assign import (
    GROUP,
    Grid,
    Targets,
    aligned_zeros,
    encode_centres,
)
from bioclust_gui.compute.instructions import QUAD, add_exactly
from bioclust_gui.compute.machine import bare_kernel, inlined
from bioclust_gui.core.arrays import Floats, Ints

BLOCK = 64  # rows in one word of flags; labels and expiry have as much room after them
# Places in State.board, where the threads of a run meet. Busy ones are a cache line apart.
TICKET, FINISHED, OPEN, EFFORT, SWITCHING, SWITCHED, MOVES, HALTED = 0, 8, 16, 24, 25, 32, 33, 34
FRESH, UNCODED, BOARD = 35, 36, 40


class State(NamedTuple):
    labels: Ints
    expiry: Any  # float32: the travel of a row's centre at which its label is in doubt
    travel: Floats  # for each centre: all its moves, plus the longest other move each time
    alarm: Any  # float32: travel, rounded up
    # Each part of the rows gathers changes in its own entry, and the last entry is the total.
    sums: Floats  # parts, centres, quads of columns, 2, QUAD: sums and their rounding errors
    counts: Ints  # parts, centres, 2: rows, and whether any came or went
    coding: Floats  # parts, 2: what `encode_rows` found
    moves: Floats
    moved_at: Ints  # for each centre's code: the count of moves when it last changed
    memory: Ints  # every row's scores, tile by tile; empty unless worth keeping
    renewed: Ints  # at each batch's first tile: the first move that its memory has not seen
    board: Ints


def make_state(rows: int, k: int, columns: int, parts: int) -> State:
    quads = -(-columns // QUAD)
    labels = np.empty(rows + BLOCK, np.int32)
    labels[rows:] = 0
    # Unused centres keep the parts apart, since threads that write near each other stall.
    return State(
        labels=labels,
        expiry=np.empty(rows + BLOCK, np.float32),
        travel=np.zeros(k),
        alarm=np.zeros(k, np.float32),
        sums=aligned_zeros((parts + 1, k + 16 // quads, quads, 2, QUAD), float),
        counts=np.zeros((parts + 1, k + 16, 2), np.int64),
        coding=np.zeros((parts, 2)),
        moves=np.zeros(k),
        moved_at=np.zeros(k + -k % GROUP, np.int64),
        memory=np.zeros(0, np.int32),
        renewed=np.zeros(0, np.int64),
        board=np.zeros(BOARD, np.int64),
    )


@inlined
def count_row(points: Floats, row: int, state: State, part: int, centre: int, sign: int) -> None:
    """No rounding error is lost, so the order in which rows come and go makes no difference."""
    state.counts[np.uint64(part), np.uint64(centre), 0] += sign
    state.counts[np.uint64(part), np.uint64(centre), 1] = 1
    columns, (_, k, quads, _, _) = points.shape[1], state.sums.shape
    place, first = (part * k + centre) * quads * 2 * QUAD, row * columns
    whole = columns - columns % QUAD
    for quad in range(whole // QUAD):
        add_exactly(state.sums, place + 2 * QUAD * quad, points, first + QUAD * quad, QUAD, sign)
    if whole < columns:
        add_exactly(state.sums, place + 2 * whole, points, first + whole, columns - whole, sign)


@inlined
def gather(state: State) -> bool:
    """Add the parts' changes to the totals. Returns whether every centre has rows."""
    sums, counts = state.sums, state.counts
    total, k, quads = len(sums) - 1, sums.shape[1], sums.shape[2]
    filled = True
    for centre in range(len(state.travel)):
        for part in range(total):
            if counts[part, centre, 1]:
                counts[total, centre, 0] += counts[part, centre, 0]
                counts[part, centre, 0] = counts[part, centre, 1] = 0
                for quad in range(quads):
                    source = ((part * k + centre) * quads + quad) * 2 * QUAD
                    place = ((total * k + centre) * quads + quad) * 2 * QUAD
                    add_exactly(sums, place, sums, source, QUAD, 1.0)
                    for lane in range(QUAD):
                        sums[total, centre, quad, 1, lane] += sums[part, centre, quad, 1, lane]
                        sums[part, centre, quad, 0, lane] = sums[part, centre, quad, 1, lane] = 0.0
        filled &= counts[total, centre, 0] > 0
    return filled


@inlined
def _total(state: State, centre: int, column: int) -> float:
    quad, lane = divmod(column, QUAD)
    return state.sums[-1, centre, quad, 0, lane] + state.sums[-1, centre, quad, 1, lane]


@bare_kernel
def move(grid: Grid, targets: Targets, state: State) -> None:
    centres, moves = targets.centres, state.moves
    longest = runner_up = 0.0
    for centre in range(len(centres)):
        square = 0.0
        count = state.counts[-1, centre, 0]
        for column in range(centres.shape[1]):
            mean = _total(state, centre, column) / count
            square += (mean - centres[centre, column]) ** 2
            centres[centre, column] = mean
        moves[centre] = np.sqrt(square) * grid.scale
        if square:
            state.moved_at[centre] = state.board[MOVES] + 1
        runner_up = max(runner_up, min(longest, moves[centre]))
        longest = max(longest, moves[centre])
    for centre in range(len(centres)):
        state.travel[centre] += moves[centre] + (runner_up if moves[centre] == longest else longest)
        state.alarm[centre] = state.travel[centre] * (1 + 3e-7)
    encode_centres(targets, grid)
    state.board[MOVES] += 1


@bare_kernel
def recount(points: Floats, row: int, state: State, centre: int, sign: int) -> None:
    """Change the totals themselves, between two iterations."""
    count_row(points, row, state, len(state.sums) - 1, centre, sign)


@bare_kernel
def spread_change(grid: Grid, targets: Targets, state: State) -> tuple[float, float]:
    """How the sum of squares changes when measured to each row's centre, not to the origin.

    Also returns the size of the terms that cancel on the way.
    """
    change = doubt = 0.0
    for centre in range(len(targets.centres)):
        count = state.counts[-1, centre, 0]
        for column in range(len(grid.origin)):
            total = _total(state, centre, column)
            offset = targets.centres[centre, column] - grid.origin[column]
            change += offset * (count * offset - 2 * (total - count * grid.origin[column]))
            doubt += abs(offset * total)
    return change, doubt
