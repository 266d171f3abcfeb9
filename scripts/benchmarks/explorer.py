"""The spanning tree and its cuts, DBSCAN, other distances, and data that strain a search."""

from functools import partial

import numpy as np

from benchmarks.report import Report, best_time
from benchmarks.threshold import assert_same, by_matrix, clumps, specks, uniform
from bioclust_gui import cluster
from bioclust_gui.compute.neighbours.hierarchy import Hierarchy
from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.space import Coordinates
from bioclust_gui.core.work import drain
from bioclust_gui.methods.problem import Problem
from bioclust_gui.metrics.measurements import space_of


def _tree(points: Floats) -> Hierarchy:
    return drain(Problem(space_of(Coordinates(points, "euclidean")), points).mst())


def _spanning_trees(report: Report) -> None:
    from quitefastmst import mst_euclid

    report.heading("The spanning tree behind the live cut-off")
    for make, rows, columns in (
        (clumps, 1_000_000, 2),
        (uniform, 1_000_000, 2),
        (clumps, 1_000_000, 3),
        (clumps, 50_000, 10),
    ):
        points = make(rows, columns)
        tree, peer = _tree(points), partial(mst_euclid, points)
        assert np.allclose(tree.lengths, peer()[0], rtol=1e-12, atol=0)
        case = f"{make.__name__}, {rows:,} x {columns}"
        report.race(case, partial(_tree, points), {"quitefastmst": peer}, 1)
        if columns == 3:
            cut_offs = np.quantile(tree.lengths, [0, 0.25, 0.5, 0.75, 1])
            slowest = max(best_time(partial(tree.labels, cut_off, 1)) for cut_off in cut_offs)
            report.at_most("Labels at a new cut-off, a million rows", slowest * 1e3, 15, "ms")


def _dbscan(report: Report) -> None:
    from dbscan import DBSCAN as package
    from sklearn.cluster import DBSCAN

    report.heading("DBSCAN")
    for make, rows, columns, eps, min_samples in (
        (clumps, 500_000, 2, 0.002, 5),
        (specks, 200_000, 3, 0.001, 15),
        (clumps, 30_000, 10, 0.25, 5),
        (clumps, 20_000, 50, 0.85, 5),
        (uniform, 20_000, 30, 1.32, 5),
    ):
        points = make(rows, columns)
        ours = partial(cluster, points, eps=eps, min_samples=min_samples)
        peer = partial(DBSCAN(eps, min_samples=min_samples, n_jobs=-1).fit, points)
        labels, theirs = ours().labels, peer()
        assert np.array_equal(labels == 0, theirs.labels_ < 0)
        assert_same(*(one[theirs.core_sample_indices_] for one in (labels, theirs.labels_)))
        case = f"{make.__name__}, {rows:,} x {columns}, eps {eps}"
        report.race(case, ours, {"scikit-learn": peer}, 5)
        if columns <= 3:  # the package's grid is hopeless in many columns
            report.race(case, ours, {"dbscan": partial(package, points, eps, min_samples)}, 1)
    points = clumps(1_000_000, 2)
    for eps in (0.004, 0.1):  # too many close pairs for scikit-learn to hold
        peers = {"dbscan": partial(package, points, eps, 5)}
        report.race(
            f"clumps, 1,000,000 x 2, eps {eps}", partial(cluster, points, eps=eps), peers, 1
        )


def _other_data(report: Report) -> None:
    report.heading("Other distances and awkward data")
    rng = np.random.default_rng(0)
    genes = rng.normal(size=(40, 60))[rng.integers(0, 40, 20_000)] + rng.normal(size=(20_000, 60))
    ours = partial(cluster, genes, threshold=0.3, metric="pearson")
    peer = partial(by_matrix, genes, 0.3, "correlation")
    assert_same(ours().labels, peer())
    report.race("Pearson, 20,000 x 60", ours, {"scipy pdist": peer}, 5)
    awkward = {
        "500,000 rows at 5 places": rng.random((5, 3))[rng.integers(0, 5, 500_000)],
        "500,000 rows on a line": rng.random((500_000, 1)) * [1, 2, 3],
        "490,000 rows on a grid": np.indices((700, 700)).reshape(2, -1).T * 0.1,
        "200,000 x 100 at 500 places": rng.random((500, 100))[rng.integers(0, 500, 200_000)],
        "5,000 x 500": clumps(5_000, 500),
    }
    for case, points in awkward.items():
        for method in ("threshold", "dbscan"):
            seconds = best_time(partial(cluster, points, method=method))
            report.at_most(f"{case}, {method} with a suggested distance", seconds, 3, "s")


def run(report: Report) -> None:
    _spanning_trees(report)
    _dbscan(report)
    _other_data(report)
