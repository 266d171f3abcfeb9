"""The way from the data's units to the clustered space, and back."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bioclust_gui.core.arrays import Floats
from bioclust_gui.preparation.scaling import standardise_rows
from bioclust_gui.preparation.transform import Transform


@dataclass(frozen=True, eq=False)
class Units:
    transform: Transform
    shift: Floats  # a transformed value is a clustered value times spread, plus shift
    spread: Floats
    by_row: bool
    unit: float = 1.0  # the true size of one clustered unit, where extreme values were tamed

    @cached_property
    def unchanged(self) -> bool:
        """Whether the clustered values are the data's own."""
        scaled = self.by_row or np.count_nonzero(self.shift) or np.count_nonzero(self.spread != 1)
        return not scaled and self.transform.name == "none"

    def restored(self, points: Floats) -> Floats:
        """Clustered points in the data's units. Row scaling cannot be undone, so it stays."""
        if self.by_row:
            return points - points.mean(axis=1, keepdims=True)
        if self.unchanged:
            return points
        values = points * self.spread + self.shift
        values[np.abs(values) < 1e-13 * np.abs(self.shift)] = 0  # all that is left is rounding
        return self.transform.undone(values)

    def clustered(self, values: Floats) -> Floats:
        """The reverse of `restored`. Values outside the transform's reach become NaN."""
        points = np.array(values, dtype=np.float64)
        if self.unchanged:
            return points
        if self.by_row and np.allclose(points.mean(axis=1), 0, atol=1e-4):
            return points  # z-scores already
        with np.errstate(all="ignore"):
            self.transform.in_place(points)
            if self.by_row:
                standardise_rows(points)
            return (points - self.shift) / self.spread

    def title(self, column: int, name: str) -> str:
        """A column's name with the units in which it is plotted."""
        if self.by_row:
            return f"{name}, z-score within row"
        return f"{name}, {self.transform.unit}" if self.transform.columns[column] else name
