"""Dense specks among evenly scattered points, as in localisation microscopy."""

import numpy as np

from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.work import Work
from bioclust_gui.methods import dbscan
from bioclust_gui.methods.problem import Problem

LEAST_SHARE = 0.1  # of the rows, for a background
PER_QUADRAT, MOST_COUNTED = 5, 200_000
COVERED = 0.85  # of the quadrats; an even scatter of five to each leaves under 1% empty
CLUMPED = 6  # standard errors


def _quadrat_counts(points: Floats, field: Floats) -> Floats:
    some = points[np.argsort(points[:, 0])[:: 1 + len(points) // MOST_COUNTED]]
    extent = [(column.min(), column.max()) for column in field.T[:2]]
    across = max(int((len(some) / PER_QUADRAT) ** 0.5), 1)
    return np.histogram2d(some[:, 0], some[:, 1], across, extent)[0].ravel()


def _covers(counts: Floats) -> bool:
    return len(counts) >= 9 and bool((counts > 0).mean() >= COVERED)


def _clumped(counts: Floats) -> bool:
    """The index of dispersion, against that of points placed at random."""
    return bool(counts.var() / counts.mean() > 1 + CLUMPED * (2 / len(counts)) ** 0.5)


def has_background(problem: Problem, settings: Recipe) -> Work[bool]:
    """Whether DBSCAN finds several clusters, and what it leaves over fills the whole field."""
    points = problem.points
    if points is None or points.shape[1] not in (2, 3):
        return False
    counts = _quadrat_counts(points, points)
    least = PER_QUADRAT * LEAST_SHARE  # of the background alone, to a quadrat
    if not _clumped(counts) or (counts > 0).mean() < -np.expm1(-least):
        return False
    found = yield from dbscan.METHOD.run(problem, settings)
    noise = found.labels < 0
    largest = np.bincount(found.labels + 1)[1:].max(initial=0)
    if found.clusters < 2 or noise.mean() < LEAST_SHARE or largest > len(points) / 2:
        return False
    return _covers(_quadrat_counts(points[noise], points))
