import numpy as np
import pytest
from centres_support import clumps, lattice, solve, watch
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

from bioclust_gui.compute.centres import breathing
from bioclust_gui.methods import kmedians
from bioclust_gui.methods.kmeans import METHOD
from bioclust_gui.methods.refinement import heirs

FIELD = clumps(lattice(6, 6), size=30, spread=0.08)


def test_by_hand():
    solution = solve(METHOD, [[0], [1], [10], [11], [13]], centres=np.array([[0.0], [1]]))
    assert solution.labels.tolist() == [0, 0, 1, 1, 1]
    assert solution.model.centres.ravel() == pytest.approx([0.5, 34 / 3])
    assert (solution.iterations, solution.converged) == (2, True)
    assert solution.objective == pytest.approx(0.5 + 14 / 3)


@pytest.mark.parametrize("method", [METHOD, kmedians.METHOD], ids=lambda method: method.name)
@pytest.mark.parametrize("seed", range(4))
def test_refinement_finds_every_clump_that_a_plain_run_misses(method, seed):
    best = solve(method, FIELD, centres=lattice(6, 6)).objective
    assert solve(method, FIELD, k=36, seed=seed, init="random", refine=False).objective > 1.1 * best
    assert solve(method, FIELD, k=36, seed=seed, init="random").objective == pytest.approx(best)


def test_refinement_through_a_sample(monkeypatch):
    monkeypatch.setattr(breathing, "SAMPLE", 1000)
    points = clumps(lattice(4, 4), size=1000)
    best = solve(METHOD, points, centres=lattice(4, 4)).objective
    refined = solve(METHOD, points, k=16, init="random")
    assert "lowered" in refined.remarks[0]
    assert refined.objective == pytest.approx(best)


def test_a_few_remote_rows_get_their_own_centre():
    points = np.vstack([clumps(lattice(2, 1), size=15_000), clumps([[0, 40.0]], size=2)])
    assert np.bincount(solve(METHOD, points, k=3).labels).min() == 2


@pytest.mark.parametrize("seed", range(5))
def test_iris_reaches_its_optimum(seed):
    assert solve(METHOD, load_iris().data, k=3, seed=seed).objective == pytest.approx(78.851441)


def test_wide_data_beats_many_restarts():
    points = np.random.default_rng(0).normal(size=(80, 600))
    assert (
        solve(METHOD, points, k=4).objective
        < KMeans(4, n_init=30, random_state=0).fit(points).inertia_
    )


def test_refinement_frames_name_the_centres_that_jump():
    _, frames = watch(METHOD, FIELD, k=36, init="random")
    steps = [at for at, frame in enumerate(frames) if frame.caption]
    assert 1 <= len(steps) <= 3
    assert frames[steps[0]].jumped
    for at in steps:
        moves = np.linalg.norm(frames[at].centres - frames[at - 1].centres, axis=1)
        assert np.delete(moves, frames[at].jumped).max() < 0.8
        assert "% better" in frames[at].caption


def test_a_centre_that_leaves_a_shared_clump_for_the_next_one_has_jumped():
    old, new = np.array([[-0.7], [0.7], [7.5]]), np.array([[10.0], [-0.1], [4]])
    order, jumped = heirs(cdist(np.vstack([new, old]), old))
    assert (order.tolist(), jumped) == ([1, 2, 0], (1,))
