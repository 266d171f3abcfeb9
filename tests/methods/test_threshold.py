import numpy as np
import pytest
from neighbours_support import clumps, problem_of, same_partition, threshold_recipe

from bioclust_gui import cluster
from bioclust_gui.core.parameter_scan import ParameterScan
from bioclust_gui.core.work import drain
from bioclust_gui.methods.threshold import METHOD

THREE = [(0, 0), (1, 1), (1, 0)]


@pytest.mark.parametrize("explored", [False, True])
@pytest.mark.parametrize(
    ("cut_off", "link", "clusters"),
    [(0.1, "lt", 900), (0.1, "le", 1), (0.1 + 1e-9, "lt", 1), (0.1 - 1e-9, "le", 900)],
)
def test_decimal_ties_equal_the_cut_off(cut_off, link, clusters, explored):
    problem = problem_of(np.indices((30, 30)).reshape(2, -1).T * 0.1)
    if explored:
        drain(METHOD.scan(problem, threshold_recipe()))
    assert drain(METHOD.run(problem, threshold_recipe(cut_off, link))).clusters == clusters


@pytest.mark.parametrize(("link", "expected"), [("lt", [1, 2, 3]), ("le", [1, 1, 2])])
def test_a_cut_off_of_zero(link, expected):
    assert cluster(np.array([[1], [1], [2]]), threshold=0, link=link).labels.tolist() == expected


@pytest.mark.parametrize("min_size", [1, 4, 1000])
@pytest.mark.parametrize("cut_off", [0.001, 0.03, 0.1, 5])
def test_the_direct_run_the_cut_and_the_preview_agree(cut_off, min_size):
    problem, recipe = (
        problem_of(clumps(THREE, 0.12, 200)),
        threshold_recipe(cut_off, "lt", min_size),
    )
    direct = drain(METHOD.run(problem, recipe))
    assert problem.cache.mst is None
    preview = drain(METHOD.scan(problem, recipe)).preview(cut_off)
    cut = drain(METHOD.run(problem, recipe))
    assert direct.clusters == cut.clusters == preview.max()
    assert same_partition(direct.labels, cut.labels)
    assert same_partition(direct.labels, preview)
    assert np.array_equal(direct.labels < 0, preview == 0)
    assert (np.bincount(preview)[1:] >= min_size).all()


@pytest.mark.parametrize("seed", range(8))
def test_the_suggestion_finds_three_clumps(seed):
    points = clumps(THREE, 0.12, 100, seed)
    result = cluster(points, method="threshold")
    assert (result.sizes > 80).sum() == 3
    assert "3 clusters" in result.reason
    assert not result.warning
    again = cluster(points, threshold=float(f"{result.settings['threshold']:.2g}"))
    assert np.array_equal(again.labels, result.labels)


def test_the_suggestion_ignores_far_strays():
    points = np.vstack([clumps(THREE, 0.08, 100), [[50, 50], [-900, 0], [-901, 0]]])
    assert (cluster(points, method="threshold", scale="none").sizes > 90).sum() == 3


def test_the_suggestion_finds_many_small_clusters():
    points = clumps(np.indices((30, 30)).reshape(2, -1).T, 0.02, 6)
    assert cluster(points, method="threshold").sizes.tolist() == [6] * 900


def test_the_suggestion_allows_for_drift_among_hundreds_of_clusters():
    rng = np.random.default_rng(0)
    points = np.vstack([clumps(rng.random((2000, 2)), 0.001, 12), rng.random((6000, 2))])
    result = cluster(points, method="threshold")
    assert "about" in result.reason
    assert 1500 < (result.sizes >= 9).sum() <= 2000


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("rows", [1000, 10_000])
def test_structureless_data_get_a_warning(rows, seed):
    assert cluster(np.random.default_rng(seed).random((rows, 2)), method="threshold").warning


@pytest.mark.parametrize("rows", [1, 2, 200_000])
def test_identical_rows_are_one_cluster(rows):
    assert cluster(np.ones((rows, 2)), method="threshold").sizes.tolist() == [rows]


def test_the_guide_plots_what_a_run_gives():
    problem, events = problem_of(clumps(THREE, 0.12, 100)), []
    solution = drain(METHOD.run(problem, threshold_recipe()), events.append)
    (guide,) = (event for event in events if isinstance(event, ParameterScan))
    counts, shares = guide.curves
    low, high = guide.stable
    assert counts.x[0] <= low < guide.recommended == solution.resolved["threshold"] < high
    assert counts.y.tolist() == [guide.preview(cut_off).max() for cut_off in counts.x]
    assert (counts.y[-1], shares.y[0], shares.y[-1]) == (1, 0, 100)


def test_the_description_states_the_rule():
    text = METHOD.describe(threshold_recipe(0.015, "le", 3))
    assert "at most 0.015" in text
    assert "fewer than 3" in text
