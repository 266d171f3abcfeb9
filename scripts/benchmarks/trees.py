"""Ward and average linkage against fastcluster, for the same tree."""

import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import fastcluster
import numpy as np

from benchmarks.report import Report, best_time
from benchmarks.window import session, table
from bioclust_gui import cluster
from bioclust_gui.core.arrays import Floats

# Rows, columns and groups. One group is a plain Gaussian cloud, which is our slowest case.
SHAPES = {
    "ward": ((20_000, 10, 1), (15_000, 60, 1), (15_000, 60, 12), (50_000, 3, 12)),
    "average": ((20_000, 10, 1), (20_000, 10, 12), (15_000, 60, 1), (15_000, 60, 12)),
}
PEERS = {"ward": fastcluster.linkage_vector, "average": fastcluster.linkage}


def groups(rows: int, columns: int, k: int) -> Floats:
    rng = np.random.default_rng(0)
    return rng.normal(rng.normal(0, 3, (k, columns))[rng.integers(k, size=rows)])


def tree(points: Floats, how: str) -> Floats | None:
    return cluster(points, linkage=how, k=10, scale="none").tree


def peak_bytes(points: Floats, how: str) -> int:
    tracemalloc.start()
    tree(points, how)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def run(report: Report) -> None:
    for how, shapes in SHAPES.items():
        report.heading(f"{how.capitalize()} linkage")
        for rows, columns, k in shapes:
            points = groups(rows, columns, k)
            ours, start = best_time(partial(tree, points, how)), time.perf_counter()
            expected = PEERS[how](points, how)
            theirs = time.perf_counter() - start
            assert np.allclose(tree(points, how)[:, 2:], expected[:, 2:])
            case = f"{rows:,} x {columns}, " + (f"{k} groups" if k > 1 else "one cloud")
            report.compare(case, ours, {"fastcluster": theirs}, 2)
        report.mean(4)
    report.heading("Ward's peak memory, in 3 columns")
    for rows in (20_000, 200_000):
        peak = peak_bytes(groups(rows, 3, 12), "ward")
        report.at_most(f"{rows:,} rows", peak / rows, 500, "bytes a row")
    report.heading("Cutting a tree in the window")
    with tempfile.TemporaryDirectory() as name:
        seconds = session("tree", table(Path(name), 50_000, 10))["slide"]
        report.at_most("50,000 x 10: move the cut and repaint", 1000 * seconds, 33, "ms")
