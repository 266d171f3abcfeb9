from dataclasses import replace

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from bioclust_gui.compute.dendrogram import leaf_order, ordered
from bioclust_gui.compute.linkage import linkage, most_rows
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.space import Coordinates, Space
from bioclust_gui.core.work import Progress, drain
from bioclust_gui.metrics.measurements import space_of

LINKAGES = ["ward", "average", "complete"]


def euclidean(points):
    return space_of(Coordinates(np.ascontiguousarray(points, float), "euclidean"))


def given(matrix):
    return Space(len(matrix), lambda first, second: matrix[np.ix_(first, second)])


def shapes():
    rng = np.random.default_rng(0)
    return {
        "two rows": rng.normal(size=(2, 3)),
        "a line": rng.normal(size=(300, 1)),
        "widening gaps": 1.02 ** np.arange(600.0)[:, None],
        "a plane": rng.normal(size=(1500, 2)),
        "clumps": rng.normal(size=(900, 9))
        + 6 * rng.normal(size=(5, 9))[rng.integers(5, size=900)],
        "a hub": rng.normal(size=(700, 150)) * rng.lognormal(size=(700, 1)),
        "a large offset": rng.normal(size=(400, 3)) + 1e11,
        "copies": rng.normal(size=(40, 4))[rng.integers(40, size=700)],
    }


@pytest.mark.parametrize("how", LINKAGES)
@pytest.mark.parametrize("shape", shapes())
def test_the_tree_is_scipys(shape, how):
    points = shapes()[shape]
    tree, expected = drain(linkage(euclidean(points), how)), hierarchy.linkage(points, how)
    assert hierarchy.is_valid_linkage(tree)
    assert np.allclose(hierarchy.cophenet(tree), hierarchy.cophenet(expected), rtol=1e-9)
    if shape != "copies":
        assert np.array_equal(tree[:, [0, 1, 3]], expected[:, [0, 1, 3]])


def between_clusters(points, first, second, how):
    if how == "ward":
        gap = np.linalg.norm(points[first].mean(axis=0) - points[second].mean(axis=0))
        return gap * (2 / (1 / len(first) + 1 / len(second))) ** 0.5
    distances = np.linalg.norm(points[first][:, None] - points[second], axis=2)
    return distances.mean() if how == "average" else distances.max()


@pytest.mark.parametrize("how", LINKAGES)
def test_among_ties_every_merge_is_a_closest_pair(how):
    points = np.random.default_rng(1).integers(4, size=(45, 3)).astype(float)
    members = {row: [row] for row in range(len(points))}
    for node, (first, second, height, _) in enumerate(drain(linkage(euclidean(points), how)), 45):
        pairs = [(a, b) for a in members for b in members if a < b]
        closest = min(between_clusters(points, members[a], members[b], how) for a, b in pairs)
        first, second = members.pop(int(first)), members.pop(int(second))
        assert between_clusters(points, first, second, how) == pytest.approx(height)
        assert height == pytest.approx(closest)
        members[node] = first + second


@pytest.mark.parametrize("how", LINKAGES)
def test_ties_fall_alike_in_any_row_order_and_on_any_threads(how, monkeypatch):
    rng = np.random.default_rng(2)
    points, shuffle = rng.integers(7, size=(1200, 4)), rng.permutation(1200)
    monkeypatch.setenv("BIOCLUST_THREADS", "1")
    plain = squareform(hierarchy.cophenet(drain(linkage(euclidean(points), how))))
    monkeypatch.setenv("BIOCLUST_THREADS", "5")
    shuffled = squareform(hierarchy.cophenet(drain(linkage(euclidean(points[shuffle]), how))))
    assert np.array_equal(plain[np.ix_(shuffle, shuffle)], shuffled)


@pytest.mark.parametrize("how", ["average", "complete"])
def test_what_is_infinitely_far_joins_last(how):
    rng = np.random.default_rng(3)
    distances = pdist(rng.normal(size=(300, 2)))
    far = distances > 1.2
    tree = drain(linkage(given(squareform(np.where(far, np.inf, distances))), how))
    expected = hierarchy.cophenet(hierarchy.linkage(np.where(far, 1e12, distances), how))
    assert np.allclose(hierarchy.cophenet(tree), np.where(expected > 2, np.inf, expected))
    assert tree[-1, 3] == 300


@pytest.mark.parametrize("seed", range(6))
def test_heights_on_more_rows_of_uneven_density(seed):
    rng = np.random.default_rng(seed)
    rows, how = int(rng.integers(2000, 4000)), LINKAGES[seed % 3]
    points = rng.normal(size=(rows, 1 + seed)) * rng.lognormal(size=(rows, 1))
    assert np.allclose(drain(linkage(euclidean(points), how)), hierarchy.linkage(points, how))


@pytest.mark.parametrize("how", LINKAGES)
def test_rows_that_are_all_equally_far(how):
    assert np.allclose(drain(linkage(euclidean(np.eye(150)), how))[:, 2], 2**0.5)


@pytest.mark.parametrize("how", LINKAGES)
def test_one_row_and_equal_rows(how):
    assert drain(linkage(euclidean([[1.0]]), how)).shape == (0, 4)
    assert not drain(linkage(euclidean(np.zeros((500, 2))), how))[:, 2].any()


@pytest.mark.parametrize("how", LINKAGES)
def test_it_reports_progress(how):
    events = []
    drain(linkage(euclidean(shapes()["a plane"]), how), events.append)
    fractions = [event.fraction for event in events if event.fraction is not None]
    assert all(isinstance(event, Progress) for event in events)
    assert fractions == sorted(fractions)
    assert fractions[0] < 0.1 < 0.8 < fractions[-1] <= 1


def test_what_cannot_be_done_is_refused_before_any_distance_is_measured():
    with pytest.raises(InputError, match="Euclidean") as refusal:
        next(linkage(Space(5, None), "ward"))
    assert refusal.value.remedy.changes == {"linkage": "average"}
    many = most_rows(Space(5, None), "average") + 1
    with pytest.raises(InputError, match="k-medoids"):
        next(linkage(Space(many, None), "average"))
    with pytest.raises(InputError, match="at most") as refusal:
        next(linkage(replace(euclidean(np.zeros((many, 1))), between=None), "complete"))
    assert refusal.value.remedy.changes == {"linkage": "ward"}


def test_leaves_are_in_scipys_order_and_turn_by_their_scores():
    points = shapes()["a line"]
    tree = hierarchy.linkage(points, "average")
    assert np.array_equal(leaf_order(tree), hierarchy.leaves_list(tree))
    turned = ordered(tree, points[:, 0])
    assert np.array_equal(leaf_order(turned), points[:, 0].argsort())
    assert np.array_equal(hierarchy.cophenet(turned), hierarchy.cophenet(tree))
    assert leaf_order(np.empty((0, 4))).tolist() == [0]
