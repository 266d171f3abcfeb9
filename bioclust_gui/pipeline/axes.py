"""The axes on which clustered rows can be plotted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.wording import counted, plural, shared_unit
from bioclust_gui.core.work import Work
from bioclust_gui.datatypes.coordinates import positions
from bioclust_gui.methods.problem import Problem
from bioclust_gui.metrics import METRICS
from bioclust_gui.pipeline.centre_places import MOST_CENTRES, standing_rows
from bioclust_gui.pipeline.network import Network, network_of
from bioclust_gui.pipeline.prepared import Prepared
from bioclust_gui.pipeline.umap import umap_of

if TYPE_CHECKING:
    from bioclust_gui.compute.pca import Projection

COMPONENTS = 3
MOST_OPENING_AS_NETWORK, MOST_IN_NETWORK = 2000, 4000  # rows


@dataclass(frozen=True, eq=False)
class Axis:
    title: str
    values: Floats  # for each clustered row
    weights: Floats | None = None  # values = points @ weights + offset, where that holds
    offset: float = 0.0
    cofactor: float = 0  # if that column is plotted as arcsinh
    column: str = ""  # if the values are simply those of a column that is not clustered

    @cached_property
    def extent(self) -> tuple[float, float]:
        low, high = np.fmin.reduce(self.values), np.fmax.reduce(self.values)
        return (float(low), float(high)) if low <= high else (0.0, 1.0)


@dataclass(frozen=True, eq=False)
class Plane:
    prepared: Prepared
    x: Axis
    y: Axis
    note: str = ""
    # Plot units for each clustered unit, if the plot shows the whole clustered space.
    stretch: tuple[float, float] | None = None
    # The stretch along each axis that stands for one and the same distance, if there is such.
    scale: tuple[float, float] | None = None
    length_unit: str | None = None  # if the axes are positions; "" where they name no unit
    network: Network | None = None
    by_members: bool = False  # whether a centre has no place but among its members

    def positions(self, rows: Ints) -> Floats:
        return np.stack([self.x.values[rows], self.y.values[rows]], axis=-1)

    def place(
        self, centres: Floats | None, medoids: Ints | None, labels: Ints | None = None
    ) -> Floats | None:
        """Where centres lie on the plot, or None if an axis is not part of the clustered space."""
        if medoids is not None:
            return self.positions(medoids)
        points = self.prepared.problem.points
        if self.by_members and points is not None and centres is not None:
            if len(centres) > MOST_CENTRES:
                return None
            return self.positions(
                standing_rows(self.x.values, self.y.values, points, centres, labels)
            )
        if centres is None or self.x.weights is None or self.y.weights is None:
            return None
        weights = np.column_stack([self.x.weights, self.y.weights])
        return centres @ weights + (self.x.offset, self.y.offset)

    def moved(self, centre: Floats, x: float, y: float) -> Floats:
        """The point nearest to a centre that is plotted at (x, y)."""
        weights = np.array([self.x.weights, self.y.weights], dtype=float)
        shortfall = np.array([x - self.x.offset, y - self.y.offset]) - weights @ centre
        lengths = np.linalg.norm(weights, axis=1).clip(1e-300)
        return centre + np.linalg.pinv(weights / lengths[:, None]) @ (shortfall / lengths)


@dataclass(frozen=True)
class Layout:
    """A picture that is chosen as a whole, since neither of its axes means anything alone."""

    label: str
    plane: Callable[[Prepared], Work[Plane]]
    offered: Callable[[Prepared], bool]
    opens: Callable[[Prepared], bool] = lambda prepared: False  # whether it is the first view
    slow: bool = False  # if so, only the window opens with it, and shows other axes meanwhile


AxisKey = int | str | None  # a principal axis, a column's name, or rows spread out at random
Axes = Layout | tuple[AxisKey, AxisKey]


def _by_distances(prepared: Prepared) -> bool:
    """Whether only a layout of the distances themselves can show them."""
    return prepared.problem.space.coordinates is None


def _principal_coordinates(problem: Problem) -> Work["Projection"]:
    from bioclust_gui.compute.pca import principal_coordinates

    return principal_coordinates(problem.space)


def _network_plane(prepared: Prepared) -> Work[Plane]:
    network = yield from prepared.problem.cached(network_of)
    note = "Minimum spanning tree, with distances on the links."
    if network.shortened.any():
        note += " Dashed links are shortened."
    if len(network.places) < len(network.nodes):
        note += f" {plural(prepared.noun).capitalize()} at distance 0 share a circle."
    x, y = (Axis("", values.copy()) for values in network.positions.T)
    return Plane(prepared, x, y, note, scale=(1, 1), network=network)


def _opens_as_network(prepared: Prepared) -> bool:
    """Sequences, alleles and given distances have no measurements to plot."""
    problem, metric = prepared.problem, METRICS.get(str(prepared.settings["metric"]))
    unmeasured = problem.points is None or bool(metric and metric.categorical)
    return unmeasured and problem.space.rows <= MOST_OPENING_AS_NETWORK


def umap_plane(prepared: Prepared, positions: np.ndarray, sample: int = 0) -> Plane:
    """From the positions of the clustered rows."""
    note = "Neighbours stay close, but the sizes of islands and the gaps between them mean little."
    if sample:
        note += f" Laid out from {counted(sample, prepared.noun)}; the rest are placed among them."
    x, y = (Axis(f"UMAP {at + 1}", positions[:, at].astype(np.float64)) for at in range(2))
    return Plane(prepared, x, y, note, scale=(1, 1), by_members=True)


def _laid_out(prepared: Prepared) -> Work[Plane]:
    umap = yield from umap_of(prepared)
    return umap_plane(prepared, umap.positions, umap.sample)


def _opens_as_umap(prepared: Prepared) -> bool:
    points = prepared.problem.points
    cells = prepared.data_type.name in ("single-cell", "cytometry")
    return cells and points is not None and points.shape[1] > 2


UMAP = Layout("UMAP", _laid_out, lambda prepared: True, _opens_as_umap, slow=True)
LAYOUTS = (
    Layout(
        "Network",
        _network_plane,
        lambda prepared: _by_distances(prepared) and prepared.problem.space.rows <= MOST_IN_NETWORK,
        _opens_as_network,
    ),
    UMAP,
)


def layouts_for(prepared: Prepared) -> list[Layout]:
    return [layout for layout in LAYOUTS if layout.offered(prepared)]


def opening_layout(prepared: Prepared) -> Layout | None:
    return next((layout for layout in layouts_for(prepared) if layout.opens(prepared)), None)


def axis_choices(prepared: Prepared) -> list[tuple[str, AxisKey]]:
    """What can be plotted, with the default X and Y first."""
    if prepared.problem.points is None:
        return [(f"Principal coordinate {axis + 1}", axis) for axis in range(COMPONENTS)]
    clustered = set(prepared.columns)
    others = [name for name in prepared.dataset.numeric if name not in clustered]
    choices: list[tuple[str, AxisKey]] = [(name, name) for name in (*prepared.columns, *others)]
    if len(clustered) == 1:
        choices.insert(1, ("Spread out", None))
    elif len(clustered) > 2:
        kind = "coordinate" if _by_distances(prepared) else "component"
        at = len(clustered) * prepared.data_type.spatial
        choices[at:at] = [(f"Principal {kind} {axis + 1}", axis) for axis in range(COMPONENTS)]
    return choices


def principal_axis(prepared: Prepared, index: int) -> Work[tuple[Axis, float, str]]:
    """A principal axis, its share of the variance, and what the layout rests on."""
    problem = prepared.problem
    apart = _by_distances(prepared) and problem.points is not None
    found = yield from (problem.cached(_principal_coordinates) if apart else problem.pca())
    name = f"{'PCo' if _by_distances(prepared) else 'PC'}{index + 1}"
    if index >= len(found.scores):
        return Axis(name, np.zeros(problem.space.rows)), 0.0, ""
    share = float(found.shares[index])
    weights = None if found.directions is None else found.directions[index]
    offset = 0.0 if weights is None else -float(weights @ found.mean)
    basis = f", laid out from {found.landmarks} landmarks" if found.landmarks else ""
    return (
        Axis(f"{name} ({share:.1%} of variance)", found.scores[index], weights, offset),
        share,
        basis,
    )


def _column_axis(prepared: Prepared, name: str | None) -> Axis:
    points, units = prepared.problem.points, prepared.units
    assert points is not None and units is not None
    weights = np.zeros(points.shape[1])
    if name is None:
        spread = np.random.default_rng(0).uniform(-1, 1, len(points))
        return Axis("Spread out at random", spread, weights)
    if name not in prepared.columns:
        values = prepared.narrowed(prepared.dataset.numbers([name])[:, 0])
        values = np.where(np.isfinite(values), values, np.nan)
        if cofactor := prepared.data_type.compressed(prepared.dataset).get(name):
            return Axis(
                f"{name}, arcsinh", np.arcsinh(values / cofactor), cofactor=cofactor, column=name
            )
        return _readable(Axis(name, values, column=name))
    column = prepared.columns.index(name)
    weights[column], offset = units.spread[column], float(units.shift[column])
    values = points[:, column] * weights[column] + offset
    return _readable(Axis(units.title(column, name), values, weights, offset))


def _readable(axis: Axis) -> Axis:
    """Values near the limits of floating point are plotted in units of a power of ten."""
    largest = max(map(abs, axis.extent))
    if largest == 0 or 1e-30 < largest < 1e30:
        return axis
    unit = 10.0 ** np.floor(np.log10(largest)).clip(-307)
    weights = None if axis.weights is None else axis.weights / unit
    return Axis(f"{axis.title} (× {unit:.0e})", axis.values / unit, weights, axis.offset / unit)


def _length_unit(prepared: Prepared, keys: tuple[AxisKey, AxisKey], axes: list[Axis]) -> str | None:
    names = [axis.title for axis in axes]
    in_space = set(positions(prepared.dataset.features)) if prepared.data_type.spatial else set()
    return shared_unit(names) if list(keys) == names and in_space >= set(names) else None


def _scale(
    prepared: Prepared, keys: tuple[AxisKey, AxisKey], axes: list[Axis], whole: bool
) -> tuple[float, float] | None:
    """Where the plot is the whole clustered space, its distances count before the columns' unit."""
    if all(isinstance(key, int) for key in keys):
        return 1, 1
    names = [axis.title for axis in axes]
    if not whole and list(keys) == names and shared_unit(names):
        return 1, 1
    if all(key in prepared.columns for key in keys):
        return _spreads(axes)
    return None


