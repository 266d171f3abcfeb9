"""Distances between rows of any Space, a tile at a time."""

from dataclasses import replace

import numpy as np

from bioclust_gui.compute.centres.rows import WORKING, over_rows
from bioclust_gui.compute.threads import each, spans, thread_count
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.space import Space
from bioclust_gui.core.work import Work

Span = tuple[int, int]


def tile_side(space: Space) -> int:
    """Tiles fit the processor's cache and take a few milliseconds at most."""
    return int(np.clip((0.008 / space.seconds_per_pair) ** 0.5, 32, 384))


def affordable_rows(space: Space, seconds: float, fewest: int, most: int) -> int:
    """How many rows can all be compared with one another in about this time."""
    return int(np.clip((2 * seconds / space.seconds_per_pair) ** 0.5, fewest, most))


def waves(rows: int, side: int) -> list[list[tuple[Span, Span]]]:
    """The tiles of one triangle, in groups that can be worked on at once.

    No span is in two tiles of a group, and each meets its partners in ascending order.
    """
    parts = spans(rows, side)
    diagonals = [
        [
            (parts[i], parts[total - i])
            for i in range(max(0, total - len(parts) + 1), total // 2 + 1)
        ]
        for total in range(2 * len(parts) - 1)
    ]
    size = 8 * thread_count()
    return [tiles[slice(*span)] for tiles in diagonals for span in spans(len(tiles), size)]


def matrix(space: Space, rows: Ints) -> Work[tuple[np.ndarray, float]]:
    """All distances among the rows as float32, and the unit that they are in.

    An infinite distance counts as twice the largest finite one.
    """
    found = np.empty((len(rows), len(rows)), np.float32)
    first = space.between(rows[:1], rows[:: 1 + len(rows) // 256])
    unit = 2.0 ** np.frexp(first.max(where=np.isfinite(first), initial=0))[1] / 2

    def fill(tile: tuple[Span, Span]) -> float:
        down, across = slice(*tile[0]), slice(*tile[1])
        block = space.between(rows[down], rows[across])
        with np.errstate(over="ignore"):
            narrow = np.divide(block, unit, out=np.empty(block.shape, np.float32), casting="unsafe")
        found[down, across], found[across, down] = narrow, narrow.T
        return narrow.max()

    largest = 0.0
    for wave in waves(len(rows), tile_side(space)):
        largest = max(largest, *each(fill, wave))
        yield WORKING
    if largest == np.inf:
        finite = max(line.max(where=line < np.inf, initial=0) for line in found)
        np.minimum(found, 2 * finite or 1, out=found)
    np.fill_diagonal(found, 0)
    return found, float(unit)


def nearest(space: Space, targets: Ints) -> Work[tuple[Ints, Floats]]:
    """For every row, the index of the nearest target and the distance to it."""
    labels, distances = np.empty(space.rows, np.int32), np.empty(space.rows)

    def visit(start: int, stop: int) -> None:
        block = space.between(np.arange(start, stop), targets)
        labels[start:stop], distances[start:stop] = block.argmin(axis=1), block.min(axis=1)

    yield from over_rows(
        space.rows, int((len(targets) + 2) * space.seconds_per_pair * 5e8) + 1, visit
    )
    labels[targets], distances[targets] = np.arange(len(targets)), 0
    return labels, distances


def among(space: Space, rows: Ints) -> Space:
    """The space of some rows, which may repeat."""
    located, within = space.coordinates, space.within
    return replace(
        space,
        rows=len(rows),
        between=lambda a, b: space.between(rows[a], rows[b]),
        within=within and (lambda a, b, limit: within(rows[a], rows[b], limit)),
        coordinates=located and replace(located, points=located.points[rows]),
        weak=None if space.weak is None else space.weak[rows],
        failed=None if space.failed is None else space.failed[rows],
        notes=(),
        sorted_rows=None,
    )
