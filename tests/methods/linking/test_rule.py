import re
from dataclasses import replace

import numpy as np
import pytest
from neighbours_support import components, problem_of, same_partition, threshold_recipe
from scipy.sparse import coo_matrix

from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.work import drain
from bioclust_gui.methods import METHODS
from bioclust_gui.methods.problem import Problem

THRESHOLD, DBSCAN = METHODS["threshold"], METHODS["dbscan"]
LINE = np.array([[0], [1], [2.5], [3], [7.00012], [8], [8.5], [30]])


def chain(method, recipe, first, second, problem=None):
    return drain(method.connectivity.chain(problem or problem_of(LINE), recipe, first, second))


def test_the_chain_between_rows_that_are_together():
    found = chain(THRESHOLD, threshold_recipe(2), 3, 0)
    assert (found.chain.tolist(), found.longest) == ([3, 2, 1, 0], 1)
    assert "3 steps" in found.text
    assert "1.5" in found.text


def test_the_cut_off_that_is_named_does_join_them():
    found = chain(THRESHOLD, threshold_recipe(2, "le"), 0, 5)
    assert found.chain[found.longest] == 3
    named = float(re.search(r"cut-off of ([\d.]+),", found.text)[1])
    assert named == pytest.approx(4.00012, rel=1e-3)
    assert "are together" in chain(THRESHOLD, threshold_recipe(named, "le"), 0, 5).text


def test_rows_that_can_never_join():
    problem = problem_of(LINE)
    space = replace(
        problem.space, coordinates=None, between=lambda a, b: np.where(a[:, None] == b, 0, np.inf)
    )
    found = chain(THRESHOLD, threshold_recipe(2), 0, 1, replace(problem, space=space))
    assert "No cut-off" in found.text


@pytest.mark.parametrize(("other", "words"), [(3, "are together"), (5, "different"), (7, "noise")])
def test_chains_under_dbscan(other, words):
    assert words in chain(DBSCAN, Recipe({"eps": 1.5, "min_samples": 3}), 0, other).text


@pytest.mark.parametrize(
    ("method", "recipe", "weak"),
    [
        (THRESHOLD, threshold_recipe(0.05), False),
        (THRESHOLD, threshold_recipe(0.05), True),
        (THRESHOLD, threshold_recipe(0.05, min_size=4), False),
        (DBSCAN, Recipe({"eps": 0.05, "min_samples": 5}), False),
        (DBSCAN, Recipe({"eps": 0.05, "min_samples": 5}), True),
    ],
)
def test_the_skeleton_and_the_pairs_span_the_clusters(method, recipe, weak):
    rng = np.random.default_rng(0)
    problem = problem_of(rng.random((500, 2)))
    if weak:
        problem = replace(problem, space=replace(problem.space, weak=rng.random(500) < 0.2))
    solution = drain(method.run(problem, recipe))
    kept = solution.labels >= 0
    skeleton = drain(method.connectivity.skeleton(problem, recipe))
    assert len(skeleton) == kept.sum() - solution.clusters
    pairs = np.hstack([part[:2] for part in method.connectivity.pairs(problem, recipe)])
    for ends in (skeleton.T, pairs):
        linked = coo_matrix((np.ones(ends.shape[1]), ends), (500, 500))
        assert same_partition(components(linked)[kept], solution.labels[kept])


def test_costly_distances_are_measured_once_for_all_the_exploring():
    problem, measured = problem_of(np.random.default_rng(0).random((300, 2))), []

    def between(first, second):
        measured.append(len(first) * len(second))
        return problem.space.between(first, second)

    costly = replace(problem.space, between=between, coordinates=None, seconds_per_pair=1e-5)
    explored = Problem(costly, problem.points)
    for method, recipe in (
        (THRESHOLD, threshold_recipe()),
        (DBSCAN, Recipe({"eps": "auto", "min_samples": 5})),
    ):
        labels = drain(method.run(explored, recipe)).labels
        assert same_partition(labels, drain(method.run(problem, recipe)).labels)
    assert sum(measured) < 0.6 * 300**2
