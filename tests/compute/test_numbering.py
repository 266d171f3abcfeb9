import numpy as np
import pytest

from bioclust_gui.compute.numbering import number


def test_size_then_centre_decides_and_noise_is_zero():
    points = np.array([[3.0, 1], [1, 2], [5, 5], [6, 6], [0, 0], [1, 1]])
    labels, sizes, origins, centres = number(np.array([0, 1, 2, 2, -1, 3]), 4, None, points)
    assert labels.tolist() == [4, 3, 1, 1, 0, 2]
    assert (sizes.tolist(), origins.tolist()) == ([2, 1, 1, 1], [2, 3, 1, 0])
    assert centres.tolist() == [[5.5, 5.5], [1, 1], [1, 2], [3, 1]]


def test_first_rows_decide_without_points():
    labels, _, _, centres = number(np.array([2, 0, 1, 1]), 3, None, None)
    assert (labels.tolist(), centres) == ([2, 3, 1, 1], None)


def test_given_centres_are_used_in_place_of_means():
    solution = np.array([0, 1]), 2, np.array([[9.0], [-9.0]])
    labels, _, _, centres = number(*solution, np.array([[0.0], [1.0]]))
    assert (labels.tolist(), centres.tolist()) == ([2, 1], [[-9], [9]])


def test_rounding_in_a_mean_does_not_decide():
    points = np.array([[0.1, 0], [0.2, 0], [0.3, 0], [0.3, 5], [0.2, 5], [0.1, 5]])
    labels = number(np.array([0, 0, 0, 1, 1, 1]), 2, None, points)[0]
    assert labels.tolist() == [1, 1, 1, 2, 2, 2]


def test_all_noise():
    labels, sizes, _, centres = number(np.array([-1, -1]), 0, None, np.zeros((2, 3)))
    assert (labels.tolist(), len(sizes), centres.shape) == ([0, 0], 0, (0, 3))


@pytest.mark.parametrize(("clusters", "giant"), [(5, 0), (3000, 0), (3000, 70_000)])
@pytest.mark.parametrize("spread", [3, 10**6])
def test_against_a_plain_sort(clusters, giant, spread):
    rng = np.random.default_rng(clusters)
    extra = rng.integers(0, clusters, clusters)
    own = rng.permutation(np.concatenate([np.arange(clusters), extra, np.zeros(giant, int)]))
    points = rng.integers(-spread, spread, (len(own), 2)).astype(float)
    sizes = np.bincount(own)
    means = np.column_stack([np.bincount(own, column) / sizes for column in points.T])
    firsts = np.unique(own, return_index=True)[1]
    expected = sorted(range(clusters), key=lambda one: (-sizes[one], *means[one], firsts[one]))
    labels, _, origins, centres = number(own, clusters, None, points)
    assert origins.tolist() == expected
    assert np.array_equal(origins[labels - 1], own)
    assert np.allclose(centres, means[expected])
