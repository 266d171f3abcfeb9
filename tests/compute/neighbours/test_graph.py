import numpy as np
import pytest
from scipy.spatial.distance import cdist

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
