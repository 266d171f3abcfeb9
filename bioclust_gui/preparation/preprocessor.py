"""The fitted steps, which prepare any data with the same columns in the same way."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.preparation.batch import Batch, Step
from bioclust_gui.preparation.missing import Impute
from bioclust_gui.preparation.scaling import StandardiseColumns, StandardiseRows, Unscaled
from bioclust_gui.preparation.transform import Transform
from bioclust_gui.preparation.units import Units
from bioclust_gui.preparation.variable_genes import VariableColumns

PREPARING = Progress("Preparing the data")


@dataclass(frozen=True, eq=False)
class Preprocessor:
    columns: tuple[str, ...]  # that it reads
    steps: tuple[Step, ...]

    def transform(self, dataset: Dataset, rows: Ints | None = None) -> Work[Batch]:
        batch = Batch(dataset, self.columns, rows)
        for step in self.steps:
            yield PREPARING
            yield from batch.take(step)
        return batch

    def with_donors(self, dataset: Dataset, rows: Ints | None) -> Work["Preprocessor"]:
        """Able to fill gaps even if the rows that it was fitted on, given here, had none."""
        steps = list(self.steps)
        for at, step in enumerate(steps):
            if isinstance(step, Impute) and step.donors is None:
                batch = yield from replace(self, steps=self.steps[:at]).transform(dataset, rows)
                steps[at] = Impute.fit(batch.values)
        return replace(self, steps=tuple(steps))

    @cached_property
    def units(self) -> Units:
        width = len(self.columns)
        transform, unit = Transform("none", 1.0, np.zeros(width, dtype=bool)), 1.0
        scaling: StandardiseColumns | None = None
        for step in self.steps:
            match step:
                case Transform():
                    transform = step
                case VariableColumns():
                    width = len(step.kept)
                    transform = replace(transform, columns=transform.columns[step.kept])
                case StandardiseColumns():
                    scaling = step
                case Unscaled():
                    unit = step.unit
        if scaling:
            return Units(transform, scaling.mean, scaling.spread, by_row=False)
        by_row = any(isinstance(step, StandardiseRows) for step in self.steps)
        return Units(transform, np.zeros(width), np.full(width, unit), by_row, unit)
