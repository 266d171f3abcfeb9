import numpy as np
import pytest
from neighbours_support import bridged, clumps, problem_of, threshold_recipe

from bioclust_gui import cluster
from bioclust_gui.core.work import drain
from bioclust_gui.methods.threshold import METHOD


def bridge_in(points, cut_off):
    members = cluster(points, threshold=cut_off).members(1)
    assert len(members) > 0.9 * len(points)
    return drain(METHOD.connectivity.bridge(problem_of(points), threshold_recipe(cut_off), members))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("cut_off", [0.101, 0.15, 0.3, 0.7])
def test_a_bridge_is_found_and_its_remedy_splits_it(cut_off, seed):
    points = bridged(seed)
    found = bridge_in(points, cut_off)
    assert 309 in found.chain  # the middle of the line
    labels = cluster(points, **found.remedy.changes).labels
    assert {np.median(labels[:150]), np.median(labels[150:300])} == {1, 2}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("cut_off", [0.07, 0.1, 0.2, 2])
def test_one_cloud_has_no_bridge(cut_off, seed):
    assert bridge_in(clumps([(0, 0)], 0.12, 400, seed), cut_off) is None
    assert bridge_in(np.random.default_rng(seed).random((1000, 2)), cut_off) is None
