"""The full-covariance mixture at a given k, against scikit-learn, at no worse a likelihood."""

import time
from functools import partial

import numpy as np
from sklearn.mixture import GaussianMixture

from benchmarks.report import Report, best_time
from bioclust_gui import cluster
from bioclust_gui.core.arrays import Floats

SHAPES = (
    (300, 4, 3),
    (2_000, 2, 5),
    (5_000, 10, 6),
    (30_000, 5, 12),
    (300_000, 2, 8),
    (200_000, 10, 10),
    (20_000, 40, 5),
    (5_000, 100, 3),
)
SLACK = 1e-4  # in the mean log-likelihood; scikit-learn itself stops at gains of 1e-3


def stretched(rows: int, columns: int, k: int, seed: int = 0) -> Floats:
    """Groups of unlike size, each with its own stretch and tilt, some of which overlap."""
    rng = np.random.default_rng(seed)
    groups = rng.choice(k, rows, p=rng.dirichlet(np.full(k, 8)))
    points = rng.normal(size=(rows, columns))
    for group in range(k):
        turn = np.linalg.qr(rng.normal(size=(columns, columns)))[0]
        shape = rng.uniform(0.3, 1.5, (columns, 1)) * turn
        centre = rng.normal(0, 3.5 * k ** (1 / columns) / columns**0.5, columns)
        points[groups == group] = points[groups == group] @ shape + centre
    return points


def run(report: Report) -> None:
    found = []
    for rows, columns, k in SHAPES:
        points = stretched(rows, columns, k)
        ours = partial(cluster, points, method="mixture", covariance="full", k=k, scale="none")
        likelihood = -(ours().objective or 0) / rows
        found.append((f"{rows:,} x {columns}, k = {k}", points, k, best_time(ours), likelihood))
    report.heading("Gaussian mixture, against scikit-learn with ten starts")
    behind = -np.inf
    for case, points, k, seconds, likelihood in found:
        peer, start = GaussianMixture(k, n_init=10, random_state=0), time.perf_counter()
        peer.fit_predict(points)
        report.compare(case, seconds, {"scikit-learn": time.perf_counter() - start}, 3)
        behind = max(behind, peer.score(points) - likelihood)
    report.mean(5)
    report.at_most("Its best lead in log-likelihood", behind, SLACK, "a row")
    report.heading("Gaussian mixture with all its starts, against scikit-learn with one")
    for case, points, k, seconds, _ in found:
        once = partial(GaussianMixture(k, random_state=0).fit_predict, points)
        report.compare(case, seconds, {"scikit-learn": best_time(once)}, 3)
    report.mean(5)
