"""A fitted mixture, and the subspace in which its Gaussians lie. Loading them loads no kernels."""

from dataclasses import dataclass, replace

import numpy as np

from bioclust_gui.compute.pca import product
from bioclust_gui.core.arrays import Floats, Ints, read_only
from bioclust_gui.core.work import Work


@dataclass(frozen=True, eq=False)
class Subspace:
    origin: Floats  # a point
    columns: Ints  # those that vary
    directions: Floats | None = None  # principal axes in those columns, if they are too many

    def along(self, vectors: Floats) -> Floats:
        """Vectors of the points' space, one to a line, in the subspace's coordinates."""
        kept = vectors.take(self.columns, axis=1)
        return kept if self.directions is None else product(kept, self.directions.T)

    def tiled(self, points: Floats, rows: Ints) -> Floats:
        from bioclust_gui.compute.mixture.expectation import tiled

        origin = self.origin
        if self.directions is not None or len(self.columns) < len(origin):
            points, rows = self.along(points[rows] - origin), np.arange(len(rows))
            origin = np.zeros(points.shape[1])
        return tiled(read_only(points), np.array(rows), read_only(origin))


@dataclass(frozen=True, eq=False)
class Mixture:
    form: str  # spherical, diagonal, tied or full
    subspace: Subspace
    weights: Floats
    means: Floats  # in the subspace
    factors: Floats  # as in Gaussians

    @property
    def centres(self) -> Floats:
        """The means, in the points' space."""
        directions = self.subspace.directions
        centres = np.tile(self.subspace.origin, (len(self.means), 1))
        offsets = self.means if directions is None else product(self.means, directions)
        centres[:, self.subspace.columns] += offsets
        return centres

    def covariances(self, axes: Floats) -> Floats:
        """Each component's covariance matrix along some axes of the points' space, one a line."""
        along = self.subspace.along(axes)
        turned = self.form in ("tied", "full")
        roots = product(along, self.factors) if turned else along * self.factors
        found = product(roots, roots.transpose(0, 2, 1))
        return np.broadcast_to(found, (len(self.weights), len(axes), len(axes)))

    def only(self, components: Ints) -> "Mixture":
        """Some of the components, in a new order."""
        factors = self.factors if self.form == "tied" else self.factors[components]
        weights, means = self.weights[components], self.means[components]
        return replace(self, weights=weights, means=means, factors=factors)

    def classify(self, points: Floats) -> Work[tuple[Ints, Floats]]:
        """Each row's most probable component, and that probability."""
        from bioclust_gui.compute.mixture.classification import classified

        return classified(self, points)
