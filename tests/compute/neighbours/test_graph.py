import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.spatial.distance import cdist

from bioclust_gui import cluster
from bioclust_gui.compute.neighbours import recall
from bioclust_gui.compute.neighbours.fuzzy_graph import fuzzy_graph
from bioclust_gui.core.space import Coordinates, Space
from bioclust_gui.core.work import drain
from bioclust_gui.methods.problem import Problem


def problem_of(points, norm="euclidean"):
    name = "cityblock" if norm == "manhattan" else norm
    located = Coordinates(points, norm) if norm in ("euclidean", "manhattan") else None
    space = Space(len(points), lambda a, b: cdist(points[a], points[b], name), located)
    return Problem(space, points)


@pytest.mark.parametrize("norm", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("shape", [(1, 2), (5, 2), (300, 3), (1500, 2), (1500, 31)])
@pytest.mark.parametrize("tied", [False, True])
def test_the_graph_holds_the_nearest_other_rows(norm, shape, tied):
    points = np.random.default_rng(0).normal(size=shape)
    problem = problem_of(points.round() + 0.0 if tied else points, norm)
    graph, rows = drain(problem.knn(9)), np.arange(len(points))
    whole = problem.space.between(rows, rows)
    np.fill_diagonal(whole, np.inf)
    assert graph.recall is None
    assert np.allclose(graph.distances, np.sort(whole)[:, : min(9, len(points) - 1)])
    assert np.allclose(np.take_along_axis(whole, graph.indices, 1), graph.distances)
    assert np.diff(np.sort(graph.indices)).all()
    assert drain(problem.knn(9)) is graph


@pytest.mark.parametrize("norm", ["euclidean", "chebyshev"])
@pytest.mark.parametrize("columns", [3, 24])
def test_ties_fall_alike_in_any_row_order_and_on_any_threads(norm, columns, monkeypatch):
    random = np.random.default_rng(1)
    points = random.integers(9, size=(2000, columns)).astype(float)
    order = random.permutation(len(points))
    found = []
    for threads, rows in (("1", points), ("3", points[order])):
        monkeypatch.setenv("BIOCLUST_THREADS", threads)
        found.append(rows[drain(problem_of(rows, norm).knn(7)).indices])
    assert np.array_equal(found[0][order], found[1])


def test_rows_that_cannot_be_compared_are_not_neighbours():
    whole = np.array([[0, 1, np.inf], [1, 0, np.inf], [np.inf, np.inf, 0]])
    graph = drain(Problem(Space(3, lambda a, b: whole[np.ix_(a, b)]), None).knn(2))
    assert graph.indices.tolist() == [[1, -1], [0, -1], [-1, -1]]


def test_an_approximate_graph_states_its_true_recall(monkeypatch):
    points = np.random.default_rng(0).normal(size=(12_000, 16))
    exact = drain(problem_of(points).knn(10))
    monkeypatch.setattr(recall, "_FEWEST_ROWS", 0)
    monkeypatch.setattr(recall, "_AFFORDABLE", 0)
    graph = drain(problem_of(points).knn(10))
    true = (graph.indices[:, :, None] == exact.indices[:, None]).any(axis=2).mean()
    assert 0.95 < true < 1
    assert graph.recall == pytest.approx(true, abs=0.01)
    assert f"{graph.recall:.1%}" in cluster(points, "leiden", neighbours=11, resolution=1).methods
    monkeypatch.setenv("BIOCLUST_THREADS", "3")
    assert np.array_equal(
        drain(problem_of(points[::-1].copy()).knn(10)).distances[::-1], graph.distances
    )


def test_the_weights_are_the_fuzzy_union():
    problem = problem_of(np.random.default_rng(0).normal(size=(60, 3)))
    graph, order, outward = drain(problem.knn(7)), problem.order(), np.zeros((60, 60))
    for row, beyond in enumerate(graph.distances - graph.distances[:, :1]):
        width = brentq(lambda width, gaps: np.exp(-gaps / width).sum() - 3, 1e-6, 99, (beyond,))
        outward[row, graph.indices[row]] = np.exp(-beyond / width)
    expected = (1 - (1 - outward) * (1 - outward.T))[np.ix_(order, order)]
    assert np.allclose(drain(fuzzy_graph(graph, order)).toarray(), expected, atol=1e-4)
