from itertools import combinations

import numpy as np
import pytest
from centres_support import clumps, lattice, problem_from_matrix, problem_of, solve
from scipy.spatial.distance import cdist

from bioclust_gui.core.errors import InputError
from bioclust_gui.methods import medoid_run
from bioclust_gui.methods.kmedoids import METHOD


@pytest.mark.parametrize("k", [1, 2, 4])
def test_reaches_the_optimum_of_a_small_matrix(k):
    points = np.random.default_rng(k).random((22, 3))
    matrix = cdist(points, points, "chebyshev")
    best = min(matrix[list(medoids)].min(axis=0).sum() for medoids in combinations(range(22), k))
    solution = solve(METHOD, problem_from_matrix(matrix), k=k)
    assert solution.objective == pytest.approx(best)
    assert solution.model.centres is None


def test_no_swap_improves_a_plain_run():
    points = np.random.default_rng(0).normal(size=(700, 4))
    matrix = cdist(points, points, "correlation")
    solution = solve(METHOD, problem_of(points, "pearson"), k=6, refine=False)
    assert np.array_equal(solution.model.centres, points[solution.model.medoids])
    for gone in range(6):
        rest = matrix[np.delete(solution.model.medoids, gone)].min(axis=0)
        assert np.minimum(matrix, rest).sum(axis=1).min() > solution.objective * (1 - 1e-6)


def test_a_row_that_cannot_be_compared_is_noise():
    points = clumps(lattice(2), size=40)
    matrix = cdist(points, points)
    matrix[7], matrix[:, 7], matrix[7, 7] = np.inf, np.inf, 0
    solution = solve(METHOD, problem_from_matrix(matrix), k=2)
    assert (
        np.flatnonzero(solution.labels < 0).tolist() == solution.row_notes[0].rows.tolist() == [7]
    )
    assert np.isfinite(solution.objective)


def test_distinct_rows_at_no_distance_count_as_one():
    problem = problem_of([[1, 0], [2, 0], [0, 1], [0, 3]], "cosine")
    with pytest.raises(InputError, match="only 2 distinct"):
        solve(METHOD, problem, k=3)


def test_many_rows_are_sampled_and_it_says_so(monkeypatch):
    points = clumps(lattice(2, 2), size=400)
    whole = solve(METHOD, points, k=4)
    monkeypatch.setattr(medoid_run, "WHOLE", 1000)
    monkeypatch.setattr(medoid_run, "SAMPLE", 400)
    sampled = solve(METHOD, points, k=4)
    assert "random sample" in sampled.remarks[0]
    assert "sample" not in " ".join(whole.remarks)
    assert sampled.objective == pytest.approx(whole.objective, rel=0.03)
    assert np.array_equal(sampled.labels, cdist(points, sampled.model.centres).argmin(axis=1))


def test_starting_centres_need_coordinates():
    with pytest.raises(InputError, match="only distances"):
        solve(METHOD, problem_from_matrix(1 - np.eye(3)), centres=np.zeros((2, 1)))
