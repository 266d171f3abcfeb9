"""Each cluster's best markers, and how all the clusters express them."""

from dataclasses import dataclass

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.result import Result
from bioclust_gui.core.work import Work
from bioclust_gui.pipeline.markers import markers
from bioclust_gui.pipeline.prepared import Prepared

MOST_CLUSTERS, MOST_GENES, MOST_EACH = 40, 40, 5


@dataclass(frozen=True, eq=False)
class Dots:
    """Each array is clusters by genes."""

    genes: tuple[str, ...]
    owners: Ints  # for each gene, the position of the cluster that it marks
    level: Floats  # the mean, from 0 in the gene's lowest cluster to 1 in its highest
    detected: Floats
    sampled: int


def dots(prepared: Prepared, result: Result) -> Work[Dots]:
    found = yield from markers(prepared, result)
    count = min(len(found.mean), MOST_CLUSTERS)
    each = min(max(MOST_GENES // count, 1), MOST_EACH)
    owner: dict[int, int] = {}  # a gene is shown once, for the first cluster that it marks
    for cluster, best in enumerate(found.top(MOST_GENES + each)[:count].tolist()):
        free = [gene for gene in best if gene not in owner and found.auc[cluster, gene] > 0.5]
        owner |= dict.fromkeys(free[:each], cluster)
    mean = np.nan_to_num(found.mean[:count, list(owner)])
    spread = np.ptp(mean, axis=0)
    return Dots(
        tuple(found.features[gene] for gene in owner),
        np.array(list(owner.values()), np.int64),
        (mean - mean.min(axis=0)) / np.where(spread > 0, spread, 1),
        np.nan_to_num(found.detected[:count, list(owner)]),
        found.sampled,
    )
