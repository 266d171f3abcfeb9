"""What follows from the distances between rows: linked pairs and representatives."""

from pathlib import Path

import numpy as np

from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.problem import Space
from bioclust_gui.core.result import Result
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.methods import METHODS
from bioclust_gui.pipeline.prepared import Prepared

MOST_CANDIDATES = 200


def drawn_links(prepared: Prepared, result: Result) -> Work[Ints | None]:
    """Edges for a plot whose layout only approximates the distances."""
    connectivity = METHODS[result.settings["method"]].connectivity
    if connectivity is None or prepared.problem.points is not None:
        return None
    return (yield from connectivity.skeleton(prepared.problem, result.settings))


def export_pairs(prepared: Prepared, result: Result, path: Path) -> Work[int]:
    from bioclust_gui.formats import export

    connectivity = METHODS[result.settings["method"]].connectivity
    assert connectivity is not None
    parts = (
        (prepared.input_rows(first), prepared.input_rows(second), distances)
        for first, second, distances in connectivity.pairs(prepared.problem, result.settings)
    )
    return (yield from export.export_pairs(result.dataset, parts, path))


def _most_central(space: Space, members: Ints) -> int:
    members = space.sound(members)  # poor coverage only looks central
    if len(members) <= 2:
        return int(members[0])
    sample = members[:: -(-len(members) // MOST_CANDIDATES)]
    distances = space.between(sample, sample)
    unreachable = np.isinf(distances)
    order = np.lexsort((np.where(unreachable, 0, distances).sum(axis=1), unreachable.sum(axis=1)))
    return int(sample[order[0]])


def representatives(prepared: Prepared, result: Result) -> Work[Ints]:
    """For each cluster, the input row that is closest to the others."""
    if result.medoids is not None:
        return result.medoids
    labels = prepared.narrowed(result.labels)
    order = np.argsort(labels, kind="stable")
    edges = np.searchsorted(labels[order], np.arange(1, result.clusters + 2))
    chosen = np.empty(result.clusters, dtype=np.int64)
    for index in range(result.clusters):
        members = order[edges[index] : edges[index + 1]]
        chosen[index] = _most_central(prepared.problem.space, members)
        yield Progress("Choosing representatives", index / result.clusters)
    return prepared.input_rows(chosen)


def export_representatives(prepared: Prepared, result: Result, path: Path) -> Work[int]:
    from bioclust_gui.formats import export

    rows = yield from representatives(prepared, result)
    return (yield from export.export_representatives(result, rows, path))
