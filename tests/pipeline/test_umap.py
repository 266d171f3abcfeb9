from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits, make_blobs
from sklearn.manifold import trustworthiness
from sklearn.neighbors import KNeighborsClassifier

from bioclust_gui.core.space import Coordinates, Space
from bioclust_gui.core.work import drain
from bioclust_gui.methods.problem import Problem
from bioclust_gui.metrics.measurements import space_of
from bioclust_gui.pipeline import umap
from bioclust_gui.pipeline.umap import Epoch, lay_out

DIGITS = np.ascontiguousarray(load_digits().data)


def problem_of(points):
    return Problem(space_of(Coordinates(points, "euclidean")), points)


def given(matrix):
    return Problem(Space(len(matrix), lambda a, b: matrix[np.ix_(a, b)]), None)


def positions(problem, seed=0):
    return drain(lay_out(problem, seed)).positions


@pytest.mark.parametrize("kind", ["points", "distances"])
def test_neighbours_are_kept(kind):
    problem = problem_of(DIGITS) if kind == "points" else given(cdist(DIGITS, DIGITS))
    assert trustworthiness(DIGITS, positions(problem), n_neighbors=15) > 0.98


def test_only_the_seed_changes_the_picture(monkeypatch):
    points = make_blobs(7000, 6, centers=5, random_state=0)[0]
    shuffle = np.random.default_rng(0).permutation(len(points))
    monkeypatch.setenv("BIOCLUST_THREADS", "1")
    first = positions(problem_of(points))
    monkeypatch.setenv("BIOCLUST_THREADS", "3")
    assert np.array_equal(positions(problem_of(points[shuffle])), first[shuffle])
    assert not np.array_equal(positions(problem_of(points), seed=1), first)


def test_the_epochs_can_be_watched_and_end_in_the_result():
    problem, seen = problem_of(DIGITS[:300]), []
    found = drain(lay_out(problem), lambda e: isinstance(e, Epoch) and seen.append(e.positions()))
    assert len(seen) == found.epochs == 500
    assert np.array_equal(seen[-1], found.positions)
    assert not np.array_equal(seen[0], found.positions)


def test_the_neighbour_graph_is_leidens():
    problem = problem_of(DIGITS[:500])
    graph = drain(problem.knn(14))
    positions(problem)
    assert problem.cache.knn == {14: graph}


def test_large_data_are_placed_among_a_stated_sample(monkeypatch):
    monkeypatch.setattr(umap, "SAMPLE", 600)
    monkeypatch.setattr(umap, "_PLACED_AT_ONCE", 500)
    found = drain(lay_out(problem_of(DIGITS)))
    assert found.sample == 600
    assert "random sample of 600 rows" in umap.describe(found)
    assert trustworthiness(DIGITS, found.positions, n_neighbors=15) > 0.97
    assert np.array_equal(positions(problem_of(DIGITS[::-1].copy()))[::-1], found.positions)


def test_copies_share_a_place():
    points = np.vstack([DIGITS[:500], np.repeat(DIGITS[:2], 40, axis=0)])
    found = positions(problem_of(points))
    assert np.array_equal(found[500:], np.repeat(found[:2], 40, axis=0))
    assert len(np.unique(found, axis=0)) == 500


def test_poorly_covered_rows_are_placed_and_incomparable_ones_are_not():
    points, groups = make_blobs(90, 4, centers=3, random_state=1)
    matrix, rows = cdist(points, points), np.arange(90)
    matrix[0, 1:] = matrix[1:, 0] = np.inf
    space = replace(given(matrix).space, weak=rows < 9, failed=rows == 0)
    found = drain(lay_out(Problem(space, None)))
    assert found.sample == 0
    assert np.isnan(found.positions[0]).all()
    nearest = KNeighborsClassifier(1).fit(found.positions[9:], groups[9:])
    assert nearest.predict(found.positions[1:9]).tolist() == groups[1:9].tolist()


@pytest.mark.parametrize("shape", [(1, 3), (2, 1), (3, 2), (16, 1), (65, 700)])
@pytest.mark.parametrize("spread", [0, 1])
def test_tiny_and_constant_data(shape, spread):
    found = positions(problem_of(np.random.default_rng(0).normal(size=shape) * spread))
    assert found.shape == (shape[0], 2)
    assert np.isfinite(found).all()
