"""HDBSCAN against fast_hdbscan, and neighbours with Leiden against scanpy."""

import warnings
from functools import partial

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.report import Report, best_time
from benchmarks.threshold import clumps, specks
from bioclust_gui import cluster
from bioclust_gui.core.arrays import Floats, Ints


def cells(rows: int, columns: int) -> Floats:
    """Twelve groups of unlike size, whose differences fade along the columns as components' do."""
    rng = np.random.default_rng(0)
    centres = rng.normal(0, 3, (12, columns)) / np.sqrt(1 + np.arange(columns) / 3)
    return rng.normal(centres[rng.choice(12, rows, p=rng.dirichlet(np.full(12, 3)))])


DENSITY = ((cells, 300_000, 2, 300), (specks, 300_000, 2, 15), (clumps, 300_000, 3, 300))
DENSITY += ((cells, 40_000, 10, 100), (cells, 10_000, 50, 50))
_MIN_SAMPLES = 10


def _by_fast_hdbscan(points: Floats, min_size: int) -> Ints:
    from fast_hdbscan import HDBSCAN

    # Its min_samples leaves out the row itself.
    return HDBSCAN(min_cluster_size=min_size, min_samples=_MIN_SAMPLES - 1).fit_predict(points)


def _by_scanpy(points: Floats) -> Ints:
    import scanpy

    data = scanpy.AnnData(points.astype(np.float32))
    scanpy.settings.n_jobs = -1
    scanpy.pp.neighbors(data, n_neighbors=15, use_rep="X")
    scanpy.tl.leiden(data, flavor="igraph", n_iterations=2)
    return data.obs["leiden"].cat.codes.to_numpy()


def run(report: Report) -> None:
    warnings.simplefilter("ignore", FutureWarning)
    plain = partial(cluster, scale="none", transform="none")
    report.heading("HDBSCAN")
    for make, rows, columns, min_size in DENSITY:
        points = make(rows, columns)
        ours = partial(plain, points, "hdbscan", min_size=min_size, min_samples=_MIN_SAMPLES)
        theirs = partial(_by_fast_hdbscan, points, min_size)
        agreement = adjusted_rand_score(ours().labels, theirs())
        case = f"{make.__name__}, {rows:,} x {columns}, agreeing at {agreement:.3f}"
        report.race(case, ours, {"fast_hdbscan": theirs}, 2)
    report.mean(3)
    report.heading("Neighbours and Leiden")
    for rows in (10_000, 50_000):
        points = cells(rows, 30)
        ours = partial(plain, points, "leiden")
        agreement = adjusted_rand_score(ours(resolution=1).labels, _by_scanpy(points))
        peers, case = {"scanpy": best_time(partial(_by_scanpy, points))}, f"cells, {rows:,} x 30"
        given = best_time(partial(ours, resolution=1))
        report.compare(f"{case}, resolution 1, agreeing at {agreement:.3f}", given, peers, 2)
        report.compare(f"{case}, with the sweep of 14 resolutions", best_time(ours), peers, 1)
