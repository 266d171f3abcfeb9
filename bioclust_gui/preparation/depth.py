"""Steps that even out how deeply each sample was measured."""

from dataclasses import dataclass

import numpy as np

from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.preparation.batch import Batch, Step


@dataclass(frozen=True, eq=False)
class PerMillion(Step):
    factors: Floats | None  # for each column; None where the samples are the rows

    @staticmethod
    def fit(batch: Batch) -> "PerMillion":
        return PerMillion(None if batch.dataset.transposed else _factors(batch))

    @property
    def words(self) -> tuple[str, str]:
        return "counts per million", "Each sample was scaled to a million counts."

    def apply(self, batch: Batch) -> None:
        if (negative := batch.values < 0).any():
            raise InputError(
                f"Counts per million needs counts, but {batch.place(negative)}. Turn it off.",
                setting="per_million",
                remedy=Remedy("Turn it off", {"per_million": False}),
            )
        factors = _factors(batch)[:, None] if self.factors is None else self.factors
        batch.values = batch.values * factors


def _factors(batch: Batch) -> Floats:
    from bioclust_gui.compute.moments import mean_and_spread

    samples = batch.by_sample()
    totals = mean_and_spread(samples)[0] * (~np.isnan(samples)).sum(axis=0)
    return 1e6 / np.where(totals > 0, totals, 1)
