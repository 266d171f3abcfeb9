"""UMAP against umap-learn, each from the points, with its own search for neighbours."""

import time
import warnings
from functools import partial

import numpy as np
from sklearn.manifold import trustworthiness

from benchmarks.graphs import cells
from benchmarks.report import Report, best_time
from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.space import Coordinates
from bioclust_gui.core.work import drain
from bioclust_gui.methods.problem import Problem
from bioclust_gui.metrics.measurements import space_of
from bioclust_gui.pipeline.umap import lay_out

_JUDGED = 4000  # rows, since trustworthiness ranks all pairs


def _ours(points: Floats) -> Floats:
    return drain(lay_out(Problem(space_of(Coordinates(points, "euclidean")), points))).positions


def _by_umap_learn(points: Floats) -> Floats:
    from umap import UMAP

    return UMAP(n_jobs=-1).fit_transform(points)  # with a seed it would use one core


def run(report: Report) -> None:
    warnings.simplefilter("ignore", FutureWarning)
    report.heading("UMAP")
    points = cells(40_000, 30)
    _by_umap_learn(points[:5000])  # enough rows to compile its approximate search too
    start = time.perf_counter()
    layouts = [_by_umap_learn(points)]
    peers = {"umap-learn": time.perf_counter() - start}
    layouts.append(_ours(points))
    report.compare("cells, 40,000 x 30", best_time(partial(_ours, points)), peers, 3)
    some = np.random.default_rng(0).choice(len(points), _JUDGED, replace=False)
    theirs, ours = (trustworthiness(points[some], each[some], n_neighbors=15) for each in layouts)
    case = f"Trustworthiness lost: {ours:.4f} against {theirs:.4f}"
    report.at_most(case, round(theirs - ours, 4), 0.01, "of 1")
