"""k-means: squared Euclidean distance, with each centre at the mean of its rows."""

from typing import NamedTuple

import numpy as np

from bioclust_gui.compute.centres import hamerly, quantised_assign, sums
from bioclust_gui.compute.centres.hartigan import move_rows
from bioclust_gui.compute.centres.lloyd import Geometry, Run
from bioclust_gui.compute.centres.rows import WORKING
from bioclust_gui.compute.instructions import QUAD, WIDTH
from bioclust_gui.compute.threads import each, thread_count
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Work

EFFORT = 30_000_000  # for each thread between two yields, roughly in nanoseconds
HEAD_START = 120_000  # iterate alone this long: it may be over before another thread would wake
TEAM_SIZE = 5_000_000  # below this product of rows, columns and centres, one thread is quicker


class Coded(NamedTuple):
    grid: quantised_assign.Grid
    codes: Ints
    spread: float = 0.0  # the sum of squared distances to the grid's origin


class Means(Geometry):
    power = 2
    coded: Coded | None = None

    def _begin(self, centres: Floats, limit: int, few: int) -> Work[Run]:
        run = _MeansRun(self, centres)
        yield from run.begin(limit, few)
        return run

    def polish(self, run: Run) -> Work[Run]:
        (rows, columns), k = self.points.shape, len(run.centres)
        # Single moves gain next to nothing in large clusters, and each pass is a full scan.
        if rows > 60 * k * columns**0.5 or rows * k * (columns + 8) > 1e8:
            return run
        yield from run.settle(run.iterations + 20)
        labels, centres, sizes = run.labels.copy(), run.centres.copy(), run.sizes.astype(float)
        passes = 0
        while passes < 10 and move_rows(self.points, self.order, labels, centres, sizes):
            passes += 1
            yield WORKING
        if passes:
            run = yield from self.start(centres, 20)
        return run


class _MeansRun(Run):
    rows: Means

    def __init__(self, rows: Means, centres: Floats) -> None:
        super().__init__(rows, centres)
        count, (k, columns) = len(rows), centres.shape
        size = count * (columns + 16) * (k + 16)
        shared, self._may_be_brief = size >= TEAM_SIZE, size < 4 * TEAM_SIZE
        self._parts = max(1, min(count // (16 * k), max(8, count >> 16))) if shared else 1
        self._coded = rows.coded or Coded(
            quantised_assign.make_grid(rows.points),
            np.empty((count + QUAD, quantised_assign.code_words(columns)), np.int32),
        )
        self._targets = quantised_assign.make_targets(self.centres)
        self._state = sums.make_state(count, k, columns, self._parts)
        self.labels = self._state.labels[:count]
        self.sizes = self._state.counts[-1, :k, 0]
        self._desks = [
            (
                quantised_assign.make_tile(self._targets),
                np.zeros((2, hamerly.BATCH + WIDTH), np.int32),
            )
            for _ in range(min(self._parts, thread_count()) if shared else 1)
        ]

    def begin(self, limit: int, few: int) -> Work[None]:
        """Assign and go straight on, so that the threads wake once. A first run codes the rows."""
        board, (grid, codes, _) = self._state.board, self._coded
        uncoded = self._coded is not self.rows.coded
        board[sums.FRESH], board[sums.UNCODED] = True, uncoded
        quantised_assign.encode_centres(self._targets, grid)
        yield from self._work(limit, few)
        if uncoded:
            spread = sum(self._state.coding[:, 1].tolist()) / grid.scale / grid.scale
            self.rows.coded = self._coded = Coded(grid, codes, spread)

    def assign(self) -> Work[None]:
        self._forget_margins()
        quantised_assign.encode_centres(self._targets, self._coded.grid)
        return self._work(0, 0)

    def _iterate(self, limit: int, few: int) -> Work[None]:
        sums.move(self._coded.grid, self._targets, self._state)
        return self._work(limit, few)

    def objective(self) -> Work[float]:
        """From the sums alone, unless too many digits would cancel."""
        change, doubt = sums.spread_change(self._coded.grid, self._targets, self._state)
        objective = self._coded.spread + change
        if objective > 1e-3 * (self._coded.spread + doubt):
            return objective
        return (yield from super().objective())

    def _relabel(self, row: int, centre: int) -> None:
        for owner, sign in (int(self.labels[row]), -1), (centre, 1):
            sums.recount(self.rows.points, row, self._state, owner, sign)
        self.labels[row] = centre
        self._forget_margins()

    def _forget_margins(self) -> None:
        state = self._state
        for values in state.expiry, state.travel, state.alarm, state.renewed:
            values.fill(0)

    def _remember_scores(self) -> None:
        """This pays where centres are often still, and takes half the data's size."""
        rows, (k, columns) = len(self.labels), self.centres.shape
        if not len(self._state.memory) and 16 <= k <= columns and rows < 1000 * k:
            tiles = -(-rows // WIDTH)
            memory = quantised_assign.aligned_zeros(
                (tiles * len(self._targets.codes) * WIDTH,), np.int32
            )
            self._state = self._state._replace(memory=memory, renewed=np.zeros(tiles, np.int64))

    def _work(self, limit: int, few: int) -> Work[None]:
        if limit and not few:
            self._remember_scores()
        board = self._state.board
        board[sums.TICKET] = board[sums.FINISHED] = board[sums.HALTED] = 0
        board[sums.OPEN] = self._parts
        shared = self.rows.points, self._coded.codes, self._coded.grid, self._targets, self._state
        effort = EFFORT * len(self._desks)
        if self._may_be_brief and limit and not board[sums.FRESH]:
            board[sums.EFFORT] = 0
            hamerly.iterate(*shared, *self._desks[0], limit, few, HEAD_START)
        while not board[sums.HALTED]:
            board[sums.EFFORT] = 0
            each(lambda desk: hamerly.iterate(*shared, *desk, limit, few, effort), self._desks)
            yield WORKING
        self.iterations, self.switched = int(board[sums.MOVES]), int(board[sums.SWITCHED])