def _spreads(axes: list[Axis]) -> tuple[float, float]:
    across, up = (float(np.sum(axis.weights)) or 1.0 for axis in axes)  # type: ignore[arg-type]
    return across, up


def plane_for(prepared: Prepared, keys: Axes | None = None) -> Work[Plane]:
    if keys is None and (opening := opening_layout(prepared)) and not opening.slow:
        keys = opening
    if isinstance(keys, Layout):
        return (yield from keys.plane(prepared))
    if keys is None:
        (_, first), (_, second) = axis_choices(prepared)[:2]
        keys = first, second
    axes, shares, basis = [], {}, ""
    for key in keys:
        if isinstance(key, int):
            axis, shares[key], basis = yield from principal_axis(prepared, key)
        else:
            axis = _column_axis(prepared, key)
        axes.append(axis)
    note, stretch = "", None
    if shares and _by_distances(prepared):
        note = f"This picture keeps {sum(shares.values()):.0%} of the squared distances{basis}."
    elif not shares and keys[0] != keys[1] and set(keys) - {None} == set(prepared.columns):
        stretch = _spreads(axes)
    scale, unit = _scale(prepared, keys, axes, bool(stretch)), _length_unit(prepared, keys, axes)
    return Plane(prepared, axes[0], axes[1], note, stretch, scale if unit is None else (1, 1), unit)
