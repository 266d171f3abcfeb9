"""The distance between allele profiles, under the rules for poor sequences."""

from functools import partial

import numpy as np

from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.space import Space
from bioclust_gui.core.work import Work
from bioclust_gui.metrics.measurements import sorted_rows
from bioclust_gui.metrics.metric import Metric
from bioclust_gui.metrics.sequences import MIN_OVERLAP, Coverage


def _build(dataset: Dataset, points: Floats | None, unit: float, recipe: Recipe) -> Work[Space]:
    from bioclust_gui.compute.alleles import coded, differences

    yield from ()
    assert points is not None
    profiles = coded(points)
    loci = int(np.count_nonzero(profiles.any(axis=0)))
    coverage = Coverage.of(np.count_nonzero(profiles, axis=1), loci, recipe, "loci")
    return coverage.space(
        partial(differences, profiles, coverage.needed),
        counts=True,
        seconds_per_pair=2e-8 + 1e-10 * loci,
        sorted_rows=partial(sorted_rows, points),
    )


METRIC = Metric(
    "alleles",
    "Differing alleles",
    "The number of loci that are called in both and differ. For MLST and cgMLST.",
    _build,
    parameters=(MIN_OVERLAP,),
    allows_negative=False,
    categorical=True,
    unit="alleles",
)
