import numpy as np
import pytest

from bioclust_gui.compute.valleys.density import DISTINCT
from bioclust_gui.compute.valleys.projection import straight_valley


def halves(points):
    return points[points[:, 0] < 0], points[points[:, 0] >= 0]


@pytest.mark.parametrize("columns", [1, 2, 30])
def test_two_clouds_have_a_straight_valley_and_the_halves_of_one_have_none(columns):
    rng = np.random.default_rng(columns)
    cloud = rng.normal(size=(1000, columns))
    assert straight_valley(*halves(cloud)) < 1.5
    assert straight_valley(*halves(rng.uniform(-1, 1, cloud.shape))) < DISTINCT
    cloud[:, 0] += rng.choice([-2.3, 2.3], 1000)
    assert straight_valley(*halves(cloud)) > DISTINCT


def test_a_ring_seen_edge_on_has_no_valley():
    rng = np.random.default_rng(0)
    turn = rng.uniform(0, 2 * np.pi, 5000)
    ring = rng.normal(np.column_stack([np.cos(turn), np.sin(turn)]), 0.03)
    assert straight_valley(*halves(ring[:, :1])) > DISTINCT
    assert straight_valley(*halves(ring)) < 1.5


def test_clouds_that_cross_are_distinct():
    one, other = np.random.default_rng(0).normal(size=(2, 300, 2))
    assert straight_valley(one * (1, 0.1), other * (0.1, 1)) > DISTINCT
    assert straight_valley(one, other * 5) < DISTINCT
