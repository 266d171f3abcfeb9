"""Steps for missing values: leave out rows that lack many, and fill the other gaps."""

from dataclasses import dataclass

import numpy as np

from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.dataset import RowNote
from bioclust_gui.core.wording import counted
from bioclust_gui.core.work import Work
from bioclust_gui.preparation.batch import Batch, Step


@dataclass(frozen=True, eq=False)
class DropIncomplete(Step):
    most: float  # the share of a row's values that may be missing

    def apply(self, batch: Batch) -> None:
        if not batch.had_gaps:
            return
        gaps = ~np.isfinite(batch.values)
        np.copyto(batch.writable(), np.nan, where=gaps)
        too_many = gaps.sum(axis=1) > self.most * len(batch.columns) + 1e-9
        if self.most:
            batch.leave_out(too_many, f"over {self.most:.0%} of its values are missing")
        else:
            batch.leave_out(too_many, "missing values", "missing")


@dataclass(frozen=True, eq=False)
class Impute(Step):
    """Fills each gap from the nearest donors. Rows without gaps need none, so none are kept."""

    donors: Floats | None = None
    mean: Floats | None = None
    spread: Floats | None = None

    @staticmethod
    def fit(values: Floats) -> "Impute":
        from bioclust_gui.compute.knn_impute import choose_donors

        return Impute(*choose_donors(values))

    def run(self, batch: Batch) -> Work[None]:
        if self.donors is None or self.mean is None or self.spread is None:
            return
        from bioclust_gui.compute.knn_impute import fill_gaps

        gaps = np.isnan(batch.values).sum(axis=1)
        for count in np.unique(gaps[gaps > 0]).tolist():
            text = f"{counted(count, 'missing value')} filled from the nearest rows"
            batch.filled.append(RowNote(text, batch.input_rows(gaps == count)))
        if gaps.any():
            yield from fill_gaps(batch.writable(), self.donors, self.mean, self.spread)


def has_gaps(batch: Batch) -> bool:
    return batch.had_gaps and bool(np.isnan(batch.values).any())
