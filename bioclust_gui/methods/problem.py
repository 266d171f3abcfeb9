"""What a method is given. Rows here are the clustered rows only, counted from 0."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.space import Space
from bioclust_gui.core.work import Work

if TYPE_CHECKING:
    from bioclust_gui.compute.centres.lloyd import Geometry
    from bioclust_gui.compute.neighbours.graph import NeighbourGraph
    from bioclust_gui.compute.neighbours.hierarchy import Hierarchy
    from bioclust_gui.compute.pca import Projection

T = TypeVar("T")
_MOST_KEPT = 2000  # rows whose distances are all kept
_GRAPHS_KEPT = 2
_COSTLY = 1e-7  # seconds for one pair


@dataclass
class _Cache:
    pca: "Projection | None" = None
    mst: "Hierarchy | None" = None
    knn: "dict[int, NeighbourGraph]" = field(default_factory=dict)
    matrix: Floats | None = None
    geometries: "dict[str, Geometry]" = field(default_factory=dict)
    latest: dict[Callable[..., Any], tuple[tuple[Hashable, ...], Any]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Problem:
    """Costly by-products are worked out once, and shared by every run and view of these rows."""

    space: Space
    points: Floats | None  # prepared values: finite, C order, never written to; None for sequences
    # Extreme values are brought near 1 by a power of two, so that squares stay finite.
    # Points times unit are the true values. The space's distances are always true.
    unit: float = 1.0
    watched: bool = False  # whether anyone wants frames; never changes the answer
    prefer: tuple[str, ...] = ()  # the methods worth trying on such data, best first; () for all
    spatial: bool = False  # whether the points are places in a field
    cache: _Cache = field(default_factory=_Cache, repr=False)

    def among(self, rows: Ints) -> "Problem":
        """The problem of some rows, which may repeat."""
        from bioclust_gui.compute.centres.pairs import among

        space, located = among(self.space, rows), self.space.coordinates
        if space.coordinates and located and located.points is self.points:
            return Problem(space, space.coordinates.points, self.unit)
        return Problem(space, None if self.points is None else self.points[rows], self.unit)

    def pca(self) -> Work["Projection"]:
        """The leading principal components or, of distances alone, principal coordinates."""
        from bioclust_gui.compute.pca import principal_components, principal_coordinates

        if self.cache.pca is None:
            self.cache.pca = yield from (
                principal_coordinates(self.space)
                if self.points is None
                else principal_components(self.points)
            )
        return self.cache.pca

    def mst(self) -> Work["Hierarchy"]:
        """The minimum spanning tree."""
        from bioclust_gui.compute.neighbours.clusters import forest

        if self.cache.mst is None:
            self.cache.mst = yield from forest((yield from self.tabulated()))
        return self.cache.mst

    def knn(self, k: int) -> Work["NeighbourGraph"]:
        """Each row's k nearest other rows, or all the others if there are fewer."""
        from bioclust_gui.compute.neighbours.graph import neighbour_graph

        # A longer graph is not cut short, as it may be approximate or settle ties differently.
        kept = self.cache.knn
        if k not in kept:
            space = self.space if self.space.coordinates else (yield from self.tabulated())
            kept[k] = yield from neighbour_graph(space, self.order(), k)
            if len(kept) > _GRAPHS_KEPT:
                del kept[next(iter(kept))]
        return kept[k]

    def tabulated(self) -> Work[Space]:
        """For work that searches many times: a few costly distances are measured once and kept."""
        from bioclust_gui.compute.neighbours.exhaustive import Exhaustive

        space = self.space
        if space.rows > _MOST_KEPT or space.seconds_per_pair < _COSTLY:
            return space
        if self.cache.matrix is None:
            self.cache.matrix = yield from Exhaustive(space).matrix()
        matrix = self.cache.matrix
        return Space(
            space.rows,
            lambda first, second: matrix[np.ix_(first, second)],
            weak=space.weak,
            sorted_rows=space.sorted_rows,
        )

    def geometry(self, metric: str = "euclidean") -> "Geometry":
        """The points as Lloyd's algorithm takes them, for means or, under Manhattan, medians."""
        from bioclust_gui.compute.centres.means import Means
        from bioclust_gui.compute.centres.medians import Medians

        assert self.points is not None
        if metric not in self.cache.geometries:
            self.cache.geometries[metric] = (Means if metric == "euclidean" else Medians)(
                self.points
            )
        return self.cache.geometries[metric]

    def order(self) -> Ints:
        """All rows, in an order that owes nothing to the file's wherever that is possible."""
        if self.points is not None:
            return self.geometry().order
        space = self.space
        return space.sorted_rows() if space.sorted_rows else np.arange(space.rows)

    def cached(self, work: Callable[..., Work[T]], *arguments: Hashable) -> Work[T]:
        """What `work(self, *arguments)` gives. Each function's latest answer is kept."""
        kept = self.cache.latest.get(work)
        if kept is None or kept[0] != arguments:
            kept = self.cache.latest[work] = arguments, (yield from work(self, *arguments))
        return kept[1]
