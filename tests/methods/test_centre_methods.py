"""What k-means, k-medians and k-medoids all promise."""

import numpy as np
import pytest
from centres_support import clumps, lattice, problem_of, solve, watch
from scipy.spatial.distance import cdist

from bioclust_gui.core.errors import InputError
from bioclust_gui.methods import kmeans, kmedians, kmedoids

pytestmark = pytest.mark.parametrize(
    "method", [kmeans.METHOD, kmedians.METHOD, kmedoids.METHOD], ids=lambda method: method.name
)
COSTS = {"kmeans": "sqeuclidean", "kmedians": "cityblock", "kmedoids": "euclidean"}
EVEN = np.random.default_rng(0).random((400, 3))


def check_against_centres(method, points, outcome):
    costs = cdist(points, getattr(outcome, "model", outcome).centres, COSTS[method.name])
    assert np.array_equal(outcome.labels, costs.argmin(axis=1))
    assert outcome.objective == pytest.approx(costs.min(axis=1).sum())


@pytest.mark.parametrize("refine", [False, True])
def test_frames_are_the_real_run(method, refine):
    settings = {"k": 9, "init": "random", "refine": refine}
    solution, frames = watch(method, EVEN, **settings)
    for frame in frames:
        check_against_centres(method, EVEN, frame)
    assert (np.diff([frame.objective for frame in frames]) < 1e-9).all()
    assert np.array_equal(frames[-1].centres, solution.model.centres)
    assert np.array_equal(frames[-1].labels, solution.labels)
    assert solution.iterations == sum(not frame.caption for frame in frames) - 1
    assert np.array_equal(solve(method, EVEN, **settings).model.centres, solution.model.centres)


def test_row_order_changes_no_label_even_with_ties(method):
    points = EVEN.round(1)
    order = np.random.default_rng(1).permutation(len(points))
    assert np.array_equal(solve(method, points).labels[order], solve(method, points[order]).labels)


def test_automatic_k_equals_running_the_chosen_k(method):
    points = clumps(lattice(2, 3), spread=0.15)
    automatic = solve(method, points)
    assert automatic.resolved == {"k": 6}
    assert automatic.reason.startswith("k = 6 was the best")
    assert not automatic.warning
    assert np.array_equal(automatic.labels, solve(method, points, k=6).labels)


def test_the_seed_picks_the_start(method):
    plain = {"k": 9, "init": "random", "refine": False}
    assert len({solve(method, EVEN, seed=seed, **plain).objective for seed in range(6)}) > 1


def test_the_iteration_limit_is_reported(method):
    solution = solve(method, EVEN, k=9, max_iter=1)
    assert (solution.iterations, solution.converged) == (1, False)
    check_against_centres(method, EVEN, solution)


@pytest.mark.parametrize("limit", [1, 300])
def test_centres_that_attract_nothing_are_put_to_use(method, limit):
    points = clumps(lattice(2, 2))
    solution = solve(method, points, centres=np.full((4, 2), 99.0), max_iter=limit)
    assert set(solution.labels) == {0, 1, 2, 3}
    check_against_centres(method, points, solution)


@pytest.mark.parametrize("start", [{"k": 3}, {"k": 3, "init": "random"}, {"centres": lattice(3)}])
def test_too_few_distinct_rows(method, start):
    with pytest.raises(InputError, match="only 2 distinct rows") as refusal:
        solve(method, [[2], [2], [-0.0], [0.0], [2]], **start)
    assert refusal.value.remedy.changes["k"] == 2


def test_given_centres_must_agree_with_k(method):
    with pytest.raises(InputError, match="starting centres"):
        solve(method, EVEN, k=3, centres=EVEN[:2])


@pytest.mark.parametrize("points", [[[1, 2]], np.full((30, 2), 0.1)], ids=["one row", "identical"])
def test_nothing_to_split(method, points):
    solution = solve(method, points)
    assert solution.clusters == 1
    assert "no clear clusters" in solution.warning


@pytest.mark.parametrize("settings", [{}, {"k": 3}, {"k": 3, "init": "random"}])
def test_rare_rows_among_repeats_are_found(method, settings):
    solution = solve(method, np.r_[np.zeros(20_000), 4, 9][:, None], **settings)
    assert solution.labels[-1] != solution.labels[0]


def test_the_objective_is_in_true_units(method):
    metric = method.metric or "euclidean"
    solution = solve(method, problem_of(EVEN, metric, unit=8.0), k=4)
    costs = cdist(EVEN * 8, solution.model.centres * 8, COSTS[method.name])
    assert solution.objective == pytest.approx(costs.min(axis=1).sum())
