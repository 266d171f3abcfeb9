"""A sample of the rows, laid out for comparing many values of k."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from bioclust_gui.compute.centres import breathing, fasterpam, pairs
from bioclust_gui.compute.centres.lloyd import Geometry
from bioclust_gui.compute.centres.rows import WORKING, Rows, sample
from bioclust_gui.compute.centres.seeding import spread_out
from bioclust_gui.compute.pca import principal_axes, product
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.space import Space
from bioclust_gui.core.work import Work

AXES = 64  # principal axes that are kept
MOST_COLUMNS = 300  # beyond these, axes are found from the distances
FEW_VALUES = 20  # up to so many distinct rows, each may be a cluster
COMPARED = 1000  # rows whose distances are all known


@dataclass(frozen=True, eq=False)
class Subsample:
    rows: Ints  # in random order
    distances: Any  # float32, among the first rows
    coordinates: Floats  # on the leading principal axes
    spreads: Floats  # the sum of squares along each axis, the dropped ones too
    unit: float  # of both distances and coordinates
    distinct: int
    # Spreads rounded values over their steps, lest the gaps between those pass for structure.
    dither: Floats | float = 0.0

    @property
    def unseen(self) -> float:
        """The sum of squares along the dropped axes."""
        return float(self.spreads[self.coordinates.shape[1] :].sum())


# Solves for k: the labels of the subsample's rows, and their cost in the subsample's unit.
Solver = Callable[[int], Work[tuple[Ints, float]]]


def _steps(points: Floats) -> Floats:
    """The smallest gap between each column's values, or zero if it has three values or fewer."""
    gaps = np.diff(np.sort(points, axis=0), axis=0)
    smallest = gaps.min(axis=0, where=gaps > 0, initial=np.inf)
    return np.where(np.count_nonzero(gaps, axis=0) >= 3, smallest, 0)


def make_subsample(
    space: Space, order: Ints, size: int, rng: np.random.Generator, also: Ints
) -> Work[Subsample]:
    """Of up to `size` rows, or of as many as can be compared if they lack handy coordinates.

    A sample also gets the rows named in `also`.
    """
    located = space.coordinates
    handy = located is not None and located.points.shape[1] <= MOST_COLUMNS
    compared = pairs.affordable_rows(space, 3, 300, COMPARED)
    rows = rng.permutation(sample(order, max(size, compared) if handy else compared, rng))
    if len(rows) < len(order):
        rows[: len(also)] = also
    distances, unit = yield from pairs.matrix(space, rows[:compared])
    dither: Floats | float = 0.0
    if located and handy:
        centred = located.points[rows]
        distinct = Rows(centred).distinct
        centred -= centred[0].copy()
        centred -= centred.mean(axis=0)
        centred /= located.from_metric(unit)
        spreads, directions = principal_axes(product(centred.T, centred), AXES)
        coordinates = product(centred, directions)
        if distinct > FEW_VALUES:
            dither = product(
                (rng.random(centred.shape) - 0.5) * _steps(centred[:COMPARED]), directions
            )
    else:
        distinct = len(np.unique((distances == 0).argmax(axis=1)))
        products = distances.astype(np.float64) ** 2 / -2
        products -= products.mean(axis=0)
        products -= products.mean(axis=1, keepdims=True)
        spreads, vectors = principal_axes(products, AXES)
        coordinates = vectors * np.sqrt(spreads[: vectors.shape[1]])
    yield WORKING
    return Subsample(rows, distances, coordinates, spreads, unit, distinct, dither)


def lloyd_solver(rows: Geometry, rng: np.random.Generator, extra: float = 0.0) -> Solver:
    """Grows each solution out of the one before where it can. Extra is added to each cost."""
    latest: breathing.Fit | None = None

    def solve(k: int) -> Work[tuple[Ints, float]]:
        nonlocal latest
        k = min(k, rows.distinct)
        if latest and len(latest.run.centres) == k - 1 and latest.objective:
            fit = yield from breathing.breathe(latest, k, k, rng)
        else:
            run = yield from breathing.nearly_settle(rows, (yield from spread_out(rows, k, rng)))
            fit = yield from breathing.measure(run)
        again = yield from breathing.breathe(fit, k, k, rng)
        latest = again if again.objective < fit.objective else fit
        return latest.run.labels, latest.objective + extra

    return solve


def medoid_solver(subsample: Subsample, rng: np.random.Generator) -> Solver:
    medoids: Ints = np.zeros(0, np.int64)

    def solve(k: int) -> Work[tuple[Ints, float]]:
        nonlocal medoids
        run = fasterpam.Swapping(
            subsample.distances, fasterpam.topped_up(subsample.distances, medoids[:k], k, rng)
        )
        yield from run.swap()
        run = [run, *(yield from fasterpam.refine(run, 1, rng))][-1]
        medoids = run.medoids
        return run.labels, run.cost

    return solve


def squares_within(subsample: Subsample, labels: Ints) -> float:
    """The sum of squared distances to the clusters' means."""
    sizes = np.bincount(labels).clip(1)
    means = np.array([np.bincount(labels, axis) / sizes for axis in subsample.coordinates.T]).T
    return float(np.square(subsample.coordinates - means[labels]).sum()) + subsample.unseen
