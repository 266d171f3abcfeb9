"""The k-nearest-neighbour graph, under any distance."""

from dataclasses import dataclass

import numpy as np

from bioclust_gui.compute.jit import bare_kernel
from bioclust_gui.compute.neighbours.leaf_search import FINDING
from bioclust_gui.compute.neighbours.spatial import Spatial, search_in
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.space import Space
from bioclust_gui.core.work import Progress, Work


@dataclass(frozen=True, eq=False)
class NeighbourGraph:
    """A line for each row, nearest first and without the row itself. Never written to.

    If too few rows are at a finite distance, the line ends in -1 and infinity.
    """

    indices: Ints
    distances: Floats
    recall: float | None = None  # the measured share of true neighbours; None if it is exact

    @property
    def remarks(self) -> tuple[str, ...]:
        if self.recall is None:
            return ()
        return (
            f"The neighbour graph is approximate. In a sample of rows it held {self.recall:.1%} "
            "of the true nearest neighbours (its recall).",
        )


def neighbour_graph(space: Space, order: Ints, k: int) -> Work[NeighbourGraph]:
    """Ties follow from the order of all rows, and not from their numbers."""
    k = min(k, space.rows - 1)
    rows = order.astype(np.int32)
    yield Progress(FINDING, 0)
    search, recall = search_in(space), None
    if isinstance(search, Spatial):
        pruning, recall = yield from search.pruning_for(rows, k + 1)
        found, lengths = yield from search.neighbours(rows, rows, k + 1, pruning)
    else:
        found, lengths = yield from search.neighbours(rows, rows, k + 1)
    graph = NeighbourGraph(np.empty((space.rows, k), np.int32), np.empty((space.rows, k)), recall)
    _drop_selves(rows, found, lengths, graph.indices, graph.distances)
    return graph


@bare_kernel
def _drop_selves(
    rows: Ints, found: Ints, lengths: Floats, indices: Ints, distances: Floats
) -> None:
    """A row with many copies may not be on its own list, which then loses its last entry."""
    for line in range(len(rows)):
        row, source = rows[line], 0
        for rank in range(indices.shape[1]):
            source += found[line, source] == row
            indices[row, rank], distances[row, rank] = found[line, source], lengths[line, source]
            source += 1
