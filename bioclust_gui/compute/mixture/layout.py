"""From points to observations: leave out flat columns, cut down very many, and draw a sample."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bioclust_gui.compute.centres.rows import Rows
from bioclust_gui.compute.mixture.maximisation import TIED
from bioclust_gui.compute.mixture.mixture import Subspace
from bioclust_gui.compute.mixture.observations import Observations, variance_floors
from bioclust_gui.compute.pca import principal_components
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Work

MOST_AXES = 128  # of a covariance matrix
FLAT_VARIANCE = 1e-6  # what a flat column counts as having: scikit-learn's reg_covar


@dataclass(frozen=True, eq=False)
class Layout:
    rows: Rows
    subspace: Subspace
    drawn: Ints  # the sample on which starts are compared, which may be every row
    floors: Floats
    outside: float  # a row's mean log density in the directions that the subspace lacks

    def observations(self, rows: Ints) -> Observations:
        return Observations(self.subspace.tiled(self.rows.points, rows), len(rows), self.floors)

    @cached_property
    def sample(self) -> Observations:
        return self.observations(self.drawn)


def holds_a_matrix(rows: int, columns: int) -> bool:
    """Whether a covariance matrix of all the columns can be estimated, and in good time."""
    return columns <= min(MOST_AXES, max(rows // 2, 1))


def lay_out(rows: Rows, form: int, size: int, rng: np.random.Generator) -> Work[Layout]:
    points, drawn = rows.points, rows.sample(size, rng)
    if len(drawn) < len(rows) and rows.distinct <= size // 4:  # a sample could miss some of them
        drawn = np.concatenate((drawn, rows.unique))
    ascending = np.sort(points[drawn].T.copy())
    origin, floors = ascending[:, len(drawn) // 2].copy(), variance_floors(ascending)
    if len(unseen := np.flatnonzero(floors == 0)):
        floors[unseen] = np.ptp(points[:, unseen], axis=0) ** 2 / (2 * np.pi)
    columns = np.flatnonzero(floors)
    if not len(columns):
        columns, floors[0] = np.arange(1), FLAT_VARIANCE
    outside = -(len(floors) - len(columns)) * math.log(2 * math.pi * FLAT_VARIANCE) / 2
    subspace, floors = Subspace(origin, columns), floors[columns]
    if form < TIED or holds_a_matrix(len(rows), len(columns)):
        return Layout(rows, subspace, drawn, floors, outside)
    # The other directions share one variance, as in probabilistic PCA (Tipping and Bishop 1999).
    varying, axes = points[np.ix_(rows.order, columns)], min(MOST_AXES, max(len(rows) // 4, 1))
    found = yield from principal_components(varying, axes)
    assert found.mean is not None
    origin[columns], others = found.mean, len(columns) - axes
    left = varying.var(axis=0).sum() * max(1 - found.shares.sum(), 0) / others
    variance = max(left, floors.mean())
    outside -= others * (math.log(2 * math.pi * variance) + left / variance) / 2
    subspace = Subspace(origin, columns, found.directions)
    return Layout(rows, subspace, drawn, np.full(axes, floors.mean()), outside)
