"""k-medians: Manhattan distance, with each centre at the median of its rows in every column.

The iterations are Lloyd's, as in Bradley, Mangasarian and Street (1997).
"""

import numpy as np

from bioclust_gui.compute.centres.lloyd import Geometry, Run
from bioclust_gui.compute.centres.rows import over_rows
from bioclust_gui.compute.jit import bare_kernel
from bioclust_gui.compute.row_distance import cost
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Work


@bare_kernel
def _assign(points: Floats, centres: Floats, labels: Ints, start: int, stop: int) -> int:
    switched = 0
    for row in range(start, stop):
        lowest, nearest = np.inf, 0
        for centre in range(len(centres)):
            distance = cost(points, row, centres, centre, np.int64(1))
            if distance < lowest:
                lowest, nearest = distance, centre
        switched += labels[row] != nearest
        labels[row] = nearest
    return switched


@bare_kernel
def _move(
    points: Floats, ascending: Ints, labels: Ints, sizes: Ints, centres: Floats, seen: Ints,
    start: int, stop: int,
) -> None:  # fmt: skip
    """Walk up each column, and note where each cluster passes its middle."""
    for column in range(start, stop):
        for at in range(len(centres)):
            seen[at] = 0
            centres[at, column] = 0.0
        for row in ascending[column]:
            centre = np.uint32(labels[np.uint32(row)])
            past = 2 * seen[centre] + 1 - sizes[centre]
            seen[centre] += 1
            if abs(past) <= 1:
                centres[centre, column] += points[row, column] * (0.5 if past else 1.0)


class Medians(Geometry):
    power = 1
    speed = 0.2
    ascending: Ints | None = None  # for each column, the rows in the order of their values

    def _begin(self, centres: Floats, limit: int, few: int) -> Work[Run]:
        if self.ascending is None:
            ascending = np.empty(self.points.shape[::-1], np.int32)

            def sort(start: int, stop: int) -> None:
                ascending[start:stop] = self.points[:, start:stop].T.argsort()

            yield from over_rows(len(ascending), 16 * len(self), sort)
            self.ascending = ascending
        run = _MediansRun(self, centres)
        run.labels = np.full(len(self), -1, np.int32)
        yield from run.assign()
        return run


class _MediansRun(Run):
    rows: Medians

    def assign(self) -> Work[None]:
        points, centres = self.rows.points, self.centres
        switches = yield from over_rows(
            len(points),
            centres.size // 2 + len(centres),
            lambda *span: _assign(points, centres, self.labels, *span),
        )
        self.switched = sum(switches)
        self.sizes = np.bincount(self.labels, minlength=len(centres))

    def _iterate(self, limit: int, few: int) -> Work[None]:
        shared = self.rows.points, self.rows.ascending, self.labels, self.sizes, self.centres
        yield from over_rows(
            self.centres.shape[1],
            2 * len(self.rows),
            lambda *span: _move(*shared, np.empty_like(self.sizes), *span),
        )
        self.iterations += 1
        yield from self.assign()

    def _relabel(self, row: int, centre: int) -> None:
        self.sizes[self.labels[row]] -= 1
        self.sizes[centre] += 1
        self.labels[row] = centre
