"""From points to observations: leave out flat columns, cut down very many, and draw a sample."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bioclust_gui.compute.centres.lloyd import own_costs
from bioclust_gui.compute.centres.rows import Rows, over_rows, sample
from bioclust_gui.compute.mixture.expectation import TILE
from bioclust_gui.compute.mixture.maximisation import TIED
from bioclust_gui.compute.mixture.mixture import Subspace
from bioclust_gui.compute.mixture.observations import Observations, variance_floors
from bioclust_gui.compute.pca import principal_components
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Work

MOST_AXES = 128  # of a covariance matrix
FARTHEST = 128  # rows that join every sample, so that a small, distant group is not missed
FLAT_VARIANCE = 1e-6  # what a flat column counts as having: scikit-learn's reg_covar


@dataclass(frozen=True, eq=False)
class Layout:
    rows: Rows
    subspace: Subspace
    drawn: Ints  # the sample on which starts are compared, which may be every row
    rare: Ints  # rows that are added to the sample, at the weight that their rarity gives them
    floors: Floats
    outside: float  # a row's mean log density in the directions that the subspace lacks

    def observations(self, rows: Ints) -> Observations:
        tiles = self.subspace.tiled(self.rows.points, rows)
        return Observations(tiles, len(rows), len(rows), self.floors)

    @cached_property
    def sample(self) -> Observations:
        found, drawn, rare = (
            self.observations(np.r_[self.drawn, self.rare]),
            len(self.drawn),
            len(self.rare),
        )
        if not rare:
            return found
        share = drawn / (len(self.rows) - rare)
        found.tiles[drawn // TILE :, 0] *= share
        return replace(found, weight=drawn + share * rare)


def holds_a_matrix(rows: int, columns: int) -> bool:
    """Whether a covariance matrix of all the columns can be estimated, and in good time."""
    return columns <= min(MOST_AXES, max(rows // 2, 1))


def _draw(rows: Rows, size: int, rng: np.random.Generator) -> Work[tuple[Ints, Ints]]:
    """A sample that fills whole tiles, and the rows that it must not miss."""
    order, points, size = rows.order, rows.points, -(-size // TILE) * TILE
    if len(rows) <= size * 9 // 8 + FARTHEST:
        return order, order[:0]
    if rows.distinct <= size // 8:
        rare = np.isin(order, rows.unique)
    else:
        middle = np.median(points[rows.sample(255, rng)], axis=0)[None]
        costs = np.empty(len(rows))
        shared = points, middle, np.zeros(len(rows), np.int32), 2, costs
        yield from over_rows(
            len(rows), points.shape[1] + 2, lambda *span: own_costs(*shared, *span)
        )
        rare = np.zeros(len(rows), bool)
        rare[costs[order].argpartition(-FARTHEST)[-FARTHEST:]] = True
    return sample(order[~rare], size, rng), order[rare]


def lay_out(rows: Rows, form: int, size: int, rng: np.random.Generator) -> Work[Layout]:
    points, (drawn, rare) = rows.points, (yield from _draw(rows, size, rng))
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
        return Layout(rows, subspace, drawn, rare, floors, outside)
    # The other directions share one variance, as in probabilistic PCA (Tipping and Bishop 1999).
    axes = min(MOST_AXES, math.isqrt(len(rows)), len(columns) - 1)
    varying = points[np.ix_(rows.order, columns)]
    found = yield from principal_components(varying, axes)
    assert found.mean is not None
    origin[columns], others = found.mean, len(columns) - axes
    left = varying.var(axis=0).sum() * max(1 - found.shares.sum(), 0) / others
    variance = max(left, floors.mean())
    outside -= others * (math.log(2 * math.pi * variance) + left / variance) / 2
    subspace = Subspace(origin, columns, found.directions)
    return Layout(rows, subspace, drawn, rare, np.full(axes, floors.mean()), outside)
