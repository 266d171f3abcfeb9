import re

import numpy as np
import pytest
from neighbours_support import clumps, problem_of, same_partition
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from bioclust_gui import cluster
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.work import drain
from bioclust_gui.methods import METHODS
from bioclust_gui.methods.dbscan import METHOD


@pytest.mark.parametrize(("columns", "eps"), [(1, 0.0004), (2, 0.02), (4, 0.12), (30, 1.15)])
@pytest.mark.parametrize("min_samples", [1, 5, 12])
def test_agrees_with_scikit_learn(columns, eps, min_samples):
    points = clumps(np.eye(3, columns), 0.2, 1500)
    theirs = DBSCAN(eps, min_samples=min_samples).fit(points)
    ours = drain(METHOD.run(problem_of(points), Recipe({"eps": eps, "min_samples": min_samples})))
    core = theirs.core_sample_indices_
    assert np.array_equal(ours.labels < 0, theirs.labels_ < 0)
    assert np.array_equal(np.flatnonzero((ours.labels >= 0) & ~ours.border), core)
    assert same_partition(ours.labels[core], theirs.labels_[core])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "braycurtis"])
def test_row_order_changes_nothing_even_with_ties(metric):
    rng = np.random.default_rng(0)
    points = np.argwhere(rng.random((40, 40)) < 0.6) + 1.0
    settings = {"eps": 0.025 if metric == "braycurtis" else 1, "min_samples": 4, "metric": metric}
    order = rng.permutation(len(points))
    labels = cluster(points, **settings).labels
    assert labels.max() > 5
    assert np.array_equal(cluster(points[order], **settings).labels, labels[order])


def test_all_noise_gets_a_warning():
    result = cluster(np.eye(3), eps=9, min_samples=4)
    assert result.labels.tolist() == [0, 0, 0]
    assert "noise" in result.warning


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rows", [400, 6000])
@pytest.mark.parametrize("shape", ["moons", "rings"])
def test_the_suggested_eps_separates_irregular_shapes(shape, rows, seed):
    if shape == "moons":
        points, truth = make_moons(rows, noise=0.05, random_state=seed)
    else:
        points, truth = make_circles(rows, noise=0.04, factor=0.4, random_state=seed)
    result = cluster(points, method="dbscan")
    assert adjusted_rand_score(truth, result.labels) > 0.95
    assert cluster(points[::-1], method="dbscan").settings["eps"] == result.settings["eps"]


def test_the_guide_plots_the_share_of_core_rows():
    points = clumps([(0, 0), (1, 1)], 0.1, 200)
    (curve,) = drain(METHOD.scan(problem_of(points), Recipe({"min_samples": 5}))).curves
    for eps, share in list(zip(curve.x, curve.y, strict=True))[::30]:
        assert share == pytest.approx(len(DBSCAN(eps).fit(points).core_sample_indices_) / 4)


@pytest.mark.parametrize("rows", [1, 3, 100_000])
def test_identical_rows(rows):
    assert set(cluster(np.ones((rows, 2)), method="dbscan").labels) == {int(rows >= 5)}


def on_a_background(seed, background):
    rng = np.random.default_rng(seed)
    spots = clumps(rng.random((25, 2)) * 130, 1, 20, seed)
    truth = np.r_[np.arange(25).repeat(20), np.full(background, -1)]
    return np.vstack([spots, rng.random((background, 2)) * 130]), truth


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("background", [150, 500, 1500])
def test_the_suggested_eps_leaves_a_background_as_noise(seed, background):
    points, truth = on_a_background(seed, background)
    assert adjusted_rand_score(truth, cluster(points, method="dbscan").labels) > 0.7


@pytest.mark.parametrize("draw", ["normal", "uniform", "lognormal"])
def test_the_fringe_of_one_cloud_is_no_background(draw):
    points = getattr(np.random.default_rng(0), draw)(size=(1500, 2))
    assert "background" not in drain(METHOD.scan(problem_of(points), Recipe({}))).reason


@pytest.mark.parametrize("method", ["dbscan", "threshold"])
def test_the_labels_at_the_ends_of_a_stable_range_agree(method):
    ranges = 0
    for seed in range(16):
        rng = np.random.default_rng(seed)
        points = np.vstack(
            [clumps([(0, 0), (40, 0)], 1 + seed % 4, 150, seed), rng.normal(0, 40, (10 * seed, 2))]
        )
        problem, declared = problem_of(points), METHODS[method]
        scan = drain(declared.scan(problem, Recipe({})))
        if scan.stable:
            ranges += 1
            ends = re.search(r"from ([\d.]+) to ([\d.]*\d)", scan.reason).groups()
            runs = (declared.run(problem, Recipe({scan.setting: float(end)})) for end in ends)
            assert adjusted_rand_score(*(drain(run).labels for run in runs)) >= 0.9
    assert ranges > 3
