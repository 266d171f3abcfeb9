import numpy as np
import pytest
from neighbours_support import SHAPES, components, problem_of, same_partition
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from bioclust_gui.compute.neighbours.condensed_tree import reachability_tree, select
from bioclust_gui.core.work import drain


def reachabilities(space, k):
    rows = np.arange(space.rows)
    whole = space.between(rows, rows)
    cores = np.sort(whole)[:, k - 1]
    return np.maximum(whole, np.maximum.outer(cores, cores))


def plain_choice(whole, rows, min_size, born=0.0, root=True):
    """The best stability and clusters within some rows, by cutting one level at a time."""
    stability, alive, parts = 0.0, rows, [rows]
    while len(parts) == 1:
        (alive,) = parts
        among = whole[np.ix_(alive, alive)]
        longest = linkage(squareform(among, checks=False), "single")[-1, 2]
        density = 1 / longest if longest else np.inf
        labels = components(among < longest)
        parts = [alive[labels == at] for at in np.flatnonzero(np.bincount(labels) >= min_size)]
        stability += (density - born) * (
            len(alive) - len(parts[0]) * (len(parts) == 1) if parts else len(alive)
        )
    below = [plain_choice(whole, part, min_size, density, False) for part in parts]
    total = sum(score for score, _ in below)
    if root or total > stability:
        return total, [cluster for _, clusters in below for cluster in clusters]
    return stability, [rows]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("rows", "columns", "metric", "k"),
    [
        (90, 2, "euclidean", 4),
        (900, 2, "euclidean", 10),
        (900, 3, "manhattan", 2),
        (900, 3, "euclidean", 120),
        (1300, 24, "euclidean", 5),
    ],
)
def test_the_tree_is_the_shortest(shape, rows, columns, metric, k):
    space = problem_of(SHAPES[shape](np.random.default_rng(0), (rows, columns)), metric).space
    tree, whole = drain(reachability_tree(space, k)), reachabilities(space, k)
    assert np.allclose(
        tree.lengths, linkage(squareform(whole, checks=False), "single")[:, 2], atol=0
    )
    assert np.allclose(tree.lengths, whole[*tree.ends.T], atol=0)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("tied", [False, True])
def test_the_choice_is_that_of_cutting_level_by_level(seed, tied):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(120, 2)) + 5 * rng.normal(size=(6, 2))[rng.integers(6, size=120)]
    space = problem_of((3 * points).round() if tied else points).space
    k, min_size = 1 + seed % 4, 3 + seed
    tree = drain(reachability_tree(space, k))
    expected = np.full(120, -1)
    for at, rows in enumerate(plain_choice(reachabilities(space, k), np.arange(120), min_size)[1]):
        expected[rows] = at
    labels = select(tree, min_size).at(tree.position)
    assert same_partition(labels, expected)
    assert np.array_equal(labels < 0, expected < 0)
