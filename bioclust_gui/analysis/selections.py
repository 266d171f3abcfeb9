"""Filters that are made by pointing: a gate drawn on the plot, and rows picked one by one."""

from dataclasses import dataclass, replace

import numpy as np

from bioclust_gui.core.arrays import Bools, Floats, Ints
from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.filters import Filter
from bioclust_gui.core.rows import RowSet
from bioclust_gui.core.wording import counted
from bioclust_gui.core.work import Work
from bioclust_gui.pipeline.axes import Axis, Plane
from bioclust_gui.preparation.batch import Batch
from bioclust_gui.preparation.preprocessor import Preprocessor


@dataclass(frozen=True, eq=False)
class Picked(Filter):
    rows: RowSet
    total: int  # the rows of the data that they were picked from
    keep: bool

    def passing(self, dataset: Dataset) -> Bools:
        self.check_rows(dataset, self.total)
        return self.rows.mask(self.total) == self.keep

    def describe(self) -> str:
        return f"{'among' if self.keep else 'not among'} {counted(self.rows.count, 'chosen row')}"


@dataclass(frozen=True, eq=False)
class GateAxis:
    """A column as it was read, or else prepared values @ weights + offset."""

    title: str
    column: str
    weights: Floats | None
    offset: float
    cofactor: float = 0  # if the column is plotted as arcsinh

    def values(self, batch: Batch, rows: Ints) -> Floats:
        if self.weights is not None:
            return batch.values @ self.weights + self.offset
        values = batch.dataset.numbers([self.column])[rows, 0]
        return np.arcsinh(values / self.cofactor) if self.cofactor else values


@dataclass(frozen=True, eq=False)
class Gate(Picked):
    """A polygon on two axes. `rows` are those that it held when it was drawn."""

    corners: Floats
    x: GateAxis
    y: GateAxis
    preprocessor: Preprocessor

    def describe(self) -> str:
        x, y = (
            axis.title.split(" (")[0] if axis.title[:2] == "PC" else axis.title
            for axis in (self.x, self.y)
        )
        return f"{'inside' if self.keep else 'outside'} a gate on {x} and {y}"

    def redrawn(self, dataset: Dataset, preprocessor: Preprocessor) -> Work["Gate"]:
        """The same gate on other data."""
        from bioclust_gui.compute.polygon import inside

        batch = yield from preprocessor.transform(dataset)
        rows = batch.input_rows(np.ones(len(batch.values), dtype=bool))
        x, y = self.x.values(batch, rows), self.y.values(batch, rows)
        return replace(self, rows=RowSet(rows[inside(x, y, self.corners)]), total=dataset.rows)


def lassoed(plane: Plane, corners: Floats) -> Picked:
    """The rows in a polygon: a gate, if other data could be placed on the same axes."""
    from bioclust_gui.compute.polygon import inside

    prepared = plane.prepared
    within = inside(plane.x.values, plane.y.values, corners)
    rows, total = RowSet(prepared.input_rows(np.flatnonzero(within))), prepared.dataset.rows
    x, y = _gate_axis(plane.x), _gate_axis(plane.y)
    if x and y and prepared.preprocessor:
        return Gate(rows, total, True, corners, x, y, prepared.preprocessor)
    return Picked(rows, total, True)


def _gate_axis(axis: Axis) -> GateAxis | None:
    placeable = axis.column or (axis.weights is not None and axis.weights.any())
    return (
        GateAxis(axis.title, axis.column, axis.weights, axis.offset, axis.cofactor)
        if placeable
        else None
    )
